"""Related terms, and the ontology."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from corder.analysis.ontology.records import Ontology, Profile
from corder.analysis.terms.records import Category, Method, RelatedTerm, Window
from corder.api.arguments import checked, user_path
from corder.api.core import FilePath, check_choice
from corder.api.curating import Curating, Curator
from corder.base.errors import CorderError, NotFoundError, UsageError

if TYPE_CHECKING:
    from corder.analysis.terms.categories import Directory
    from corder.analysis.terms.subjects import Collection, Subject
    from corder.analysis.terms.verdicts import Verdicts
    from corder.extract.cache.corpus import Corpus
    from corder.extract.curation import Decision


class Terms(Curating):
    @property
    def curate(self) -> TermCurator:
        """The decisions about names, and `accept`, `reject` and `reclassify` for terms."""
        return TermCurator(self)

    def categories(self, limit: int = 0) -> list[Category]:
        """What documents are filed under, the largest first."""
        with self._corpus() as corpus:
            return self._directory(corpus).categories()[: limit or None]

    def terms(
        self,
        query: str,
        category: str | None = None,
        method: Method = "best",
        tau: float = 0.5,
        epsilon: float = 0.2,
        zeta: float = 0.0,
        limit: int = 25,
    ) -> list[RelatedTerm]:
        """The related-term vector of a name, or of any words.

        Without a category, the query's own counts if it has one. "*" takes every document that
        mentions the query. The paper's method leaves nothing out, and heeds no curation.
        """
        from corder.analysis.terms.vectors import rank_terms

        check_choice("method", method, ("best", "paper"))
        window = Window(tau, epsilon)
        with self._corpus() as corpus:
            collection = self._collection(corpus, query, category)
            ranked = rank_terms(corpus, collection, self.progress, window, method)
            if method == "paper":
                return [term for term in ranked if term.score > zeta][: limit or None]
            return self._verdicts(corpus, collection.subject).vector(ranked, zeta, limit)

    def track(self, *queries: str) -> tuple[str, ...]:
        """Keep these companies' terms in the graph from now on. Gives all that are tracked."""
        with self._corpus() as corpus:
            tracked = {self._subject(corpus, name).id: name for name in self.settings.terms.track}
            for query in queries:
                subject = self._collection(corpus, query, "*").subject
                tracked.setdefault(subject.id, self._handle(corpus, subject))
        return self._set_tracked(tuple(tracked.values()))

    def untrack(self, *queries: str) -> tuple[str, ...]:
        with self._corpus() as corpus:
            tracked = {name: self._subject(corpus, name).id for name in self.settings.terms.track}
            dropped = {self._subject(corpus, query).id: query for query in queries}
        if untracked := [query for id, query in dropped.items() if id not in tracked.values()]:
            known = ", ".join(tracked) or "none"
            raise CorderError(f"“{untracked[0]}” is not tracked. Those that are: {known}.")
        return self._set_tracked(tuple(name for name, id in tracked.items() if id not in dropped))

    def ontology(
        self,
        *queries: str,
        out: FilePath,
        extend: FilePath | None = None,
        replace: bool = False,
        category: str | None = None,
        limit: int = 25,
    ) -> Ontology:
        """Write these subjects, `limit` terms of each and their ties as OWL Lite.

        What `extend` holds is kept, and so is what `out` holds unless `replace` is set.
        """
        from corder.analysis.ontology import files
        from corder.analysis.ontology.owl import OwlWriter

        if not queries:
            raise UsageError("Name at least one company, or any other query.")
        path = user_path(out)
        files.check_destination(path)
        earlier = [user_path(extend)] if extend else []
        earlier += [path] if path.exists() and not replace else []
        graph = files.read_ontologies(earlier)
        writer = OwlWriter(graph, self.settings.terms.namespace)
        with self._corpus() as corpus:
            collections = [self._collection(corpus, query, category) for query in queries]
            profiles = tuple(self._profile(corpus, c, limit) for c in dict.fromkeys(collections))
            writer.forget(corpus.mask)
        writer.add(profiles)
        files.write_ontology(graph, path)
        self.project.note_output(path)
        return Ontology(str(path), bool(earlier), profiles)

    def _profile(self, corpus: Corpus, collection: Collection, limit: int) -> Profile:
        from corder.analysis.ontology.profiles import make_profile
        from corder.analysis.terms.vectors import rank_terms

        ranked = rank_terms(corpus, collection, self.progress)
        verdicts = self._verdicts(corpus, collection.subject)
        return make_profile(corpus, collection, ranked, verdicts, limit, self.progress)

    def _collection(self, corpus: Corpus, query: str, category: str | None) -> Collection:
        from corder.analysis.terms.subjects import collect
        from corder.base.downloads import spacy_model

        spacy_model(self.progress, self.project)  # Every use of a collection tags its words.
        collection = collect(
            corpus, self._directory(corpus), self._subject(corpus, query), category
        )
        if collection.category and category is None:
            self.progress.note(
                f"Reading the category {collection.category}. --category '*' reads all."
            )
        return collection

    def _directory(self, corpus: Corpus) -> Directory:
        from corder.analysis.terms.categories import Directory

        return Directory(corpus, self.settings.terms.categories)

    def _subject(self, corpus: Corpus, query: str) -> Subject:
        from corder.analysis.terms.subjects import find_subject

        return find_subject(corpus, query, self._successor)

    def _verdicts(self, corpus: Corpus, subject: Subject) -> Verdicts:
        from corder.analysis.terms.verdicts import Verdicts
        from corder.extract.curation import read_curation

        return Verdicts(corpus, read_curation(self.project.curation_file), subject)

    def _handle(self, corpus: Corpus, subject: Subject) -> str:
        """What the user's files call a subject: its name, or its id where others share that."""
        from corder.extract.words import name_key

        return subject.name if len(corpus.named(name_key(subject.name))) < 2 else subject.id

    def _set_tracked(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """The settings are written only once the graph has the terms."""
        import tomlkit
        from msgspec.structs import replace

        from corder.base.files import replacing
        from corder.pipeline.guard import exclusive
        from corder.pipeline.run import Job, run
        from corder.pipeline.workers import Workers

        path = self.project.settings_file
        with exclusive(self.project, "terms"):
            settings = self.settings
            settings = replace(settings, terms=replace(settings.terms, track=names))
            run(self.project, Job("terms", settings, fetch=False), Workers(), self.progress)
            document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
            document.setdefault("terms", tomlkit.table())["track"] = list(names)
            with replacing(path) as draft:
                draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        return names


@checked
class TermCurator(Curator):
    _network: Terms

    def accept(self, query: str, term: str) -> Decision:
        """Keep a term among a subject's, whatever its score."""
        return self._judge(query, term, "accept")

    def reject(self, query: str, term: str) -> Decision:
        return self._judge(query, term, "reject")

    def reclassify(self, query: str, term: str, to: str) -> Decision:
        """Accept a term as a company, organization, person, product or concept."""
        from corder.analysis.terms.verdicts import term_type

        return self._judge(query, term, "accept", term_type(to))

    def _judge(
        self, query: str, name: str, verdict: Literal["accept", "reject"], kind: str = ""
    ) -> Decision:
        from corder.analysis.terms.vectors import rank_terms
        from corder.analysis.terms.verdicts import unknown_term
        from corder.extract.curation import Term

        network = self._network
        with network._corpus() as corpus:
            collection = network._collection(corpus, query, None)
            ranked = rank_terms(corpus, collection, network.progress)
            if not (term := network._verdicts(corpus, collection.subject).find(ranked, name)):
                raise NotFoundError(unknown_term(ranked, name, collection.subject))
            subject = network._handle(corpus, collection.subject)
        return self._decide(Term(subject, term.term, verdict, kind))
