"""The network as a graph: for NetworkX, as GraphML and GEXF for Gephi, and for VOSviewer."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from corder.analysis.export.excerpt import Excerpt, Vertex, attributes, flat, xml_text
from corder.analysis.report.layout import GREY

_MOST_CLUSTERS = 1000


def as_networkx(excerpt: Excerpt) -> nx.DiGraph:
    graph = nx.DiGraph()
    for id, vertex in excerpt.vertices.items():
        place = vertex.place
        graph.add_node(id, **attributes(vertex), x=place.x, y=place.y, colour=place.colour)
    _add_ties(graph, excerpt)
    return graph


def write_graphml(excerpt: Excerpt, path: Path) -> None:
    """Write GraphML, with colours and places in the attributes that Gephi reads."""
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
    """A node's size: larger for people, and logarithmic in its documents."""
    scale = 6 if vertex.entity.type == "person" else 3
    return round(scale * (1 + math.log1p(vertex.documents)), 1)


def write_vosviewer(excerpt: Excerpt, path: Path) -> None:
    vertices = excerpt.vertices.values()
    numbers = {id: number for number, id in enumerate(excerpt.vertices, 1)}
    ranked = sorted({(v.home.rank, v.home.label, v.place.colour) for v in vertices if v.home})
    named = ranked[: _MOST_CLUSTERS - 1]
    clusters = {rank: number for number, (rank, _, _) in enumerate(named, 1)}
    items = [_item(vertex, numbers, clusters) for vertex in vertices]
    if any(item["cluster"] == len(named) + 1 for item in items):
        named.append((0, "Others", GREY))
    legend = list(enumerate(named, 1))
    network = {
        "items": items,
        "links": list(_links(excerpt, numbers)),
        "clusters": [{"cluster": number, "label": label} for number, (_, label, _) in legend],
    }
    colours = [{"cluster": number, "color": colour} for number, (_, _, colour) in legend]
    content = {"network": network, "config": {"color_schemes": {"cluster_colors": colours}}}
    path.write_bytes(msgspec.json.encode(content))


def _item(
    vertex: Vertex, numbers: Mapping[str, int], clusters: Mapping[int, int]
) -> dict[str, object]:
    """VOSviewer's item. Its description is shown as HTML, so no name goes there."""
    return {
        "id": numbers[vertex.entity.id],
        "label": vertex.entity.name,
        "description": vertex.entity.type,
        "x": vertex.place.x,
        "y": vertex.place.y,
        "cluster": clusters.get(vertex.home.rank if vertex.home else 0, len(clusters) + 1),
        "weights": {"Documents": vertex.documents, "Mentions": vertex.mentions},
    }


def _links(excerpt: Excerpt, numbers: Mapping[str, int]) -> Iterator[dict[str, float]]:
    """VOSviewer's undirected links, each with the greater of the pair's two weights."""
    weights: defaultdict[tuple[int, int], float] = defaultdict(float)
    for tie in excerpt.ties:
        ends = numbers[tie.source], numbers[tie.target]
        pair = min(ends), max(ends)
        weights[pair] = max(weights[pair], tie.weight)
    for (source, target), weight in sorted(weights.items()):
        yield {"source_id": source, "target_id": target, "strength": weight}
