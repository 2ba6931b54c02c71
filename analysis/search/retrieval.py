"""The first stage: the pages that match a query, from the full-text index."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from corder.analysis.search.clues import Clue, whole
from corder.analysis.search.query import Either, Phrase, Plain, Query
from corder.base.errors import UsageError
from corder.extract.cache.corpus import Corpus
from corder.extract.indexing import phrase_query

MOST_PAGES = 1000


def retrieve(corpus: Corpus, query: Query, since: str = "", most: int = MOST_PAGES) -> list[int]:
    """The best pages by BM25. With `since`, only those of that date or later."""
    dated = "AND (SELECT date FROM pages WHERE id = page_index.rowid) >= ?3" if since else ""
    statement = f"""SELECT rowid FROM page_index WHERE page_index MATCH ?1 {dated}
        ORDER BY bm25(page_index), rowid LIMIT ?2"""
    parameters = (_expression(corpus, query), most or -1, *([since] if since else []))
    return sorted(id for (id,) in corpus.db.execute(statement, parameters))


def page_count(corpus: Corpus) -> int:
    statement = "SELECT count(*) FROM pages"
    return int(corpus.memo("page count", lambda: corpus.db.execute(statement).fetchone()[0]))


def pages_with(corpus: Corpus, clue: Clue) -> int:
    statement = "SELECT count(*) FROM page_index WHERE page_index MATCH ?"
    return int(corpus.db.execute(statement, (_any_of(clue.phrases),)).fetchone()[0])


def _expression(corpus: Corpus, query: Query) -> str:
    """In the index's own language. The user's words reach it only as quoted terms."""
    if isinstance(query, Phrase | Plain):
        singles = query.singles() if isinstance(query, Plain) else ()
        return _any_of([*whole(corpus, query).phrases, *singles])
    parts = [_expression(corpus, part) for part in query.parts]
    if isinstance(query, Either):
        return f"({' OR '.join(parts)})"
    without = "".join(f" NOT {_expression(corpus, _strict(part))}" for part in query.without)
    return f"(({' AND '.join(parts)}){without})"


def _strict(query: Query) -> Query:
    """`NOT machine learning` must not rule out every page that has "machine"."""
    if isinstance(query, Either):
        return Either(tuple(map(_strict, query.parts)))
    return Phrase(query.words) if isinstance(query, Plain) else query


def _any_of(phrases: Iterable[Phrase]) -> str:
    quoted = dict.fromkeys(phrase_query(phrase.terms) for phrase in phrases)
    return f"({' OR '.join(quoted) or phrase_query(())})"


def first_day(since: date | str | int | None) -> str:
    """A date, a month or a year as an ISO date. Empty for none."""
    if since is None:
        return ""
    parts = re.split(r"[-/.]", str(since).strip()[:10])
    with suppress(ValueError):
        if len(parts[0]) == 4:
            year, month, day = map(int, [*parts, "1", "1"][:3])
            return date(year, month, day).isoformat()
    raise UsageError(f"“{since}” is not a date. Give it as 2024, 2024-06 or 2024-06-30.")
