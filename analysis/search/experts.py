"""Who knows about something, and the passages that say so."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from corder.analysis.lookup import find_entity
from corder.analysis.search.matching import Search, read_query
from corder.analysis.search.paper import corder_scores
from corder.analysis.search.query import And, Or, Query
from corder.analysis.search.ranking import proximity_scores
from corder.analysis.search.records import ROLES, Expert, Method, Passage, Since
from corder.analysis.search.retrieval import first_day, phrases_of, retrieve
from corder.analysis.search.votes import Candidate, Votes, candidates, everyone
from corder.extract.fragments import TEXT
from corder.store.corpus import Corpus
from corder.store.index import ConcatenatedPages, Flags, Places

PASSAGES = 3


class Ranking:
    """The people for one query, members first. Their evidence is made only when asked for."""

    def __init__(self, search: Search, method: Method, people: Mapping[int, Candidate]) -> None:
        self._search = search
        self._votes = votes = _vote(search, method)
        wrong = _marked_wrong(search, search.query)
        found = [people[n] for n in votes.scores if n in people and n not in wrong]
        self.people = sorted(found, key=lambda one: (one.outsider, -self.score(one), one.id))
        self._voters = search.concatenated.mentions["entity"][votes.mentions]

    def score(self, person: Candidate) -> float:
        return self._votes.scores[person.number]

    def expert(self, person: Candidate, passages: int = PASSAGES) -> Expert:
        rows = self._best_of_each_page(person)
        evidence = tuple(self._passage(person, row) for row in rows[:passages])
        score = self.score(person)
        return Expert(
            person.id, person.name, score, len(rows), person.groups, person.outsider, evidence
        )

    def _best_of_each_page(self, person: Candidate) -> Sequence[int]:
        """Rows of the votes, from the page that counts most."""
        rows = np.flatnonzero((self._voters == person.number) & (self._votes.strengths > 0))
        rows = rows[np.argsort(-self._votes.strengths[rows], kind="stable")]
        pages = self._search.concatenated.mention_pages[self._votes.mentions[rows]]
        return list(rows[np.sort(np.unique(pages, return_index=True)[1])].tolist())

    def _passage(self, person: Candidate, row: int) -> Passage:
        concatenated, mention = self._search.concatenated, self._votes.mentions[row]
        role = concatenated.mentions["role"][mention]
        around = [int(self._votes.matches[row])]
        if role == TEXT:
            around.append(int(concatenated.mention_places[mention]))
        page = int(concatenated.mention_pages[mention])
        return self._search.passage(page, around, [(person.number, person.id)], ROLES[role])


def find_experts(
    corpus: Corpus,
    text: str,
    group: str | None,
    method: Method,
    organization: str | None,
    since: Since,
    listed: bool,
    limit: int,
) -> list[Expert]:
    within = (
        None if organization is None else find_entity(corpus, organization, "organization").number
    )
    people = candidates(corpus, group, within, listed)
    ranking = rank_people(corpus, text, method, people, first_day(since))
    return list(map(ranking.expert, ranking.people[: limit or None])) if ranking else []


def rank_people(
    corpus: Corpus, text: str, method: Method, people: Mapping[int, Candidate], since: str = ""
) -> Ranking | None:
    search = search_among(corpus, text, people, since)
    return Ranking(search, method, people) if search else None


def search_among(
    corpus: Corpus, text: str, people: Mapping[int, Candidate], since: str = ""
) -> Search | None:
    """The query's matches in these people's pages, or None when no page matches."""
    query = read_query(corpus, text)
    narrowed = people if len(people) < len(everyone(corpus)) else None
    pages = retrieve(corpus, query, since, naming=narrowed)
    return Search(corpus, query, pages, partial(_is_evidence, since)) if pages else None


def _is_evidence(since: str, pages: ConcatenatedPages, places: Places) -> Flags:
    """Whether each match is recent enough, and not in the name of a journal or a conference."""
    counts = ~pages.is_in_venue(places)
    return counts & ~pages.is_before(places, int(since[:4])) if since else counts


def _marked_wrong(search: Search, query: Query) -> set[int]:
    """The people whom users have unlinked from what a query asks for."""
    if isinstance(query, Or | And):
        parts = [_marked_wrong(search, part) for part in query.parts]
        return set.intersection(*parts) if isinstance(query, Or) else set.union(*parts)
    named = search.expanded[phrases_of(query)[0]].entities
    return {person for entity in named for person in search.corpus.unlinked(entity)}


def _vote(search: Search, method: Method) -> Votes:
    if method == "best":
        return proximity_scores(search, everyone(search.corpus))
    return corder_scores(search, counting=method == "cooccurrence")
