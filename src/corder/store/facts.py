"""The facts that pages state, gathered for each person."""

import sqlite3
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from corder.store.cache import AMONG, as_json

_WORKS = """
    SELECT theirs.person, ours.text, ours.page, ours.word, (
        SELECT count(*) FROM facts
        WHERE (page, word, kind, text) = (ours.page, ours.word, 'work', ours.text)
    )
    FROM facts AS ours JOIN facts AS theirs USING (page, word, kind, text)
    WHERE ours.person = ? AND kind = 'work' AND theirs.person != ours.person
    ORDER BY 5 DESC, ours.page, ours.word
"""


class Statement(NamedTuple):
    """Where a page states something, and for a work how many people it gives."""

    page: int
    word: int
    people: int = 0


class FactStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def works(self, person: int) -> dict[int, list[Statement]]:
        """By colleague, the works that they share. One that is listed twice is there once."""
        shared: dict[int, dict[str, Statement]] = {}
        for other, work, *place in self._db.execute(_WORKS, (person,)):
            shared.setdefault(other, {})[work] = Statement(*place)
        return {other: list(works.values()) for other, works in shared.items()}

    def others(self, person: int, kind: str) -> dict[int, list[Statement]]:
        """A person's organizations or projects, each with the first statement on each page."""
        statement = """SELECT other, page, min(word) FROM facts WHERE person = ? AND kind = ?
            GROUP BY other, page ORDER BY page"""
        found: dict[int, list[Statement]] = {}
        for other, *place in self._db.execute(statement, (person, kind)):
            found.setdefault(other, []).append(Statement(*place))
        return found

    def detail(self, person: int, kind: str) -> str:
        """A person's job title or address: their profile's, or else the most often given."""
        statement = """SELECT text FROM facts WHERE person = ? AND kind = ?
            GROUP BY text ORDER BY min(word) > 0, count(*) DESC, text LIMIT 1"""
        row = self._db.execute(statement, (person, kind)).fetchone()
        return row[0] if row else ""

    def people_with(self, kinds: Collection[str]) -> Counter[int]:
        """The people who have facts of these kinds, with the number of pages that state them."""
        statement = f"SELECT person, count(DISTINCT page) FROM facts WHERE kind {AMONG} GROUP BY 1"
        return Counter(dict(self._db.execute(statement, (as_json(kinds),))))

    def affiliated(self, organization: int) -> list[int]:
        statement = "SELECT DISTINCT person FROM facts WHERE kind = 'affiliation' AND other = ?"
        return [person for (person,) in self._db.execute(statement, (organization,))]
