"""Reading and writing an ontology, as RDF/XML or Turtle."""

import re
from collections.abc import Iterable
from pathlib import Path

from rdflib import RDF, Graph

from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing

LARGEST_ONTOLOGY = 200_000_000

_SYNTAXES = {".owl": "xml", ".rdf": "xml", ".xml": "xml", ".ttl": "turtle"}
_OPENS_AS_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!]|[\w:]+\s)")
_OWL_XML = re.compile(rb"<Ontology\s[^>]*\bontologyIRI|<Declaration>")
_ADVICE = "Save it as RDF/XML or Turtle, or write to another file."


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
    """An .owl file may hold either syntax, so the content decides. No import is fetched."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_ONTOLOGY + 1)
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(content) > LARGEST_ONTOLOGY:
        raise CorderError(f"{path} is over {LARGEST_ONTOLOGY // 10**6} MB. Write to another file.")
    syntax = "xml" if _OPENS_AS_XML.match(content) else "turtle"
    if syntax == "xml" and (_OWL_XML.search(content) or str(RDF).encode() not in content):
        raise CorderError(f"{path} is not a readable ontology: its XML is not RDF. {_ADVICE}")
    try:
        graph.parse(data=content, format=syntax, publicID=path.as_uri())
    except Exception as error:  # rdflib's parsers share no class of errors.
        cause = " ".join(str(error).split())[:160]
        raise CorderError(f"{path} is not a readable ontology: {cause}. {_ADVICE}") from error


def write_ontology(graph: Graph, path: Path) -> None:
    """In sorted order, so that the file compares well under version control."""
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
