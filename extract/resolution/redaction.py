"""Redaction: blanking out forgotten people in passages, titles and addresses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from corder.extract.resolution.person_names import parse_person
from corder.text.words import fold

# A letter, so that the tokenizer still finds a word wherever there was one.
BLANK = "x"

_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+|[^\x00-\x7f]")
_LETTERS = re.compile(r"[^\W_]+")
_GAP = r"[\W_]{0,3}"
_UMLAUTS = {"a": "ae?", "o": "oe?", "u": "ue?"}


@dataclass(frozen=True)
class Redactor:
    """Blanks out people's names, given their written forms. Most projects have none."""

    forms: tuple[str, ...]

    def __call__(self, text: str) -> str:
        """The text with each letter of their names replaced, so that all offsets still hold.

        A name is found in any case, order and accents, joined as in a slug, or percent-encoded.
        A surname or a handle is found on its own too.
        """
        if not self.forms:
            return text
        plain, origins = _plain(text)
        letters = list(text)
        for found in _pattern(self.forms, True).finditer(plain):
            for word in _LETTERS.finditer(plain, *found.span()):
                start, end = word.span()
                if origins:
                    start, end = origins[start], max(origins[end], origins[end - 1] + 1)
                letters[start:end] = BLANK * (end - start)
        return "".join(letters)

    def alters(self, text: str) -> bool:
        return self(text) != text

    def covers(self, text: str) -> bool:
        """Whether the text names one of them in full. A surname is not enough."""
        if not self.forms:
            return False
        return text in self.forms or bool(_pattern(self.forms, False).search(_plain(text)[0]))


def _plain(text: str) -> tuple[str, list[int]]:
    """The text decoded and folded and, unless nothing moved, where each character came from."""
    if not _ESCAPES.search(text):
        return text.lower(), []
    pieces: list[str] = []
    origins: list[int] = []
    at = 0
    for found in _ESCAPES.finditer(text):
        pieces.append(text[at : found.start()].lower())
        origins += range(at, found.start())
        at = found.start()
        for letter in unquote(found[0], errors="surrogateescape"):
            pieces.append(folded := fold(letter))
            origins += [at] * len(folded)
            at += 3 * len(letter.encode(errors="surrogateescape")) if found[0][0] == "%" else 1
    return "".join([*pieces, text[at:].lower()]), [*origins, *range(at, len(text) + 1)]


@lru_cache(maxsize=8)
def _pattern(forms: tuple[str, ...], surnames: bool) -> re.Pattern[str]:
    shapes = {shape for form in forms for shape in _shapes(form, surnames)}
    choices = "|".join(sorted(shapes, key=lambda shape: (-len(shape), shape))) or "(?!)"
    return re.compile(rf"(?<![^\W\d_])(?:{choices})(?![^\W\d_])")


def _shapes(form: str, surnames: bool) -> Iterator[str]:
    """The ways to write one name, as patterns over folded text."""
    name = parse_person(form)
    words = [_spelled(word) for word in name.written if _LETTERS.search(word)]
    if len(words) < 2:
        yield from words if surnames or form.startswith("@") else ()
        return
    if not (surnames or name.is_full):
        return
    yield _GAP.join(words)
    yield _GAP.join([words[-1], *words[:-1]])
    yield _GAP.join([words[-1], words[0]])
    yield rf"{words[0]}{_GAP}{words[-1]}"
    if surnames:
        yield rf"{words[0]}(?:[\W_]{{1,2}}\w){{1,3}}[\W_]{{1,2}}{words[-1]}"
        yield words[-1]
        if len(name.parts[-1]) > 3:
            yield rf"{re.escape(name.parts[0][0])}(?:\. ?|[-_])?{words[-1]}"
            yield re.escape(name.parts[-1])


def _spelled(word: str) -> str:
    """A word as a pattern that also takes "ue" for "ü", and any or no mark for a hyphen."""
    return r"[\W_]?".join(
        "".join(
            _UMLAUTS.get(fold(letter), fold(letter)) if not letter.isascii() else letter.lower()
            for letter in piece
        )
        for piece in _LETTERS.findall(word)
    )
