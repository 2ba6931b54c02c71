"""The users' queries, one a file.

A file opens with a comment that says what it answers, and then has a line for each parameter, as
Neo4j Browser would set it: `// :param person => "Ida Norvell"`. A text there is an example, and a
number is a default.
"""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from msgspec import Struct

from corder.base.entities import EntityType
from corder.base.errors import Advice, NotFoundError, UsageError

Example = str | int | float

ENTITY_PARAMETERS: dict[str, EntityType | None] = {
    "entity": None,
    "other": None,
    "person": "person",
    "topic": "topic",
}
"""The parameters that take an entity's name or id, with its usual type."""

_PARAMETER = re.compile(r"^// :param (\w+) => (.+)$", re.MULTILINE)
_NAME = re.compile(r"[\w-]+(?:\.cypher)?")


class Query(Struct, frozen=True):
    name: str
    summary: str
    parameters: dict[str, Example]
    text: str

    def arguments(self, given: Mapping[str, object]) -> dict[str, object]:
        """A value for each parameter. A number may be given as text."""
        defaults = {k: v for k, v in self.parameters.items() if not isinstance(v, str)}
        values = {**defaults, **given}
        if unknown := sorted(values.keys() - self.parameters.keys()):
            raise UsageError(f"{self.name} has no parameter “{unknown[0]}”. {self._usage()}")
        if missing := sorted(self.parameters.keys() - values.keys()):
            raise UsageError(f"{self.name} needs {' and '.join(missing)}. {self._usage()}")
        return {name: self._converted(name, value) for name, value in values.items()}

    def _converted(self, name: str, value: object) -> Example:
        kind = type(self.parameters[name])
        try:
            converted = kind(str(value))
        except ValueError:
            converted = -1
        if not isinstance(converted, str) and not 0 <= converted < 2**31:
            number = "a whole number" if kind is int else "a number"
            raise UsageError(f"{name} takes {number} from 0 up, not “{value}”. {self._usage()}")
        return converted

    def _usage(self) -> str:
        options = (f" -p {name}={json.dumps(value)}" for name, value in self.parameters.items())
        return f"Example: corder cypher {self.name}{''.join(options)}"


@cache
def queries() -> dict[str, Query]:
    found = map(_read, Path(__file__).parent.glob("*.cypher"))
    return {query.name: query for query in sorted(found, key=lambda query: query.name)}


def is_name(text: str) -> bool:
    """No Cypher statement of any use is a single word."""
    return _NAME.fullmatch(text.strip()) is not None


def query_named(name: str) -> Query:
    key = name.strip().lower().removesuffix(".cypher").replace("_", "-")
    if key in queries():
        return queries()[key]
    advice, near = Advice("{} lists them.", "queries"), get_close_matches(key, queries(), 1)
    raise NotFoundError(f"No query is called “{name[:200]}”.", advice, near)


def _read(path: Path) -> Query:
    text = path.read_text(encoding="utf-8")
    parameters = {name: json.loads(value) for name, value in _PARAMETER.findall(text)}
    return Query(path.stem, text.partition("\n")[0].removeprefix("// "), parameters, text)
