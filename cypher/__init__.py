"""Every Cypher statement, as files."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_INTERNAL = Path(__file__).with_name("internal")


@cache
def statement(name: str) -> str:
    """The text of `internal/NAME.cypher`, which must be valid in both Cypher 5 and Cypher 25."""
    return (_INTERNAL / f"{name}.cypher").read_text(encoding="utf-8")


def link_statement(name: str, type: str, columns: Sequence[str] = (), reverse: bool = False) -> str:
    """A statement about relationships, with their type, direction and property names written in.

    Values always travel as parameters. These names are our own, and Neo4j is much faster when it
    knows them as it plans.
    """
    if not all(re.fullmatch(r"\w+", word, re.ASCII) for word in (type, *columns)):
        raise ValueError(f"{type} with {columns} are not plain names")
    each = "".join(f", `{column}`: $columns[{place}][i]" for place, column in enumerate(columns))
    text = statement(name).replace(" /* , each: $columns[n][i] */", each).replace("$($type)", type)
    return text.replace(")-[", ")<-[").replace("]->(", "]-(") if reverse else text
