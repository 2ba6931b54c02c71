"""Neo4j's values as plain data: one form to show to users, and one that comes back unchanged."""

import math
from datetime import UTC
from typing import Any

import pytz  # type: ignore[import-untyped]
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

_WGS84_SYSTEMS = (4326, 4979)


def plain(value: Any) -> Any:
    """What JSON can hold. Times become ISO 8601, and bytes a list of numbers."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else str(value)
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case Node():
            return {"labels": sorted(value.labels), "properties": _properties(value)}
        case Relationship():
            return {"type": value.type, "properties": _properties(value)}
        case Path():
            return _path(value)
        case Date() | Time() | DateTime() | Duration():
            return value.iso_format()
        case Point():
            return {"srid": value.srid, "coordinates": list(value)}
        case Vector():
            return plain(value.to_native())
        case list() | bytes() | bytearray():
            return [plain(item) for item in value]
    return str(value)


def _properties(element: Node | Relationship) -> Any:
    return plain(dict(sorted(element.items())))


def _path(path: Path) -> dict[str, Any]:
    """`start` and `end` are places in `nodes`, since a path may go against a relationship."""
    steps = []
    for place, step in enumerate(path.relationships):
        ends = (place, place + 1) if step.start_node == path.nodes[place] else (place + 1, place)
        steps.append({**plain(step), "start": ends[0], "end": ends[1]})
    return {"nodes": [plain(node) for node in path.nodes], "relationships": steps}


def freeze(value: Any) -> Any:
    """A property as MessagePack can hold it. No property is a map, so a map marks a type."""
    match value:
        case list():
            return [freeze(item) for item in value]
        case Date() | Time():
            return {type(value).__name__: value.iso_format()}
        case DateTime():
            return {"DateTime": value.iso_format(), "zone": getattr(value.tzinfo, "zone", None)}
        case Duration():
            return {"Duration": list(value)}
        case Point():
            return {"Point": list(value), "srid": value.srid}
        case Vector():
            return {"Vector": value.raw(), "type": value.dtype.value}
    return value


def thaw(value: Any) -> Any:
    """The inverse of `freeze`."""
    match value:
        case list():
            return [thaw(item) for item in value]
        case {"Date": text}:
            return Date.from_iso_format(text)
        case {"Time": text}:
            return Time.from_iso_format(text)
        case {"DateTime": text, "zone": "UTC"}:
            # Cypher's own datetime() has the offset Z, which it holds unequal to the zone UTC.
            return DateTime.from_iso_format(text).replace(tzinfo=UTC)
        case {"DateTime": text, "zone": zone}:
            moment = DateTime.from_iso_format(text)
            return moment.as_timezone(pytz.timezone(zone)) if zone else moment
        case {"Duration": [months, days, seconds, nanoseconds]}:
            return Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case {"Point": coordinates, "srid": srid}:
            return (WGS84Point if srid in _WGS84_SYSTEMS else CartesianPoint)(coordinates)
        case {"Vector": raw, "type": kind}:
            return Vector(raw, kind)
    return value
