"""Which spellings name the same person.

Names are compared part by part. The fullest names found the groups and shorter ones join them,
so an initial can end a chain but never link two people.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from corder.extract.variants.nicknames import familiar_forms
from corder.extract.variants.people import PersonName, from_words, parse_person
from corder.extract.variants.records import Grouping, Spellings
from corder.extract.variants.spelling import is_misspelling, near_pairs
from corder.extract.wordlists import zipf

# Past this many look-alikes, a short form says nothing about who is meant.
_MOST_RIVALS = 50
_RARE_SURNAME = 3.0
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ö": "Oe"})


def group_people(spellings: Spellings, counts: Mapping[str, int]) -> Grouping:
    names = {key: _clearest(forms) for key, forms in spellings.items()}
    people = _People()
    rewritten = dict(_transliterations(spellings))
    inverted = dict(_inversions(names, spellings, counts))
    rewritten = inverted | rewritten | dict(_handles(names))
    for name in sorted(names.values(), key=_fullest_first):
        if name.key not in rewritten:
            people.add(name)
    for key in rewritten:
        people.add_rewriting(names[key], _last(key, rewritten))
    people.result.inverted.update(inverted)
    people.join_misspellings()
    return people.finish()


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
        at = full.first
        return before[at : at + 1] == (short.given,) and _middles_agree(middle, before[at + 1 :])
    return _agree(short.parts[0], before[0]) and _middles_agree(short.parts[1:-1], before[1:])


def _same_given(first: str, second: str) -> bool:
    return first == second or second in familiar_forms().get(first, ())


def _agree(first: str, second: str) -> bool:
    return first == second or first == second[0] or first[0] == second


def _middles_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    fewer, more = (first, iter(second)) if len(first) <= len(second) else (second, iter(first))
    return all(any(_agree(part, other) for other in more) for part in fewer)


class _People:
    """Groups of names, each headed by its fullest, and found again by family and given name."""

    def __init__(self) -> None:
        self.result = Grouping()
        self.members: dict[str, list[PersonName]] = {}
        self.keys: dict[str, list[str]] = {}
        self.head: dict[str, str] = {}
        self.index: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, name: PersonName) -> None:
        heads = self._matches(name)
        if not heads and name.is_full and not name.ordered:
            heads = self._matches_inverted(name)
        elif len(heads) == 1:
            self.members[heads[0]].append(name)
        if len(heads) == 1:
            self._join(name.key, heads[0])
        elif heads and not name.is_full:
            self.result.shared[name.key] = heads if len(heads) <= _MOST_RIVALS else []
        else:
            self._found(name)
            self.result.doubts += [(name.key, head, "fits several people") for head in heads[:5]]

    def add_rewriting(self, name: PersonName, original: str) -> None:
        if original in self.result.shared:
            self.result.shared[name.key] = self.result.shared[original]
        elif original in self.head:
            self._join(name.key, self.head[original])
        else:
            self.add(name)

    def join_misspellings(self) -> None:
        for first, second, slip in list(self._near_names()):
            one, other = sorted((self.head[first], self.head[second]))
            if one == other:
                continue
            if slip:
                for key in self.keys.pop(other):
                    self._join(key, one)
            else:
                self.result.doubts.append((first, second, "similar spelling"))

    def finish(self) -> Grouping:
        self.result.groups = list(self.keys.values())
        return self.result

    def _join(self, key: str, head: str) -> None:
        self.keys[head].append(key)
        self.head[key] = head

    def _found(self, name: PersonName) -> None:
        key, parts = name.key, name.parts
        self.members[key], self.keys[key], self.head[key] = [name], [key], key
        leads = {"", parts[0][0], name.given}
        if len(parts) > name.first + 1 and len(parts[name.first]) > 1:
            leads.add(parts[name.first])
        for family in {part for part in parts[name.first :] if len(part) > 1}:
            for lead in leads:
                self.index[family, lead].append(key)

    def _matches(self, name: PersonName) -> list[str]:
        family = name.parts[-1]
        if (family, "") not in self.index:
            return []
        if len(name.parts) == name.first:
            return self._bearers(name)
        leads = [name.parts[0]]
        if name.is_full:
            leads = [name.given, *familiar_forms().get(name.given, ())]
        rivals = [key for lead in leads for key in self._look_up(family, lead)]
        heads = [key for key in dict.fromkeys(rivals) if self._admits(key, name)]
        # A last name in last place is better evidence than one in the middle.
        return [key for key in heads if self.members[key][0].parts[-1] == family] or heads

    def _look_up(self, family: str, lead: str) -> list[str]:
        return self.index.get((family, lead), [])[: _MOST_RIVALS + 1]

    def _matches_inverted(self, name: PersonName) -> list[str]:
        if (name.parts[0], "") not in self.index:
            return []
        turned = from_words([*name.written[1:], name.written[0]])
        heads = self._matches(turned) if turned.is_full else []
        heads = [key for key in heads if self.members[key][0].parts[-1] == turned.parts[-1]]
        if len(heads) == 1:
            self.result.inverted.add(name.key)
        return heads

    def _bearers(self, name: PersonName) -> list[str]:
        """The one person with this rare surname. Other lone names are settled page by page."""
        family = name.parts[-1]
        heads = self._look_up(family, "")
        alone = len(heads) == 1 and self.members[heads[0]][0].parts[-name.first :] == name.parts
        return heads if alone and name.key[0] != "@" and zipf(family) < _RARE_SURNAME else []

    def _admits(self, head: str, name: PersonName) -> bool:
        fullest, *others = self.members[head][:_MOST_RIVALS]
        return fits(name, fullest) and not any(_clash(name, other) for other in others)

    def _near_names(self) -> Iterator[tuple[str, str, bool]]:
        """Keys that agree in one name and nearly in the other, and whether it is a mere slip."""
        blocks: dict[tuple[bool, str, str], dict[str, PersonName]] = defaultdict(dict)
        for members in self.members.values():
            for name in members:
                if name.is_full:
                    given, family = name.given, name.parts[-1]
                    blocks[True, given, family[0]][family] = name
                    blocks[False, family, given[0]][given] = name
        for block in blocks.values():
            if len(block) > 1:
                yield from _near_in(block)


def _near_in(block: Mapping[str, PersonName]) -> Iterator[tuple[str, str, bool]]:
    for first, second in near_pairs(word for word in block if len(word) > 3):
        one, other = block[first], block[second]
        if _middles_agree(one.parts[one.first : -1], other.parts[other.first : -1]):
            yield one.key, other.key, is_misspelling(first, second)


def _clash(name: PersonName, other: PersonName) -> bool:
    """Whether two short forms of one full name exclude each other, as J. G. and J. C. do."""
    if name.generation and other.generation and name.generation != other.generation:
        return True
    comparable = name.parts[-1] == other.parts[-1] and name.parts[0][0] == other.parts[0][0]
    return comparable and not _middles_agree(name.parts[1:-1], other.parts[1:-1])


def _clearest(forms: Sequence[str]) -> PersonName:
    """Among spellings with one key, the one that shows most of the name's structure."""
    if len(forms) == 1:
        return parse_person(forms[0])
    return max(map(parse_person, forms), key=lambda n: (n.first, len(n.parts), n.ordered))


def _fullest_first(name: PersonName) -> tuple[bool, int, int, str]:
    return not name.is_full, name.first - len(name.parts), -len(name.key), name.key


def _last(key: str, rewritten: Mapping[str, str]) -> str:
    """Follow a few rewritings, as from a handle to an inverted name to the name."""
    for _ in range(3):
        key = rewritten.get(key, key)
    return key


def _transliterations(spellings: Spellings) -> Iterator[tuple[str, str]]:
    """Mueller is Müller, where the site writes both."""
    for key, forms in spellings.items():
        for form in forms:
            if not form.isascii():
                other = parse_person(form.translate(_UMLAUTS)).key
                if other != key and other in spellings:
                    yield other, key


def _handles(names: Mapping[str, PersonName]) -> Iterator[tuple[str, str]]:
    """@ida-norvell is Ida Norvell."""
    for key in names:
        if key[0] == "@":
            name = names.get("".join(filter(str.isalpha, key)))
            if name and name.is_full:
                yield key, name.key


def _inversions(
    names: Mapping[str, PersonName], spellings: Spellings, counts: Mapping[str, int]
) -> Iterator[tuple[str, str]]:
    """Where the same words occur in both orders: the key with the family first, then the other."""

    def given_first(name: PersonName) -> tuple[bool, bool, int, int, str]:
        abbreviated = f"{name.key[0]}.{name.parts[-1]}" in names
        known = (name.given in familiar_forms()) - (name.parts[-1] in familiar_forms())
        uses = sum(counts[form] for form in spellings[name.key])
        return name.ordered, abbreviated, known, uses, name.key

    for name in names.values():
        for other in _rotations(name, names):
            if not name.ordered and given_first(other) > given_first(name):
                yield name.key, other.key


def _rotations(name: PersonName, names: Mapping[str, PersonName]) -> Iterable[PersonName]:
    key, cut = name.key, 0
    for part in name.parts[:-1] if name.is_full else ():
        cut = key.find(part, cut) + len(part)
        other = names.get(key[cut:] + key[:cut])
        if other and other.is_full:
            yield other
