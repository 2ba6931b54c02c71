"""Profiles as OWL Lite statements, added to a graph that may hold others already.

OWL Lite cannot annotate a statement. So each is made twice: directly, and as an individual of the
class Relation, which carries its weight, its sentences and their documents.
"""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from corder.analysis.ontology.records import Profile, Relation
from corder.analysis.terms.records import TERM_TYPES, RelatedTerm
from corder.extract.forgotten import Mask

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
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


class OwlWriter:
    def __init__(self, graph: Graph, namespace: str) -> None:
        self._graph, self._ours = graph, Namespace(namespace)
        self._classes = [self._ours[type.title()] for type in TERM_TYPES]

    def add(self, profiles: Sequence[Profile]) -> None:
        """What the graph holds stays, except for new weights and what the user's verdicts undo."""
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

    def forget(self, mask: Mask) -> None:
        """Take forgotten people out of what an earlier run wrote."""
        graph = self._graph
        for node, label in list(graph.subject_objects(RDFS.label)):
            is_term = str(node).startswith(self._ours["term."]) and mask(str(label)) != str(label)
            if is_term or (str(node).startswith(self._ours) and mask.covers(str(label))):
                for relation in self._relations(node):
                    self._erase(relation)
                self._erase(node)
        for name in ("alias", "evidence", "sourceDocument"):
            for node, text in list(graph.subject_objects(self._ours[name])):
                if (masked := mask(str(text))) != str(text):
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
        """A class or a label that it has may be the user's, so only a verdict replaces it."""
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
        """The term goes too, unless something else is said about it."""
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
        return self._ours[quote(id.replace(":", "."), safe="")]


def _text(text: str) -> Literal:
    return Literal(_NOT_IN_XML.sub(" ", text))
