"""Finding experts and documents."""

from datetime import date

from corder.analysis.search.records import METHODS, Expert, Hit, Method
from corder.api.core import check_choice
from corder.api.evaluating import Evaluating

Since = date | str | int | None


class Searching(Evaluating):
    def experts(
        self,
        query: str,
        group: str | None = None,
        method: Method = "best",
        organization: str | None = None,
        since: Since = None,
        listed: bool = False,
        limit: int = 10,
    ) -> list[Expert]:
        """The people who know most about any words, each with the passages that show it.

        `group`, `organization` and `listed` narrow the people, and `since` the documents.
        """
        from corder.analysis.search.experts import rank_people
        from corder.analysis.search.people import candidates
        from corder.analysis.search.retrieval import first_day

        check_choice("method", method, METHODS)
        with self._corpus() as corpus:
            within = (
                None
                if organization is None
                else self._find(corpus, organization, "organization").number
            )
            people = candidates(corpus, group, within, listed)
            ranking = rank_people(corpus, query, method, people, first_day(since))
            if not ranking:
                return []
            return [ranking.expert(person) for person in ranking.people[: limit or None]]

    def search(self, query: str, since: Since = None, limit: int = 10) -> list[Hit]:
        """The documents about any words, or about what the network relates to them."""
        from corder.analysis.search.documents import find_documents
        from corder.analysis.search.retrieval import first_day

        with self._corpus() as corpus:
            return find_documents(corpus, query, first_day(since), limit)

    def near_terms(self, query: str) -> list[str]:
        """Names to try in place of a query that found nothing."""
        from corder.analysis.search.suggestions import near_terms

        with self._corpus() as corpus:
            return near_terms(corpus, query)
