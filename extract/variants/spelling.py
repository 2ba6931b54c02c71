"""Names one slip of the finger apart."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cdist

from corder.extract.wordlists import zipf

# A block is compared in sorted, overlapping runs of this length, which keeps the cost linear.
_RUN = 400
_KNOWN_WORD = 2.0
# After s and z, and mostly after c, an h makes another sound: Zhiming is not Ziming.
_SILENT_H = re.compile(r"(?<=[bdgkt])h|(?<=c)h(?=[lor])|(?<=[ao])h$")
_ALIKE = str.maketrans("cyjw", "kiiv")
# Wolfgan for Wolfgang, but not Daniel for Daniela or Julia for Julian.
_CUT_SHORT = re.compile(r"(\w+[^aeiou]) \1[^ae]")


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
    """Without the choices that transliteration leaves open."""
    letters = _SILENT_H.sub("", word).translate(_ALIKE)
    return "".join(letter for letter, _ in groupby(letters))
