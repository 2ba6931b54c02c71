"""From the rows of a file to judged lists, in terms of the network's ids."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from msgspec import Struct

from corder.analysis.evaluation.files import Entry, Verdict
from corder.analysis.evaluation.measures import Truth, group_rating
from corder.analysis.evaluation.records import Kind
from corder.analysis.lookup import find_entity
from corder.analysis.search.query import parse
from corder.base.entities import EntityType
from corder.base.errors import NotFoundError
from corder.extract.cache.corpus import Corpus
from corder.extract.words import fold, name_key

_Values = dict[str, dict[object, float | None]]
"""Entry -> judge -> what they gave it."""


class JudgedList(Struct, frozen=True):
    key: str
    """What every spelling of the question shares. For a corrected list, its subject's id."""
    question: str
    type: EntityType
    truth: Truth


class Names:
    """Gives a name's id. One that the network lacks gets an id that no method finds."""

    def __init__(self, corpus: Corpus, successor: Callable[[str], str | None]) -> None:
        self._corpus, self._successor = corpus, successor
        self._found: dict[tuple[str, EntityType | None], str] = {}
        self.unknown: dict[str, str] = {}

    def id(self, name: str, type: EntityType | None, saved_id: str = "") -> str:
        spellings = filter(None, (saved_id, name, name.replace("_", " ")))
        if found := next(filter(None, (self._find(text, type) for text in spellings)), ""):
            return found
        self.unknown.setdefault(key := f"unknown:{name_key(name.replace('_', ' '))}", name)
        return key

    def _find(self, name: str, type: EntityType | None) -> str:
        if (name, type) not in self._found:
            self._found[name, type] = ""
            with suppress(NotFoundError):
                stored = find_entity(self._corpus, name, self._successor, type)
                self._found[name, type] = stored.entity.id
        return self._found[name, type]


def judged_lists(kind: Kind, verdicts: Iterable[Verdict], names: Names) -> list[JudgedList]:
    """Of two rows by one judge about one entry, the later counts."""
    questions: dict[str, str] = {}
    values: dict[tuple[str, EntityType], _Values] = {}
    for row, verdict in enumerate(verdicts):
        questions.setdefault(key := _key(kind, verdict.question, names), verdict.question)
        judge = row if kind == "ratings" and not verdict.rater else verdict.rater
        entry = names.id(verdict.name, verdict.type, verdict.id)
        values.setdefault((key, verdict.type), {}).setdefault(entry, {})[judge] = verdict.value
    truths = {asked: _truth(kind, entries) for asked, entries in sorted(values.items())}
    return [
        JudgedList(key, questions[key], type, truth)
        for (key, type), truth in truths.items()
        if truth
    ]


def run_rankings(
    kind: Kind, entries: Iterable[Entry], lists: Sequence[JudgedList], names: Names
) -> dict[str, list[list[str]]]:
    """For each tag of a run, its ranking for each of the lists. As in TREC, the score decides."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    type: EntityType | None = None if kind == "corrections" else "person"
    for entry in sorted(entries, key=lambda entry: -entry.score):
        found[entry.method][_key(kind, entry.question, names)].append(names.id(entry.name, type))
    return {
        method: [_of_type(found[method][judged.key], judged) for judged in lists]
        for method in sorted(found)
    }


def _key(kind: Kind, question: str, names: Names) -> str:
    if kind == "corrections":
        return names.id(question, None)
    # Case and stray punctuation make no other query, but quotes and operators do.
    return fold(repr(parse(question.replace("_", " "))))


def _truth(kind: Kind, entries: _Values) -> Truth | None:
    """None when no judge knew anything."""
    known = {id: [n for n in by.values() if n is not None] for id, by in entries.items()}
    if not (values := {id: group_rating(given) for id, given in known.items() if given}):
        return None
    accepted = {id for id, value in values.items() if value > 0}
    if kind == "ratings":
        return Truth(accepted, values)
    return Truth(
        accepted, {id: -values[id] if kind == "corrections" else values[id] for id in accepted}
    )


def _of_type(ids: Iterable[str], judged: JudgedList) -> list[str]:
    return [id for id in dict.fromkeys(ids) if id.startswith((f"{judged.type}:", "unknown:"))]
