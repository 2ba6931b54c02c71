"""Running every method on the questions that people have judged."""

from collections.abc import Callable, Sequence
from pathlib import Path

from corder.analysis.evaluation.files import Verdict, read_queries, read_run, read_verdicts
from corder.analysis.evaluation.lists import JudgedList, Names, judged_lists, run_rankings
from corder.analysis.evaluation.measures import compare, measure
from corder.analysis.evaluation.records import Candidate, Evaluation, Kind
from corder.analysis.neighbourhoods.related import by_cooccurrence
from corder.analysis.search.experts import Ranking, search_among
from corder.analysis.search.people import Person, candidates, everyone
from corder.analysis.search.records import METHODS
from corder.base.errors import CorderError
from corder.base.packing import fingerprint
from corder.extract.cache.corpus import Corpus


def evaluate(
    corpus: Corpus,
    successor: Callable[[str], str | None],
    file: Path,
    runs: Sequence[Path],
    queries: Path | None,
    depth: int,
    listed: bool,
) -> Evaluation:
    texts, names = read_queries(queries) if queries else {}, Names(corpus, successor)
    kind, verdicts = read_verdicts(file, texts)
    lists = judged_lists(kind, [v for v in verdicts if not _is_forgotten(corpus, v)], names)
    if not lists:
        raise CorderError(f"{file} holds no judgements. Add a row for each.")
    unknown = tuple(sorted(map(corpus.mask, names.unknown.values())))
    methods = _our_rankings(corpus, kind, lists)
    for run in runs:
        theirs = run_rankings(kind, read_run(run, texts), lists, names)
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


def pool(corpus: Corpus, query: str, rater: str, depth: int) -> list[Candidate]:
    rankings = _experts(corpus, query).values()
    pooled = {Candidate(one.id, one.name) for people in rankings for one in people[: depth or None]}
    return sorted(pooled, key=lambda person: fingerprint(f"{query}\n{rater}\n{person.id}"))


def _is_forgotten(corpus: Corpus, verdict: Verdict) -> bool:
    return corpus.mask.covers(verdict.name) or corpus.mask.covers(verdict.question)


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
                for m, people in _experts(corpus, judged.question).items()
            }
        for method, ids in rankings.items():
            methods.setdefault(method, []).append(ids)
    return methods


def _experts(corpus: Corpus, query: str) -> dict[str, list[Person]]:
    people = everyone(corpus)
    search = search_among(corpus, query, people)
    return {m: Ranking(search, m, people).people if search else [] for m in METHODS}


def _ties(corpus: Corpus, judged: JudgedList) -> dict[str, list[str]]:
    """From the unpruned sums, so that both methods rank the same entities."""
    subject = corpus.entity(judged.key)
    counted = by_cooccurrence(corpus, [subject]) if subject else []
    counted = [row for row in counted if row.type == judged.type]
    weighed = sorted(counted, key=lambda row: (-row.score, row.id))
    return {"corder": [row.id for row in weighed], "cooccurrence": [row.id for row in counted]}
