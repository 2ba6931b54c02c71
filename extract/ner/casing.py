"""Whether a name is also an ordinary word, and so how closely its capitals must be followed."""

from collections.abc import Mapping
from dataclasses import dataclass

from corder.base.entities import EntityType
from corder.extract.ner.gazetteer import Casing
from corder.extract.ner.signals import Signal
from corder.extract.site_stats import WORDS_BY_LANGUAGE, SiteStats
from corder.text.acronyms import is_acronym
from corder.text.wordlists import supported_languages, zipf

# Zipf frequencies in English. "Will" is above the first, "cargo" the second, "heron" the third.
_EVERYWHERE, _COMMON, _RARE = 5.5, 3.5, 2.0
_SHORTEST_COINAGE = 4
_OFTEN, _HARDLY = 10, 15  # Occurrences, and hundredths of a vote.


@dataclass(frozen=True)
class CaseStats:
    lower_case: Mapping[str, int]
    """On how many of the site's pages each word stands in lower case."""
    impersonal: frozenset[str]
    """The names that the site often uses, and hardly ever for a person."""
    languages: tuple[str, ...] = ("en",)

    @classmethod
    def of(cls, site: SiteStats) -> "CaseStats":
        votes, seen = site.counts(Signal.PERSON, 1), site.counts(Signal.SEEN, _OFTEN)
        impersonal = (text for text in seen if votes.get(text, 0) < _HARDLY * seen[text])
        languages = supported_languages() & {"en", *site.counts(WORDS_BY_LANGUAGE, 1)}
        return cls(site.counts(Signal.LOWER_CASE, 1), frozenset(impersonal), (*sorted(languages),))

    def ordinary_pages(self, word: str) -> int:
        """The pages with a word in lower case, if it is a word of a language, unlike "numpy"."""
        pages = self.lower_case.get(word.lower(), 0)
        return pages if pages and self._zipf(word) > _RARE else 0

    def is_ordinary(self, word: str) -> bool:
        return self.ordinary_pages(word) > 0 or self._zipf(word) > _EVERYWHERE

    def is_everyday(self, word: str) -> bool:
        return self._zipf(word) > _COMMON and self.is_ordinary(word)

    def _zipf(self, word: str) -> float:
        return max(zipf(word.lower(), language) for language in self.languages)


def is_common(word: str) -> bool:
    return zipf(word.lower()) > _COMMON


def is_coined(word: str) -> bool:
    """Whether it can mean nothing but the name, however it is cased."""
    return len(word) >= _SHORTEST_COINAGE and zipf(word.lower()) < _RARE


def casing_of(text: str, kind: EntityType | None, decided: bool) -> Casing:
    """How strictly a form's case must match. What the user has `decided` matches most loosely."""
    is_tool = not decided and " " not in text and text[0].isupper()
    if kind == "topic" and not is_tool:
        return Casing.EXACT if is_acronym(text) and text.isalpha() else Casing.ANY
    if " " in text:
        return Casing.ANY if decided else Casing.CAPITALS
    word = text.removeprefix("@")
    distinct = is_coined(word) or (decided and len(word) > 1 and not is_common(word))
    if kind == "person" and (word != text or text.islower()):
        return Casing.ANY if distinct else Casing.MARKED
    if decided:
        return Casing.ANY if distinct else Casing.EXACT if text.isupper() else Casing.CAPITALS
    return Casing.CAPITALS if distinct else Casing.EXACT
