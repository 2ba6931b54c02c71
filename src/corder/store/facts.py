"""The facts that pages state, gathered for each person, or for what they are tied to."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from corder.store.cache import AMONG, as_json

# Of the pages that list a work the shortest comes first, as it is most likely the work's own.
_WORKS = """
    SELECT theirs.person, ours.text, ours.page, ours.word, ours.year, (
        SELECT count(*) FROM facts
        WHERE (page, word, kind, text) = (ours.page, ours.word, 'work', ours.text)
    )
    FROM facts AS ours JOIN facts AS theirs USING (page, word, kind, text)
    WHERE ours.person = ? AND kind = 'work' AND theirs.person != ours.person
    ORDER BY 6, (SELECT words FROM pages WHERE id = ours.page), ours.page, ours.word
"""
# A topic's statements are its works. An organization or a project has one on each page.
_TIES = """
    SELECT {}, iif(kind = 'topic', text, '' || page), page, word, year, 0, part, weight, is_main
    FROM facts WHERE {} = ? AND kind = ? AND other > 0
    ORDER BY weight DESC, (SELECT words FROM pages WHERE id = page), page, word
"""


class Statement(NamedTuple):
    """Where a page states something."""

    work: str
    """What is the same wherever a work is listed."""
    page: int
    word: int
    year: int
    people: int = 0
    """How many a joint work has."""
    part: str = ""
    """For a work on a topic, this and the rest are those of its `Knowledge`."""
    weight: float = 0
    is_main: bool = False


Statements = dict[int, list[Statement]]
"""By the entity at the other end. A work that is listed twice is there once."""


class FactStore:
    """`unlinked` gives the entities whose ties with one users have marked wrong."""

    def __init__(self, db: sqlite3.Connection, unlinked: Callable[[int], Collection[int]]) -> None:
        self._db, self._unlinked = db, unlinked

    def works(self, person: int) -> Statements:
        """By colleague, the works that they share."""
        return self._gathered(person, self._db.execute(_WORKS, (person,)))

    def others(self, person: int, kind: str) -> Statements:
        """A person's facts of the kind "affiliation", "project" or "topic". The weightiest lead."""
        rows = self._db.execute(_TIES.format("other", "person"), (person, kind))
        return self._gathered(person, rows)

    def people(self, other: int, kind: str) -> Statements:
        """The same facts, of all people about one organization, project or topic."""
        rows = self._db.execute(_TIES.format("person", "other"), (other, kind))
        return self._gathered(other, rows)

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

    def _gathered(self, entity: int, rows: Iterable[tuple[Any, ...]]) -> Statements:
        found: dict[int, dict[str, Statement]] = defaultdict(dict)
        for other, work, *statement in rows:
            if work not in found[other]:
                found[other][work] = Statement(work, *statement)
        wrong = self._unlinked(entity)
        return {other: [*works.values()] for other, works in found.items() if other not in wrong}
