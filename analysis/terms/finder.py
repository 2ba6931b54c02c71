"""From a query to its related terms, its verdicts and its ontology."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal

from corder.analysis.lookup import lasting_name
from corder.analysis.terms.articles import named_in, read_articles
from corder.analysis.terms.ranking import background, keyness_scores, paper_scores
from corder.analysis.terms.records import Method, Ontology, RelatedTerm, Window
from corder.analysis.terms.subjects import (
    Collection,
    Directory,
    Subject,
    collect,
    find_subject,
    unmentioned,
)
from corder.analysis.terms.term_stats import TermStats, term_stats
from corder.analysis.terms.verdicts import Verdicts, term_type
from corder.base.errors import Advice, CorderError, NotFoundError, UsageError
from corder.base.files import FilePath, user_path
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import TermSettings
from corder.extract.curation.decisions import Curation, Term
from corder.extract.keyphrases.tagging import SAMPLE_WORDS, English, Tagger
from corder.store.cache import code_version
from corder.store.corpus import Corpus


class TermFinder:
    def __init__(
        self,
        corpus: Corpus,
        project: Project,
        settings: TermSettings,
        curation: Curation,
        progress: Progress,
    ) -> None:
        self._corpus, self._project = corpus, project
        self._settings, self._progress = settings, progress
        self._curation = curation
        self._english = English(project, progress)
        self.directory = Directory(corpus, settings.categories)

    def terms(
        self,
        query: str,
        category: str | None,
        method: Method,
        window: Window,
        zeta: float,
        limit: int,
    ) -> list[RelatedTerm]:
        collection = self._collection(query, category)
        if method == "paper":
            ranked = paper_scores(self._stats(collection, window, sample=None))
            return [term for term in ranked if term.score > zeta][: limit or None]
        return self._verdicts(collection.subject).vector(
            self._ranked(collection, window), zeta, limit
        )

    def tracked_terms(self, query: str) -> tuple[Subject, list[RelatedTerm]]:
        """A tracked subject, with the terms that the graph is to hold."""
        subject = find_subject(self._corpus, query)
        ranked = self._ranked(collect(self._corpus, self.directory, subject), Window())
        return subject, self._verdicts(subject).vector(ranked, 0, self._settings.keep)

    def tracking(self, queries: Sequence[str]) -> tuple[str, ...]:
        """The names of the tracked subjects, with these added."""
        tracked = {find_subject(self._corpus, name).id: name for name in self._settings.track}
        for query in queries:
            subject = self._collection(query, "*").subject
            tracked.setdefault(subject.id, lasting_name(self._corpus, subject.id, subject.name))
        return tuple(tracked.values())

    def untracking(self, queries: Sequence[str]) -> tuple[str, ...]:
        """The names of the tracked subjects, less these."""
        tracked = {name: find_subject(self._corpus, name).id for name in self._settings.track}
        dropped = {find_subject(self._corpus, query).id: query for query in queries}
        if untracked := [query for id, query in dropped.items() if id not in tracked.values()]:
            known = ", ".join(tracked) or "none"
            raise CorderError(f"“{untracked[0]}” is not tracked. Those that are: {known}.")
        return tuple(name for name, id in tracked.items() if id not in dropped)

    def verdict(
        self, query: str, name: str, verdict: Literal["accept", "reject"], kind: str | None = None
    ) -> Term:
        """The decision to record about one of a subject's terms."""
        chosen = "" if kind is None else term_type(kind)
        collection = self._collection(query, None)
        subject, ranked = collection.subject, self._ranked(collection, Window())
        if not (term := self._verdicts(subject).find(ranked, name)):
            near = get_close_matches(name[:200], [term.term for term in ranked], 3)
            cause = f"“{name[:200]}” is not a term of {subject.name}."
            raise NotFoundError(cause, Advice("{} lists them.", "terms"), near)
        return Term(
            lasting_name(self._corpus, subject.id, subject.name), term.term, verdict, chosen
        )

    def ontology(
        self,
        queries: Sequence[str],
        out: FilePath,
        extend: FilePath | None,
        replace: bool,
        category: str | None,
        limit: int,
    ) -> Ontology:
        # These import rdflib and spaCy, which a tracked subject's terms need not wait for.
        from corder.analysis.terms import owl
        from corder.analysis.terms.profiles import make_profile

        if not queries:
            raise UsageError("Name at least one company, or any other query.")
        path = user_path(out)
        owl.check_destination(path)
        earlier = [user_path(extend)] if extend else []
        earlier += [path] if path.exists() and not replace else []
        graph = owl.read_ontologies(earlier)
        profiles = tuple(
            make_profile(
                self._corpus,
                each,
                self._ranked(each, Window()),
                self._verdicts(each.subject),
                limit,
                self._english,
            )
            for each in dict.fromkeys(self._collection(query, category) for query in queries)
        )
        writer = owl.OwlWriter(graph, self._settings.namespace)
        writer.forget(self._corpus.redact)
        writer.add(profiles)
        owl.write_ontology(graph, path)
        self._project.note_output(path)
        return Ontology(str(path), bool(earlier), profiles)

    def _collection(self, query: str, category: str | None) -> Collection:
        subject = find_subject(self._corpus, query)
        collection = collect(self._corpus, self.directory, subject, category)
        if collection.category and category is None:
            self._progress.note(
                f"Reading the category {collection.category}. The category * is all documents."
            )
        return collection

    def _verdicts(self, subject: Subject) -> Verdicts:
        return Verdicts(self._corpus, self._curation, subject)

    def _ranked(self, collection: Collection, window: Window) -> list[RelatedTerm]:
        """Every term of the windows, the best first."""
        corpus, subject = self._corpus, collection.subject
        entities = sorted(named_in(corpus, collection).items())
        stats = corpus.term_stats(
            subject.id,
            collection.pages,
            (code_version(__package__), subject, window, entities),
            TermStats,
            lambda: self._stats(collection, window, SAMPLE_WORDS),
        )
        rest = background(corpus, collection, [candidate.term for candidate in stats.candidates])
        return keyness_scores(stats, subject, rest)

    def _stats(self, collection: Collection, window: Window, sample: int | None) -> TermStats:
        tagger = Tagger(self._english, self._corpus.cached_tags, sample)
        stats = term_stats(read_articles(self._corpus, collection), window, tagger)
        if not stats.documents:
            raise unmentioned(self._corpus, collection.subject)
        return stats
