"""A text without case, accents or percent-encoding, which still knows how it was written."""

import re
from functools import cached_property
from itertools import accumulate
from urllib.parse import unquote

from corder.text.words import fold, word_cache

_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2})+|[^\x00-\x7f]")


class FoldedText:
    """Offsets count the characters of `plain`."""

    def __init__(self, written: str) -> None:
        self.written = written
        self.plain = _ESCAPES.sub(lambda found: _plain(found[0]), written).lower()

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where these characters were written."""
        if not (origins := self._origins):
            return start, end
        return origins[start], max(origins[end], origins[end - 1] + 1)

    def as_written(self, start: int, end: int) -> str:
        return self.written[slice(*self.span(start, end))]

    def is_capital(self, at: int) -> bool:
        return unquote(self.as_written(at, at + 1))[:1].isupper()

    def splits_word(self, at: int) -> bool:
        """Whether letters stand on both sides. A script without case may have no spaces either."""
        sides = self.plain[max(at - 1, 0) : at + 1]
        return len(sides) == 2 and all(map(str.islower, sides))

    def is_edge(self, at: int) -> bool:
        """Whether a word starts or ends here, even inside a compound such as IdaNorvellCV."""
        return not self.splits_word(at) or (self.is_capital(at) and not self.is_capital(at - 1))

    @cached_property
    def _origins(self) -> list[int]:
        """Where each character came from. Empty if none has moved."""
        origins: list[int] = []
        at = 0
        for found in _ESCAPES.finditer(self.written):
            origins += range(at, found.start())
            letters = unquote(found[0], errors="surrogateescape")
            widths = (3 * len(letter.encode(errors="surrogateescape")) for letter in letters)
            for letter, start in zip(letters, accumulate(widths, initial=0), strict=False):
                origins += [found.start() + start] * len(_plain_letter(letter))
            at = found.end()
        return [*origins, *range(at, len(self.written) + 1)] if at else []


def _plain(escaped: str) -> str:
    return "".join(map(_plain_letter, unquote(escaped, errors="surrogateescape")))


@word_cache
def _plain_letter(letter: str) -> str:
    return fold(letter).lower()
