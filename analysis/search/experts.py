"""Who knows about something, and the passages that say so."""

from collections.abc import Mapping, Sequence

import numpy as np

from corder.analysis.search.paper import paper
from corder.analysis.search.people import Person, everyone
from corder.analysis.search.ranking import best
from corder.analysis.search.records import ROLES, Expert, Method, Passage
from corder.analysis.search.retrieval import retrieve
from corder.analysis.search.searching import Search, read_query
from corder.analysis.search.votes import Votes
from corder.extract.cache.corpus import Corpus
from corder.extract.fragments import TEXT

PASSAGES = 3


class Ranking:
    """The people for one query, the best first. Their evidence is made only when asked for."""

    def __init__(self, search: Search, method: Method, people: Mapping[int, Person]) -> None:
        self._search = search
        self._votes = votes = _vote(search, method)
        found = [people[number] for number in votes.scores if number in people]
        self.people = sorted(found, key=lambda person: (-self.score(person), person.id))
        self._voters = search.scroll.mentions["entity"][votes.mentions]

    def score(self, person: Person) -> float:
        return self._votes.scores[person.number]

    def expert(self, person: Person, passages: int = PASSAGES) -> Expert:
        rows = self._best_of_each_page(person)
        evidence = tuple(self._passage(person, row) for row in rows[:passages])
        score = self.score(person)
        return Expert(
            person.id, person.name, score, len(rows), person.groups, person.outsider, evidence
        )

    def _best_of_each_page(self, person: Person) -> Sequence[int]:
        """Rows of the votes, from the page that counts most."""
        rows = np.flatnonzero((self._voters == person.number) & (self._votes.strengths > 0))
        rows = rows[np.argsort(-self._votes.strengths[rows], kind="stable")]
        pages = self._search.scroll.mention_pages[self._votes.mentions[rows]]
        return list(rows[np.sort(np.unique(pages, return_index=True)[1])].tolist())

    def _passage(self, person: Person, row: int) -> Passage:
        scroll, mention = self._search.scroll, self._votes.mentions[row]
        role = scroll.mentions["role"][mention]
        around = [int(self._votes.matches[row])]
        if role == TEXT:
            around.append(int(scroll.mention_places[mention]))
        page = int(scroll.mention_pages[mention])
        return self._search.passage(page, around, [(person.number, person.id)], ROLES[role])


def rank_people(
    corpus: Corpus, text: str, method: Method, people: Mapping[int, Person], since: str = ""
) -> Ranking | None:
    search = search_among(corpus, text, people, since)
    return Ranking(search, method, people) if search else None


def search_among(
    corpus: Corpus, text: str, people: Mapping[int, Person], since: str = ""
) -> Search | None:
    """None when no page matches."""
    query = read_query(corpus, text)
    narrowed = people if len(people) < len(everyone(corpus)) else None
    pages = retrieve(corpus, query, since, naming=narrowed)
    return Search(corpus, query, pages) if pages else None


def _vote(search: Search, method: Method) -> Votes:
    if method == "best":
        return best(search, everyone(search.corpus))
    return paper(search, counting=method == "cooccurrence")
