"""Reading and writing `corder.toml`."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.settings import Settings


def read_settings(path: Path) -> Settings:
    """A missing file gives the defaults."""
    try:
        table = tomllib.loads(_text(path))
        _check_keys(table, msgspec.to_builtins(Settings()), path)
        return msgspec.convert(table, Settings)
    except tomllib.TOMLDecodeError as error:
        raise CorderError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    except msgspec.ValidationError as error:
        raise CorderError(f"{path}: {str(error).replace('$.', '')}. Correct that value.") from error


def record_inputs(path: Path, settings: Settings) -> None:
    """Write the sources, the lists and the choice of server, and keep all else as it is."""
    import tomlkit

    stored = read_settings(path)
    if stored == settings:
        return
    document = tomlkit.parse(_text(path))
    if stored.sources != settings.sources:
        document["sources"] = list(settings.sources)
    for section in ("lists", "crawl", "neo4j"):
        before = msgspec.to_builtins(getattr(stored, section))
        for key, value in msgspec.to_builtins(getattr(settings, section)).items():
            if value != before[key]:
                document.setdefault(section, tomlkit.table())[key] = value
    with replacing(path) as draft:
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeError) as error:
        raise CorderError(f"Cannot read {path}: {error}. It must be a UTF-8 text file.") from error


def _check_keys(table: Mapping[str, Any], known: Mapping[str, Any], path: Path) -> None:
    sections = {name: keys for name, keys in known.items() if isinstance(keys, dict)}
    every = [*known, *(f"{name}.{key}" for name, keys in sections.items() for key in keys)]
    given = [*table]
    for name in sections.keys() & table.keys():
        if isinstance(table[name], dict):
            given += [f"{name}.{key}" for key in table[name]]
    if unknown := sorted(set(given) - set(every)):
        # The right key under the wrong table is nearer than any spelling.
        word = unknown[0].rpartition(".")[2]
        misplaced = [key for key in every if key.rpartition(".")[2] == word]
        nearest = (misplaced or get_close_matches(unknown[0], every, 1, 0))[0]
        raise CorderError(f"{path}: unknown key `{unknown[0]}`. Did you mean `{nearest}`?")
