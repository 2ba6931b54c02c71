"""The fields of a record, however it nests them: front matter, a row, or an item of a data file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import count
from typing import Any

from corder.crawler.documents import EntryPath, Field
from corder.text.cleaning import tidy
from corder.text.wordlists import ANY_LANGUAGE, word_lines, word_set
from corder.text.words import fold

MOST_VALUES = 20_000
"""In one record. YAML's aliases can make billions from a few lines."""

# Hugo and Zola keep a page's own fields in these tables.
_WRAPPERS = ("extra", "params", "taxonomies")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PRIVATE_JOINED = re.compile(r"password|secret|token|salary|birth|phone|api_key|access_key")
_PRIVATE_VALUE = re.compile(
    r"\+\d[\d ().-]{7,}|\(?0\d{2,4}\)?[ .-]\d[\d .-]{5,}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|^tel:"
    r"|\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,}|[$£€] ?\d[\d,.]*k?$|^(?=.*\d)[\w+/=-]{32,}$"
)
_LONGEST_PRIVATE = 100
_NO_VALUE = {
    "",
    "~",
    "null",
    "none",
    "n/a",
    "nan",
    "true",
    "false",
    "yes",
    "no",
    "tbc",
    "tbd",
    "tba",
}


def fields_of(record: Mapping[Any, object]) -> tuple[Field, ...]:
    """Its fields in order. A private one is there by its name alone."""
    values: dict[tuple[str, EntryPath], list[str]] = defaultdict(list)
    leaves = _leaves(record, "", (), count(1))
    for _, (name, entry, text) in zip(range(MOST_VALUES), leaves, strict=False):
        if is_private(name):
            values.setdefault((name, ()), [])
        elif text.lower() not in _NO_VALUE and not _is_private_value(text):
            values[name, entry].append(text)
    return tuple(Field(name, tuple(texts), entry) for (name, entry), texts in values.items())


def values_of(fields: Iterable[Field], kind: str) -> tuple[str, ...]:
    """The values of the record's first own field whose whole name is one of a kind's."""
    own = (one for one in fields if not one.entry and _kinds().get(_squeezed(one.name)) == kind)
    return next((field.values for field in own if field.values), ())


def title_of(fields: Sequence[Field]) -> str:
    """A record's title, or the name of whom it is about."""
    given, family, name, title = (
        "".join(values_of(fields, kind)[:1]) for kind in ("given", "family", "name", "title")
    )
    if family and (given or name):
        return tidy(name if family in name else f"{given or name} {family}")
    # Beside a name, a title is a job's. A name of one word is an id.
    return tidy(name if " " in name else title or name)


@lru_cache(maxsize=4096)
def kind_by_name(name: str) -> str:
    """What a field's name says that it holds, or nothing. `members.name` holds people."""
    *above, last = name.split(".")
    words, kinds = last.split("_"), _kinds()
    if above and kind_by_name(".".join(above)) == "ignored":
        return "ignored"
    kind = kinds.get(_squeezed(last)) or kinds.get(_squeezed(words[-1]), "")
    whose = ".".join(above) if _squeezed(last) in kinds else "_".join(words[:-1])
    return kind_by_name(whose) if whose and kind in ("name", "id") else kind


@lru_cache(maxsize=4096)
def is_private(name: str) -> bool:
    words = set(re.split(r"[._]", fold(name)))
    if any(_kinds().get(word) == "email" for word in words):
        words -= {"address", "adresse", "direccion", "endereco"}
    return not word_set("private-fields", ANY_LANGUAGE).isdisjoint(words) or bool(
        _PRIVATE_JOINED.search(name)
    )


@lru_cache(maxsize=4096)
def field_name(written: str) -> str:
    """A key or a column's heading, in lower case and with its words joined by underscores."""
    return "_".join(
        re.findall(r"[^\W_]+", _HUMP.sub(" ", written[:200]).replace("(s)", "s").lower())
    )


def _leaves(
    value: object, name: str, entry: EntryPath, numbers: Iterator[int]
) -> Iterator[tuple[str, EntryPath, str]]:
    """Each single value with its field's name. Each table in a list is an entry."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            own = field_name(str(key))
            below = "" if not name and own in _WRAPPERS and isinstance(part, Mapping) else own
            yield from _leaves(part, ".".join(filter(None, (name, below))), entry, numbers)
    elif isinstance(value, list | tuple):
        for item in value:
            place = (*entry, next(numbers)) if isinstance(item, Mapping) else entry
            yield from _leaves(item, name, place, numbers)
    else:
        # JSON can spell half a surrogate pair, which nothing can store.
        text = str(value).strip().encode(errors="ignore").decode()
        yield name, entry, text if text.isprintable() else "\n".join(map(tidy, text.splitlines()))


def _is_private_value(text: str) -> bool:
    return len(text) <= _LONGEST_PRIVATE and "://" not in text and bool(_PRIVATE_VALUE.search(text))


@lru_cache(maxsize=4096)
def _squeezed(name: str) -> str:
    """A name as the word list has it: one word without accents, in the singular."""
    word = fold(name).replace("_", "")
    singular = re.sub("ies$", "y", word).removesuffix("s")
    return word if word in _kinds() else singular


@cache
def _kinds() -> dict[str, str]:
    return {name: kind for kind, *names in word_lines("fields", ANY_LANGUAGE) for name in names}
