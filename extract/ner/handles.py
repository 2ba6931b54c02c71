"""Handles such as "@ida": finding them on a page, and deciding over the site whose they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from string import ascii_lowercase, digits

from corder.extract.ner.candidates import CandidateMention
from corder.extract.ner.casing import CaseStats, is_coined, is_common
from corder.extract.ner.classifier import Link, Predictions, TypePrediction
from corder.extract.ner.context import Observation, inline_code
from corder.extract.ner.shapes import bare_name, head, is_full_name
from corder.extract.ner.signals import Signal, pair, unpair
from corder.extract.page import Page, Profile
from corder.extract.resolution.given_names import is_given_name
from corder.extract.resolution.person_names import is_handle
from corder.extract.site_stats import SiteStats
from corder.text.wordlists import word_set
from corder.text.words import name_key

_NAME = r"([A-Za-z0-9][\w-]{0,37}[A-Za-z0-9])"
# Not an address, a decorator, a team ("@lab/editors") or a BibTeX entry.
_HANDLE = re.compile(rf"@(?<![\w@/.]@){_NAME}(?![\w/@({{=-]|\.\w)", re.ASCII)
_HOSTS = "|".join(map(re.escape, sorted(word_set("profile-hosts"))))
_ACCOUNT = re.compile(rf"https?://(?:www\.)?(?:{_HOSTS})/@?{_NAME}/?", re.ASCII)
_AFTER_NAME = re.compile(rf",? (?:\((?:aka )?@?|@){_NAME}(?:\)|$|[\n,.])", re.ASCII)

_ROBOT = re.compile(r"bot\d*$|^[\d_-]+$", re.IGNORECASE)
_SHORTEST_GUESS = 6
_OWN_ACCOUNTS = 4


def handle_signals(
    page: Page, candidates: Sequence[CandidateMention], masked: bytes
) -> Iterator[Observation]:
    written = [found[1] for found in _HANDLE.finditer(page.text) if not masked[found.start()]]
    code = inline_code(page) if written else ()
    yield from ((Signal.HANDLE, handle) for handle in written if handle not in code)
    for span in page.spans:
        if account := _ACCOUNT.fullmatch(span.target):
            yield from _linked(bare_name(page.text[span.start : span.end]), account[1])
    if page.profile and not page.profile.has_namesake:
        own = _own_handles(page, page.profile)
        yield from ((Signal.ACCOUNT, pair(handle, page.profile.name)) for handle in own)
    for candidate in candidates:
        if (after := _AFTER_NAME.match(page.text, candidate.end)) and is_full_name(candidate.text):
            yield Signal.NICKNAMED, pair(after[1], candidate.text)


def _own_handles(page: Page, profile: Profile) -> set[str]:
    """A profile's ids, and the accounts that it links to by a handle or by their site's name."""
    links = [
        span.target
        for span in page.spans
        for text in [page.text[span.start : span.end].lower()]
        if text.startswith("@") or f"/{text}." in span.target
    ]
    accounts = (_ACCOUNT.fullmatch(link) for link in (*profile.links, *links[:_OWN_ACCOUNTS]))
    return {
        *(handle.removeprefix("@") for handle in profile.handles),
        *(one[1] for one in accounts if one),
    }


def _linked(text: str, handle: str) -> Iterator[Observation]:
    if text.removeprefix("@").lower() == handle.lower():
        yield Signal.LINKED_HANDLE, handle
    elif is_full_name(text):
        yield Signal.ACCOUNT_LINK, text
        yield Signal.ACCOUNT, pair(handle, text)


def classify_handles(
    site: SiteStats, predictions: Predictions, usage: CaseStats
) -> tuple[Predictions, list[Link]]:
    """New predictions for handles, and each one's link to its owner."""
    people = dict.fromkeys(
        text for text, prediction in predictions.items() if prediction.type == "person"
    )
    taken = _taken(predictions)
    handles = _learn_handles(site, taken, usage)
    owners = {
        handle: name
        for handle, name in _tie_handles(site, handles, people, usage).items()
        if handle in handles or not taken[_squeezed(handle)]
    }
    settled = {
        handle: TypePrediction("person", handles[handle] or 1) for handle in (*handles, *owners)
    }
    # Written without its "@", a handle is the same person, whatever it looked like.
    known = {handle[1:].lower(): owners.get(handle, handle) for handle in sorted(settled)}
    bare = [t for t in predictions if t.lower() in known and (predictions[t].type or is_coined(t))]
    # But @ida does not make every Ida the same.
    bare = [text for text in bare if text not in known[text.lower()].split()]
    settled |= {text: TypePrediction("person", predictions[text].occurrences) for text in bare}
    return settled, [*owners.items(), *((t, known[t.lower()]) for t in bare if not is_handle(t))]


def _taken(predictions: Predictions) -> Counter[str]:
    """How often each handle's letters name an organization, a project, an event or an acronym."""
    taken: Counter[str] = Counter()
    for text, (kind, occurrences) in predictions.items():
        is_thing = kind != "person" and (kind or (" " not in text and head(text)))
        if is_thing or (text.isupper() and len(text) > 2):
            taken[_squeezed(text)] += occurrences
    return taken


def _learn_handles(site: SiteStats, taken: Counter[str], usage: CaseStats) -> Counter[str]:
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
    site: SiteStats, handles: Collection[str], people: Collection[str], usage: CaseStats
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


def _is_no_word(handle: str, count: int, usage: CaseStats) -> bool:
    """Whether a handle is no word of the language or the site, as "@param" is."""
    word = handle.lower()
    if "-" in word:
        parts = word.split("-")
        is_phrase = all(map(is_common, parts)) and not is_given_name(parts[0])
        return not (is_phrase or any(_is_team_word(part, usage) for part in parts))
    return not is_common(word) and usage.lower_case.get(word, 0) <= 3 * count + 2


def _is_team_word(part: str, usage: CaseStats) -> bool:
    """Whether a part of a handle makes it a group's or a channel's, as in "@sales-support"."""
    is_ordinary = len(part) > 3 and usage.ordinary_pages(part) > 1 and not is_given_name(part)
    return is_ordinary or part in word_set("team-words")


def _is_nickname(handle: str, name: str, count: int, usage: CaseStats) -> bool:
    """Whether x in "Ida Norvell (x)" echoes her name, or is a coinage found nowhere else."""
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
    """A name's likely handles: idanorvell, inorvell, idan, and idamnorvell with any initial."""
    if len(parts) < 2 or len(parts[0]) < 2:
        return []
    first, last, initials = parts[0], parts[-1], "".join([part[0] for part in parts[1:]])
    usual = ["".join(parts), first[0] + last, first + initials[0], first + initials]
    return usual + [f"{first}{middle}{last}" for middle in ("", *ascii_lowercase)]


def _squeezed(name: str) -> str:
    return name_key(name).replace(" ", "").replace("_", "")
