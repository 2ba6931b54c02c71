"""Each format read by code that shares nothing with its writer, as names by id and tied pairs."""

import csv
import json
from xml.dom import minidom

import pyoxigraph
from python_calamine import CalamineWorkbook

SCHEMA, RDF = "https://schema.org/", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"


def elements(path, tag):
    return minidom.parse(str(path)).getElementsByTagName(tag)


def graphml_data(element):
    data = element.getElementsByTagName("data")
    return {d.getAttribute("key"): "".join(text.data for text in d.childNodes) for d in data}


def edges(path):
    return {(e.getAttribute("source"), e.getAttribute("target")) for e in elements(path, "edge")}


def graphml(path):
    nodes = elements(path, "node")
    return {node.getAttribute("id"): graphml_data(node)["label"] for node in nodes}, edges(path)


def gexf(path):
    nodes = elements(path, "node")
    return {node.getAttribute("id"): node.getAttribute("label") for node in nodes}, edges(path)


def triples(path):
    parsed = pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.TURTLE)
    return [(t.subject.value, t.predicate.value, t.object.value) for t in parsed]


def turtle(path):
    found = triples(path)
    ids, names, sources, targets = (
        {subject: value for subject, predicate, value in found if predicate == wanted}
        for wanted in (f"{SCHEMA}identifier", f"{SCHEMA}name", f"{RDF}subject", f"{RDF}object")
    )
    pairs = {(ids[source], ids[targets[tie]]) for tie, source in sources.items()}
    return {id: names[iri] for iri, id in ids.items()}, pairs


def vosviewer(path):
    return json.loads(path.read_text("utf-8"))["network"]


def sheet(path):
    """The rows, by their headings."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, strict=True))
    book = CalamineWorkbook.from_path(path)
    header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


GRAPHS = {"graphml": graphml, "gexf": gexf, "ttl": turtle}
