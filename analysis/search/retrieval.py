"""The first stage: the pages that match a query, from the full-text index."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date

from corder.analysis.search.clues import Clue, phrases_of
from corder.analysis.search.query import Either, Phrase, Plain, Query
from corder.base.errors import UsageError
from corder.extract.cache.corpus import Corpus, as_json
from corder.extract.indexing import phrase_query

MOST_PAGES = 1000


_DATED = "AND (SELECT date FROM pages WHERE id = page_index.rowid) >= :since"
# The plus keeps SQLite from asking the index about each of these pages in turn.
_NAMING = """AND +rowid IN (
    SELECT page FROM appearances WHERE entity IN (SELECT value FROM json_each(:entities)))"""


def retrieve(
    corpus: Corpus,
    query: Query,
    since: str = "",
    most: int = MOST_PAGES,
    naming: Collection[int] | None = None,
) -> list[int]:
    """The matching pages of this date or later. A `most` of 0 gives all.

    When there are too many: the best by BM25, of those that name one of these entities.
    """
    matching = f"SELECT rowid FROM page_index WHERE page_index MATCH :query {_DATED * bool(since)}"
    given = {"query": _expression(corpus, query), "since": since, "most": most or -2}
    pages = corpus.db.execute(f"{matching} LIMIT :most + 1", given).fetchall()
    if 0 < most < len(pages):
        best = f"{_NAMING * (naming is not None)} ORDER BY bm25(page_index), rowid LIMIT :most"
        given["entities"] = as_json(naming or ())
        pages = corpus.db.execute(f"{matching} {best}", given).fetchall()
    return sorted(id for (id,) in pages)


def page_count(corpus: Corpus) -> int:
    return _size(corpus)[0]


def usual_length(corpus: Corpus) -> float:
    return _size(corpus)[1] or 1


def _size(corpus: Corpus) -> tuple[int, float]:
    statement = "SELECT count(*), avg(words) FROM pages"
    return corpus.memo("size of pages", lambda: tuple(corpus.db.execute(statement).fetchone()))


def pages_with(corpus: Corpus, clue: Clue) -> int:
    statement = "SELECT count(*) FROM page_index WHERE page_index MATCH ?"
    return int(corpus.db.execute(statement, (_any_of(clue.phrases),)).fetchone()[0])


def pages_headed(corpus: Corpus, clue: Clue) -> list[int]:
    statement = "SELECT rowid FROM page_index WHERE head MATCH ?"
    return [id for (id,) in corpus.db.execute(statement, (_any_of(clue.phrases),))]


def _expression(corpus: Corpus, query: Query) -> str:
    """In the index's own language. The user's words reach it only as quoted terms."""
    if isinstance(query, Phrase | Plain):
        return _any_of(p for phrase in phrases_of(query) for p in Clue.of(corpus, phrase).phrases)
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
