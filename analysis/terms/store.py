"""Keeping the surveys of tracked subjects in the cache, with the tags that they were made from."""

import sqlite3
from collections.abc import Collection as Many
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import msgpack

from corder.analysis.terms.articles import named_in
from corder.analysis.terms.records import Window
from corder.analysis.terms.subjects import Collection
from corder.analysis.terms.survey import Survey
from corder.base.packing import fingerprint, pack, unpack
from corder.extract.cache.corpus import Corpus, as_json
from corder.extract.cache.database import recall

_TABLE = """CREATE TABLE IF NOT EXISTS term_surveys (
    subject TEXT PRIMARY KEY, code INTEGER, inputs INTEGER, survey BLOB, tags BLOB
)"""


def survey_inputs(corpus: Corpus, collection: Collection, window: Window) -> int:
    """Changes with anything that a survey is made from."""
    statement = """SELECT id, edition, key, mentions FROM pages JOIN placements USING (id)
        WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"""
    pages = corpus.db.execute(statement, [as_json(collection.pages)]).fetchall()
    entities = sorted(named_in(corpus, collection).items())
    code = recall(corpus.db, "code", int)
    inputs = (code, collection.subject, window, corpus.mask.forms, pages, entities)
    return fingerprint(msgpack.encode(inputs))


def stored_survey(db: sqlite3.Connection, subject: str, inputs: int) -> Survey | None:
    is_current = _stored(db, "inputs", subject) == inputs
    return unpack(_stored(db, "survey", subject), Survey) if is_current else None


def stored_tags(db: sqlite3.Connection, subject: str) -> dict[int, str]:
    packed = _stored(db, "tags", subject)
    return unpack(packed, dict[int, str]) if packed else {}


def save_survey(
    db: sqlite3.Connection, subject: str, inputs: int, survey: Survey, tags: dict[int, str]
) -> None:
    db.execute(_TABLE)
    row = (subject, _code_version(), inputs, pack(survey), pack(tags))
    db.execute("REPLACE INTO term_surveys VALUES (?, ?, ?, ?, ?)", row)


def keep_only(db: sqlite3.Connection, subjects: Many[str]) -> None:
    db.execute(_TABLE)
    statement = "DELETE FROM term_surveys WHERE subject NOT IN (SELECT value FROM json_each(?))"
    db.execute(statement, [as_json(subjects)])


def _stored(db: sqlite3.Connection, column: str, subject: str) -> Any:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'term_surveys'").fetchone():
        return None
    statement = f"SELECT {column} FROM term_surveys WHERE subject = ? AND code = ?"
    row = db.execute(statement, (subject, _code_version())).fetchone()
    return row[0] if row else None


@cache
def _code_version() -> int:
    paths = sorted(path for path in Path(__file__).parent.iterdir() if path.is_file())
    return fingerprint(b"".join(path.read_bytes() for path in paths))
