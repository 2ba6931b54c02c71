"""A small group that covers some topics, of people who know each other where that costs little.

A team's merit is the sum over the topics of its best member's score, as a share of the best
expert's. Each member costs `MEMBER_COST`, and each separate circle of colleagues `STRANGER_COST`.
After Lappas, Liu and Terzi, "Finding a Team of Experts in Social Networks".
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from statistics import fmean

from corder.analysis.network.records import Team, TeamMember
from corder.analysis.search.experts import Ranking, rank_people
from corder.analysis.search.question import separate_subjects
from corder.analysis.search.records import Since
from corder.analysis.search.retrieval import first_day
from corder.analysis.search.votes import Candidate, candidates
from corder.base.errors import UsageError
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

MEMBER_COST = 0.2
STRANGER_COST = 0.2
MOST_TOPICS = 20
_CANDIDATES = 10
_TEAMS_KEPT = 30

Skills = Mapping[str, Mapping[Candidate, float]]
"""Topic -> candidate -> their share of the best score."""
Knows = Mapping[str, Set[str]]
"""By id, the people whom each candidate has worked with."""


def find_team(
    corpus: Corpus,
    graph: Graph,
    topics: Sequence[str],
    group: str | None,
    start: Since,
    listed: bool,
    outsiders: bool,
) -> Team:
    topics = [one for text in topics[: MOST_TOPICS + 1] for one in separate_subjects(corpus, text)]
    if not 0 < len(topics) <= MOST_TOPICS:
        raise UsageError(f"Give at least one topic, and at most {MOST_TOPICS} topics.")
    people, since = candidates(corpus, group, listed=listed), first_day(start)
    if not outsiders:
        people = {number: person for number, person in people.items() if not person.outsider}
    found = {topic: rank_people(corpus, topic, "best", people, since) for topic in topics}
    rankings = {topic: ranking for topic, ranking in found.items() if ranking}
    skills = {topic: own for topic, ranking in rankings.items() if (own := _shares(ranking))}
    knows = graph.colleagues({person.id for shares in skills.values() for person in shares})
    duties = _duties(choose(skills, knows), skills)
    members = tuple(
        TeamMember(
            person.id,
            person.name,
            tuple(own),
            fmean(skills[topic][person] for topic in own),
            tuple(other.name for other in duties if other.id in knows[person.id]),
            person.outsider,
            tuple(rankings[topic].expert(person, passages=1).evidence[0] for topic in own),
        )
        for person, own in duties.items()
    )
    return Team(members, tuple(topic for topic in found if topic not in skills))


def choose(skills: Skills, knows: Knows) -> frozenset[Candidate]:
    """The best team, by a beam search that covers one more topic at each step."""
    teams: list[frozenset[Candidate]] = [frozenset()]
    for done in range(1, len(skills) + 1):
        so_far = list(islice(skills.values(), done))
        grown = {team | {person} for team in teams for person in so_far[-1]}
        ranked = sorted(grown, key=lambda team: (-_merit(team, so_far, knows), _ids(team)))
        teams = ranked[:_TEAMS_KEPT]
    return teams[0]


def _shares(ranking: Ranking) -> dict[Candidate, float]:
    best = sorted(filter(ranking.is_firm, ranking.people), key=ranking.score, reverse=True)
    best = best[:_CANDIDATES]
    return {person: ranking.score(person) / ranking.score(best[0]) for person in best}


def _merit(
    team: Set[Candidate], skills: Sequence[Mapping[Candidate, float]], knows: Knows
) -> float:
    cover = sum(max(shares.get(person, 0) for person in team) for shares in skills)
    return cover - MEMBER_COST * len(team) - STRANGER_COST * len(list(_circles(team, knows)))


def _circles(team: Set[Candidate], knows: Knows) -> Iterator[list[Candidate]]:
    """The team's connected components."""
    left = set(team)
    while left:
        circle = [left.pop()]
        for person in circle:
            met = {other for other in left if other.id in knows[person.id]}
            left -= met
            circle += met
        yield circle


def _duties(team: Set[Candidate], skills: Skills) -> dict[Candidate, list[str]]:
    """Each member's topics. A topic goes to the member who knows it best."""
    duties: dict[Candidate, list[str]] = {}
    for topic, shares in skills.items():
        duties.setdefault(next(person for person in shares if person in team), []).append(topic)
    return duties


def _ids(team: Set[Candidate]) -> list[str]:
    return sorted(person.id for person in team)
