"""Keys that are just another key written differently."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from corder.extract.variants.likeness import is_rare
from corder.extract.variants.nicknames import familiar_forms
from corder.extract.variants.people import PersonName, parse_person, turned
from corder.extract.variants.records import Spellings

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ö": "Oe"})


def original(key: str, rewritten: Mapping[str, str]) -> str:
    """Follow a few rewritings, as from a handle to an inverted name to the name."""
    for _ in range(3):
        key = rewritten.get(key, key)
    return key


def transliterations(spellings: Spellings) -> Iterator[tuple[str, str]]:
    """Mueller is Müller, where the site writes both."""
    for key, forms in spellings.items():
        for form in forms:
            if not form.isascii():
                other = parse_person(form.translate(_UMLAUTS)).key
                if other != key and other in spellings:
                    yield other, key


def handles(names: Mapping[str, PersonName]) -> Iterator[tuple[str, str]]:
    """@ida-norvell is Ida Norvell."""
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
    """Okafor Wen is Wen Okafor where the site writes W. Okafor, and no W is a plainer fit."""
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
