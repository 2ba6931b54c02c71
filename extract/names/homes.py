"""Listed homepages and groups: whose page this is, and which namesake it means."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from urllib.parse import unquote

from corder.extract.names.lexicon import Home
from corder.extract.page import Page
from corder.extract.words import name_key

_INDEX_PAGES = ("/index.html", "/index.htm", "/index.php", "/index.md")


class Homes:
    def __init__(self, homes: Collection[Home]) -> None:
        self._groups = {home.entity: set(map(name_key, home.groups)) - {""} for home in homes}
        self._owners: dict[str, list[str]] = defaultdict(list)
        for home in homes:
            if home.homepage:
                self._owners[_plain(home.homepage)].append(home.entity)

    def owners(self, page: Page) -> list[str]:
        """The entities whose homepage this page is, or lies under."""
        return self._owners_at(page.url) or self._owners_at(page.key)

    def settle(self, page: Page, namesakes: Collection[str], present: Collection[str]) -> set[str]:
        """Those of the namesakes that the page points to, by the strongest clue that it has."""
        for clue in self._clues(page, namesakes, present):
            if chosen := set(namesakes).intersection(clue):
                return chosen
        return set()

    def linked(self, page: Page, start: int) -> list[str]:
        """The entities whose homepage the text at this character links to."""
        targets = [span.target for span in page.spans if span.start <= start < span.end]
        return [owner for target in targets for owner in self._owners_at(target)]

    def _clues(
        self, page: Page, namesakes: Collection[str], present: Collection[str]
    ) -> Iterator[Iterable[str]]:
        yield self.owners(page)
        yield present
        grouped = {one: self._groups[one] for one in namesakes if self._groups.get(one)}
        if grouped:
            text = f" {name_key(page.title)} {name_key(page.text)} "
            yield (one for one, groups in grouped.items() if any(f" {g} " in text for g in groups))
            company = {group for other in present for group in self._groups.get(other, ())}
            yield (one for one, groups in grouped.items() if groups & company)

    def _owners_at(self, address: str) -> list[str]:
        """The nearest homepage decides, so a member's page is not also the institute's."""
        path = _plain(address) if self._owners else ""
        while path and path not in self._owners:
            path = path[: max(path.rfind("/"), path.rfind("?"), 0)]
        return self._owners.get(path, [])


def _plain(address: str) -> str:
    """An address without what differs between links to one page."""
    path = unquote(address).partition("#")[0].split("://")[-1].lower().removeprefix("www.")
    for index in _INDEX_PAGES:
        path = path.removesuffix(index)
    return path.strip("/")
