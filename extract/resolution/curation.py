"""The user's decisions about names, and the file that keeps them.

Decisions name things as they are written, not by id, so they outlast any rebuild.
"""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from corder.base.entities import LONGEST_NAME, EntityType
from corder.base.errors import CorderError
from corder.base.files import replacing

Name = Annotated[str, Meta(pattern=r"\w", max_length=LONGEST_NAME * 2)]

_PREFACE = "# Decisions about names, applied from the top down. Edit freely: comments are kept.\n"
_HEADER = re.compile(r"\s*\[\[\s*decision\s*\]\]")


class _Decision(
    Struct,
    frozen=True,
    tag_field="action",
    tag=str.lower,
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    pass


class Merge(_Decision, frozen=True):
    """Both names stand for one entity, which keeps the id, name and type of `into`."""

    name: Name
    into: Name

    def __str__(self) -> str:
        return f'merge "{self.name}" into "{self.into}"'


class Split(_Decision, frozen=True, rename={"apart_from": "from"}):
    """`name` is not the entity `apart_from`: it leaves it, or is never proposed for it."""

    name: Name
    apart_from: Name

    def __str__(self) -> str:
        return f'split "{self.name}" from "{self.apart_from}"'


class Rename(_Decision, frozen=True):
    name: Name
    to: Name

    def __str__(self) -> str:
        return f'rename "{self.name}" to "{self.to}"'


class Retype(_Decision, frozen=True):
    name: Name
    to: EntityType

    def __str__(self) -> str:
        return f'retype "{self.name}" as {self.to}'


class Ignore(_Decision, frozen=True):
    """This is no entity. The text that holds it stays as it is."""

    name: Name

    def __str__(self) -> str:
        return f'ignore "{self.name}"'


class Forget(_Decision, frozen=True):
    """This person appears nowhere. `aliases` holds those that no rule would find again."""

    name: Name
    aliases: tuple[Name, ...] = ()

    def __str__(self) -> str:
        return f'forget "{self.name}"'


class Term(_Decision, frozen=True):
    """A verdict on one related term of a subject. `kind` files an accepted term under a class."""

    subject: Name
    term: Name
    verdict: Literal["accept", "reject"]
    kind: str = ""

    def __str__(self) -> str:
        kind = f" as {self.kind}" if self.kind else ""
        return f'{self.verdict} "{self.term}"{kind} for "{self.subject}"'


Decision = Merge | Split | Rename | Retype | Ignore | Forget | Term
_ACTIONS = {kind.__name__.lower(): kind for kind in get_args(Decision)}


class Curation(Struct, frozen=True):
    """Decisions in the order they were made. A later one overrides an earlier one."""

    decisions: tuple[Decision, ...] = ()


def read_curation(path: Path) -> Curation:
    return Curation(_parse(_read(path), path))


def add_decision(path: Path, decision: Decision) -> None:
    import tomlkit

    text = _read(path) or _PREFACE
    table = msgspec.to_builtins(decision)
    expected = (*_parse(text, path), _decision(table, "Cannot record this decision"))
    _write(path, f"{text.rstrip()}\n\n[[decision]]\n{tomlkit.dumps(table)}", expected)


def undo(path: Path, number: int | None = None) -> Decision:
    """Remove the decision with this number, counting from 1, or else the last."""
    text = _read(path)
    decisions = list(_parse(text, path))
    if not decisions:
        raise CorderError(f"There is nothing to undo: {path} holds no decisions.")
    number = len(decisions) if number is None else number
    if not 1 <= number <= len(decisions):
        raise CorderError(f"There is no decision {number}. Choose from 1 to {len(decisions)}.")
    undone = decisions.pop(number - 1)
    _write(path, _without_table(text, number), tuple(decisions))
    return undone


def _without_table(text: str, number: int) -> str:
    """The text less one decision. It goes by lines, so that the next one's comments stay."""
    kept, tables = [], 0
    for line in text.split("\n"):
        tables += bool(_HEADER.match(line))
        if tables != number or line.lstrip().startswith("#"):
            kept.append(line)
    return "\n".join(kept).rstrip() + "\n"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise CorderError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the file.") from error


def _write(path: Path, text: str, expected: tuple[Decision, ...]) -> None:
    try:
        faithful = _parse(text, path) == expected
    except CorderError:
        faithful = False
    if not faithful:
        raise CorderError(f"Cannot edit {path}. Start each decision in it with [[decision]].")
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _parse(text: str, path: Path) -> tuple[Decision, ...]:
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CorderError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    tables = content.pop("decision", [])
    if content or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        found = next(iter(content), "decision")
        raise CorderError(f"{path}: unexpected `{found}`. Start each decision with [[decision]].")
    return tuple(_decision(t, f"{path}, decision {n}") for n, t in enumerate(tables, 1))


def _decision(table: dict[str, Any], where: str) -> Decision:
    table = {key.lower(): value for key, value in table.items()}
    action = str(table.pop("action", "")).strip().lower()
    if action not in _ACTIONS:
        raise CorderError(f'{where}: the action is "{action}". Use one of {", ".join(_ACTIONS)}.')
    kind = _ACTIONS[action]
    if choice := {Retype: "to", Term: "verdict"}.get(kind):
        table[choice] = str(table.get(choice, "")).lower().replace("isation", "ization")
    try:
        decision: Decision = msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause = str(error).replace("$.", "").replace(r"`str` matching regex '\\w'", "a name")
        keys = ", ".join(f"`{key}`" for key in kind.__struct_encode_fields__)
        hint = " `to` is person, organization, project or topic." if kind is Retype else ""
        raise CorderError(f"{where}: {cause}. The keys of {action} are {keys}.{hint}") from error
    return decision
