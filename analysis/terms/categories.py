"""The categories that documents are filed under, as in a web directory."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from corder.analysis.terms.records import Category
from corder.base.errors import NotFoundError
from corder.base.patterns import matches
from corder.base.settings.terms import CategoryRule
from corder.crawler.web.addresses import normalise
from corder.extract.cache.corpus import Corpus
from corder.extract.words import name_key


class Directory:
    """Names are compared without case, accents or punctuation."""

    def __init__(self, corpus: Corpus, rules: Sequence[CategoryRule]) -> None:
        self._corpus, self._rules = corpus, rules
        self._addresses = corpus.memo("addresses", lambda: _addresses(corpus))
        by_name = defaultdict(set)
        for name, page in self._filings():
            by_name[name].add(page)
        self._names: dict[str, str] = {}
        self._pages: defaultdict[str, set[int]] = defaultdict(set)
        for name in sorted({*by_name, *(rule.name for rule in rules)}):
            key = name_key(shown := corpus.mask(name))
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
            raise NotFoundError(f"There is no category “{category}”. {self._advice(category)}")
        if pages := set().union(*(filed.values() or map(self._linked, listings))):
            return pages
        raise NotFoundError(
            f"The category “{category}” holds no documents. Check that its pattern or its links "
            "lead to documents of this project. `corder categories` counts each category's."
        )

    def _filings(self) -> Iterator[tuple[str, int]]:
        statement = "SELECT id, categories FROM pages WHERE categories != '[]'"
        for page, names in self._corpus.db.execute(statement):
            yield from ((name, page) for name in json.loads(names))
        for page, key, url in self._addresses:
            # A folder's own path is no part of its files' addresses.
            if in_folder := url.startswith("file:"):
                yield from ((folder, page) for folder in key.split("/")[:-1])
            for rule in self._rules:
                if _fits(rule.pattern, key, "" if in_folder else url):
                    yield rule.name, page
                if _fits(rule.listed_on, key, "" if in_folder else url):
                    yield from ((rule.name, linked) for linked in self._linked(page))

    def _listings(self, name: str) -> list[int]:
        wanted = name_key(name)
        return [
            page.id
            for page in self._corpus.infos().values()
            if name in (page.key, page.url) or (wanted and name_key(page.title) == wanted)
        ]

    def _linked(self, page: int) -> set[int]:
        """Menus are part of a site's template, which pages no longer hold."""
        by_url = self._corpus.memo(
            "pages by URL", lambda: {_plain(url): id for id, _, url in self._addresses if url}
        )
        targets = (_plain(span.target) for span in self._corpus.page(page).spans if span.target)
        return {by_url[target] for target in targets if target in by_url} - {page}

    def _advice(self, category: str) -> str:
        if not self._names:
            return "This project has none: leave out --category."
        near = get_close_matches(name_key(category)[:200], self._names, 3)
        likely = ", ".join(f"“{self._names[key]}”" for key in near)
        return f"Did you mean {likely}?" if likely else "`corder categories` lists them."


def _addresses(corpus: Corpus) -> list[tuple[int, str, str]]:
    """Each page with the key and URL of every copy of it, since one story is filed many times."""
    rows = corpus.db.execute(
        """SELECT content, id IN (SELECT id FROM pages), id, key, url
        FROM readings WHERE problem = '' ORDER BY id"""
    ).fetchall()
    pages = {content: id for content, counts, id, _, _ in rows if counts}
    return [(pages[content], key, url) for content, _, _, key, url in rows if content in pages]


def _fits(pattern: str, *addresses: str) -> bool:
    return bool(pattern) and any(matches(address, [pattern]) for address in addresses)


def _plain(url: str) -> str:
    return (normalise(url) or url).partition("#")[0].removesuffix("index.html").rstrip("/")
