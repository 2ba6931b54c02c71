"""How much a phrase looks like a subject that somebody could know about."""

import re
from collections.abc import Mapping
from math import log2, log10

from corder.extract.topics.usage import Usage
from corder.extract.variants.things import is_acronym, singular
from corder.extract.wordlists import word_set, zipf

_EMPTY = word_set(__package__, "empty-heads")
_BROAD = word_set(__package__, "broad-words") | _EMPTY
_FIELD = re.compile(r"..(?:ics|ology|ography|ometry|istry|oscopy|onomy|ography|culture)$")
_ABSTRACT = re.compile(r"...(?:ing|[ts]ion|ity|[ae]nc[ey]|ism|sis|ment|ness)$")
_NAMED_ADJECTIVE = re.compile(r"[A-Z]\w+[ie]an$")
_RARE = 3.6


class Scorer:
    def __init__(self, usages: Mapping[str, Usage], words: int) -> None:
        self._usages = usages
        self._words = max(words, 1)
        self._fewest = max(2.0, 1.5 * log10(self._words) - 4.5)

    def score(self, key: str) -> float:
        """Zero for what cannot be a topic."""
        usage = self._usages[key]
        if usage.uses + usage.headings < self._fewest and not usage.subjects:
            return 0.0
        form = self.spelling(key)
        if not form or _is_empty(form):
            return 0.0
        words = form.lower().split()
        plausible = self._is_term(usage, words) if words[1:] else self._is_strong(usage, words[0])
        if not plausible:
            return 0.0
        weight = usage.whole + 0.5 * usage.final + 3 * usage.headings + 5 * usage.subjects
        return log2(1 + weight) * self._keyness(key)

    def spelling(self, key: str) -> str:
        """Its usual form as a common noun, or nothing if the site treats it as a name."""
        usage = self._usages[key]
        common: dict[str, int] = {}
        for form, uses in usage.forms.items():
            if plain := self._as_common(form, usage):
                common[plain] = common.get(plain, 0) + uses
        lower = sum(common.values())
        if lower and lower >= (0.3 if " " in key else 0.5) * usage.forms.total() * (
            not usage.subjects
        ):
            return max(sorted(common), key=common.__getitem__)
        return key if usage.headings and " " in key and _FIELD.search(key) else ""

    def _as_common(self, form: str, usage: Usage) -> str:
        first, *rest = form.split(" ")
        if not rest:
            return form if form.islower() else ""
        if form.isupper() or not all(_is_lower(word) for word in rest):
            return ""
        if _is_lower(first) or _NAMED_ADJECTIVE.match(first):
            return form
        alone = self._usages.get(singular(first.lower().replace("-", " ")), usage)
        lower = sum(uses for spelling, uses in alone.forms.items() if spelling.islower())
        if 4 * lower >= alone.uses:
            return first.lower() + form[len(first) :]
        # A name that is used for little else is part of the term: "Kalman filter".
        return form if not alone.whole and 2 * usage.uses > alone.uses > 2 else ""

    def _is_term(self, usage: Usage, words: list[str]) -> bool:
        if usage.subjects or (usage.headings and _FIELD.search(words[-1])):
            return True
        stands_alone = usage.whole + usage.headings >= max(0.15 * usage.uses, 1)
        return stands_alone and usage.final >= 0.3 * usage.uses

    def _is_strong(self, usage: Usage, word: str) -> bool:
        """One word must name a field, or be rare in English and dwelt on here."""
        if len(word) < 4 or word.endswith("ed"):
            return False
        dwelt_on = usage.headings + usage.subjects
        if usage.whole + dwelt_on < 0.2 * usage.uses:
            return False
        if _FIELD.search(word):
            return zipf(word) < 4 or dwelt_on > 0
        if usage.subjects >= max(1, 0.05 * usage.pages):
            return zipf(word) < 4.3
        if max(zipf(word), zipf(singular(word))) > _RARE or self._keyness(word) < 1.3:
            return False
        if _ABSTRACT.search(word):
            return dwelt_on > 0 or usage.repeats >= 0.3 * usage.pages
        return dwelt_on >= max(1, 0.02 * usage.pages) and usage.repeats >= 0.3 * usage.pages

    def _keyness(self, key: str) -> float:
        """How many powers of ten more often the site uses its words than English does."""
        ratios = []
        for word in key.split():
            usage = self._usages.get(singular(word))
            here = log10(max(usage.uses if usage else 1, 1) / self._words) + 9
            ratios.append(here - max(zipf(word), zipf(f"{word}s"), 2.0))
        return max(0.1, (max(ratios) + sum(ratios) / len(ratios)) / 2)


def _is_lower(word: str) -> bool:
    return word.islower() or all(p.islower() or is_acronym(p) for p in word.split("-"))


def _is_empty(form: str) -> bool:
    words = [singular(word) for word in form.lower().split()]
    return words[-1] in _EMPTY or _BROAD.issuperset(words) or len(set(words)) < len(words)
