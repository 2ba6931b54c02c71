"""The ontology: profiles as OWL Lite statements, in an RDF/XML or Turtle file.

OWL Lite cannot annotate a statement. So each is made twice: directly, and as an individual of the
class Relation, which carries its weight, its sentences and their documents.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from corder.analysis.terms.records import TERM_TYPES, RelatedTerm, Relation, SubjectProfile
from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing
from corder.base.urls import iri_name
from corder.extract.curation.redaction import Redactor
from corder.text.cleaning import fit_for_xml

_CLASSES = {
    "Organization": "A body of people: a company, an agency, a party or the like.",
    "Company": "An organization that does business.",
    "Person": "A human being.",
    "Product": "Something that is made, or a named project.",
    "Concept": "Any other term.",
    "Relation": "One tie between two individuals, with its weight and its evidence.",
}
_TIES = {
    "leads": "worksFor",
    "worksFor": "relatedTo",
    "acquired": "relatedTo",
    "makes": "relatedTo",
    "partnersWith": "relatedTo",
}
_ANNOTATIONS = ("alias", "kind", "weight", "evidence", "sourceDocument")

LARGEST_ONTOLOGY = 200_000_000

_SYNTAXES = {".owl": "xml", ".rdf": "xml", ".xml": "xml", ".ttl": "turtle"}
_OPENS_AS_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|[\w:]+\s)")
_OWL_XML = re.compile(rb"<Ontology\s[^>]*\bontologyIRI|<Declaration>")
_SAVE_AGAIN = "Save it as RDF/XML or Turtle, or write to another file."


class OwlWriter:
    def __init__(self, graph: Graph, namespace: str) -> None:
        self._graph, self._ours = graph, Namespace(namespace)
        self._classes = [self._ours[type.title()] for type in TERM_TYPES]

    def add(self, profiles: Sequence[SubjectProfile]) -> None:
        """Add a profile.

        The graph keeps what it holds, but for new weights and the user's verdicts.
        """
        self._declare()
        for profile in profiles:
            for id in profile.rejected:
                self._untie(self._iri(profile.subject.id), self._iri(id))
        terms = [
            (term, term.id in p.reclassified) for p in profiles for term in (p.subject, *p.terms)
        ]
        for term, chosen in sorted(
            terms, key=lambda t: (t[0].id, TERM_TYPES.index(t[0].type), t[0].term)
        ):
            self._individual(term, chosen)
        for profile in sorted(profiles, key=lambda profile: profile.subject.id):
            for relation in profile.relations:
                self._relation(relation)

    def forget(self, redact: Redactor) -> None:
        """Take forgotten people out of what an earlier run wrote."""
        graph = self._graph
        for node, label in list(graph.subject_objects(RDFS.label)):
            is_term = str(node).startswith(self._ours["term."]) and redact(str(label)) != str(label)
            if is_term or (str(node).startswith(self._ours) and redact.covers(str(label))):
                for relation in self._relations(node):
                    self._erase(relation)
                self._erase(node)
        for name in ("alias", "evidence", "sourceDocument"):
            for node, text in list(graph.subject_objects(self._ours[name])):
                if (masked := redact(str(text))) != str(text):
                    graph.remove((node, self._ours[name], text))
                    graph.add((node, self._ours[name], Literal(masked)))

    def _declare(self) -> None:
        graph, ours = self._graph, self._ours
        graph.bind("business", ours, override=False)
        if (None, RDF.type, OWL.Ontology) not in graph:
            graph.add((URIRef(ours.removesuffix("#")), RDF.type, OWL.Ontology))
        for name, comment in _CLASSES.items():
            graph.add((ours[name], RDF.type, OWL.Class))
            graph.add((ours[name], RDFS.comment, Literal(comment)))
        graph.add((ours["Company"], RDFS.subClassOf, ours["Organization"]))
        for name in (*_TIES, "relatedTo", "source", "target"):
            graph.add((ours[name], RDF.type, OWL.ObjectProperty))
        for name, broader in _TIES.items():
            graph.add((ours[name], RDFS.subPropertyOf, ours[broader]))
        graph.add((ours["partnersWith"], RDF.type, OWL.SymmetricProperty))
        for name in _ANNOTATIONS:
            graph.add((ours[name], RDF.type, OWL.AnnotationProperty))

    def _individual(self, term: RelatedTerm, chosen: bool) -> None:
        """Add a term's individual. Only a verdict replaces its class or label."""
        graph, node = self._graph, self._iri(term.id)
        for held in self._classes if chosen else ():
            graph.remove((node, RDF.type, held))
        if chosen or (node, RDF.type, None) not in graph:
            graph.add((node, RDF.type, self._ours[term.type.title()]))
        if (node, RDFS.label, None) not in graph:
            graph.add((node, RDFS.label, _text(term.term)))
        labels = {str(label) for label in graph.objects(node, RDFS.label)}
        self._annotate(node, "alias", {term.term, *term.aliases} - labels)

    def _relation(self, relation: Relation) -> None:
        graph, ours = self._graph, self._ours
        source, target = self._iri(relation.source), self._iri(relation.target)
        node = self._iri(f"{relation.source}--{relation.kind}--{relation.target}")
        graph.add((source, ours[relation.kind], target))
        graph.add((node, RDF.type, ours["Relation"]))
        graph.add((node, ours["source"], source))
        graph.add((node, ours["target"], target))
        graph.set((node, ours["weight"], Literal(f"{relation.weight:.4f}", datatype=XSD.decimal)))
        self._annotate(node, "kind", [relation.kind])
        self._annotate(node, "evidence", (sentence.text for sentence in relation.evidence))
        self._annotate(
            node, "sourceDocument", (sentence.document for sentence in relation.evidence)
        )

    def _untie(self, subject: URIRef, term: URIRef) -> None:
        """Remove a term's ties to the subject, and the term if nothing else is said of it."""
        graph, ours = self._graph, self._ours
        for relation in self._relations(subject) & self._relations(term):
            source, target = (graph.value(relation, ours[end]) for end in ("source", "target"))
            kind = str(graph.value(relation, ours["kind"]))
            if kind != "relatedTo" or source == subject:
                graph.remove((source, ours[kind], target))
                self._erase(relation)
        is_bare = set(graph.predicates(term)) <= {RDF.type, RDFS.label, ours["alias"]}
        if is_bare and (None, None, term) not in graph:
            self._erase(term)

    def _relations(self, node: Node) -> set[Node]:
        ends = (self._ours["source"], self._ours["target"])
        return {relation for end in ends for relation in self._graph.subjects(end, node)}

    def _erase(self, node: Node) -> None:
        self._graph.remove((node, None, None))
        self._graph.remove((None, None, node))

    def _annotate(self, node: URIRef, name: str, texts: Iterable[str]) -> None:
        for text in sorted(texts):
            self._graph.add((node, self._ours[name], _text(text)))

    def _iri(self, id: str) -> URIRef:
        return self._ours[iri_name(id)]


def _text(text: str) -> Literal:
    return Literal(fit_for_xml(text))


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in _SYNTAXES:
        raise UsageError(
            f"Cannot tell a format from “{path.name}”. "
            "End it in .owl or .rdf for RDF/XML, or in .ttl for Turtle."
        )
    if path.is_dir() or not path.parent.is_dir():
        raise CorderError(f"Cannot write {path}. Name a file in a folder that exists.")


def read_ontologies(paths: Iterable[Path]) -> Graph:
    graph = Graph()
    for path in dict.fromkeys(path.resolve() for path in paths):
        _read(graph, path)
    return graph


def _read(graph: Graph, path: Path) -> None:
    """Add a file to the graph. Its content decides the syntax, and no import is fetched."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_ONTOLOGY + 1)
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > LARGEST_ONTOLOGY:
        raise CorderError(f"{path} is over {LARGEST_ONTOLOGY // 10**6} MB. Write to another file.")
    syntax = "xml" if _OPENS_AS_XML.match(content) else "turtle"
    if syntax == "xml" and (_OWL_XML.search(content) or str(RDF).encode() not in content):
        raise CorderError(f"{path} is not a readable ontology: its XML is not RDF. {_SAVE_AGAIN}")
    try:
        graph.parse(data=content, format=syntax, publicID=path.as_uri())
    except Exception as error:  # rdflib's parsers share no class of errors.
        cause = " ".join(str(error).split())[:160]
        raise CorderError(f"{path} is not a readable ontology: {cause}. {_SAVE_AGAIN}") from error


def write_ontology(graph: Graph, path: Path) -> None:
    """Write the ontology, sorted so that the file compares well under version control."""
    ordered = Graph(store="SimpleMemory", namespace_manager=graph.namespace_manager)
    for triple in sorted(graph):
        ordered.add(triple)
    try:
        content = ordered.serialize(format=_SYNTAXES[path.suffix.lower()], encoding="utf-8")
    except ValueError as error:
        raise CorderError(
            f"RDF/XML cannot hold this ontology: {error}. Write a .ttl file."
        ) from error
    with replacing(path) as draft:
        draft.write_bytes(content)
