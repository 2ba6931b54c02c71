"""Lists of names on a page, and whether each is a team, a directory or neither."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from corder.base.entities import type_of
from corder.crawler.documents import EntryPath
from corder.crawler.readers.formats import path_of
from corder.extract.fragments import Mention
from corder.extract.labels import is_filed_under, label_of, names_a_role
from corder.extract.page import Page
from corder.extract.references import Reference

ListKind = Literal["team", "credit", "directory", "others"]
"""A credit says who made something, and not that they are the organisation's own."""

LARGEST_TEAM = 30
"""More people than this on one record hardly all know each other."""

_ASIDE = re.compile(r"\([^()]*\)|\b(?:and|with|Dr|Prof|Mrs?|Ms)\b")
_LETTERS = re.compile(r"[^\W\d_]+")
_LABEL = re.compile(r"([^\n:.]{2,60}?)(?::| is| are)\s")
_BEFORE_ROLE = re.compile(r"[,:] | [–—-]")
_TIME = re.compile(r"\b\d\d?[:.]\d\d\b")
_LONGEST_ROLE = 5
"""Words beside a name that may give its role, as in "Ida Norvell, data steward"."""


@dataclass(frozen=True, slots=True)
class NamedBlock:
    start: int
    end: int
    kind: str
    level: int
    entry: EntryPath
    reference: Reference | None
    year: int
    mentions: Sequence[Mention]
    people: Sequence[Mention]
    card_end: int
    """Where the next block ends, if that names nobody and may describe this one's person."""


@dataclass(frozen=True)
class NameList:
    kind: ListKind
    blocks: Sequence[NamedBlock]
    title: str = ""
    """What they worked on."""
    above: Sequence[Mention] = ()
    """The mentions in that."""
    is_whole_page: bool = False
    """Whether that is the page's own subject."""
    employers: Sequence[str] = ()


def named_blocks(page: Page, everyone: Sequence[Mention]) -> list[NamedBlock]:
    """The page's blocks with their mentions. Empty if it has no person in any role."""
    if not any(one.entity.startswith("person:") for one in everyone):
        return []
    mentions = [one for one in everyone if one.role == "text"]
    starts = [one.start for one in mentions]
    inside = [
        mentions[bisect_left(starts, b.start) : bisect_left(starts, b.end)] for b in page.blocks
    ]
    people = [[one for one in own if one.entity.startswith("person:")] for own in inside]
    ends = [
        after.end if after and not named and after.kind != "heading" else block.end
        for block, after, named in zip(
            page.blocks, (*page.blocks[1:], None), (*people[1:], ()), strict=False
        )
    ]
    return [
        NamedBlock(b.start, b.end, b.kind, b.level, b.entry, b.reference, b.year, named, who, end)
        for b, named, who, end in zip(page.blocks, inside, people, ends, strict=True)
    ]


def has_own_line(text: str, name: Mention) -> bool:
    """Whether a name is a whole line, as at the head of a card."""
    return text[name.start - 1 : name.start] in "\n" and text[name.end : name.end + 1] in "\n"


def name_lists(page: Page, blocks: Sequence[NamedBlock]) -> Iterator[NameList]:
    return _Finder(page).lists(blocks)


class _Finder:
    def __init__(self, page: Page) -> None:
        self._page, self._text = page, page.text
        address = path_of(page.key)
        self._is_about_projects = page.is_project or is_filed_under("projects", address)
        own = address.removesuffix("index.html").rstrip("/").rpartition("/")[2].partition(".")[0]
        is_directory = label_of(own) in ("team", "directory") or label_of(page.title) in (
            "team",
            "directory",
        )
        self._is_directory = is_directory and not page.profile and not self._is_about_projects
        self._above: list[NamedBlock] = []
        """The headings over the present block, and the first blocks of the entries around it."""

    def lists(self, blocks: Sequence[NamedBlock]) -> Iterator[NameList]:
        run: list[NamedBlock] = []
        label = ""
        for block in blocks:
            is_bare = self._is_bare(block)
            own = "" if block.people or block.kind == "heading" else self._label(block)
            if run and not ((is_bare or own == "team") and self._continues(run[-1], block)):
                yield self._classified(run, label)
                run, label = [], ""
            self._leave(block)
            if is_bare:
                run.append(block)
                label = self._own_label(block) or label
            elif block.people and (single := self._single(block)):
                yield single
            if not (run or is_bare):
                label = own
                self._enter(block)
        if run:
            yield self._classified(run, label)

    def _is_bare(self, block: NamedBlock) -> bool:
        """Whether a block is nothing but names, with perhaps a label, affiliations or a role."""
        if not block.people or block.reference or block.kind in ("heading", "byline"):
            return False
        label = _LABEL.match(self._text, block.start, block.people[0].start)
        if label and not (label_of(label[1]) or names_a_role(label[1])):
            return False
        gaps = self._between_names(block, label.end() if label else block.start)
        words = _LETTERS.findall(_ASIDE.sub("", " ".join(gaps)))
        if _LETTERS.search(_ASIDE.sub("", gaps[0])) or _TIME.search(" ".join(gaps)):
            return False
        if block.kind == "item" and _BEFORE_ROLE.match(self._text, block.people[0].end, block.end):
            return len(words) <= _LONGEST_ROLE
        # A name or two may have gone unrecognised.
        return len(words) < len(block.people) and not any(map(str.islower, words))

    def _between_names(self, block: NamedBlock, start: int) -> list[str]:
        names = [
            one
            for one in block.mentions
            if one.start >= start and type_of(one.entity) in ("person", "organization")
        ]
        starts, ends = (start, *(one.end for one in names)), (*(n.start for n in names), block.end)
        return [self._text[first:last] for first, last in zip(starts, ends, strict=True)]

    def _continues(self, last: NamedBlock, block: NamedBlock) -> bool:
        is_sibling = block.entry[:-1] == last.entry[:-1] and len(block.entry) == len(last.entry)
        return (
            is_sibling
            and (block.entry == last.entry or block.kind in ("item", "row"))
            and self._own_label(block) != "others"
        )

    def _label(self, block: NamedBlock) -> str:
        return label_of(self._text[block.start : block.end]) if block.end - block.start < 80 else ""

    def _own_label(self, block: NamedBlock) -> str:
        found = (
            _LABEL.match(self._text, block.start, block.people[0].start) if block.people else None
        )
        return (label_of(found[1]) or "team") if found else ""

    def _leave(self, block: NamedBlock) -> None:
        def is_over(one: NamedBlock) -> bool:
            is_inside = block.entry[: len(one.entry)] == one.entry
            return is_inside and not (
                block.level
                and one.entry == block.entry
                and (not one.level or one.level >= block.level)
            )

        self._above = list(filter(is_over, self._above))

    def _enter(self, block: NamedBlock) -> None:
        opens_entry = block.entry and all(one.entry != block.entry for one in self._above)
        if block.kind == "heading" or opens_entry:
            self._above.append(block)

    def _scope(self) -> tuple[NamedBlock | None, list[str], list[str]]:
        """What the present block is part of, and the labels and organizations on the way there."""
        labels: list[str] = []
        employers: list[str] = []
        for one in reversed(self._above):
            bodies = [m for m in one.mentions if type_of(m.entity) == "organization"]
            if label := self._label(one):
                labels.append(label)
            elif bodies and sum(m.end - m.start + 2 for m in bodies) >= one.end - one.start:
                employers += [body.entity for body in bodies] * (one.level != 1)
            else:
                return one, labels, employers
        return None, labels, employers

    def _is_in_directory(self, scope: NamedBlock | None, labels: Sequence[str]) -> bool:
        if "others" in labels or self._page.profile:
            return False
        is_topmost = not scope and "team" in labels and not self._is_about_projects
        return self._is_directory or "directory" in labels or is_topmost

    def _classified(self, run: Sequence[NamedBlock], label: str) -> NameList:
        scope, above, employers = self._scope()
        labels = [label, *above] if label else above
        if self._is_in_directory(scope, labels):
            return NameList("directory", run, employers=employers)
        if (
            "others" in labels
            or not (scope or self._page.title)
            or (scope and _TIME.search(self._text, scope.start, scope.end))
        ):
            return NameList("others", run)
        title = self._text[scope.start : scope.end] if scope else self._page.title
        is_team = "team" in labels or (self._is_about_projects and "credit" not in labels)
        if not is_team and len(run) > 1 and "credit" not in labels:
            return NameList("others", run)
        is_whole_page = not self._page.profile and (
            not scope or (scope.level == 1 and not scope.entry)
        )
        mentions = scope.mentions if scope else ()
        return NameList(
            "team" if is_team else "credit", run, title, mentions, is_whole_page, employers
        )

    def _single(self, block: NamedBlock) -> NameList | None:
        """A card in a directory, or a table row that gives some work its people."""
        first = block.people[0]
        opens = " " not in self._text[block.start : first.start].rpartition("\n")[2].strip()
        are_cards = all(has_own_line(self._text, one) for one in block.people)
        if block.reference or not (are_cards or (opens and (block.entry or block.level))):
            return None
        scope, labels, employers = self._scope()
        if self._is_in_directory(scope, labels) and (are_cards or len(block.people) == 1):
            return NameList("directory", [block], employers=employers)
        row = self._text[block.start : block.end]
        if (
            block.kind == "row"
            and not _TIME.search(row)
            and "others" not in labels
            and self._is_about_projects
        ):
            return NameList("team", [block], row.partition("\n")[0], block.mentions[:1])
        return None
