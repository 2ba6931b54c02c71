"""Signals about a name from the words, bylines, markup and links around it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from corder.extract.ner.candidates import CandidateMention
from corder.extract.ner.shapes import TITLES, author_name, bare_name, is_full_name, is_team
from corder.extract.ner.signals import Signal, pair
from corder.extract.page import Page
from corder.text.acronyms import is_acronym, spells
from corder.text.sentences import starts_sentence
from corder.text.wordlists import conjunctions, supported_languages, word_lines, word_set

Observation = tuple[Signal, str]

_SURE = 0.7
_REACH = 32
_AFTER = re.compile(
    r"[ -](?P<word>[^\W\d]+)\b| (?P<version>v?\d{1,2}\.[\dx]|v\d)|(?P<call>\(|\.[a-z_]|::)"
)
_YEAR = re.compile(r"(?: ?20| ?['’])\d\d\b")
_MEMBER = re.compile(r"(?:\w\.|::)$")
_STOP_WORDS = word_set("stop-words")
_LIST_GAPS = {", ", " and ", ", and ", " & ", "; ", "\n"}

_MARKED = {
    "person": Signal.MARKED_PERSON,
    "organization": Signal.MARKED_ORGANIZATION,
    "project": Signal.MARKED_PROJECT,
}
_PROFILE_LINK = re.compile(
    r"/(?:people|persons?|staff|members?|authors?|profiles?|users?|faculty|team)/(?!index\.)[^/#]+/?$"
    r"|/~[^/]+/?$|^mailto:|//scholar\.google\.|//dblp\.org/p"
)
_PROJECT_PAGE = re.compile(
    r"(?:^|/)(?:projects?|software|products)/(?!index\.)[^/]+(?:/|/index\.\w+)?$"
)
_SUBTITLE = re.compile(r": | [–—|-] | \(")
# "Project Heron 2", but not "the Project Director" or "Norby Project Goals".
_PROJECT_TITLE = re.compile(r"Project [A-Z][\w-]+(?: \d{1,2}\b(?![.,]\d))?(?! ?\w*[A-Z])")
_NO_TITLE_AFTER = re.compile(r"(?:\w|\b(?:the|an?|our|new|[A-Z]\w{3,}) )$")


@cache
def _cues(language: str) -> dict[str, Signal]:
    cue_signals: dict[str, Signal] = {}
    signal = Signal.SEEN
    lines = word_lines("name-cues", language) if language in supported_languages() else ()
    for line in map(" ".join, lines):
        if line.startswith("["):
            signal = Signal(line.strip("[]"))
        else:
            cue_signals |= dict.fromkeys(line.split(", "), signal)
    return cue_signals | {
        f"{title}{stop} _": Signal.TITLED for title in TITLES for stop in ("", ".")
    }


def cue_signals(page: Page, candidate: CandidateMention) -> Iterator[Signal]:
    """Signals from the words just before and just after."""
    text, cues = page.text, _cues(page.language)
    before = text[max(candidate.start - _REACH, 0) : candidate.start].rpartition("\n")[2].lower()
    after = _AFTER.match(text, candidate.end)
    if starts_sentence(text, candidate.start):
        yield Signal.OPENING
    if candidate.cited:
        yield Signal.CITED
    if candidate.titled:
        yield Signal.TITLED
    elif not (after and after["word"]) or after["word"] in _STOP_WORDS or page.language != "en":
        # In "using SSL sockets", where the noun comes last, the word before says nothing of SSL.
        yield from _cues_before(before, cues)
    if after and after["version"]:
        yield Signal.VERSIONED
    elif (after and after["call"]) or _MEMBER.search(before[-2:]):
        yield Signal.CODE
    elif after and (cue := cues.get(f"_ {after['word']}")):
        yield cue


def _cues_before(before: str, cues: Mapping[str, Signal]) -> Iterator[Signal]:
    words = before.removesuffix("the ").split(" ")
    if cue := cues.get(" ".join(words[-3:]) + "_") or cues.get(" ".join(words[-2:]) + "_"):
        yield cue
    if before.endswith("the "):
        yield Signal.ARTICLE


def event_signals(text: str, candidate: CandidateMention) -> Iterator[Observation]:
    """Signals that a name is an event's: a year after it, as in "NorCon 2024" or "NC’24"."""
    for year in _YEAR.finditer(text, candidate.start, candidate.end + len(" 2024.")):
        if year.start() <= candidate.end:
            yield Signal.EVENT_CUE, text[candidate.start : year.start()]


def neighbour_signals(page: Page, candidates: Sequence[CandidateMention]) -> Iterator[Observation]:
    """Signals from the next name along: in a list, or in brackets."""
    text = page.text
    gaps = _LIST_GAPS | {f" {word} " for word in conjunctions() if page.language != "en"}
    for first, second in pairwise(candidates):
        gap = text[first.end : second.start]
        if gap in gaps:
            if _is_person(first):
                yield Signal.AMONG_PEOPLE, second.text
            if _is_person(second):
                yield Signal.AMONG_PEOPLE, first.text
        elif gap in (" (", ". (") and text[second.end : second.end + 1] in (")", ",", ";", "/"):
            yield from _bracketed(first, second)


def _bracketed(outer: CandidateMention, inner: CandidateMention) -> Iterator[Observation]:
    for short, long in ((inner, outer), (outer, inner)):
        expands = " " in long.text and not _is_person(long)
        if expands and is_acronym(short.text) and spells(short.text, long.text):
            yield Signal.DEFINITION, pair(short.text, long.text)
            return
    if _is_person(outer):
        yield Signal.AFFILIATION, inner.text
    if is_full_name(outer.text) and inner.guess.organization > 0.5:
        yield Signal.AFFILIATED, outer.text


def _is_person(candidate: CandidateMention) -> bool:
    return candidate.cited or (candidate.guess.person > _SURE and " " in candidate.text)


def bylines(page: Page) -> Iterator[Observation]:
    for name in filter(None, map(author_name, (*page.authors, *page.reviewers))):
        yield Signal.TEAM_AUTHOR if is_team(name) else Signal.AUTHOR, name
    yield from ((Signal.AUTHOR, name) for name in page.participants if name[0] != "@")
    if page.profile:
        yield Signal.AUTHOR, page.profile.name
        yield Signal.OWN_PROFILE, page.profile.name
        yield from ((Signal.ALIAS, pair(page.profile.name, one)) for one in page.profile.aliases)
        if page.profile.has_namesake:
            yield Signal.NAMESAKE, "\t".join((page.profile.name, page.key, *page.profile.handles))
    host = page.url.partition("://")[2].partition("/")[0]
    for name in {"", *map(author_name, page.metadata_authors)}:
        yield Signal.METADATA_AUTHOR, pair(host, name)


def marked_names(page: Page) -> Iterator[Observation]:
    for kind, name in page.declared:
        if kind in _MARKED:
            yield _MARKED[kind], bare_name(name)
    for span in page.spans:
        text = page.text[span.start : span.end]
        if span.kind in _MARKED:
            yield _MARKED[span.kind], bare_name(text)
        elif " " in text and _PROFILE_LINK.search(span.target) and is_full_name(bare_name(text)):
            yield Signal.PROFILE, bare_name(text)


def inline_code(page: Page) -> set[str]:
    return {page.text[s.start : s.end].strip("@()") for s in page.spans if s.kind == "code"}


def reference_names(page: Page, candidates: Sequence[CandidateMention]) -> Iterator[Observation]:
    starts = [one.start for one in candidates]
    for block in (block for block in page.blocks if block.reference):
        inside = candidates[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
        yield from ((Signal.IN_REFERENCE, one.text) for one in inside)


def project_names(page: Page, candidates: Sequence[CandidateMention]) -> Iterator[Observation]:
    """The heading of a page that is filed as a project's, and names such as "Project Heron 2"."""
    if page.is_project or _PROJECT_PAGE.search(page.url or page.key):
        headings = (page.text[block.start : block.end] for block in page.blocks if block.level == 1)
        name = bare_name(_SUBTITLE.split(next(headings, page.title))[0])
        if "projects" not in name.lower():
            yield Signal.OWN_PAGE, name
            yield from ((Signal.ON_PROJECT_PAGE, one.text) for one in candidates)
    for found in _PROJECT_TITLE.finditer(page.text):
        role = _NO_TITLE_AFTER.search(page.text[max(found.start() - 20, 0) : found.start()])
        yield Signal.COUNTABLE if role else Signal.PROJECT_TITLE, found[0]
