"""Handles such as "@ida", which are people, and the full names that go with them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from corder.extract.evidence import Site
from corder.extract.names.context import Clue
from corder.extract.names.shapes import is_full_name, trimmed
from corder.extract.names.sightings import Sighting
from corder.extract.names.signals import Signal, pair, unpair
from corder.extract.names.vocabulary import word_list
from corder.extract.page import Page
from corder.extract.wordlists import zipf
from corder.extract.words import name_key

_NAME = r"([A-Za-z0-9][\w-]{0,37}[A-Za-z0-9])"
# Not an address, a decorator, a team ("@lab/editors") or a BibTeX entry.
_HANDLE = re.compile(rf"@(?<![\w@/.]@){_NAME}(?![\w/@({{=-]|\.\w)", re.ASCII)
_HOSTS = "|".join(map(re.escape, sorted(word_list("profiles"))))
_ACCOUNT = re.compile(rf"https?://(?:www\.)?(?:{_HOSTS})/@?{_NAME}/?", re.ASCII)
_AFTER_NAME = re.compile(rf",? (?:\((?:aka )?@?|@){_NAME}(?:\)|$|[\n,.])", re.ASCII)
_ROBOT = re.compile(r"bot\d*$|^[\d_-]+$", re.IGNORECASE)
_EVERYDAY = 3.5


def handle_clues(page: Page, sightings: Sequence[Sighting], masked: bytes) -> Iterator[Clue]:
    for found in _HANDLE.finditer(page.text):
        if not masked[found.start()]:
            yield Signal.HANDLE, found[1]
    for span in page.spans:
        if account := _ACCOUNT.fullmatch(span.target):
            yield from _linked(trimmed(page.text[span.start : span.end]), account[1])
    for sighting in sightings:
        if (after := _AFTER_NAME.match(page.text, sighting.end)) and is_full_name(sighting.text):
            yield Signal.NICKNAMED, pair(after[1], sighting.text)


def _linked(text: str, handle: str) -> Iterator[Clue]:
    if text.removeprefix("@").lower() == handle.lower():
        yield Signal.LINKED_HANDLE, handle
    elif is_full_name(text):
        yield Signal.PROFILE, text
        yield Signal.ACCOUNT, pair(handle, text)


def learn_handles(site: Site, others: Collection[str]) -> Counter[str]:
    """The handles that are people, with their "@". `others` are organizations and projects."""
    taken = {_squeezed(name) for name in others}
    linked = Counter(site.counts(Signal.LINKED_HANDLE, 1))
    written = Counter(site.counts(Signal.HANDLE, 1))
    return Counter(
        {
            f"@{handle}": count
            for handle, count in sorted((written + linked).items())
            if not _ROBOT.search(handle)
            and _squeezed(handle) not in taken
            and (handle in linked or zipf(handle.lower()) < _EVERYDAY)
        }
    )


def tie_handles(site: Site, handles: Collection[str], people: Collection[str]) -> dict[str, str]:
    """Handle -> full name: by a link, by brackets, or because the handle spells only that name."""
    known = {handle.removeprefix("@").lower(): handle for handle in handles}
    claims: dict[str, Counter[str]] = defaultdict(Counter)
    for signal in (Signal.ACCOUNT, Signal.NICKNAMED):
        for joined, count in site.counts(signal, 1).items():
            handle, name = unpair(joined)
            sure = signal == Signal.ACCOUNT or handle.lower() in known or _echoes(handle, name)
            if sure and name in people and not _ROBOT.search(handle):
                claims[known.setdefault(handle.lower(), f"@{handle}")][name] += count
    tied = {handle: names.most_common(1)[0][0] for handle, names in claims.items()}
    return _spelt_out(handles, people) | tied


def _spelt_out(handles: Collection[str], people: Collection[str]) -> dict[str, str]:
    """ "@idanorvell" or "@inorvell" for Ida Norvell, where the site has no one else that fits."""
    wanted = {_squeezed(handle) for handle in handles}
    fitting: dict[str, dict[str, str]] = defaultdict(dict)
    for name in people if wanted else ():
        first, *rest = name_key(name).split() or [""]
        if rest and len(first) > 1:
            for spelling in wanted & {first + rest[-1], first[0] + rest[-1], _squeezed(name)}:
                fitting[spelling].setdefault(first + rest[-1], name)
    found: Mapping[str, list[str]] = {h: list(fitting[_squeezed(h)].values()) for h in handles}
    return {handle: names[0] for handle, names in found.items() if len(names) == 1}


def _echoes(handle: str, name: str) -> bool:
    squeezed, parts = _squeezed(handle), name_key(name).split()
    return squeezed not in parts and any(len(part) > 3 and part in squeezed for part in parts)


def _squeezed(name: str) -> str:
    return name_key(name).replace(" ", "").replace("_", "")
