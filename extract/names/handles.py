"""Which of a site's handles are people, and whose they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from string import ascii_lowercase, digits

from corder.extract.evidence import Site
from corder.extract.names.casing import Usage, is_coined, is_common
from corder.extract.names.judging import Link, Verdict, Verdicts
from corder.extract.names.shapes import head
from corder.extract.names.signals import Signal, unpair
from corder.extract.variants.people import is_handle
from corder.extract.words import name_key

_ROBOT = re.compile(r"bot\d*$|^[\d_-]+$", re.IGNORECASE)
_SHORTEST_GUESS = 6


def settle_handles(site: Site, verdicts: Verdicts, usage: Usage) -> tuple[Verdicts, list[Link]]:
    """New verdicts, and each handle's tie to its owner."""
    people = dict.fromkeys(text for text, verdict in verdicts.items() if verdict.type == "person")
    taken = _taken(verdicts)
    handles = _learn_handles(site, taken, usage)
    owners = {
        handle: name
        for handle, name in _tie_handles(site, handles, people, usage).items()
        if handle in handles or not taken[_squeezed(handle)]
    }
    settled = {handle: Verdict("person", handles[handle] or 1) for handle in (*handles, *owners)}
    # Written without its "@", a handle is the same person, whatever it looked like.
    known = {handle[1:].lower(): owners.get(handle, handle) for handle in sorted(settled)}
    bare = [t for t in verdicts if t.lower() in known and (verdicts[t].type or is_coined(t))]
    settled |= {text: Verdict("person", verdicts[text].sightings) for text in bare}
    return settled, [*owners.items(), *((t, known[t.lower()]) for t in bare if not is_handle(t))]


def _taken(verdicts: Verdicts) -> Counter[str]:
    """How often each handle's letters name an organization, a project or an event."""
    taken: Counter[str] = Counter()
    for text, (kind, sightings) in verdicts.items():
        if kind != "person" and (kind or (" " not in text and head(text))):
            taken[_squeezed(text)] += sightings
    return taken


def _learn_handles(site: Site, taken: Counter[str], usage: Usage) -> Counter[str]:
    """The handles that are people, with their "@" in front."""
    linked = Counter(site.counts(Signal.LINKED_HANDLE, 1))
    written = Counter(site.counts(Signal.HANDLE, 1))
    return Counter(
        {
            f"@{handle}": count
            for handle, count in sorted((written + linked).items())
            if not _ROBOT.search(handle)
            and taken[_squeezed(handle)] <= 2 * count
            and (handle in linked or _is_no_word(handle, count, usage))
        }
    )


def _tie_handles(
    site: Site, handles: Collection[str], people: Collection[str], usage: Usage
) -> dict[str, str]:
    """Handle -> full name: by a link, by brackets, or because the handle spells only that name."""
    known = {handle.removeprefix("@").lower(): handle for handle in handles}
    claims: dict[str, Counter[str]] = defaultdict(Counter)
    for signal in (Signal.ACCOUNT, Signal.NICKNAMED):
        for joined, count in site.counts(signal, 1).items():
            handle, name = unpair(joined)
            sure = signal == Signal.ACCOUNT or handle.lower() in known
            if name in people and (sure or _is_nickname(handle, name, count, usage)):
                claims[known.setdefault(handle.lower(), f"@{handle}")][name] += count
    tied = {handle: names.most_common(1)[0][0] for handle, names in claims.items()}
    return _spelt_out(handles, people) | tied


def _is_no_word(handle: str, count: int, usage: Usage) -> bool:
    """Unlike "@param" and "@classmethod", which are words of the language or of this site."""
    word = handle.lower()
    return not is_common(word) and usage.lower_case.get(word, 0) <= 3 * count + 2


def _is_nickname(handle: str, name: str, count: int, usage: Usage) -> bool:
    """In "Ida Norvell (x)": x echoes her name, or is a coinage that is found nowhere else."""
    squeezed, parts = _squeezed(handle), name_key(name).split()
    if squeezed not in parts and any(len(part) > 3 and part in squeezed for part in parts):
        return handle.islower() or handle.isalpha()
    return is_coined(handle) and 0 < usage.lower_case.get(handle, 0) <= count


def _spelt_out(handles: Collection[str], people: Collection[str]) -> dict[str, str]:
    """The handles that are made from the name of only one of the site's people."""
    spellings = {handle: _squeezed(handle).rstrip(digits) for handle in handles}
    wanted = {one for one in spellings.values() if len(one) >= _SHORTEST_GUESS and is_coined(one)}
    fitting: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
    for name in people if wanted else ():
        parts = name_key(name).split()
        for spelling in wanted.intersection(_usual_handles(parts)):
            fitting[spelling].setdefault(frozenset((parts[0], parts[-1])), name)
    names = {handle: list(fitting[spelling].values()) for handle, spelling in spellings.items()}
    return {handle: fitted[0] for handle, fitted in names.items() if len(fitted) == 1}


def _usual_handles(parts: Sequence[str]) -> list[str]:
    """For Ida Norvell: idanorvell, inorvell, idan, and idamnorvell with any middle initial."""
    if len(parts) < 2 or len(parts[0]) < 2:
        return []
    first, last, initials = parts[0], parts[-1], "".join([part[0] for part in parts[1:]])
    usual = ["".join(parts), first[0] + last, first + initials[0], first + initials]
    return usual + [f"{first}{middle}{last}" for middle in ("", *ascii_lowercase)]


def _squeezed(name: str) -> str:
    return name_key(name).replace(" ", "").replace("_", "")
