"""CORDER relation strength.

For a target E1 and another entity E2, with f(n) = 1 + log2(n):

    d_i    = the mean, over E1's mentions in fragment i, of f(words to the nearest mention of E2)
    weight = Num * the sum over shared fragments i of w_i * f(count_i(E1)) * f(count_i(E2)) / d_i

Num counts the shared fragments. w_i is the page's factor, doubled on the target's own page. The
weight is directed, and R is the weight over the number of all fragments.
Mentions in sibling entries, such as two items of a list, do not count for each other.

Zhu, Gonçalves, Uren, Motta, Pacheco, Eisenstadt and Song, "Relation Discovery from Web Data for
Competency Management", equations 1 to 3.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from corder.base.settings import RelationSettings
from corder.base.urls import matches
from corder.extract.fragments import (
    OWNER,
    PERSON,
    SUBJECT,
    Fragment,
    Mentions,
    PageMentions,
    fragments,
    is_in_team,
    reach,
)
from corder.extract.page import WHOLE_PAGE
from corder.text.wordlists import supported_languages

OWN_PAGE = 2.0

# Sums are kept as whole multiples of 1 / UNIT. They then ignore the order of addition, and taking
# a page out leaves exactly what a build without it would.
UNIT = 2**30
PAIR, SHARED, STRENGTH, COLLABORATION = range(4)
PairSums = NDArray[np.int64]
"""A row for each directed pair, in order. PAIR is `target << 32 | other`, and SHARED is Num.

COLLABORATION is STRENGTH between people, with each fragment divided by its people less one.
"""
NO_SUMS: PairSums = np.zeros((0, 4), np.int64)


@dataclass(frozen=True)
class FragmentTerms:
    """One fragment's part in the equation. The matrices are indexed [target, other]."""

    entities: NDArray[np.int64]
    is_person: NDArray[np.bool_]
    counts: NDArray[np.int64]
    """The target's mentions that reach the other. With none, they do not share the fragment."""
    relevance: NDArray[np.float64]
    distance: NDArray[np.float64]
    strength: NDArray[np.float64]


def fragment_terms(
    fragment: Fragment, placement: PageMentions, own: Sequence[int]
) -> FragmentTerms:
    """One fragment's terms. `own` holds the entities whose own page this is."""
    mentions = fragment.mentions[fragment.mentions["entity"].argsort()]
    named, offsets = mentions["entity"], mentions["word"]
    firsts = np.concatenate(([True], named[1:] != named[:-1])).nonzero()[0]
    apart = np.abs(offsets[:, None] - offsets)
    if (mentions["last"] != WHOLE_PAGE).any():
        apart[~_reach(mentions)] = WHOLE_PAGE
    nearest = np.minimum.reduceat(apart, firsts, axis=1)
    is_reached = nearest < WHOLE_PAGE
    counts = np.add.reduceat(is_reached, firsts, dtype=np.int64)
    some = np.maximum(counts, 1)
    distance = 1 + np.add.reduceat(np.log2(np.maximum(nearest, 1)) * is_reached, firsts) / some
    entities = named[firsts].astype(np.int64)
    relevance = np.full(len(entities), placement.factor)
    for entity in own:
        relevance[entities == entity] = OWN_PAGE * placement.factor
    frequency = 1 + np.log2(some)
    strength = relevance[:, None] * frequency * frequency.T / distance
    is_person = mentions["type"][firsts] == PERSON
    return FragmentTerms(entities, is_person, counts, relevance, distance, strength)


def _reach(mentions: Mentions) -> NDArray[np.bool_]:
    """`reach` for each two mentions. What an entry says of one person is not their whole team's."""
    found = reach(mentions[:, None], mentions)
    if (is_participant := is_in_team(mentions["role"])).any():
        is_personal = mentions["personal"]
        found &= ~(is_participant[:, None] & is_personal | is_personal[:, None] & is_participant)
    return found


def owners(placement: PageMentions) -> list[int]:
    """The entities whose own page this is."""
    roles = placement.mentions["role"]
    return list(placement.mentions["entity"][(roles == SUBJECT) | (roles == OWNER)].tolist())


def weigh(placements: Iterable[PageMentions]) -> PairSums:
    """The sums of every pair that shares a fragment of these pages."""
    return reweigh((None, placement) for placement in placements)


def reweigh(pages: Iterable[tuple[PageMentions | None, PageMentions | None]]) -> PairSums:
    """What the sums gain when pages change from the first placement to the second.

    A fragment that is the same in both is not weighed, which spares most of a long page.
    """
    parts = []
    for before, now in pages:
        old, new = _weighable(before), _weighable(now)
        parts += [_rows(fragment_terms(*new[key])) for key in new if key not in old]
        parts += [negated(_rows(fragment_terms(*old[key]))) for key in old if key not in new]
    sums = add(parts)
    return sums.compress(targets(sums) != others(sums), axis=0)


def _weighable(
    placement: PageMentions | None,
) -> dict[object, tuple[Fragment, PageMentions, list[int]]]:
    """The arguments of `fragment_terms` for each fragment, by all that its result depends on."""
    if placement is None:
        return {}
    own = owners(placement)
    page = placement.factor, tuple(own)
    return {
        (page, f.number, f.mentions.tobytes()): (f, placement, own) for f in fragments(placement)
    }


def terms_for(target: int, placement: PageMentions) -> Iterator[tuple[Fragment, FragmentTerms]]:
    """Each fragment of a page that holds the target, with its terms."""
    own = owners(placement)
    for fragment in fragments(placement):
        if target in fragment.mentions["entity"]:
            yield fragment, fragment_terms(fragment, placement, own)


def weigh_for(target: int, placements: Iterable[PageMentions]) -> PairSums:
    """One target's rows of `weigh`."""
    parts = (_rows(terms) for page in placements for _, terms in terms_for(target, page))
    sums = add([rows.compress(targets(rows) == target, axis=0) for rows in parts])
    return sums.compress(others(sums) != target, axis=0)


def add(parts: Sequence[PairSums]) -> PairSums:
    """Add sums up by pair. A negated part takes its pages out, and a pair left empty goes."""
    rows = np.concatenate([NO_SUMS, *parts])
    if not len(rows):
        return rows
    rows = rows.take(rows[:, PAIR].argsort(), axis=0)
    firsts = np.concatenate(([True], rows[1:, PAIR] != rows[:-1, PAIR])).nonzero()[0]
    sums = np.add.reduceat(rows, firsts)
    sums[:, PAIR] = rows[firsts, PAIR]
    return sums.compress(sums[:, SHARED] | sums[:, STRENGTH] | sums[:, COLLABORATION], axis=0)


def negated(sums: PairSums) -> PairSums:
    return np.multiply(sums, [1, -1, -1, -1], dtype=np.int64)


def targets(sums: PairSums) -> NDArray[np.int64]:
    return sums[:, PAIR] >> 32


def others(sums: PairSums) -> NDArray[np.int64]:
    return sums[:, PAIR] & 0xFFFFFFFF


def weights(sums: PairSums) -> NDArray[np.float64]:
    return sums[:, SHARED] * (sums[:, STRENGTH] / UNIT)


def strongest(
    sums: PairSums, types: NDArray[np.int64], ranks: NDArray[np.int64], keep: int, threshold: float
) -> PairSums:
    """Of one target's pairs, those to store: the `keep` strongest of each type over the threshold.

    The threshold is the weight of one co-occurrence at that many words; zero stores every pair.
    `types` and `ranks` are indexed by entity, and the lower rank wins between equal weights.
    """
    if threshold == 0:
        return sums[ranks[others(sums)].argsort()]
    least = round(UNIT / (1 + math.log2(max(threshold, 1)))) / UNIT
    sums = sums[weights(sums) >= least]
    other = others(sums)
    order = np.lexsort((ranks[other], -weights(sums), types[other]))
    in_order = types[other[order]]
    place_in_type = np.arange(len(order)) - in_order.searchsorted(in_order)
    return sums[order[place_in_type < keep]]


def _rows(terms: FragmentTerms) -> PairSums:
    size = len(terms.entities)
    rows = np.zeros((size, size, 4), np.int64)
    units = terms.strength * UNIT
    rows[:, :, PAIR] = terms.entities[:, None] << 32 | terms.entities
    rows[:, :, SHARED] = 1
    rows[:, :, STRENGTH] = np.rint(units)
    is_shared = terms.counts > 0
    if np.count_nonzero(terms.is_person) > 1:
        both = is_shared & terms.is_person[:, None] & terms.is_person
        people = both.sum(axis=1)
        others = np.maximum(np.maximum(people[:, None], people) - 1, 1)
        rows[:, :, COLLABORATION] = np.rint(units * both / others)
    return rows[is_shared]


MOST_HALVINGS = 6
"""So that a history beside a few pages still shows ties."""
_CODES = rf"(?:{'|'.join(sorted(supported_languages()))})(?:-[a-zA-Z]{{2}})?"
_LANGUAGE_CODE = re.compile(rf"(?<![^/]){_CODES}/|\.{_CODES}(?=\.\w+$)|[?&]lang={_CODES}$")


def page_factors(
    pages: Mapping[int, tuple[str, str]], settings: RelationSettings, small: Collection[int] = ()
) -> dict[int, float]:
    """Each page's relevance factor, given its address and date.

    Age is counted back from the newest page's year, so that time passing changes nothing by
    itself. An undated page takes the median year. The `small` records together weigh about as much
    as the other pages at most, in steps of two so that a new one seldom changes the rest.
    A page and its translations share one weight.
    """
    others = len(pages) - len(small)
    halvings = (len(small) // others).bit_length() - 1 if 0 < others < len(small) else 0
    share = 0.5 ** min(halvings, MOST_HALVINGS)
    years = [int(date[:4]) for _, date in pages.values() if date] or [0]
    newest, usual = max(years), median_low(years)

    def factor(address: str, date: str) -> float:
        weight = next((r.weight for r in settings.relevance if matches(address, [r.pattern])), 1.0)
        age = newest - (int(date[:4]) if date else usual)
        return float(weight * 0.5 ** (age / settings.half_life)) if settings.half_life else weight

    versions = _versions(
        {page: address for page, (address, _) in pages.items() if page not in small}
    )
    return {
        page: factor(*facts) * (share if page in small else 1 / versions[page])
        for page, facts in pages.items()
    }


def _versions(addresses: Mapping[int, str]) -> dict[int, int]:
    """In how many languages each page stands, as "/fr/team", "/en/team" and "team.de.md" show."""
    neutral = {page: _LANGUAGE_CODE.sub("", address) for page, address in addresses.items()}
    counts = Counter(key for key, _ in {(neutral[page], addresses[page]) for page in addresses})
    return {page: counts[key] for page, key in neutral.items()}
