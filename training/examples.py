"""Text with its names marked, and the readers of the data that people labelled."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct

from corder.extract.tagger.network import KINDS

Kinds = tuple[str, ...]

ANY_KIND: Kinds = KINDS
HELD_OUT_EVERY = 12
"""The tagger does not train on the first record, nor on every one that many further on."""

# The spaces that a tokenizer put around punctuation.
_LOOSE_SPACE = re.compile(r""" (?=[,.;:!?)\]%]|'s\b|- )|(?<=[(\[$]) |(?<= -) """)
_QUOTED = re.compile(r'"( )[^"\n]*?( )"')


class Name(Struct, frozen=True, array_like=True):
    start: int
    end: int
    kinds: Kinds
    """Any of these is right. More than one where the source cannot tell."""


class Example(Struct, frozen=True, array_like=True):
    text: str
    names: tuple[Name, ...]
    rest: Kinds = ("none",)
    """What capitalised words outside the names may be."""


def read_records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_sentences(path: Path) -> list[Example]:
    """Records whose `entities` are `[start, end, type]`."""
    records = read_records(path)
    marks_other = any(kind == "other" for r in records for _, _, kind in r["entities"])
    rest = ("none",) if marks_other else ("none", "other")
    return [
        Example(r["text"], tuple(_name(r["text"], *entity) for entity in r["entities"]), rest)
        for r in records
    ]


def read_documents(path: Path) -> list[Example]:
    """Tokenized records whose `entities` each have a `type` and `mentions`."""
    examples = []
    for record in read_records(path):
        names = (
            _name(record["text"], start, end, entity["type"])
            for entity in record["entities"]
            for start, end in entity["mentions"]
        )
        examples.append(_detokenized(Example(record["text"], _without_overlaps(names))))
    return examples


def join(examples: Iterable[Example], separator: str) -> Example:
    text = ""
    names: list[Name] = []
    rest: set[str] = set()
    for example in examples:
        text += separator if text else ""
        names += [Name(len(text) + n.start, len(text) + n.end, n.kinds) for n in example.names]
        text += example.text
        rest.update(example.rest)
    return Example(text, tuple(names), tuple(sorted(rest)))


def _name(text: str, start: int, end: int, kind: str) -> Name:
    # Sources disagree on whether handles and hashtags are names.
    if any(mark in text[max(start - 1, 0) : start + 1] for mark in "@#"):
        return Name(start, end, ANY_KIND)
    return Name(start, end, (kind if kind in KINDS else "other",))


def _without_overlaps(names: Iterable[Name]) -> tuple[Name, ...]:
    kept: list[Name] = []
    for name in sorted(names, key=lambda name: (name.start, -name.end)):
        if not kept or kept[-1].end <= name.start:
            kept.append(name)
    return tuple(kept)


def _detokenized(example: Example) -> Example:
    loose = {match.start() for match in _LOOSE_SPACE.finditer(example.text)}
    loose.update(match.start(side) for match in _QUOTED.finditer(example.text) for side in (1, 2))
    cuts = sorted(loose)
    names = (
        Name(n.start - bisect_left(cuts, n.start), n.end - bisect_left(cuts, n.end), n.kinds)
        for n in example.names
    )
    return Example("".join(c for at, c in enumerate(example.text) if at not in loose), tuple(names))
