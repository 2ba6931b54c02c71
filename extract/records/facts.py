"""The facts that one page states: who worked on what with whom, for whom, and who belongs."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from msgspec import Struct

from corder.base.entities import type_of
from corder.crawler.readers.authors import is_job_title
from corder.crawler.readers.formats import path_of
from corder.extract.fragments import Mention
from corder.extract.labels import is_filed_under, label_of, names_a_lead
from corder.extract.page import Page
from corder.extract.records.knowledge import Knowledge, find_knowledge
from corder.extract.records.name_lists import (
    LARGEST_TEAM,
    NamedBlock,
    NameList,
    name_lists,
    named_blocks,
)
from corder.extract.references import work_key
from corder.text.words import name_key

FactKind = Literal[
    "work",
    "affiliation",
    "project",
    "profile",
    "directory",
    "staffed",
    "byline",
    "cited",
    "title",
    "email",
]

_LARGEST_STORY = 10
_PUNCTUATION = 6
"""Characters beside a name, such as brackets, "Prof. " or ", and "."""

_AND = re.compile(r",? (?:and|&|with) |, ")
_WORKED_BY = re.compile(
    r"\b(?:by|work (?:of|with)|collaboration (?:with|between)) (?:[A-Z]\w+\. )?$"
)
_VERBS = (
    r"(?:co-?)?(?:work|collaborat|develop|lead|led|run|ran|writ|wrote|author|publish|buil[dt]"
    r"|design|creat|implement|maintain|stud[iy]|organi[sz]|found"
    r"|investigat|research|analy[sz]|measur|monitor|survey|manag|coordinat|teach|taught)"
)
_WORK = re.compile(
    rf" (?:(?:\w+ly|has|have|had|is|are|was|were|will|also|now|been) ){{0,3}}{_VERBS}\w*\b"
)
_WORKS_WITH = re.compile(rf"{_WORK.pattern}[^.;:\n]{{0,80}} with (?:[A-Z]\w+\. )?")
_OWNER_WITH = re.compile(rf"\b(?:[Ss]he|[Hh]e|I)(?: and |(?P<with>{_WORKS_WITH.pattern}))$")
_BOOK_BY = re.compile(r"\b(?:book\b[^.]* by|author,?) $")
_BOOK_OF = re.compile(r"['’]s book\b|, (?:the )?author of ")
_IS_CITED = re.compile(r" et al|,? \(?(?:19|20)\d\d")
_WORKS_ON = re.compile(rf"{_WORK.pattern}(?: on)? (?:the )?")
_EMPLOYED = re.compile(
    r"\.? \(|,? (?:from|of|at) (?:the )?"
    r"|(?:,| is| was| works)(?: [\w-]+){0,7} (?:at|with|from) (?:the )?"
)
_ANOTHER_EMPLOYER = re.compile(r", |/| / |; | and ")
_APPOSED = re.compile(r", | [–—|-] |\n")
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_TITLE_PARTS = re.compile(r"[\n,;|()]|\s[–—-]\s|: | at |\.(?: |$)")
_SENTENCE = re.compile(r"\b(?:was|were|is|as|has|an?|the|s?he|I|we|my)\b", re.IGNORECASE)
_LONGEST_TITLE, _LONGEST_LIST_TITLE = 8, 3
_OPENING = 300
"""The characters at the start of a profile in which it says what its person is now."""


class Fact(Struct, frozen=True, array_like=True, gc=False):
    kind: FactKind
    person: str
    at: int = 0
    """The character at which the page shows it. Those in one work share it."""
    other: str = ""
    """An organization or a project."""
    text: str = ""
    """A job title, an address, or what identifies a work wherever it is listed."""


class Facts(Struct, frozen=True):
    facts: list[Fact]
    together: set[Mention]
    """Those in a list of bare names, which is one record and not many."""
    participants: list[Mention]
    """A further mention for each person in the team of the page as a whole."""
    knowledge: list[Knowledge]


def find_facts(page: Page, mentions: Sequence[Mention]) -> Facts:
    blocks = named_blocks(page, mentions)
    lists = list(name_lists(page, blocks))
    listed = {block.start for one in lists for block in one.blocks}
    owner = next((one.entity for one in mentions if one.role == "owner"), "")
    has_team = page.participants or page.authors or any(one.kind == "team" for one in lists)
    facts = [
        *_of_whole_page(page, mentions, blocks),
        *(() if has_team else _of_project_story(page, mentions, blocks)),
        *(fact for one in lists for fact in _of_list(page, one, mentions)),
        *(
            fact
            for block in blocks
            if block.people
            for fact in _of_block(page, block, block.start in listed, owner)
        ),
    ]
    teams = [one for one in lists if one.kind in ("team", "credit")]
    bare = (block for team in teams for block in team.blocks if _is_name_alone(page, block))
    of_page = [b for one in teams if one.is_whole_page and one.kind == "team" for b in one.blocks]
    joining = {one.entity for block in of_page for one in block.people}
    leaders = set(_leaders(page.text, blocks, {block.start for block in of_page}))
    joining -= {one.entity for one in mentions if one.role not in ("text", "subject")}
    team = [Mention(id, "", "leader" if id in leaders else "participant") for id in sorted(joining)]
    return Facts(
        list(dict.fromkeys(facts)),
        {one for block in bare for one in block.people},
        team,
        find_knowledge(page, [*mentions, *team], blocks, lists),
    )


def _leaders(text: str, blocks: Sequence[NamedBlock], team: Container[int]) -> Iterator[str]:
    """Those in the team's blocks whom a label above or before, or a role after, makes its leads."""
    above = ""
    for block in blocks if team else ():
        if block.start not in team:
            above = text[block.start : block.end]
            continue
        before = text[block.start : block.people[0].start].strip()
        ends = (*(one.start for one in block.people[1:]), block.end)
        for one, end in zip(block.people, ends, strict=True):
            role = text[one.end : end]
            if names_a_lead(before or above) or (":" not in role[1:] and names_a_lead(role)):
                yield one.entity


def _is_name_alone(page: Page, block: NamedBlock) -> bool:
    """Whether a block gives no role, which would be its person's and not their neighbours'."""
    named = sum(one.end - one.start for one in block.mentions if type_of(one.entity) != "topic")
    return block.end - block.start - named <= _PUNCTUATION * len(block.mentions)


def _of_whole_page(
    page: Page, mentions: Sequence[Mention], blocks: Sequence[NamedBlock]
) -> Iterator[Fact]:
    authors, participants, owners, reviewers = (
        [one for one in mentions if one.role in roles and type_of(one.entity) == "person"]
        for roles in (["author"], ["participant", "leader"], ["owner"], ["reviewer"])
    )
    is_publication = page.medium == "publication"
    credit: FactKind = "cited" if is_publication else "byline"
    yield from (Fact(credit, one.entity) for one in authors if not _is_guest(one, page))
    yield from _work([one.entity for one in (*authors, *participants)], page.title or page.key, 0)
    yield from (Fact("staffed", one.entity) for one in participants if not is_publication)
    yield from (Fact("byline", one.entity) for one in reviewers)
    if page.is_project:
        projects = _projects_of(page.title, [one for one in mentions if one.role == "subject"])
        team = participants or authors
        yield from (Fact("project", one.entity, 0, id) for one in team for id in projects)
    cited = _only_cited(page, blocks) - {one.entity for one in (*authors, *participants, *owners)}
    yield from (Fact("cited", person) for person in sorted(cited))
    for owner in owners[:1]:
        yield from _of_profile(page, owner.entity, blocks)


def _only_cited(page: Page, blocks: Sequence[NamedBlock]) -> set[str]:
    """The people who stand only in references, on reading lists, or as a book's author."""
    named: dict[bool, set[str]] = {True: set(), False: set()}
    is_about_reading = is_reading = is_filed_under("reading", path_of(page.key))
    is_bibliography = is_filed_under("publications", _folder(page)) or (
        len(page.title.split()) <= _LONGEST_LIST_TITLE
        and is_filed_under("publications", page.title)
    )
    for block in blocks:
        if block.level:
            heading = page.text[block.start : block.end]
            is_reading = is_about_reading or is_filed_under("reading", heading)
        for one in block.people:
            is_cited = (
                block.reference
                or is_bibliography
                or (is_reading and block.entry)
                or _BOOK_BY.search(page.text, max(one.start - 100, block.start), one.start)
                or _BOOK_OF.match(page.text, one.end)
                or page.text.startswith(" et al", one.end)
            )
            named[bool(is_cited)].add(one.entity)
    return named[True] - named[False]


def _of_project_story(
    page: Page, mentions: Sequence[Mention], blocks: Sequence[NamedBlock]
) -> Iterator[Fact]:
    """On a project's page that lists no team, the few people whom its prose names are that."""
    if page.date or not (page.is_project or is_filed_under("projects", _folder(page))):
        return
    title = next((page.text[b.start : b.end] for b in blocks if b.level == 1), page.title)
    projects = _projects_of(title, [one for one in mentions if one.role == "subject"])
    people = {
        one.entity: one.start
        for block in takewhile(lambda b: not (b.level and _names_others(page, b)), blocks)
        if not (block.entry or _names_others(page, block))
        for one in block.people
        if not _IS_CITED.match(page.text, one.end)
    }
    if projects and 0 < len(people) <= _LARGEST_STORY:
        yield from _work(people, title, 0)
        yield from (Fact("staffed", person, at) for person, at in people.items())
        yield from (Fact("project", p, at, id) for p, at in people.items() for id in projects)


def _names_others(page: Page, block: NamedBlock) -> bool:
    return label_of(page.text[block.start : block.end].partition(":")[0]) == "others"


def _folder(page: Page) -> str:
    return path_of(page.key).rpartition("/")[0]


def _is_guest(author: Mention, page: Page) -> bool:
    return any(name_key(author.text) == name_key(name) for name in page.speakers)


def _of_profile(page: Page, person: str, blocks: Sequence[NamedBlock]) -> Iterator[Fact]:
    # A piece of news may be named after a visitor.
    is_news = page.date and not (page.profile or is_filed_under("profiles", _folder(page)))
    if not (is_news or is_filed_under("others", _folder(page))):
        yield Fact("profile", person)
    stated = page.profile
    if title := (stated and stated.title) or _job_title(page.text[:_OPENING]):
        yield Fact("title", person, text=title)
    linked = (
        span.target.removeprefix("mailto:")
        for span in page.spans
        if span.target.startswith("mailto:")
    )
    emails = {found[0] for text in (page.text, *linked) for found in _EMAIL.finditer(text)}
    # Of several addresses, any may be someone else's.
    if email := (stated and stated.email) or (len(emails) == 1 and emails.pop()):
        yield Fact("email", person, text=email)
    for block in blocks:
        label = page.text[block.start : block.end].partition(": ")[0]
        kind, type = _PROFILE_LABELS.get(label.lower(), ("", ""))
        others = (one for one in block.mentions if type_of(one.entity) == type)
        yield from (Fact(kind, person, one.start, one.entity) for one in others if kind)


_PROFILE_LABELS: dict[str, tuple[FactKind | Literal[""], str]] = {
    **dict.fromkeys(
        ("affiliation", "institution", "organization", "organisation"),
        ("affiliation", "organization"),
    ),
    **dict.fromkeys(("project", "projects"), ("project", "project")),
}


def _of_list(page: Page, names: NameList, mentions: Sequence[Mention]) -> Iterator[Fact]:
    people = [one for block in names.blocks for one in block.people]
    if names.kind == "directory":
        for block in names.blocks:
            yield from _of_card(page, block)
    elif names.kind != "others":
        yield from _work([one.entity for one in people], names.title, people[0].start)
    if names.kind == "team":
        yield from (Fact("staffed", one.entity, one.start) for one in people)
        named = [one for one in mentions if one.role == "subject"] if names.is_whole_page else []
        for project in _projects_of(names.title, [*names.above, *named]):
            yield from (Fact("project", one.entity, one.start, project) for one in people)
    for employer in names.employers:
        yield from (Fact("affiliation", one.entity, one.start, employer) for one in people)


def _of_card(page: Page, block: NamedBlock) -> Iterator[Fact]:
    yield from (Fact("directory", one.entity, one.start) for one in block.people)
    if len(block.people) == 1:
        [person] = block.people
        if title := _job_title(page.text[person.end : min(block.card_end, person.end + _OPENING)]):
            yield Fact("title", person.entity, person.start, text=title)


def _of_block(page: Page, block: NamedBlock, is_listed: bool, owner: str) -> Iterator[Fact]:
    if reference := block.reference:
        first, last = (block.start + at for at in reference.authors)
        authors = [one for one in block.people if first <= one.start < last]
        title = page.text[block.start + reference.title[0] : block.start + reference.title[1]]
        yield from _work([one.entity for one in authors], title, first)
        return
    yield from _affiliations(page.text, block)
    if not is_listed:
        yield from _joint_work(page.text, block, owner)


def _affiliations(text: str, block: NamedBlock) -> Iterator[Fact]:
    """Each person with the organizations that follow their name, as in "Ida Norvell (NIMB)"."""
    person = None
    is_entry = bool(block.entry) and len(block.people) == 1 and block.mentions[0] is block.people[0]
    for last, one in pairwise(block.mentions):
        gap = last.end, one.start
        if type_of(last.entity) == "person":
            follows = _EMPLOYED.fullmatch(text, *gap) or (
                is_entry and _APPOSED.fullmatch(text, *gap)
            )
            person = last if follows else None
        elif not _ANOTHER_EMPLOYER.fullmatch(text, *gap) or text.rfind(
            "(", 0, one.start
        ) < text.rfind(")", 0, one.start):
            person = None
        if (
            person
            and type_of(one.entity) == "organization"
            and text[one.end : one.end + 2] not in ("'s", "’s")
        ):
            yield Fact("affiliation", person.entity, person.start, one.entity)


def _joint_work(text: str, block: NamedBlock, owner: str) -> Iterator[Fact]:
    """What prose says that people did together, or that they work on."""
    runs: list[list[Mention]] = []
    for one in block.people:
        gap = _without_asides(text[runs[-1][-1].end : one.start]) if runs else ""
        if _AND.fullmatch(gap) or _WORKS_WITH.fullmatch(gap):
            runs[-1].append(one)
        else:
            runs.append([one])
    for run in runs:
        start, end = run[0].start, run[-1].end
        is_credited = _WORKED_BY.search(text, max(start - 30, block.start), start)
        does_work = is_credited or _WORK.match(text, end) or _WORKS_WITH.search(text, start, end)
        before = text[max(start - 200, block.start) : start]
        own = _OWNER_WITH.search(before) if owner else None
        if does_work or (own and own["with"]):
            team = [*[owner] * bool(own), *(one.entity for one in run)]
            yield from _work(team, before + text[start : min(end + 200, block.end)], start)
        if verb := _WORKS_ON.match(text, end):
            projects = (
                one.entity
                for one in block.mentions
                if one.start == verb.end() and type_of(one.entity) == "project"
            )
            yield from (
                Fact("project", one.entity, one.start, id) for id in projects for one in run
            )


def _without_asides(gap: str) -> str:
    return re.sub(r" \([^()]*\)|(?<= )[A-Z][a-z]{1,3}\. $", "", gap) if len(gap) < 200 else ""


def _work(people: Iterable[str], title: str, at: int) -> Iterator[Fact]:
    team = list(dict.fromkeys(people))
    if 1 < len(team) <= LARGEST_TEAM:
        key = f"{work_key(title):x}"
        yield from (Fact("work", person, at, text=key) for person in team)


def _projects_of(title: str, named: Iterable[Mention]) -> set[str]:
    """The project that a title opens with. One that it names later is only used."""
    key = name_key(title).removeprefix("the ")
    projects = (one for one in named if type_of(one.entity) == "project")
    return {
        one.entity for one in projects if key.startswith(name_key(one.text).removeprefix("the "))
    }


def _job_title(text: str) -> str:
    """The first part of a text that is a job title, or follows "is a"."""
    for part in _TITLE_PARTS.split(text):
        title = re.split(r"\b(?:is|am) (?:an?|the|our) ", part)[-1].strip()
        title = re.split(r" (?:in|with|who|working|on|for) ", title)[0]
        noun = title.partition(" of ")[0].rpartition(" ")[2]
        is_phrase = len(title.split()) <= _LONGEST_TITLE and not _SENTENCE.search(title)
        if is_phrase and is_job_title(noun):
            return title[0].upper() + title[1:]
    return ""
