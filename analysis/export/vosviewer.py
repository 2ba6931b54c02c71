"""VOSviewer's JSON: items on a map, in clusters, with undirected links."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from corder.analysis.export.excerpt import Excerpt, Vertex
from corder.analysis.report.layout import GREY

_MOST_CLUSTERS = 1000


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
    """VOSviewer shows a description as HTML, so no name goes there."""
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
    """A pair has the greater of its two weights."""
    weights: defaultdict[tuple[int, int], float] = defaultdict(float)
    for tie in excerpt.ties:
        ends = numbers[tie.source], numbers[tie.target]
        pair = min(ends), max(ends)
        weights[pair] = max(weights[pair], tie.weight)
    for (source, target), weight in sorted(weights.items()):
        yield {"source_id": source, "target_id": target, "strength": weight}
