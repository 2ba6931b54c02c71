"""Listed homepages and groups: whose page this is, and which namesake it means."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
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

    def groups(self, entity: str) -> set[str]:
        return self._groups.get(entity, set())

    def owners(self, page: Page) -> list[str]:
        """The entities whose homepage this page is, or lies under."""
        return self.owners_at(page.url) or self.owners_at(page.key)

    def owners_at(self, address: str) -> list[str]:
        """The nearest homepage decides, so a member's page is not also the institute's."""
        path = _plain(address) if self._owners else ""
        while path and path not in self._owners:
            path = path[: max(path.rfind("/"), path.rfind("?"), 0)]
        return self._owners.get(path, [])


class Chooser:
    """Says which of several entities a form means on one page, or none where that is unclear."""

    def __init__(self, homes: Homes, page: Page, present: Collection[str]) -> None:
        """`present` are the entities that the page names beyond doubt."""
        self._homes, self._page, self._present = homes, page, present
        self._settled: dict[tuple[str, ...], list[str]] = {}

    def choose(self, entities: tuple[str, ...], at: int | None = None) -> str | None:
        """A link that starts `at` the form's character decides before the page as a whole."""
        if len(entities) < 2:
            return entities[0] if entities else None
        if entities not in self._settled:
            self._settled[entities] = next(filter(None, self._clues(entities)), [])
        linked = self._homes.owners_at(self._links.get(at, "")) if at is not None else ()
        chosen = _among(entities, linked) or self._settled[entities]
        return chosen[0] if len(chosen) == 1 else None

    def _clues(self, entities: tuple[str, ...]) -> Iterator[list[str]]:
        """Who each clue points to, the strongest first."""
        yield _among(entities, self._homes.owners(self._page))
        yield _among(entities, self._present)
        groups = {entity: self._homes.groups(entity) for entity in entities}
        yield [one for one in entities if any(f" {name} " in self._text for name in groups[one])]
        yield [one for one in entities if not self._company.isdisjoint(groups[one])]

    @cached_property
    def _links(self) -> dict[int, str]:
        return {span.start: span.target for span in self._page.spans if span.target}

    @cached_property
    def _text(self) -> str:
        return f" {name_key(self._page.title)} {name_key(self._page.text)} "

    @cached_property
    def _company(self) -> set[str]:
        return {group for other in self._present for group in self._homes.groups(other)}


def _among(entities: Iterable[str], others: Collection[str]) -> list[str]:
    return [entity for entity in entities if entity in others]


def _plain(address: str) -> str:
    """An address without what differs between links to one page."""
    path = unquote(address).partition("#")[0].split("://")[-1].lower().removeprefix("www.")
    for index in _INDEX_PAGES:
        path = path.removesuffix(index)
    return path.strip("/")
