"""People's ratings and corrections, in the files that `evaluate` reads."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from filelock import FileLock

from corder.analysis.evaluation.evaluate import IdResolver, experts_by_method, question_key
from corder.analysis.evaluation.files import Judgement, read_judgements
from corder.analysis.evaluation.records import ListEntry, PersonToRate, Rating
from corder.analysis.lookup import find_entity
from corder.analysis.network.related import by_strength
from corder.base.entities import EntityType
from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing
from corder.base.packing import fingerprint
from corder.base.project import Project
from corder.base.tables import SEPARATORS, as_cell, split_line
from corder.extract.curation.redaction import Redactor
from corder.graph.reader import Graph
from corder.store.corpus import Corpus
from corder.text.cleaning import decode, tidy
from corder.text.words import name_key

RATINGS, CORRECTIONS = "ratings.csv", "corrections.csv"
DONT_KNOW = "don't know"

_HEADERS = {
    RATINGS: ("query", "rater", "name", "rating", "id"),
    CORRECTIONS: ("subject", "type", "name", "rank", "id"),
}
_ID = re.compile(r"\b(?:person|organization|project|topic):[^\s,;|\"]+")


def pool(
    corpus: Corpus, project: Project, query: str, rater: str, depth: int
) -> list[PersonToRate]:
    """The people to rate, with those whom this rater has rated before."""
    ids, asked = IdResolver(corpus), question_key(query)
    ratings = {
        ids.id(row.name, "person", row.id): None if row.value is None else round(row.value)
        for row in _saved(project, RATINGS)
        if row.rater and (row.rater, question_key(row.question)) == (name_key(rater), asked)
    }
    rankings = experts_by_method(corpus, query).values()
    pooled = {one.id: one.name for people in rankings for one in people[: depth or None]}
    pooled |= {id: stored.entity.name for id in ratings if (stored := corpus.entity(id))}
    people = (
        PersonToRate(id, name, id in ratings, cast(Rating, ratings.get(id)))
        for id, name in pooled.items()
    )
    return sorted(people, key=lambda person: fingerprint(f"{query}\n{rater}\n{person.id}"))


def save_ratings(
    corpus: Corpus, project: Project, query: str, rater: str, ratings: Mapping[str, Rating]
) -> Path:
    if not query.strip():
        raise UsageError("Ratings need a query. Say what the people were rated on.")
    rated = [(find_entity(corpus, name, "person").entity, n) for name, n in ratings.items()]
    rows = [(query, rater, who.name, DONT_KNOW if n is None else n, who.id) for who, n in rated]
    return _save(project, RATINGS, rows, corpus.redact)


def list_to_correct(
    corpus: Corpus, graph: Graph, project: Project, name: str, type: EntityType, depth: int
) -> list[ListEntry]:
    """One type of an entity's ties: as they were last saved, and then the strongest of the rest."""
    subject, ids = find_entity(corpus, name), IdResolver(corpus)
    saved = {
        ids.id(row.name, type, row.id): row
        for row in _saved(project, CORRECTIONS)
        if (row.type, ids.id(row.question, None)) == (type, subject.entity.id)
    }
    unlinked = [one.entity for one in corpus.numbered(corpus.unlinked(subject.number)).values()]
    wrong = {entity.id for entity in unlinked if entity.type == type}
    ties = [tie.id for tie in by_strength(graph, [subject.entity]) if tie.type == type]
    in_order = sorted(saved, key=lambda id: (not saved[id].value, saved[id].value))
    return [
        ListEntry(
            stored.entity.id if stored else "",
            stored.entity.name if stored else saved[id].name,
            is_wrong=id in wrong or (id in saved and not saved[id].value),
            is_unlinked=id in wrong,
        )
        for id in dict.fromkeys([*in_order, *ties[: depth or None], *sorted(wrong)])
        if (stored := corpus.entity(id)) or id in saved
    ]


def save_corrections(
    corpus: Corpus,
    project: Project,
    name: str,
    type: EntityType,
    accepted: Sequence[str],
    rejected: Sequence[str],
) -> tuple[Path, list[str], list[str]]:
    """The file, and the ids whose ties are now to be marked wrong, and no longer so."""
    subject, ids = find_entity(corpus, name), IdResolver(corpus)
    ranked = [*enumerate(filter(str.strip, accepted), 1), *(("", entry) for entry in rejected)]
    known = {entry: corpus.entity(ids.id(entry, type)) for _, entry in ranked}
    rows = [
        (
            subject.entity.id,
            type,
            *((one.entity.name, rank, one.entity.id) if one else (entry, rank, "")),
        )
        for rank, entry in ranked
        for one in [known[entry]]
    ]

    def is_replaced(cells: Sequence[str]) -> bool:
        return list(cells[1:2]) == [type] and ids.id(cells[0], None) == subject.entity.id

    path = _save(project, CORRECTIONS, rows, corpus.redact, is_replaced)
    unlinked = {subject.number, *corpus.unlinked(subject.number)}
    wrong = (one for entry in rejected if (one := known[entry]) and one.number not in unlinked)
    right = (one for entry in accepted if (one := known.get(entry)) and one.number in unlinked)
    return path, [one.entity.id for one in wrong], [one.entity.id for one in right]


def erase_feedback(project: Project, redact: Redactor, is_forgotten: Callable[[str], bool]) -> None:
    """Delete the rows by or about forgotten people. It goes by lines, so any layout will do."""
    for path in filter(Path.exists, (project.folder / name for name in _HEADERS)):
        with _editing(project, path) as lines:
            about_them = {line for line in lines if any(map(is_forgotten, _ID.findall(line)))}
            lines[:] = [redact(x) for x in lines if x not in about_them and not redact.covers(x)]


def _saved(project: Project, name: str) -> list[Judgement]:
    path = project.folder / name
    return read_judgements(path, {})[1] if path.exists() else []


def _save(
    project: Project,
    name: str,
    rows: Iterable[Sequence[object]],
    redact: Redactor,
    is_replaced: Callable[[Sequence[str]], bool] = lambda _: False,
) -> Path:
    """The file, with the rows added. Earlier rows stay, in whatever separator they have."""
    path = project.folder / name
    with _editing(project, path) as lines:
        header, *earlier = lines or [",".join(_HEADERS[name])]
        separator, added = _separator(path, header), io.StringIO()
        csv.writer(added, delimiter=separator).writerows(
            [as_cell(redact(tidy(c)) if isinstance(c, str) else c) for c in row] for row in rows
        )
        kept = (line for line in earlier if not is_replaced(split_line(line, separator)))
        lines[:] = [header, *kept, *added.getvalue().splitlines()]
        project.note_output(path)
    return path


@contextmanager
def _editing(project: Project, path: Path) -> Iterator[list[str]]:
    """A file's lines, which are written back at the end."""
    with FileLock(project.make_home() / "feedback.lock"), replacing(path) as draft:
        lines = decode(path.read_bytes()).strip().splitlines() if path.exists() else []
        yield lines
        draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8-sig")


def _separator(path: Path, first_line: str) -> str:
    header = _HEADERS[path.name]
    for separator in SEPARATORS:
        if first_line.replace('"', "").casefold().split(separator)[: len(header)] == list(header):
            return separator
    raise CorderError(
        f"{path} does not start with the columns {', '.join(header)}, so nothing was added to it. "
        "Put them back, or rename the file."
    )
