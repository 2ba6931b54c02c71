"""Collecting people's ratings and corrections, in the files that `evaluate` reads."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from corder.analysis.evaluation.evaluate import IdResolver, experts_by_method
from corder.analysis.evaluation.records import PersonToRate, Rating
from corder.analysis.lookup import find_entity
from corder.base.entities import EntityType
from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing
from corder.base.packing import fingerprint
from corder.base.project import Project
from corder.base.tables import SEPARATORS, as_cell
from corder.store.corpus import Corpus
from corder.text.cleaning import decode, tidy

RATINGS = ("query", "rater", "name", "rating", "id")


CORRECTIONS = ("subject", "type", "name", "rank", "id")


DONT_KNOW = "don't know"


def pool(corpus: Corpus, query: str, rater: str, depth: int) -> list[PersonToRate]:
    rankings = experts_by_method(corpus, query).values()
    pooled = {
        PersonToRate(one.id, one.name) for people in rankings for one in people[: depth or None]
    }
    return sorted(pooled, key=lambda person: fingerprint(f"{query}\n{rater}\n{person.id}"))


def save_ratings(
    corpus: Corpus, project: Project, query: str, rater: str, ratings: Mapping[str, Rating]
) -> Path:
    if not query.strip():
        raise UsageError("Ratings need a query. Say what the people were rated on.")
    rated = [(find_entity(corpus, name, "person").entity, n) for name, n in ratings.items()]
    rows = [(query, rater, who.name, DONT_KNOW if n is None else n, who.id) for who, n in rated]
    return _append(project, "ratings.csv", RATINGS, rows)


def save_corrections(
    corpus: Corpus,
    project: Project,
    name: str,
    type: EntityType,
    accepted: Sequence[str],
    rejected: Sequence[str],
) -> Path:
    subject, ids = find_entity(corpus, name).entity.id, IdResolver(corpus)
    ranked = [*enumerate(filter(str.strip, accepted), 1), *(("", entry) for entry in rejected)]
    rows = [
        (subject, type, known.entity.name, rank, known.entity.id)
        if (known := corpus.entity(ids.id(entry, type)))
        else (subject, type, entry, rank, "")
        for rank, entry in ranked
    ]
    return _append(project, "corrections.csv", CORRECTIONS, rows)


def _append(
    project: Project, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Path:
    """The file, with the rows added. Earlier rows stay, in whatever separator they have."""
    path = project.folder / name
    with FileLock(project.make_home() / "feedback.lock"), replacing(path) as draft:
        old = decode(path.read_bytes()).strip() if path.exists() else ""
        lines = old.splitlines() or [",".join(header)]
        added = io.StringIO()
        writer = csv.writer(
            added, delimiter=_separator(path, lines[0], header), lineterminator="\n"
        )
        writer.writerows(
            [as_cell(tidy(c) if isinstance(c, str) else c) for c in row] for row in rows
        )
        project.note_output(path)
        draft.write_text("\n".join([*lines, added.getvalue()]), encoding="utf-8-sig")
    return path


def _separator(path: Path, first_line: str, header: Sequence[str]) -> str:
    for separator in SEPARATORS:
        if first_line.replace('"', "").casefold().split(separator)[: len(header)] == list(header):
            return separator
    raise CorderError(
        f"{path} does not start with the columns {', '.join(header)}, so nothing was added to it. "
        "Put them back, or rename the file."
    )
