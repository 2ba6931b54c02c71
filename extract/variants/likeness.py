"""Comparing people's names part by part."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from corder.extract.variants.nicknames import familiar_forms
from corder.extract.variants.people import PersonName
from corder.extract.variants.spelling import is_misspelling, near_pairs, sound_alike
from corder.extract.wordlists import zipf

_RARE_SURNAME = 3.0

NearPair = tuple[str, str, bool]
"""Two keys, and whether they are safely one person."""


def fits(short: PersonName, full: PersonName) -> bool:
    """Whether nothing in two names conflicts, given that `full` holds the other's last name."""
    if short.generation and full.generation and short.generation != full.generation:
        return False
    family = short.parts[-1]
    if family not in full.parts[1:]:
        return False
    before = full.parts[: -1 if full.parts[-1] == family else full.parts.index(family, 1)]
    if short.is_full and full.is_full:
        middle = short.parts[short.first : -1]
        if _same_given(short.given, full.given):
            return _middles_agree(middle, before[full.first :])
        # Someone who goes by a middle name.
        at, end = full.first, full.first + short.first
        return "".join(before[at:end]) == short.given and _middles_agree(middle, before[end:])
    return _agree(short.parts[0], before[0]) and _middles_agree(short.parts[1:-1], before[1:])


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
    if name.generation and other.generation and name.generation != other.generation:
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
    """Full names that agree in the given or the family name, and nearly in the other."""
    families: dict[tuple[str, str], dict[str, PersonName]] = defaultdict(dict)
    givens: dict[tuple[str, str], dict[str, PersonName]] = defaultdict(dict)
    for name in names:
        given, family = name.given, name.parts[-1]
        families[given, family[0]][family] = name
        givens[family, given[0]][given] = name
    for block in families.values():
        if len(block) > 1:
            yield from _misspellings(block, _is_misspelt_family)
    for (family, _), block in givens.items():
        if len(block) > 1:
            # Under a common surname, one letter is more often another person than a slip.
            yield from _misspellings(block, is_misspelling if is_rare(family) else sound_alike)
            yield from _clippings(block, family)


def _is_misspelt_family(first: str, second: str) -> bool:
    """A stray last letter, often a footnote mark, makes another given name but no other family."""
    stray = len(first) > 4 and second[:-1] == first and not (zipf(first) and zipf(second))
    return stray or is_misspelling(first, second)


def _misspellings(
    block: Mapping[str, PersonName], is_slip: Callable[[str, str], bool]
) -> Iterator[NearPair]:
    for first, second in near_pairs([word for word in block if len(word) > 3]):
        one, other = block[first], block[second]
        if _middles_agree(one.parts[one.first : -1], other.parts[other.first : -1]):
            yield one.key, other.key, is_slip(first, second)


def _clippings(block: Mapping[str, PersonName], family: str) -> Iterator[NearPair]:
    """Anima for Animashree is safe with a rare surname; Paul for Paula never is."""
    ordered = [*sorted(block), ""]
    for short, long, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if len(short) > 2 and long.startswith(short):
            # Ana and Jean are whole names, whatever longer ones begin with them.
            least = 5 if block[long].first > 1 else 4 if short[-1] in "aeo" else 3
            clipped = least <= len(short) < len(long) - 2 and not after.startswith(short)
            safe = clipped and is_rare(family)
            yield block[short].key, block[long].key, safe
