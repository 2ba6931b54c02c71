"""Corrects the teacher on technical prose, where it takes software for organizations and people."""

import gzip
import re
from collections.abc import Iterable
from pathlib import Path

from corder.text.words import split_words
from training.examples import Example, Kinds, Name
from training.invent import read_grammar

_ENTRY = re.compile(r"((?:^\S.*\n)+)\n +(?:\d\. )?(?:<([a-z, ]+)>)?", re.MULTILINE)
_SUBJECT_KINDS = {"company": "organization", "body": "organization", "person": "person"}


class Glossary:
    """The kinds of well-known names, from grammar.txt and the subject tags of a dictionary."""

    def __init__(self, dictionaries: Iterable[Path]) -> None:
        rules, _ = read_grammar()
        self._cues = {*rules["organization_word"], *rules["legal"]}
        self._venue_cues = set(rules["venue_word"])
        self._kinds = {term: kind for path in dictionaries for term, kind in _entries(path)}
        self._kinds |= dict.fromkeys(rules["software"] + rules["jargon"], "other")
        self._kinds |= dict.fromkeys(rules["known_organization"], "organization")

    def correct(self, example: Example) -> Example:
        names = (
            Name(
                name.start,
                name.end,
                self._right_kinds(example.text[name.start : name.end], name.kinds),
            )
            for name in example.names
        )
        # The teacher passes over many technical terms.
        return Example(example.text, tuple(names), rest=("none", "other"))

    def _right_kinds(self, text: str, kinds: Kinds) -> Kinds:
        words = split_words(text)
        known = self._kinds.get(text)
        if self._venue_cues.intersection(words):
            return ("other",)
        if known == "organization" or ("organization" in kinds and self._cues.intersection(words)):
            return ("organization",)
        if len(words) > 1 and kinds == ("person",):
            return kinds
        if "organization" in kinds and (known == "other" or "other" in kinds or "none" in kinds):
            kinds = tuple(kind for kind in kinds if kind != "organization")
        return kinds if "other" in kinds else (*kinds, "other")


def _entries(dictionary: Path) -> Iterable[tuple[str, str]]:
    for terms, subjects in _ENTRY.findall(gzip.decompress(dictionary.read_bytes()).decode()):
        if subjects:
            kinds = (_SUBJECT_KINDS[s] for s in subjects.split(", ") if s in _SUBJECT_KINDS)
            kind = next(kinds, "other")
            yield from ((term, kind) for term in terms.splitlines())
