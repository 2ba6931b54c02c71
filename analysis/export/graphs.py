"""The network for NetworkX and, through it, as GraphML and GEXF for Gephi."""

import math
from pathlib import Path
from typing import Any

import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from corder.analysis.export.excerpt import Excerpt, Vertex, attributes, flat, xml_text


def as_networkx(excerpt: Excerpt) -> nx.DiGraph:
    graph = nx.DiGraph()
    for id, vertex in excerpt.vertices.items():
        place = vertex.place
        graph.add_node(id, **attributes(vertex), x=place.x, y=place.y, colour=place.colour)
    _add_ties(graph, excerpt)
    return graph


def write_graphml(excerpt: Excerpt, path: Path) -> None:
    """GraphML has no looks of its own. Gephi takes them from attributes with these names."""
    graph = _for_xml(excerpt)
    for id, vertex in excerpt.vertices.items():
        place = vertex.place
        graph.nodes[id].update(_rgb(vertex), x=place.x, y=place.y, size=_size(vertex))
    nx.write_graphml(graph, path, named_key_ids=True)


def write_gexf(excerpt: Excerpt, path: Path) -> None:
    graph = _for_xml(excerpt)
    for id, vertex in excerpt.vertices.items():
        graph.nodes[id]["viz"] = {
            "color": {**_rgb(vertex), "a": 1.0},
            "position": {"x": vertex.place.x, "y": vertex.place.y, "z": 0.0},
            "size": _size(vertex),
        }
    writer = GEXFWriter(graph)
    # Without today's date, the same network gives the same file.
    writer.xml.find("meta").attrib.clear()
    with path.open("wb") as file:
        writer.write(file)


def _for_xml(excerpt: Excerpt) -> nx.DiGraph:
    graph = nx.DiGraph()
    for id, vertex in excerpt.vertices.items():
        known = {name: flat(value) for name, value in attributes(vertex).items()}
        known["label"] = known.pop("name")
        graph.add_node(id, **{name: xml_text(value) for name, value in known.items()})
    _add_ties(graph, excerpt)
    return graph


def _add_ties(graph: nx.DiGraph, excerpt: Excerpt) -> None:
    graph.add_edges_from(
        (
            tie.source,
            tie.target,
            {"weight": tie.weight, "strength": tie.strength, "cooccurrences": tie.cooccurrences},
        )
        for tie in excerpt.ties
    )


def _rgb(vertex: Vertex) -> dict[str, Any]:
    return dict(zip("rgb", bytes.fromhex(vertex.place.colour[1:]), strict=True))


def _size(vertex: Vertex) -> float:
    """People are the larger, and all grow slowly with their documents."""
    scale = 6 if vertex.entity.type == "person" else 3
    return round(scale * (1 + math.log1p(vertex.documents)), 1)
