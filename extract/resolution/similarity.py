"""Comparing names: part by part, by spelling, by sound and by nickname."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, product

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cdist

from corder.extract.resolution.given_names import (
    familiar_forms,
    is_japanese,
    is_syllabic,
    is_western,
    related_names,
    romanised,
)
from corder.extract.resolution.person_names import PersonName
from corder.text.wordlists import zipf
from corder.text.words import fold

_RARE_SURNAME = 3.0

NearPair = tuple[str, str, bool]
"""Two keys, and whether they are safely one person."""

# A block is compared in sorted, overlapping runs of this length, which keeps the cost linear.
_RUN = 400
_KNOWN_WORD = 2.0
# After s and z, and mostly after c, an h makes another sound: Zhiming is not Ziming.
_SILENT_H = re.compile(r"(?<=[bdgkt])h|(?<=c)h(?=[lor])|(?<=[ao])h$")
_ALIKE = str.maketrans("cyjw", "kiiv")
# Wolfgan for Wolfgang, but not Daniel for Daniela or Julia for Julian.
_CUT_SHORT = re.compile(r"(\w+[^aeiou]) \1[^ae]")


def fits(short: PersonName, full: PersonName) -> bool:
    """Whether nothing in two names conflicts, given that `full` holds the other's last name."""
    if _are_marked_apart(short, full):
        return False
    family = short.parts[-1]
    if family not in full.parts[1:]:
        return False
    before = full.parts[: -1 if full.parts[-1] == family else full.parts.index(family, 1)]
    if short.is_full and full.is_full:
        is_nickname = full.given in familiar_forms().get(short.given, ())
        if is_syllabic(short) and is_syllabic(full) and not is_nickname:
            return short.parts[-1] == full.parts[-1] and _same_syllables(short, full)
        middle = short.parts[short.first : -1]
        if _same_given(short.given, full.given):
            return _middles_agree(middle, before[full.first :])
        # Someone who goes by a middle name.
        at, end = full.first, full.first + short.first
        return "".join(before[at:end]) == short.given and _middles_agree(middle, before[end:])
    return _agree(short.parts[0], before[0]) and _middles_agree(short.parts[1:-1], before[1:])


def _are_marked_apart(first: PersonName, second: PersonName) -> bool:
    """Whether "Jr." and "Sr.", or the tones of one syllable, tell two names apart."""
    if first.generation and second.generation and first.generation != second.generation:
        return True
    return any(a != b and fold(a) == fold(b) for a in first.tones for b in second.tones)


def _same_syllables(short: PersonName, full: PersonName) -> bool:
    """Whether two names differ only in spaces, initials, or a Western name beside their own."""
    ours, theirs = ([part for part in name.parts if not is_western(part)] for name in (short, full))
    western = [set(name.parts) - set(own) for name, own in ((short, ours), (full, theirs))]
    if all(western):
        same = any(_same_given(*pair) for pair in product(*western))
        return same and _middles_agree(ours, theirs)
    if len(ours) == len(theirs):
        return all(map(_agree, ours, theirs))
    spelt = ["".join(part for part in own if len(part) > 1) for own in (ours, theirs)]
    return spelt[0] == spelt[1] and min(len(ours), len(theirs)) > 1


def _same_given(first: str, second: str) -> bool:
    return first == second or second in familiar_forms().get(first, ())


def _agree(first: str, second: str) -> bool:
    return first == second or first == second[0] or first[0] == second


def _middles_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    fewer, more = (first, iter(second)) if len(first) <= len(second) else (second, iter(first))
    return all(
        any(_agree(part, other) or sound_alike(part, other) for other in more) for part in fewer
    )


def clash(name: PersonName, other: PersonName) -> bool:
    """Whether two short forms of one full name exclude each other, as J. G. and J. C. do."""
    if _are_marked_apart(name, other):
        return True
    comparable = name.parts[-1] == other.parts[-1] and name.parts[0][0] == other.parts[0][0]
    return comparable and not _middles_agree(name.parts[1:-1], other.parts[1:-1])


def closeness(short: PersonName, full: PersonName) -> tuple[bool, bool]:
    """Of two names that fit: whether `full` explains every part, and has the same last name."""
    initials = iter(part[0] for part in full.parts)
    explained = short.parts[0][0] == full.parts[0][0] and all(p[0] in initials for p in short.parts)
    return explained and not short.is_full, short.parts[-1] == full.parts[-1]


def is_rare(surname: str) -> bool:
    return zipf(surname) < _RARE_SURNAME


def near_names(names: Iterable[PersonName]) -> Iterator[NearPair]:
    """Full names that agree in the given or the family name, and nearly in the other.

    The fullest names must come first.
    """
    families: dict[tuple[str, str], dict[str, PersonName]] = defaultdict(dict)
    givens: dict[str, dict[str, PersonName]] = defaultdict(dict)
    for name in names:
        given, family = name.given, name.parts[-1]
        # Tuan Tran may be Tuan Dung Tran, less a syllable.
        if is_syllabic(name) and len(name.parts) == 2 and given in givens[family]:
            yield givens[family][given].key, name.key, False
        families[given, family[0]][family] = name
        givens[family][given] = name
    for block in families.values():
        if len(block) > 1:
            yield from _misspellings(block, _is_misspelt_family)
    for family, block in givens.items():
        if len(block) > 1:
            yield from _misspellings(block, _is_misspelt_given)
            yield from _clippings(block, family)
            yield from _nicknames(block)


def _is_misspelt_given(first: str, second: str) -> bool:
    """Whether two given names sound alike, or only one of them is a name that is ever seen."""
    is_one_known = bool(zipf(first)) != bool(zipf(second))
    return sound_alike(first, second) or (is_one_known and is_misspelling(first, second))


def _is_misspelt_family(first: str, second: str) -> bool:
    """Whether two family names differ by a slip, or a last letter such as a footnote mark."""
    stray = len(first) > 4 and second[:-1] == first and not (zipf(first) and zipf(second))
    return stray or is_misspelling(first, second)


def _misspellings(
    block: Mapping[str, PersonName], is_slip: Callable[[str, str], bool]
) -> Iterator[NearPair]:
    for first, second in near_pairs([word for word in block if len(word) > 3]):
        one, other = block[first], block[second]
        middles = one.parts[one.first : -1], other.parts[other.first : -1]
        if first[0] == second[0] and _middles_agree(*middles):
            yield one.key, other.key, is_slip(first, second) and _may_be_misspelt(one, other)


def _may_be_misspelt(one: PersonName, other: PersonName) -> bool:
    """Whether a letter's difference can be a slip. In East Asian names it is another syllable."""
    if is_japanese(one) and is_japanese(other):
        return romanised(one) == romanised(other)
    return not (is_syllabic(one) and is_syllabic(other))


def _nicknames(block: Mapping[str, PersonName]) -> Iterator[NearPair]:
    """The pairs in which one given name may be short for the other, and may be its own."""
    for given, name in block.items():
        for other in related_names().get(given, ()):
            if given < other and other in block:
                yield name.key, block[other].key, False


def _clippings(block: Mapping[str, PersonName], family: str) -> Iterator[NearPair]:
    """The pairs with a clipped given name.

    Anima for Animashree may be safe, but not Paul for Paula.
    """
    ordered = [*sorted(block), ""]
    for short, long, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if len(short) > 2 and long.startswith(short):
            # Ana and Jean are whole names, whatever longer ones begin with them.
            least = 5 if block[long].first > 1 else 4 if short[-1] in "aeo" else 3
            clipped = least <= len(short) < len(long) - 2 and not after.startswith(short)
            safe = clipped and is_rare(family) and _may_be_misspelt(block[short], block[long])
            yield block[short].key, block[long].key, safe


def near_pairs(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pairs that one insertion, deletion, substitution or swap turns into each other."""
    ordered = sorted(words)
    if len(ordered) < 12:
        yield from (p for p in combinations(ordered, 2) if OSA.distance(*p, score_cutoff=1) == 1)
        return
    for start in range(0, len(ordered), _RUN):
        rows, columns = ordered[start : start + _RUN], ordered[start : start + 2 * _RUN]
        distances = cdist(rows, columns, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8)
        for row, column in np.argwhere(distances == 1).tolist():
            if row < column:
                yield rows[row], columns[column]


def is_misspelling(first: str, second: str) -> bool:
    """Whether two words one edit apart are safely the same word.

    They are if they sound alike (Marcus and Markus). Otherwise short words, first letters and
    endings tell real names apart (Anish and Atish, Hernandez and Fernandez, Maria and Mario), and
    so does being known to English (Johnson and Johnston).
    """
    if not (first + second).isalpha() or first[0] != second[0]:
        return False
    if sound_alike(first, second):
        return True
    length = max(len(first), len(second))
    long_enough = length >= (6 if sorted(first) == sorted(second) else 7)
    same_end = first[-2:] == second[-2:] or _CUT_SHORT.fullmatch(f"{first} {second}") is not None
    return long_enough and same_end and min(zipf(first), zipf(second)) < _KNOWN_WORD


def sound_alike(first: str, second: str) -> bool:
    if first[0] != second[0]:
        return False  # Jing is not Ying.
    if max(len(first), len(second)) > 4:
        return _sound(first) == _sound(second)
    return len(first) == 4 and first.translate(_ALIKE) == second.translate(_ALIKE)


def string_similarity(first: str, second: str) -> float:
    """StrSim of Zhu et al. Equal strings count as one edit apart, to keep it finite."""
    return max(len(first), len(second)) / max(Levenshtein.distance(first, second), 1)


def _sound(word: str) -> str:
    """A phonetic key, without the choices that transliteration leaves open."""
    letters = _SILENT_H.sub("", word).translate(_ALIKE)
    return "".join(letter for letter, _ in groupby(letters))
