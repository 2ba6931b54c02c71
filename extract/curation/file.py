"""Reading and writing `curation.toml`, and the suppression list that goes with it.

A decision that names a forgotten person is *sealed*: it is kept in the suppression list, which only
its owner can read, and `curation.toml` holds its key in its place.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import msgspec

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.project import Project, make_private
from corder.extract.curation.decisions import Curation, Decision, Forget, Retype, Term
from corder.extract.curation.redaction import Redactor

FORMAT = 2

_PREFACE = """\
# Decisions about entities, applied from the top down. Edit freely: comments are kept.
# In one that you write yourself, the action and the names are enough.
"""
_HEADER = re.compile(r"^(?=[ \t]*\[\[\s*decision\s*\]\])", re.MULTILINE)
_STAMP = re.compile(r"^[ \t]*format[ \t]*=.*\n?", re.MULTILINE)
_ACTIONS = {kind.__name__.lower(): kind for kind in get_args(Decision)}
_RECORDED = ("made", "entity", "other", "new_id", "ids", "homepage", "namesakes", "unrelated")

Table = dict[str, Any]


@dataclass(frozen=True)
class CurationFile:
    """The file as it was read."""

    project: Project
    text: str
    curation: Curation
    sealed: frozenset[str]
    """The keys of the decisions that are in the suppression list."""

    @classmethod
    def read(cls, project: Project) -> "CurationFile":
        path = project.curation_file
        text = _read(path)
        tables = _tables(text, path)
        hidden = _suppressed(project) if any("sealed" in table for table in tables) else {}
        decisions = [
            _decision(_unsealed(table, hidden, project), f"{path}, decision {number}")
            for number, table in enumerate(tables, 1)
        ]
        sealed = (d.key for d, table in zip(decisions, tables, strict=True) if "sealed" in table)
        return cls(project, text, Curation(tuple(decisions)), frozenset(sealed))

    def is_saved_as(self, curation: Curation) -> bool:
        return curation == self.curation and _to_seal(curation).keys() == self.sealed

    def save(self, curation: Curation) -> None:
        """Write the decisions. Comments stay, and so does the text of each unchanged decision."""
        path = self.project.curation_file
        if _read(path) != self.text:
            raise CorderError(f"{path} was edited meanwhile, so nothing was saved. Try again.")
        to_seal = _to_seal(curation)
        text = _blank_comments(self._text_for(curation, to_seal), Redactor(curation.forgotten))
        # Wherever this is killed, each key in the file has its entry.
        leaving = {d.key: d for d in self.curation.decisions if d.key in self.sealed}
        _write_suppressed(self.project, leaving | to_seal)
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
        _write_suppressed(self.project, to_seal)

    def _text_for(self, curation: Curation, to_seal: Mapping[str, Decision]) -> str:
        def written(decision: Decision) -> str:
            table = msgspec.to_builtins(decision)
            if decision.key in to_seal:
                table = {"action": table["action"], "sealed": decision.key}
            return _as_toml(table)

        preface, *tables = _HEADER.split(f"{self.text.rstrip()}\n" if self.text else _PREFACE)
        if len(tables) != len(self.curation.decisions):  # They were written in another way.
            preface, tables = _comments(self.text), list(map(written, self.curation.decisions))
        pieces, wanted = [f"format = {FORMAT}\n", _STAMP.sub("", preface)], list(curation.decisions)
        for old, table in zip(self.curation.decisions, tables, strict=True):
            if not wanted or wanted[0].key != old.key:
                pieces.append(_comments(table))
            elif (new := wanted.pop(0)) == old and (old.key in to_seal) == (old.key in self.sealed):
                pieces.append(table)
            else:
                pieces.append(f"{written(new)}\n{_comments(table)}")
        return "\n\n".join(map(str.rstrip, ["".join(pieces), *map(written, wanted)])) + "\n"


def read_curation(project: Project) -> Curation:
    return CurationFile.read(project).curation


def read_redactor(project: Project) -> Redactor:
    """The redactor for the people on the suppression list."""
    tables = _suppressed(project).values()
    decisions = (_decision(table, str(project.suppression_file)) for table in tables)
    return Redactor(Curation(tuple(decisions)).forgotten)


def checked(decision: Decision) -> Decision:
    """The decision, if it can be read back from the file."""
    return _decision(msgspec.to_builtins(decision), "Cannot record this decision")


def _to_seal(curation: Curation) -> dict[str, Decision]:
    redact = Redactor(curation.forgotten)
    return {
        decision.key: decision
        for decision in (curation.decisions if redact else ())
        if isinstance(decision, Forget)
        or any(map(redact.alters, _texts(msgspec.to_builtins(decision))))
    }


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    else:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _comments(text: str) -> str:
    return "".join(line for line in text.splitlines(True) if line.lstrip().startswith("#"))


def _blank_comments(text: str, redact: Redactor) -> str:
    return re.sub(r'#[^"\n]*$|^[ \t]*#.*', lambda found: redact(found[0]), text, flags=re.MULTILINE)


def _as_toml(table: Table) -> str:
    """A decision's table, with the keys that a person reads first."""
    keys = sorted(table, key=lambda key: key in _RECORDED)
    return "[[decision]]\n" + "".join(f"{key} = {_value(table[key])}\n" for key in keys)


def _value(value: str | Sequence[str] | Table) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(part)}" for key, part in value.items()) + " }"
    # JSON's strings and arrays are TOML's, except that TOML escapes one more character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _suppressed(project: Project) -> dict[str, Table]:
    path = project.suppression_file
    return {str(table.pop("sealed", "")): table for table in _tables(_read(path), path)}


def _write_suppressed(project: Project, decisions: Mapping[str, Decision]) -> None:
    path = project.suppression_file
    if not decisions:
        path.unlink(missing_ok=True)
        return
    tables = (msgspec.to_builtins(one) | {"sealed": key} for key, one in decisions.items())
    make_private(path.parent)
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text("\n".join([f"format = {FORMAT}\n", *map(_as_toml, tables)]), "utf-8")


def _unsealed(table: Table, hidden: Mapping[str, Table], project: Project) -> Table:
    if "sealed" not in table:
        return table
    if (key := str(table["sealed"])) not in hidden:
        raise CorderError(
            f"{project.curation_file} refers to the entry {key}, which {project.suppression_file} "
            "lacks. Without it, someone who was forgotten would return. Restore that file, or "
            "delete the decision that has this key."
        )
    return hidden[key]


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise CorderError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the file.") from error


def _tables(text: str, path: Path) -> list[Table]:
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CorderError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    if (found := content.pop("format", 1)) not in range(1, FORMAT + 1):
        raise CorderError(
            f"{path} has format {found}, and this corder reads up to {FORMAT}. Upgrade corder."
        )
    tables = content.pop("decision", [])
    if content or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        found = next(iter(content), "decision")
        raise CorderError(f"{path}: unexpected `{found}`. Start each decision with [[decision]].")
    return tables


def _decision(table: Table, where: str) -> Decision:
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
        keys = ", ".join(f"`{k}`" for k in kind.__struct_encode_fields__ if k not in _RECORDED)
        hint = " `to` is person, organization, project or topic." if kind is Retype else ""
        raise CorderError(f"{where}: {cause}. The keys of {action} are {keys}.{hint}") from error
    return decision
