"""The categories that documents are filed under, as in a web directory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from corder.analysis.terms.records import Category
from corder.base.errors import Advice, NotFoundError
from corder.base.settings import CategoryRule
from corder.base.urls import matches
from corder.store.corpus import Corpus
from corder.text.words import name_key


class Directory:
    """Names are compared without case, accents or punctuation."""

    def __init__(self, corpus: Corpus, rules: Sequence[CategoryRule]) -> None:
        self._corpus, self._rules = corpus, rules
        by_name = defaultdict(set)
        for name, page in self._filings():
            by_name[name].add(page)
        self._names: dict[str, str] = {}
        self._pages: defaultdict[str, set[int]] = defaultdict(set)
        for name in sorted({*by_name, *(rule.name for rule in rules)}):
            key = name_key(shown := corpus.redact(name))
            self._names.setdefault(key, shown)
            self._pages[key] |= by_name[name]

    def categories(self) -> list[Category]:
        """The largest first."""
        rows = (Category(name, len(self._pages[key])) for key, name in self._names.items())
        return sorted(rows, key=lambda row: (-row.documents, row.name))

    def called(self, names: Sequence[str]) -> dict[str, set[int]]:
        """The categories that have one of these names, with their pages."""
        keys = sorted({*map(name_key, names)} & self._names.keys())
        return {self._names[key]: self._pages[key] for key in keys}

    def pages(self, category: str) -> set[int]:
        """Those of a category, or else those that the page with this title or address links to."""
        filed = self.called([category])
        if not (filed or (listings := self._listings(category))):
            near = get_close_matches(name_key(category)[:200], self._names, 3)
            advice = Advice("{} lists them.", "categories")
            none = Advice("This project has none: leave out {}.", option="category")
            raise NotFoundError(
                f"There is no category “{category}”.",
                advice if self._names else none,
                [self._names[key] for key in near],
            )
        if pages := set().union(*(filed.values() or map(self._corpus.linked_pages, listings))):
            return pages
        raise NotFoundError(
            f"The category “{category}” holds no documents. Check that its pattern or its links "
            "lead to documents of this project.",
            Advice("{} counts each category's.", "categories"),
        )

    def _filings(self) -> Iterator[tuple[str, int]]:
        yield from self._corpus.categories()
        for page, key, url in self._corpus.addresses():
            # A folder's own path is no part of its files' addresses.
            if in_folder := url.startswith("file:"):
                yield from ((folder, page) for folder in key.split("/")[:-1])
            for rule in self._rules:
                if _fits(rule.pattern, key, "" if in_folder else url):
                    yield rule.name, page
                if _fits(rule.listed_on, key, "" if in_folder else url):
                    yield from ((rule.name, linked) for linked in self._corpus.linked_pages(page))

    def _listings(self, name: str) -> list[int]:
        wanted = name_key(name)
        return [
            page.id
            for page in self._corpus.infos().values()
            if name in (page.key, page.url) or (wanted and name_key(page.title) == wanted)
        ]


def _fits(pattern: str, *addresses: str) -> bool:
    return bool(pattern) and any(matches(address, [pattern]) for address in addresses)
