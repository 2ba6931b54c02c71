"""Whether a capitalised word is also an ordinary one, on this site or in English."""

from collections.abc import Mapping
from dataclasses import dataclass

from corder.extract.wordlists import zipf

# Zipf frequencies, near those of "will", "cargo", "heron" and "zymurgy".
_EVERYWHERE, _COMMON, _KNOWN, _RARE = 5.5, 3.5, 3.0, 2.0
_SHORTEST_COINAGE = 4


@dataclass(frozen=True)
class Usage:
    lower_case: Mapping[str, int]
    """On how many pages each word stands in lower case."""

    def ordinary_pages(self, word: str) -> int:
        """The same count, but only for a word of the language: "numpy" is still a name."""
        pages = self.lower_case.get(word.lower(), 0)
        return pages if pages and zipf(word.lower()) > _KNOWN else 0

    def is_ordinary(self, word: str) -> bool:
        return self.ordinary_pages(word) > 0 or zipf(word.lower()) > _EVERYWHERE

    @staticmethod
    def is_common(word: str) -> bool:
        return zipf(word.lower()) > _COMMON

    @staticmethod
    def is_coined(word: str) -> bool:
        """Whether it can mean nothing but the name, however it is cased."""
        return len(word) >= _SHORTEST_COINAGE and zipf(word.lower()) < _RARE
