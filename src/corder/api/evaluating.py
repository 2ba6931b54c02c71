"""Collecting judgements, and measuring the rankings against them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from corder.analysis.evaluation.records import Candidate, Evaluation, Rating
from corder.api.core import Core, FilePath, check_choice
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.errors import UsageError


class Evaluating(Core):
    def evaluate(
        self,
        file: FilePath,
        runs: Sequence[FilePath] = (),
        queries: FilePath | None = None,
        depth: int = 10,
        listed: bool = False,
    ) -> Evaluation:
        """Score each method, and each TREC run, on a file of judgements, ratings or corrections.

        `queries` gives the text of TREC's query ids, and `depth` the length of a method's list
        for precision and recall.
        """
        from corder.analysis.evaluation.evaluate import evaluate

        if depth < 1:
            raise UsageError("The depth must be 1 or more.")
        paths = [Path(run) for run in runs]
        with self._corpus() as corpus:
            return evaluate(
                corpus,
                self._successor,
                Path(file),
                paths,
                Path(queries) if queries else None,
                depth,
                listed,
            )

    def experts_to_rate(self, query: str, rater: str = "", limit: int = 10) -> list[Candidate]:
        """The first `limit` people of each method together, shuffled differently for each rater."""
        from corder.analysis.evaluation.evaluate import pool

        with self._corpus() as corpus:
            return pool(corpus, query, rater, limit)

    def save_ratings(self, query: str, rater: str, ratings: Mapping[str, Rating]) -> Path:
        """Add to `ratings.csv`: for each name or id, -2 to 2, or None for not knowing."""
        from corder.analysis.evaluation.feedback import DONT_KNOW, RATINGS, append

        if not query.strip():
            raise UsageError("Ratings need a query. Say what the people were rated on.")
        with self._corpus() as corpus:
            rated = [(self._find(corpus, name, "person").entity, n) for name, n in ratings.items()]
        rows = [(query, rater, who.name, DONT_KNOW if n is None else n, who.id) for who, n in rated]
        return append(self.project, "ratings.csv", RATINGS, rows)

    def save_corrections(
        self, name: str, type: EntityType, accepted: Sequence[str], rejected: Sequence[str] = ()
    ) -> Path:
        """Add to `corrections.csv`: one type of an entity's ties, as they should be.

        `accepted` is in the right order, and may add names that the network lacks.
        """
        from corder.analysis.evaluation.feedback import CORRECTIONS, append
        from corder.analysis.evaluation.lists import Names

        check_choice("type", type, ENTITY_TYPES)
        ranked = [*enumerate(filter(str.strip, accepted), 1), *(("", entry) for entry in rejected)]
        with self._corpus() as corpus:
            subject, names = self._find(corpus, name).entity.id, Names(corpus, self._successor)
            found = [(rank, entry, corpus.entity(names.id(entry, type))) for rank, entry in ranked]
        rows = [
            (subject, type, known.entity.name, rank, known.entity.id)
            if known
            else (subject, type, entry, rank, "")
            for rank, entry, known in found
        ]
        return append(self.project, "corrections.csv", CORRECTIONS, rows)
