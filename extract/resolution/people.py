"""Which spellings name the same person.

Names are compared part by part. The fullest names found the groups and shorter ones join them,
so an initial can end a chain but never link two people. Names on one roster never join.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import product, starmap

from msgspec.structs import replace

from corder.extract.resolution.given_names import familiar_forms, is_given_name, is_syllabic
from corder.extract.resolution.person_names import PersonName, from_words, parse_person, turned
from corder.extract.resolution.records import Grouping, Spellings
from corder.extract.resolution.similarity import (
    NearPair,
    clash,
    closeness,
    fits,
    is_rare,
    near_names,
)

# Past this many look-alikes, a short form says nothing about who is meant.
_MOST_RIVALS = 50
_MOST_DOUBTS = 5
_HABIT = 5
"""A site that plainly writes this many names both ways round does so with the doubtful ones too."""
_SWAPPED = "same words in another order"

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ö": "Oe"})


def group_people(
    spellings: Spellings, counts: Mapping[str, int], rosters: Mapping[str, Set[str]]
) -> Grouping:
    """The people among these names, given the rosters that each written form stands on."""
    names = {key: _clearest(forms) for key, forms in spellings.items()}
    standing = {
        key: {roster for form in forms for roster in rosters.get(form, ())}
        for key, forms in spellings.items()
    }
    swapped = list(inversions(names))
    if sum(safe for _, _, safe in swapped) >= _HABIT:
        uses = {key: sum(counts.get(form, 0) for form in spellings[key]) for key in names}
        swapped = list(_by_habit(swapped, names, uses))
    inverted = {key: other for key, other, safe in swapped if safe}
    lone = dict(turned_by_initials(names))
    names |= lone
    rewritten = inverted | dict(transliterations(spellings)) | dict(handles(names))
    ordered = sorted((n for key, n in names.items() if key not in rewritten), key=_fullest_first)
    full = [name for name in ordered if name.is_full]
    doubts = [(key, other, _SWAPPED) for key, other, safe in swapped if not safe]
    people = _PersonClusters(Grouping(inverted={*lone}, merge_candidates=doubts), standing)
    for name in full:
        people.add(name)
    people.join_near(full)
    for name in ordered[len(full) :]:
        people.add(name)
    for key in rewritten:
        if people.add_rewriting(names[key], original(key, rewritten)) and key in inverted:
            people.result.inverted.add(key)
    people.result.groups = list(people.keys.values())
    return people.result


class _PersonClusters:
    """Groups of names, each headed by its fullest, and found again by family and given name."""

    def __init__(self, result: Grouping, rosters: Mapping[str, set[str]]) -> None:
        self.result = result
        self.rosters = rosters
        """Those of each name. A head's grow to be those of its whole group."""
        self.members: dict[str, list[PersonName]] = {}
        self.keys: dict[str, list[str]] = {}
        self.head: dict[str, str] = {}
        self.index: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, name: PersonName) -> None:
        fitting = self._matches(name)
        heads = [key for key in fitting if not self._stand_apart(name.key, self.head[key])]
        if len(heads) == 1:
            self._admit(name, heads[0])
            self._join(name.key, self.head[heads[0]])
        elif heads and not name.is_full:
            self.result.shared[name.key] = heads if len(heads) <= _MOST_RIVALS else []
        elif fitting or not self._join_inverted(name):
            self._found(name)
            self._doubt(name.key, fitting, "fits several people" if heads else "listed apart")

    def add_rewriting(self, name: PersonName, original: str) -> bool:
        """Whether the name went where the one that it rewrites did."""
        if original in self.result.shared:
            self.result.shared[name.key] = self.result.shared[original]
        elif original not in self.head:
            self.add(name)
        elif self._stand_apart(name.key, self.head[original]):
            self._found(name)
            self._doubt(name.key, [original], "listed apart")
            return False
        else:
            self._join(name.key, self.head[original])
        return True

    def join_near(self, names: Sequence[PersonName]) -> None:
        for first, second, safe in near_names(names):
            one, other = sorted((self.head[first], self.head[second]))
            if one == other:
                continue
            pairs = product(self.members[one], self.members[other])
            if safe and not self._stand_apart(one, other) and not any(starmap(clash, pairs)):
                for key in self.keys.pop(other):
                    self._join(key, one)
            else:
                self._doubt(first, [second], "similar spelling")

    def _stand_apart(self, key: str, other: str) -> bool:
        return not self.rosters[key].isdisjoint(self.rosters[other])

    def _doubt(self, key: str, others: Sequence[str], reason: str) -> None:
        self.result.merge_candidates += [(key, other, reason) for other in others[:_MOST_DOUBTS]]

    def _join(self, key: str, head: str) -> None:
        self.keys[head].append(key)
        self.head[key] = head
        self.rosters[head].update(self.rosters[key])

    def _admit(self, name: PersonName, head: str) -> None:
        members = self.members[head]
        if name.is_full and all(name.parts[0][0] != other.parts[0][0] for other in members):
            self.index[name.parts[-1], name.parts[0][0]].append(head)
        members.append(name)

    def _found(self, name: PersonName) -> None:
        key, parts = name.key, name.parts
        self.members[key], self.keys[key], self.head[key] = [name], [key], key
        leads = {"", parts[0][0], name.given}
        if len(parts) > name.first + 1 and len(parts[name.first]) > 1:
            leads |= {parts[name.first], "".join(parts[name.first : -1][:2])}
        for family in {part for part in parts[name.first :] if len(part) > 1}:
            for lead in leads:
                self.index[family, lead].append(key)

    def _matches(self, name: PersonName) -> list[str]:
        family = name.parts[-1]
        if (family, "") not in self.index:
            return []
        if len(name.parts) == name.first:
            return self._bearers(name)
        if not name.is_full and (called := self._called(name)):
            return called
        leads = [name.parts[0]]
        if name.is_full:
            leads = [name.given, *familiar_forms().get(name.given, ())]
        rivals = [key for lead in leads for key in self._look_up(family, lead)]
        heads = [key for key in dict.fromkeys(rivals) if self._has_room(key, name)]
        return self._closest(name, heads) if heads[1:] else heads

    def _closest(self, name: PersonName, heads: Sequence[str]) -> list[str]:
        """The best fitting clusters: R. C. Moore is Robert C. Moore sooner than Roger Moore."""
        ranks = [max(closeness(name, member) for member in self.members[key]) for key in heads]
        best = max(ranks)
        closest = (key for key, rank in zip(heads, ranks, strict=True) if rank == best)
        return list({self.head[key]: key for key in closest}.values())

    def _called(self, name: PersonName) -> list[str]:
        """The clusters that go by a middle name: C. Mario Velkor is Mario Velkor."""
        if len(name.written) < 3 or not (middle := from_words(list(name.written[1:]))).is_full:
            return []
        heads = self._matches(middle)
        return [key for key in heads if self.members[key][0].given == middle.given]

    def _look_up(self, family: str, lead: str) -> list[str]:
        return self.index.get((family, lead), [])[: _MOST_RIVALS + 1]

    def _join_inverted(self, name: PersonName) -> bool:
        """Whether the name joined the one person whom it fits with its family name first."""
        if not name.is_full or name.ordered or (name.parts[0], "") not in self.index:
            return False
        other = turned(name)
        heads = self._matches(other) if other.is_full else []
        heads = [key for key in heads if self.members[key][0].parts[-1] == other.parts[-1]]
        if len(heads) != 1:
            return False
        head = self.head[heads[0]]
        if not _has_family_first(name, other) or self._stand_apart(name.key, head):
            self._doubt(name.key, heads, _SWAPPED)
            return False
        self.result.inverted.add(name.key)
        self._join(name.key, head)
        return True

    def _bearers(self, name: PersonName) -> list[str]:
        """The one person with this rare surname. Other lone names are settled page by page."""
        family = name.parts[-1]
        heads = self._look_up(family, "")
        if len({self.head[key] for key in heads}) != 1 or name.key[0] == "@":
            return []
        endings = {member.parts[-name.first :] for key in heads for member in self.members[key]}
        return heads[:1] if name.parts in endings and is_rare(family) else []

    def _has_room(self, head: str, name: PersonName) -> bool:
        fullest, *others = self.members[head][:_MOST_RIVALS]
        # An initial may be that of a nickname or a middle name that its bearer goes by.
        models = [fullest] if name.is_full else [fullest, *(o for o in others if o.is_full)]
        return any(fits(name, model) for model in models) and not any(
            clash(name, other) for other in others
        )


def _clearest(forms: Sequence[str]) -> PersonName:
    """Among spellings with one key, the one that shows most of the name's structure."""
    if len(forms) == 1:
        return parse_person(forms[0])
    return max(map(parse_person, forms), key=lambda n: (n.first, len(n.parts), n.ordered))


def _fullest_first(name: PersonName) -> tuple[bool, int, int, str]:
    return not name.is_full, name.first - len(name.parts), -len(name.key), name.key


def original(key: str, rewritten: Mapping[str, str]) -> str:
    """The key that a key is rewritten to, as from a handle to an inverted name to the name."""
    for _ in range(3):
        key = rewritten.get(key, key)
    return key


def transliterations(spellings: Spellings) -> Iterator[tuple[str, str]]:
    """The pairs of keys that differ by transliteration, as Mueller and Müller do."""
    for key, forms in spellings.items():
        for form in forms:
            if not form.isascii():
                other = parse_person(form.translate(_UMLAUTS)).key
                if other != key and other in spellings:
                    yield other, key


def handles(names: Mapping[str, PersonName]) -> Iterator[tuple[str, str]]:
    """Each handle with the one name that it spells, as @ida-norvell spells Ida Norvell."""
    spelt = defaultdict(list)
    for key, name in names.items():
        if name.is_full:
            spelt[_letters(key)].append(key)
    for key in names:
        if key[0] == "@" and len(owners := spelt[_letters(key)]) == 1:
            yield key, owners[0]


def inversions(names: Mapping[str, PersonName]) -> Iterator[NearPair]:
    """Each name whose words also occur in another order. It is safe if its family is first."""
    by_parts = {name.parts: name for name in names.values() if name.is_full}
    for parts, name in by_parts.items():
        for cut in range(1, len(parts)):
            if (other := by_parts.get(parts[cut:] + parts[:cut], name)) is not name:
                yield name.key, other.key, not name.ordered and _has_family_first(name, other)


def _by_habit(
    swapped: Sequence[NearPair], names: Mapping[str, PersonName], uses: Mapping[str, int]
) -> Iterator[NearPair]:
    """The same pairs, each safe in one direction: towards the order that is marked, or usual."""
    plain = {key for key, _, safe in swapped if safe}
    short = {name.parts for name in names.values() if not name.is_full}

    def given_first(key: str) -> tuple[bool, bool, int, str]:
        is_abbreviated = (key[0], names[key].parts[-1]) in short
        return names[key].ordered, is_abbreviated, uses[key] * (1 if key in plain else _HABIT), key

    for key, other, _ in swapped:
        may_turn = names[other].ordered or not names[key].ordered
        yield key, other, may_turn and given_first(other) > given_first(key)


def _has_family_first(name: PersonName, other: PersonName) -> bool:
    """Whether a name can only be the other one turned round. Wei Li need not be Li Wei."""
    if is_syllabic(name) or is_given_name(name.parts[0]):
        return False
    seems_given = other.ordered or not is_rare(other.given)
    return is_given_name(other.given) or (seems_given and is_rare(name.parts[0]))


def turned_by_initials(names: Mapping[str, PersonName]) -> Iterator[tuple[str, PersonName]]:
    """The names that initials show to be inverted: Okafor Wen, beside W. Okafor."""
    plain = {(name.parts[0][0], name.parts[-1]) for name in names.values() if name.is_full}
    short = {name.parts for name in names.values() if not name.is_full}
    for key, name in names.items():
        if name.ordered or len(name.written) != 2 or not name.is_full or is_syllabic(name):
            continue
        initial, family = name.parts[name.first][0], name.given
        abbreviated = (initial, family) in short and (key[0], name.parts[-1]) not in short
        if abbreviated and (initial, family) not in plain and is_rare(family):
            yield key, replace(turned(name), key=key)


def _letters(key: str) -> str:
    return "".join(filter(str.isalpha, key))
