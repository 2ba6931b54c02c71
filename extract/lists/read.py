"""A user's list of names, from a text, CSV, Excel or SKOS file."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from corder.base.entities import EntityType
from corder.base.errors import CorderError
from corder.crawler.documents import UnreadableError
from corder.crawler.readers.formats import LARGEST_FILE
from corder.extract.lists.records import ListedName
from corder.extract.lists.rows import listed_in_text, listed_in_workbook

_SKOS_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}
_OTHER_SUFFIXES = {".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".json", ".jsonl"}


def read_list(path: Path, type: EntityType) -> tuple[ListedName, ...]:
    """The list's entries in order. One that stands twice is there once."""
    try:
        names = _merged(_entries(path, type))
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnreadableError as error:
        raise CorderError(f"Cannot read {path}: {error}") from error
    if not names:
        raise CorderError(f"{path} holds no names. Put one on each line.")
    return names


def _entries(path: Path, type: EntityType) -> Iterable[ListedName]:
    suffix = path.suffix.lower()
    if path.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"it is over {LARGEST_FILE // 10**6} MB. Keep only the names.")
    if suffix in _OTHER_SUFFIXES:
        raise UnreadableError(f"a list cannot be a {suffix} file. Save it as .csv or .xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return listed_in_workbook(path.read_bytes(), type)
    if suffix in _SKOS_FORMATS:
        from corder.extract.lists.skos import listed_in_skos

        return listed_in_skos(path.read_bytes(), _SKOS_FORMATS[suffix], type)
    return listed_in_text(path.read_bytes(), type)


def _merged(entries: Iterable[ListedName]) -> tuple[ListedName, ...]:
    """Join the rows of one name, but not people whose homepages or groups tell them apart."""
    found: dict[tuple[str, str, tuple[str, ...]], ListedName] = {}
    for entry in entries:
        key = entry.name, entry.homepage, entry.groups if entry.type == "person" else ()
        earlier = found.get(key, entry)
        found[key] = replace(
            entry,
            aliases=tuple(dict.fromkeys(earlier.aliases + entry.aliases)),
            groups=tuple(dict.fromkeys(earlier.groups + entry.groups)),
            broader=tuple(dict.fromkeys(earlier.broader + entry.broader)),
        )
    return tuple(found.values())
