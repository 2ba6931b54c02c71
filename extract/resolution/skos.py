"""A taxonomy in SKOS, with plain labels or those of SKOS-XL."""

import logging
from collections.abc import Iterable

from rdflib import RDF, SKOS, Graph, Literal, Namespace
from rdflib.term import Node

from corder.base.entities import LONGEST_NAME, EntityType
from corder.base.errors import UnreadableError
from corder.extract.resolution.records import ListedName
from corder.text.cleaning import tidy

# rdflib warns of every odd address, and only labels matter here.
logging.getLogger("rdflib").setLevel(logging.ERROR)

_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def listed_in_skos(body: bytes, syntax: str, type: EntityType) -> list[ListedName]:
    """Each labelled concept, sorted by name."""
    graph = _parse(body, syntax)
    _add_plain_labels(graph)
    containers = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)
    others = {node for kind in containers for node in graph.subjects(RDF.type, kind)}
    labels = {
        concept: preferred
        for concept in set(graph.subjects(SKOS.prefLabel)) - others
        if (preferred := _labels(graph.objects(concept, SKOS.prefLabel)))
    }
    if not labels:
        raise UnreadableError("it has no SKOS concept. Give each a skos:prefLabel.")
    entries = (_entry(graph, concept, labels, type) for concept in labels)
    return sorted(entries, key=lambda entry: (entry.name, entry.aliases, entry.broader))


def _parse(body: bytes, syntax: str) -> Graph:
    try:
        return Graph().parse(data=body, format=syntax)
    except Exception as error:  # Each syntax has its own errors.
        detail = tidy(str(error))[:150]
        raise UnreadableError(f"it is not valid RDF ({detail}). Export it again.") from error


def _add_plain_labels(graph: Graph) -> None:
    """Add each SKOS-XL label's literal form as the plain label that it is by definition."""
    for kind in ("prefLabel", "altLabel", "hiddenLabel"):
        for concept, text in list(graph.subject_objects(_XL[kind] / _XL.literalForm)):
            graph.add((concept, SKOS[kind], text))


def _entry(
    graph: Graph, concept: Node, labels: dict[Node, list[str]], type: EntityType
) -> ListedName:
    name = labels[concept][0]
    kinds = SKOS.prefLabel | SKOS.altLabel | SKOS.hiddenLabel
    aliases = sorted(set(_labels(graph.objects(concept, kinds))) - {name})
    above = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
    broader = sorted({labels[node][0] for node in above if node in labels})
    return ListedName(type, name, aliases=tuple(aliases), broader=tuple(broader))


def _labels(nodes: Iterable[Node]) -> list[str]:
    """English and untagged labels, or where there are none, all of them."""
    tagged = sorted(
        (node.language or "en", tidy(node)) for node in nodes if isinstance(node, Literal)
    )
    usable = [(language, text) for language, text in tagged if 0 < len(text) <= LONGEST_NAME]
    english = [text for language, text in usable if language.lower().split("-")[0] == "en"]
    return english or [text for _, text in usable]
