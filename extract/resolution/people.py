"""Which spellings name the same person.

Names are compared part by part. The fullest names found the groups and shorter ones join them,
so an initial can end a chain but never link two people.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from corder.extract.resolution.person_names import PersonName, from_words, parse_person, turned
from corder.extract.resolution.records import Grouping, Spellings
from corder.extract.resolution.similarity import (
    clash,
    closeness,
    familiar_forms,
    fits,
    is_rare,
    near_names,
)

# Past this many look-alikes, a short form says nothing about who is meant.
_MOST_RIVALS = 50

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ö": "Oe"})


def group_people(spellings: Spellings, counts: Mapping[str, int]) -> Grouping:
    names = {key: _clearest(forms) for key, forms in spellings.items()}
    inverted = dict(inversions(names, spellings, counts))
    lone = dict(turned_by_initials(names))
    names |= lone
    rewritten = inverted | dict(transliterations(spellings)) | dict(handles(names))
    ordered = sorted((n for key, n in names.items() if key not in rewritten), key=_fullest_first)
    full = [name for name in ordered if name.is_full]
    people = _PersonClusters(Grouping(inverted={*inverted, *lone}))
    for name in full:
        people.add(name)
    people.join_near(full)
    for name in ordered[len(full) :]:
        people.add(name)
    for key in rewritten:
        people.add_rewriting(names[key], original(key, rewritten))
    people.result.groups = list(people.keys.values())
    return people.result


class _PersonClusters:
    """Groups of names, each headed by its fullest, and found again by family and given name."""

    def __init__(self, result: Grouping) -> None:
        self.result = result
        self.members: dict[str, list[PersonName]] = {}
        self.keys: dict[str, list[str]] = {}
        self.head: dict[str, str] = {}
        self.index: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, name: PersonName) -> None:
        heads = self._matches(name)
        if not heads and name.is_full and not name.ordered:
            heads = self._matches_inverted(name)
        elif len(heads) == 1:
            self._admit(name, heads[0])
        if len(heads) == 1:
            self._join(name.key, self.head[heads[0]])
        elif heads and not name.is_full:
            self.result.shared[name.key] = heads if len(heads) <= _MOST_RIVALS else []
        else:
            self._found(name)
            self.result.merge_candidates += [
                (name.key, head, "fits several people") for head in heads[:5]
            ]

    def add_rewriting(self, name: PersonName, original: str) -> None:
        if original in self.result.shared:
            self.result.shared[name.key] = self.result.shared[original]
        elif original in self.head:
            self._join(name.key, self.head[original])
        else:
            self.add(name)

    def join_near(self, names: Sequence[PersonName]) -> None:
        for first, second, safe in near_names(names):
            one, other = sorted((self.head[first], self.head[second]))
            if one == other:
                continue
            if safe and not any(
                clash(a, b) for a in self.members[one] for b in self.members[other]
            ):
                for key in self.keys.pop(other):
                    self._join(key, one)
            else:
                self.result.merge_candidates.append((first, second, "similar spelling"))

    def _join(self, key: str, head: str) -> None:
        self.keys[head].append(key)
        self.head[key] = head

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

    def _matches_inverted(self, name: PersonName) -> list[str]:
        if (name.parts[0], "") not in self.index:
            return []
        other = turned(name)
        heads = self._matches(other) if other.is_full else []
        heads = [key for key in heads if self.members[key][0].parts[-1] == other.parts[-1]]
        if len(heads) == 1:
            self.result.inverted.add(name.key)
        return heads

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
    """Each handle with the name that it spells, as @ida-norvell spells Ida Norvell."""
    for key in names:
        if key[0] == "@":
            name = names.get("".join(filter(str.isalpha, key)))
            if name and name.is_full:
                yield key, name.key


def inversions(
    names: Mapping[str, PersonName], spellings: Spellings, counts: Mapping[str, int]
) -> Iterator[tuple[str, str]]:
    """Where the same words occur in both orders: the key with the family first, then the other."""

    def given_first(name: PersonName) -> tuple[bool, bool, float, str]:
        abbreviated = f"{name.key[0]}.{name.parts[-1]}" in names
        known = (name.given in familiar_forms()) - (name.parts[-1] in familiar_forms())
        uses = sum(counts[form] for form in spellings[name.key])
        return name.ordered, abbreviated, (uses + 1) * 3.0**known, name.key

    for name in names.values():
        for other in _rotations(name, names):
            certain = all(parse_person(form).ordered for form in spellings[name.key])
            if not certain and given_first(other) > given_first(name):
                yield name.key, other.key


def turned_by_initials(names: Mapping[str, PersonName]) -> Iterator[tuple[str, PersonName]]:
    """The names that initials show to be inverted: Okafor Wen, beside W. Okafor."""
    plain = {(name.parts[0][0], name.parts[-1]) for name in names.values() if name.is_full}
    for key, name in names.items():
        if name.ordered or len(name.written) != 2 or not name.is_full:
            continue
        initial, family = name.parts[name.first][0], name.given
        abbreviated = f"{initial}.{family}" in names and f"{key[0]}.{name.parts[-1]}" not in names
        if abbreviated and (initial, family) not in plain and is_rare(family):
            yield key, replace(turned(name), key=key)


def _rotations(name: PersonName, names: Mapping[str, PersonName]) -> Iterable[PersonName]:
    key, cut = name.key, 0
    for part in name.parts[:-1] if name.is_full else ():
        cut = key.find(part, cut) + len(part)
        other = names.get(key[cut:] + key[:cut])
        if other and other.is_full:
            yield other
