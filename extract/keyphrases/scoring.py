"""A phrase's score as a topic: its frequency times its keyness, or 0 if it cannot be one."""

import re
from collections.abc import Mapping
from math import log2, log10

from corder.extract.keyphrases.phrase_stats import PhraseUsage
from corder.extract.keyphrases.phrases import keyness, phrase_key
from corder.text.acronyms import is_acronym
from corder.text.inflection import singular
from corder.text.wordlists import word_set, zipf

_EMPTY = word_set("empty-heads")
_BROAD = word_set("broad-words") | _EMPTY
_FIELD = re.compile(r"..(?:ics|ology|ography|ometry|[mt]istry|oscopy|onomy|culture)$")
_ABSTRACT = re.compile(r"...(?:ing|[ts]ion|ity|[ae]nc[ey]|ism|sis|ment|ness)$")
_NAMED_ADJECTIVE = re.compile(r"[A-Z]\w+[ie]an$")
# Zipf frequencies in general English.
_FAMILIAR, _RARE, _RARE_FIELD, _JARGON, _BARELY_ENGLISH = 4.5, 3.6, 3.4, 2.7, 1.2
# A word that English lacks counts as this common, or every typing error would be a keyword.
_UNKNOWN = 2.0

# The numbers below were set by reading sites' best topics, since no labelled set exists.
# What one use counts, against one as a whole phrase.
_FINAL_WEIGHT, _HEADING_WEIGHT, _SUBJECT_WEIGHT = 0.5, 3, 5
# A topic needs two uses, and this many more for each power of ten beyond a small site's words.
_FEWEST_USES, _USES_PER_DECADE, _SMALL_SITE = 2.0, 1.5, 21_500
# The least share of its uses in which a phrase, or a single word, is spelt as a common noun.
_COMMON_PHRASE, _COMMON_WORD = 0.3, 0.5
# The least share in which a phrase, or a single word, stands alone; and in which it ends a phrase.
_ALONE_PHRASE, _ALONE_WORD, _FINAL = 0.15, 0.2, 0.3
_SHORTEST_WORD = 4
_LEAST_KEYNESS, _STRONG_KEYNESS = 0.1, 1.3
# Shares of a word's pages. As code: it is a label, no abstract noun, or no jargon.
_CODE_IN_LABEL, _CODE_IN_ABSTRACT, _CODE_IN_JARGON = 0.02, 0.1, 0.15
# On which it is someone's subject, and on which jargon has a heading or is a subject.
_AS_SUBJECT, _DWELT_ON, _FEWEST_DWELT_ON = 0.15, 0.05, 3
# Shares of its uses: in the plural, for a mass noun and for a count noun; and with an object.
_MASS_PLURALS, _COUNT_PLURALS, _WITH_OBJECT = 0.2, 0.15, 0.2


class Scorer:
    def __init__(self, usages: Mapping[str, PhraseUsage], words: int) -> None:
        self._usages = usages
        self._words = max(words, 1)
        self._fewest = _FEWEST_USES + _USES_PER_DECADE * max(log10(self._words / _SMALL_SITE), 0)

    def score(self, key: str) -> float:
        """The phrase's score, or 0 if it cannot be a topic."""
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
        weight = usage.whole + _FINAL_WEIGHT * usage.final
        weight += _HEADING_WEIGHT * usage.headings + _SUBJECT_WEIGHT * usage.subjects
        return log2(1 + weight) * self._keyness(key)

    def spelling(self, key: str) -> str:
        """Its usual form as a common noun, or nothing if the site treats it as a name."""
        usage = self._usages[key]
        common: dict[str, int] = {}
        for form, uses in usage.forms.items():
            if plain := self._as_common(form, usage):
                common[plain] = common.get(plain, 0) + uses
        needed = (
            0
            if usage.subjects
            else (_COMMON_PHRASE if " " in key else _COMMON_WORD) * usage.forms.total()
        )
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
        stands_alone = usage.whole + usage.headings >= max(_ALONE_PHRASE * usage.uses, 1)
        return stands_alone and usage.final >= _FINAL * usage.uses

    def _is_label(self, head: str, phrase: PhraseUsage) -> bool:
        """Whether the last word is a name, as in "module turtle", which has just one number."""
        if 0 < phrase.plural_share < 1 or _ABSTRACT.search(head):
            return False
        if is_acronym(head):
            return len(head) > 2 and not phrase.subjects
        alone = self._usages.get(phrase_key(head), phrase)
        return alone.as_code >= max(2, _CODE_IN_LABEL * alone.pages) or not _is_english(head)

    def _is_strong(self, usage: PhraseUsage, word: str) -> bool:
        """Whether a single word will do: it names a field, or is rare in English and dwelt on."""
        dwelt_on = usage.headings + usage.subjects
        if (
            len(word) < _SHORTEST_WORD
            or usage.whole + dwelt_on < _ALONE_WORD * usage.uses
            or _is_verb(word, usage)
        ):
            return False
        if _FIELD.search(singular(word)):
            return dwelt_on > 0 or zipf(word) < _RARE_FIELD
        if not _is_english(word):
            return False
        if usage.subjects >= max(1, _AS_SUBJECT * usage.pages) and not usage.as_code:
            return _commonness(word) < _FAMILIAR
        if _commonness(word) > _RARE or self._keyness(word) < _STRONG_KEYNESS:
            return False
        if _ABSTRACT.search(singular(word)):
            uncounted = (
                usage.plural_share < _MASS_PLURALS
                and usage.as_code <= _CODE_IN_ABSTRACT * usage.pages
            )
            return uncounted and (dwelt_on > 0 or 3 * usage.repeats >= usage.pages)
        # A kind of thing must be jargon, with sections of its own: "coroutines", not "separators".
        jargon = _commonness(word) < _JARGON and usage.plural_share > _COUNT_PLURALS
        in_prose = (
            usage.as_code <= _CODE_IN_JARGON * usage.pages and 2 * usage.repeats >= usage.pages
        )
        return jargon and in_prose and dwelt_on >= max(_FEWEST_DWELT_ON, _DWELT_ON * usage.pages)

    def _keyness(self, key: str) -> float:
        """The keyness of a phrase's words against English: halfway from their mean to the best."""
        ratios = []
        for word in key.split():
            usage = self._usages.get(singular(word))
            rate = max(usage.uses if usage else 1, 1) / self._words
            ratios.append(keyness(rate, max(zipf(word), zipf(f"{word}s"), _UNKNOWN)))
        return max(_LEAST_KEYNESS, (max(ratios) + sum(ratios) / len(ratios)) / 2)


def _commonness(word: str) -> float:
    return max(zipf(word), zipf(singular(word)))


def _is_verb(word: str, usage: PhraseUsage) -> bool:
    """Whether it is a participle, or a gerund that takes objects, as in "accessing the"."""
    takes_objects = usage.as_verb > _WITH_OBJECT * usage.whole or 2 * usage.final < usage.uses
    return word.endswith("ed") or (word.endswith("ing") and takes_objects)


def _is_english(word: str) -> bool:
    """Whether it is a known word or derived from one, unlike a handle or a program's name."""
    word = word.rpartition("-")[2].lower()
    return _commonness(word) >= _BARELY_ENGLISH or bool(_ABSTRACT.search(word))


def _is_lower(word: str) -> bool:
    return word.islower() or all(p.islower() or is_acronym(p) for p in word.split("-"))


def _is_empty(form: str) -> bool:
    words = [singular(word) for word in form.lower().split()]
    return words[-1] in _EMPTY or _BROAD.issuperset(words) or len(set(words)) < len(words)
