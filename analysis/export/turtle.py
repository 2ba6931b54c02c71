"""RDF in Turtle, on schema.org, FOAF and SKOS terms.

It is written line by line, since a large network has millions of statements.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from corder.analysis.communities.records import Community
from corder.analysis.export.excerpt import Edge, Excerpt
from corder.base.entities import TYPES
from corder.base.urls import iri_name

_PREFIXES = {
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}


class TurtleWriter:
    def __init__(self, excerpt: Excerpt, namespace: str) -> None:
        self._excerpt, self._namespace = excerpt, namespace

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
            for subject, statements in self._descriptions():
                file.write(f"\n{subject} " + " ;\n    ".join(statements) + " .\n")

    def _descriptions(self) -> Iterator[tuple[str, Iterator[str]]]:
        ties = defaultdict(list)
        for tie in self._excerpt.ties:
            ties[tie.source].append(tie)
        for id in self._excerpt.vertices:
            yield self._iri(id), self._entity(id, ties[id])
        homes = {v.home.id: v.home for v in self._excerpt.vertices.values() if v.home}
        for id, community in sorted(homes.items()):
            yield self._iri(id), self._community(community)
        for tie in self._excerpt.ties:
            yield "[]", self._strength(tie)

    def _entity(self, id: str, ties: list[Edge]) -> Iterator[str]:
        entity = self._excerpt.vertices[id].entity
        is_topic = entity.type == "topic"
        yield f"a {TYPES[entity.type].rdf_classes}"
        yield f"schema:identifier {_text(id)}"
        for name in ("schema:name", "skos:prefLabel" if is_topic else "foaf:name"):
            yield f"{name} {_text(entity.name)}"
        for alias in entity.aliases:
            yield f"{'skos:altLabel' if is_topic else 'schema:alternateName'} {_text(alias)}"
        for broader in entity.broader:
            if broader in self._excerpt.vertices:
                yield f"skos:broader {self._iri(broader)}"
        yield from (f"{self._predicate(tie)} {self._iri(tie.target)}" for tie in ties)

    def _community(self, community: Community) -> Iterator[str]:
        yield "a foaf:Group"
        yield f"foaf:name {_text(community.label)}"
        for member in community.everyone:
            if member.id in self._excerpt.vertices:
                yield f"foaf:member {self._iri(member.id)}"

    def _strength(self, tie: Edge) -> Iterator[str]:
        yield "a rdf:Statement"
        yield f"rdf:subject {self._iri(tie.source)}"
        yield f"rdf:predicate {self._predicate(tie)}"
        yield f"rdf:object {self._iri(tie.target)}"
        yield f"rdf:value {tie.strength:.9e}"

    def _predicate(self, tie: Edge) -> str:
        """A tie's RDF predicate. Co-occurrence proves no employment, so none is claimed."""
        source, target = (self._excerpt.vertices[id].entity.type for id in (tie.source, tie.target))
        if source == target == "person":
            return "foaf:knows"
        if source == "person" or (source != "topic" and target == "topic"):
            return "schema:knowsAbout"
        return "dcterms:relation"

    def _iri(self, id: str) -> str:
        """An entity's IRI, the same as in the ontology so that the two files can be merged."""
        return f"<{self._namespace}{iri_name(id)}>"


def _text(text: str) -> str:
    """A Turtle string literal. Turtle reads every escape that JSON writes."""
    return json.dumps(text, ensure_ascii=False)
