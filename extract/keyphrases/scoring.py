"""How much a phrase looks like a subject that somebody could know about."""

import re
from collections.abc import Mapping
from math import log2, log10

from corder.extract.keyphrases.usage import PhraseUsage, phrase_key
from corder.extract.resolution.keys import is_acronym, singular
from corder.text.wordlists import word_set, zipf

_EMPTY = word_set("empty-heads")
_BROAD = word_set("broad-words") | _EMPTY
_FIELD = re.compile(r"..(?:ics|ology|ography|ometry|[mt]istry|oscopy|onomy|culture)$")
_ABSTRACT = re.compile(r"...(?:ing|[ts]ion|ity|[ae]nc[ey]|ism|sis|ment|ness)$")
_NAMED_ADJECTIVE = re.compile(r"[A-Z]\w+[ie]an$")
# Zipf frequencies in general English.
_FAMILIAR, _RARE, _JARGON = 4.5, 3.6, 2.7


class Scorer:
    def __init__(self, usages: Mapping[str, PhraseUsage], words: int) -> None:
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
        words = form.split()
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
        needed = 0 if usage.subjects else (0.3 if " " in key else 0.5) * usage.forms.total()
        if common and sum(common.values()) >= needed:
            return max(sorted(common), key=common.__getitem__)
        return key if usage.headings and " " in key and _FIELD.search(key) else ""

    def _as_common(self, form: str, usage: PhraseUsage) -> str:
        first, *rest = form.split(" ")
        if not rest:
            return form if form.islower() else ""
        if form.isupper() or not all(_is_lower(word) for word in rest):
            return ""
        if _is_lower(first) or _NAMED_ADJECTIVE.match(first):
            return form
        alone = self._usages.get(phrase_key(first), usage)
        lower = sum(uses for spelling, uses in alone.forms.items() if spelling.islower())
        if 4 * lower >= alone.uses:
            return first.lower() + form[len(first) :]
        # A name that is used for little else is part of the term: "Kalman filter".
        return form if not alone.whole and 2 * usage.uses > alone.uses > 2 else ""

    def _is_term(self, usage: PhraseUsage, words: list[str]) -> bool:
        head = words[-1]
        if self._is_label(head, usage):
            return False
        if usage.subjects or (usage.headings and _FIELD.search(head)):
            return True
        stands_alone = usage.whole + usage.headings >= max(0.15 * usage.uses, 1)
        return stands_alone and usage.final >= 0.3 * usage.uses

    def _is_label(self, head: str, phrase: PhraseUsage) -> bool:
        """Whether the last word is a name, as in "module turtle", which has just one number."""
        if 0 < phrase.plural_share < 1 or _ABSTRACT.search(head):
            return False
        if is_acronym(head):
            return len(head) > 2 and not phrase.subjects
        alone = self._usages.get(phrase_key(head), phrase)
        return alone.as_code >= max(2, 0.02 * alone.pages) or not _is_english(head)

    def _is_strong(self, usage: PhraseUsage, word: str) -> bool:
        """One word must name a field, or be rare in English and dwelt on here."""
        dwelt_on = usage.headings + usage.subjects
        if len(word) < 4 or usage.whole + dwelt_on < 0.2 * usage.uses or _is_verb(word, usage):
            return False
        if _FIELD.search(singular(word)):
            return dwelt_on > 0 or zipf(word) < 3.4
        if not _is_english(word):
            return False
        if usage.subjects >= max(1, 0.15 * usage.pages) and not usage.as_code:
            return _commonness(word) < _FAMILIAR
        if _commonness(word) > _RARE or self._keyness(word) < 1.3:
            return False
        if _ABSTRACT.search(singular(word)):
            uncounted = usage.plural_share < 0.2 and usage.as_code <= 0.1 * usage.pages
            return uncounted and (dwelt_on > 0 or 3 * usage.repeats >= usage.pages)
        # A kind of thing must be jargon, with sections of its own: "coroutines", not "separators".
        jargon = _commonness(word) < _JARGON and usage.plural_share > 0.15
        in_prose = usage.as_code <= 0.15 * usage.pages and 2 * usage.repeats >= usage.pages
        return jargon and in_prose and dwelt_on >= max(3, 0.05 * usage.pages)

    def _keyness(self, key: str) -> float:
        """How many powers of ten more often the site uses its words than English does."""
        ratios = []
        for word in key.split():
            usage = self._usages.get(singular(word))
            here = log10(max(usage.uses if usage else 1, 1) / self._words) + 9
            ratios.append(here - max(zipf(word), zipf(f"{word}s"), 2.0))
        return max(0.1, (max(ratios) + sum(ratios) / len(ratios)) / 2)


def _commonness(word: str) -> float:
    return max(zipf(word), zipf(singular(word)))


def _is_verb(word: str, usage: PhraseUsage) -> bool:
    """A gerund that takes objects ("accessing the") is an action, not a subject."""
    takes_objects = usage.as_verb > 0.2 * usage.whole or 2 * usage.final < usage.uses
    return word.endswith("ed") or (word.endswith("ing") and takes_objects)


def _is_english(word: str) -> bool:
    """A known word or one derived from it, unlike a handle or a program's name."""
    word = word.rpartition("-")[2].lower()
    return _commonness(word) >= 1.2 or bool(_ABSTRACT.search(word))


def _is_lower(word: str) -> bool:
    return word.islower() or all(p.islower() or is_acronym(p) for p in word.split("-"))


def _is_empty(form: str) -> bool:
    words = [singular(word) for word in form.lower().split()]
    return words[-1] in _EMPTY or _BROAD.issuperset(words) or len(set(words)) < len(words)
