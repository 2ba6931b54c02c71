"""Running every method on the questions that people have judged."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from corder.analysis.evaluation.files import (
    Judgement,
    RunEntry,
    read_judgements,
    read_queries,
    read_run,
)
from corder.analysis.evaluation.measures import Truth, compare, group_rating, measure
from corder.analysis.evaluation.records import Evaluation, Kind
from corder.analysis.lookup import exact_entity
from corder.analysis.network.related import unpruned
from corder.analysis.search.experts import rank_people
from corder.analysis.search.query import parse
from corder.analysis.search.records import METHODS
from corder.analysis.search.votes import Candidate, candidates, everyone
from corder.base.entities import EntityType
from corder.base.errors import CorderError, UsageError
from corder.base.files import FilePath
from corder.store.corpus import Corpus
from corder.text.words import fold, name_key

_Values = dict[str, dict[object, float | None]]
"""Entry -> judge -> what they gave it."""


class JudgedList(Struct, frozen=True):
    key: str
    """What every spelling of the question shares. For a corrected list, its subject's id."""
    question: str
    type: EntityType
    truth: Truth


class IdResolver:
    """Gives a name's id. One that the network lacks gets an id that no method finds."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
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
            stored = exact_entity(self._corpus, name, type)
            self._found[name, type] = stored.entity.id if stored else ""
        return self._found[name, type]


def judged_lists(
    kind: Kind, judgements: Iterable[Judgement], names: IdResolver
) -> list[JudgedList]:
    """The judged lists. Of two rows by one judge about one entry, the later counts."""
    questions: dict[str, str] = {}
    values: dict[tuple[str, EntityType], _Values] = {}
    for row, judgement in enumerate(judgements):
        questions.setdefault(key := _key(kind, judgement.question, names), judgement.question)
        judge = row if kind == "ratings" and not judgement.rater else judgement.rater
        entry = names.id(judgement.name, judgement.type, judgement.id)
        values.setdefault((key, judgement.type), {}).setdefault(entry, {})[judge] = judgement.value
    truths = {asked: _truth(kind, entries) for asked, entries in sorted(values.items())}
    return [
        JudgedList(key, questions[key], type, truth)
        for (key, type), truth in truths.items()
        if truth
    ]


def run_rankings(
    kind: Kind, entries: Iterable[RunEntry], lists: Sequence[JudgedList], names: IdResolver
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


def _key(kind: Kind, question: str, names: IdResolver) -> str:
    return names.id(question, None) if kind == "corrections" else question_key(question)


def question_key(query: str) -> str:
    """What a query's spellings share. Case and stray punctuation do not count, but operators do."""
    return fold(repr(parse(query.replace("_", " "))))


def _truth(kind: Kind, entries: _Values) -> Truth | None:
    """The accepted entries with their merits, or None when no judge knew anything."""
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


def evaluate(
    corpus: Corpus,
    file: FilePath,
    runs: Sequence[FilePath],
    queries: FilePath | None,
    depth: int,
    listed: bool,
) -> Evaluation:
    if depth < 1:
        raise UsageError("The depth must be 1 or more.")
    texts, names = read_queries(Path(queries)) if queries else {}, IdResolver(corpus)
    kind, judgements = read_judgements(Path(file), texts)
    lists = judged_lists(kind, [v for v in judgements if not _is_forgotten(corpus, v)], names)
    if not lists:
        raise CorderError(f"{file} holds no judgements. Add a row for each.")
    unknown = tuple(sorted(map(corpus.redact, names.unknown.values())))
    methods = _our_rankings(corpus, kind, lists)
    for run in runs:
        theirs = run_rankings(kind, read_run(Path(run), texts), lists, names)
        if not any(ranking for rankings in theirs.values() for ranking in rankings):
            raise CorderError(
                f"{run} answers none of the questions in {file}. Use the same in both."
            )
        methods |= {f"{run}:{tag}" if tag in methods else tag: own for tag, own in theirs.items()}
    left_out = _outsiders(corpus) if listed else set()
    measured = {
        method: [
            measure([id for id in ranking if id not in left_out], judged.truth, depth)
            for ranking, judged in zip(rankings, lists, strict=True)
        ]
        for method, rankings in methods.items()
    }
    return Evaluation(kind, len(lists), tuple(compare(measured)), unknown)


def _is_forgotten(corpus: Corpus, judgement: Judgement) -> bool:
    return corpus.redact.covers(judgement.name) or corpus.redact.covers(judgement.question)


def _outsiders(corpus: Corpus) -> set[str]:
    listed = candidates(corpus, listed=True)
    return {person.id for number, person in everyone(corpus).items() if number not in listed}


def _our_rankings(
    corpus: Corpus, kind: Kind, lists: Sequence[JudgedList]
) -> dict[str, list[list[str]]]:
    methods: dict[str, list[list[str]]] = {}
    for judged in lists:
        if kind == "corrections":
            rankings = _ties(corpus, judged)
        else:
            rankings = {
                m: [one.id for one in people]
                for m, people in experts_by_method(corpus, judged.question).items()
            }
        for method, ids in rankings.items():
            methods.setdefault(method, []).append(ids)
    return methods


def experts_by_method(corpus: Corpus, query: str) -> dict[str, list[Candidate]]:
    people = everyone(corpus)
    rankings = {method: rank_people(corpus, query, method, people) for method in METHODS}
    return {method: ranking.people if ranking else [] for method, ranking in rankings.items()}


def _ties(corpus: Corpus, judged: JudgedList) -> dict[str, list[str]]:
    """Each method's ranking of an entity's ties, as it is before users unlink any."""
    subject = corpus.entity(judged.key)
    counted = unpruned(corpus, corpus.measured_sums(subject.number)) if subject else []
    counted = [row for row in counted if row.type == judged.type]
    counted.sort(key=lambda row: (-row.cooccurrences, row.id))
    weighed = sorted(counted, key=lambda row: (-row.score, row.id))
    return {"corder": [row.id for row in weighed], "cooccurrence": [row.id for row in counted]}
