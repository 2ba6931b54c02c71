"""The topics on which one page shows work by each of its people.

A page's own people get what the page is about. A reference's authors get the topics of its title,
and anyone else those of their own entry or sentence.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from corder.extract.fragments import Mention
from corder.extract.labels import is_filed_under
from corder.extract.page import Page
from corder.extract.records.name_lists import LARGEST_TEAM, NamedBlock, NameList, has_own_line
from corder.extract.references import work_key
from corder.text.words import name_key

Part = Literal["leader", "owner", "paper", "participant", "author", "subject", "named"]
"""A person's part in a work, the most telling first."""

TOPICS_OF_A_PAGE = 10
DWELT_ON_WEIGHT = 0.75
"""For a main topic that is neither in the title nor a keyword."""
PASSING_WEIGHT = 0.5
"""The most that a topic counts for which is not a main one."""
NAMED_WEIGHT = 0.2
_MAIN_MENTIONS = 4
"""Those that make a page's most mentioned topic a main one, although its title lacks it."""
_SHORT = 500
"""Characters. One mention shows what a short page is about, and a longer one needs two."""
_MOST_NAMED = 4
"""More people than this in one entry or sentence are a list, which says little of each."""
_NEAR = 150
"""Characters between a name and a topic in running text."""
_BREAK = re.compile(r"[\w)”\"]{2}[.!?] +[A-Z“\"]|[;\n]")
_LONGEST_TITLE = 200
_PROSE = 80
"""The characters from which a block makes a quotation."""


class Knowledge(NamedTuple):
    person: str
    topic: str
    at: int
    """The character at which the page shows it best."""
    work: int
    part: Part
    weight: float
    """Up to 1, for the main subject of a work that they led or did alone."""
    is_main: bool
    """Whether the topic is in the work's title or their profile, or is named most in it."""
    year: int


class _Place(NamedTuple):
    mention: Mention
    block: NamedBlock


def find_knowledge(
    page: Page, mentions: Sequence[Mention], blocks: Sequence[NamedBlock], lists: Sequence[NameList]
) -> list[Knowledge]:
    """For each person, topic and work, the weightiest sign of it."""
    work = work_key(page.title or page.key)
    holders = _holders(page, mentions)
    guests: dict[tuple[int, ...], dict[str, Mention]] = defaultdict(dict)
    for block in (block for block in blocks if block.entry and block.people):
        guests[block.entry].update((one.entity, one) for one in block.people)
    found: list[Knowledge] = []
    passing: list[Knowledge] = []
    titles = _entry_titles(page, blocks)
    shared: dict[str, list[_Place]] = defaultdict(list)
    for block in blocks:
        if not (topics := _topics(block.mentions)):
            continue
        entries = (block.entry[:depth] for depth in range(len(block.entry), 0, -1))
        named = next((guests[entry] for entry in entries if entry in guests), {})
        if block.reference:
            found += _of_reference(page, block, topics)
        elif 0 < len(block.people or named) <= LARGEST_TEAM:
            people = block.people or [*named.values()]
            passing += _beside_names(page, block, topics, people, titles.get(block.entry[:1], work))
        if not (block.reference or named):
            for one in topics:
                shared[one.entity].append(_Place(one, block))
    found += _of_teams(lists)
    if holders:
        found += _of_whole_page(page, mentions, shared, holders, work)
    shown = {(one.person, one.topic) for one in found}
    found += (one for one in passing if (one.person, one.topic) not in shown)
    best = {(one.person, one.topic, one.work): one for one in sorted(found, key=lambda k: k.weight)}
    return list(best.values())


def _topics(mentions: Iterable[Mention]) -> list[Mention]:
    return [one for one in mentions if one.entity.startswith("topic:")]


def _entry_titles(page: Page, blocks: Sequence[NamedBlock]) -> dict[tuple[int, ...], int]:
    """The work that each entry opens with the title of, so that a listing of it adds no other."""
    firsts = {block.entry[:1]: block for block in reversed(blocks) if block.entry}
    return {
        entry: work_key(page.text[block.start : block.end])
        for entry, block in firsts.items()
        if not block.people and block.end - block.start < _LONGEST_TITLE
    }


def _holders(page: Page, mentions: Sequence[Mention]) -> dict[str, Part]:
    """The people whose work the page as a whole is. A newsletter is not its editor's."""
    people = [one for one in mentions if one.role != "text" and one.entity.startswith("person:")]
    if owners := [one.entity for one in people if one.role == "owner"]:
        return {owners[0]: "owner"}
    if is_filed_under("digests", page.title):
        return {}
    parts: dict[str, Part] = {}
    for part in ("subject", "author", "participant", "leader"):
        parts.update((one.entity, part) for one in people if one.role == part)
    if page.medium == "publication":
        parts = {person: "paper" for person, part in parts.items() if part != "subject"}
    return parts if len(parts) <= LARGEST_TEAM else {}


def _of_whole_page(
    page: Page,
    mentions: Sequence[Mention],
    places: dict[str, list[_Place]],
    holders: dict[str, Part],
    work: int,
) -> Iterator[Knowledge]:
    main = {one.entity for one in _topics(mentions) if one.role == "subject"}
    keywords = {name_key(name) for type, name in page.declared if type == "topic"}
    main.update(id for id, own in places.items() if name_key(own[0].mention.text) in keywords)
    is_profile = "owner" in holders.values()
    least = 1 if is_profile or len(page.text) <= _SHORT else 2
    counts = {id: len(own) for id, own in places.items() if len(own) >= least}
    often = sorted(counts, key=lambda id: -counts[id])[: TOPICS_OF_A_PAGE * (1 + is_profile)]
    weights = {id: PASSING_WEIGHT * counts[id] / counts[often[0]] for id in often}
    weights |= {id: DWELT_ON_WEIGHT for id in often[:1] if counts[id] >= _MAIN_MENTIONS}
    main.update(id for id in often[:1] if is_profile and counts[id] > 1)
    for topic, about in sorted((weights | dict.fromkeys(main, 1)).items()):
        own = places.get(topic, [])
        at = max(own, key=_is_prose).mention.start if own else 0
        year = max((place.block.year for place in own), default=0)
        for person, part in holders.items():
            share = 1 if part == "leader" else len(holders) ** -0.5
            is_main = is_profile or about > PASSING_WEIGHT
            yield Knowledge(person, topic, at, work, part, about * share, is_main, year)


def _is_prose(place: _Place) -> bool:
    return not place.block.level and place.block.end - place.block.start >= _PROSE


def _of_reference(page: Page, block: NamedBlock, topics: Sequence[Mention]) -> Iterator[Knowledge]:
    assert block.reference
    first, last = (block.start + at for at in block.reference.authors)
    start, end = (block.start + at for at in block.reference.title)
    authors = {one.entity: None for one in block.people if first <= one.start < last}
    in_title = [one for one in topics if start <= one.start < end]
    if in_title and 0 < len(authors) <= LARGEST_TEAM:
        work, share = work_key(page.text[start:end]), len(authors) ** -0.5
        for topic in in_title:
            for person in authors:
                yield Knowledge(person, topic.entity, topic.start, work, "paper", share, True, 0)


def _of_teams(lists: Sequence[NameList]) -> Iterator[Knowledge]:
    """The topics in the heading over each team that has only a part of the page."""
    for team in (one for one in lists if one.kind == "team" and not one.is_whole_page):
        people = {one.entity: None for block in team.blocks for one in block.people}
        work, share = work_key(team.title), len(people) ** -0.5
        for topic in _topics(team.above) if len(people) <= LARGEST_TEAM else ():
            for id in people:
                yield Knowledge(id, topic.entity, topic.start, work, "participant", share, True, 0)


def _beside_names(
    page: Page, block: NamedBlock, topics: Sequence[Mention], people: Sequence[Mention], work: int
) -> Iterator[Knowledge]:
    for topic in topics:
        near = {one.entity: None for one in people if _stand_together(page, block, one, topic)}
        for person in near if len(near) <= _MOST_NAMED else ():
            weight = NAMED_WEIGHT * len(near) ** -0.5
            yield Knowledge(person, topic.entity, topic.start, work, "named", weight, False, 0)


def _stand_together(page: Page, block: NamedBlock, person: Mention, topic: Mention) -> bool:
    """Whether two mentions share a sentence, or the person heads the topic's entry or card."""
    above = [one for one in block.people if one.end <= topic.start][-1:]
    if not block.people or (above == [person] and has_own_line(page.text, person)):
        return True
    start, end = min(person.end, topic.end), max(person.start, topic.start)
    return end - start <= _NEAR and not _BREAK.search(page.text, max(start - 2, 0), end + 1)
