"""Who knows about something, why, and the passages that say so."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from corder.analysis.lookup import find_entity, find_person
from corder.analysis.search.matching import Search, passage
from corder.analysis.search.paper import corder_scores
from corder.analysis.search.query import And, Or, Query
from corder.analysis.search.question import understand
from corder.analysis.search.ranking import proximity_scores
from corder.analysis.search.reasons import reason
from corder.analysis.search.records import ROLES, Expert, Method, Passage, Since
from corder.analysis.search.retrieval import first_day, phrases_of
from corder.analysis.search.searches import Weighted, searches_for_people
from corder.analysis.search.snippets import distinct
from corder.analysis.search.votes import Candidate, Votes, candidates, everyone
from corder.extract.fragments import TEXT
from corder.store.corpus import Corpus
from corder.store.index import Places

PASSAGES = 3
LEAST_SHARE, LEAST_KEYWORD_SHARE = 0.1, 0.05
"""Of the best score, that someone needs whom no firm evidence reaches. For keywords, only what the
words themselves give counts towards that.
"""
_LOOSE_EVIDENCE = 0.3
"""Of their strongest vote, that another needs to be shown as such a person's evidence."""
_MOST_TRIED = 12


class Ranking:
    """The people for one query, members first. Their evidence is made only when asked for."""

    def __init__(
        self,
        searches: Sequence[Weighted],
        method: Method,
        people: Mapping[int, Candidate],
        is_reworded: bool,
    ) -> None:
        words = searches[0].search
        self._searches, self._pages = [search for _, search in searches], words.concatenated
        votes = [(weight, _vote(search, method)) for weight, search in searches]
        self._scores: dict[int, float] = defaultdict(float)
        for weight, own in votes:
            for person, score in own.scores.items():
                self._scores[person] += weight * score
        self._votes = np.concatenate([_rows(weight, own) for weight, own in votes])
        self._voters = self._pages.mentions["entity"][self._votes["mention"]]
        self._firm = set(self._voters[self._votes["is_firm"]].tolist())
        measure = self._scores if is_reworded else votes[0][1].scores
        least = max(measure.values(), default=0) * (
            LEAST_SHARE if is_reworded else LEAST_KEYWORD_SHARE
        )
        kept = self._firm | {person for person, score in measure.items() if score >= least}
        found = (people[n] for n in kept - _marked_wrong(words, words.query) if n in people)
        self.people = sorted(found, key=lambda one: (one.outsider, -self.score(one), one.id))

    def score(self, person: Candidate) -> float:
        return self._scores[person.number]

    @property
    def has_firm_evidence(self) -> bool:
        return bool(self._firm)

    def is_firm(self, person: Candidate) -> bool:
        """Whether some evidence ties them to the whole query."""
        return person.number in self._firm

    def expert(self, person: Candidate, passages: int = PASSAGES) -> Expert:
        votes = self._own_votes(person)
        firsts = _first_of_each(self._pages.mention_pages[votes["mention"]])
        found = distinct(self._passages(person, votes[firsts[:_MOST_TRIED]]))
        return Expert(
            person.id,
            person.name,
            self.score(person),
            len(firsts),
            person.groups,
            person.outsider,
            tuple(islice(found, passages)),
            reason(self._pages, votes["mention"], votes["match"], self.is_firm(person)),
        )

    def evidence(self, person: Candidate) -> Iterator[Passage]:
        """A passage for each document and each publication that counts for them, the best first."""
        votes = self._own_votes(person)
        mentions = self._pages.mentions[votes["mention"]]
        keys = np.where(
            mentions["work"], mentions["work"], self._pages.mention_pages[votes["mention"]]
        )
        return self._passages(person, votes[_first_of_each(keys)])

    def _own_votes(self, person: Candidate) -> NDArray[np.void]:
        """The firm ones if there are any, the strongest first."""
        votes = self._votes.compress(self._voters == person.number)
        is_strong = votes["strength"] >= _LOOSE_EVIDENCE * votes["strength"].max(initial=0)
        votes = votes.compress(votes["is_firm"] if self.is_firm(person) else is_strong)
        return votes.take(np.argsort(-votes["strength"], kind="stable"))

    def _passages(self, person: Candidate, votes: NDArray[np.void]) -> Iterator[Passage]:
        for mention, match, *_ in votes.tolist():
            role = self._pages.mentions["role"][mention]
            around = [match, *[int(self._pages.mention_places[mention])] * int(role == TEXT)]
            page, marked = int(self._pages.mention_pages[mention]), [(person.number, person.id)]
            yield passage(self._searches, page, around, marked, ROLES[role])


_VOTE = np.dtype([("mention", "i8"), ("match", "i8"), ("strength", "f8"), ("is_firm", "?")])


def _rows(weight: float, votes: Votes) -> NDArray[np.void]:
    rows = np.empty(len(votes.mentions), _VOTE)
    rows["mention"], rows["match"] = votes.mentions, votes.matches
    rows["strength"], rows["is_firm"] = weight * votes.strengths, votes.is_firm
    return rows[votes.strengths > 0]


def _first_of_each(keys: Places) -> Places:
    return np.sort(np.unique(keys, return_index=True)[1])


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


def find_evidence(corpus: Corpus, name: str, text: str, since: Since, limit: int) -> list[Passage]:
    people = everyone(corpus)
    person = people[corpus.numbers()[find_person(corpus, name).id]]
    ranking = rank_people(corpus, text, "best", people, first_day(since))
    if not (ranking and person in ranking.people):
        return []
    return list(islice(ranking.evidence(person), limit or None))


def rank_people(
    corpus: Corpus, text: str, method: Method, people: Mapping[int, Candidate], since: str = ""
) -> Ranking | None:
    """None when nobody knows. The paper's methods go by the words alone."""
    question = understand(corpus, text)
    if method != "best":
        question = replace(question, meaning=None, is_known=True)
    narrowed = people if len(people) < len(everyone(corpus)) else None
    searches = searches_for_people(corpus, question, since, narrowed)
    if not searches:
        return None
    ranking = Ranking(searches, method, people, question.is_reworded)
    # The site's own words for a subject, with nobody near them, say that nobody knows it.
    is_unclaimed = question.meaning and question.is_verbatim and not ranking.has_firm_evidence
    return None if is_unclaimed else ranking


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
