"""Plain text, in which a line's end may be a wrap or a real break."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from corder.base.errors import UnreadableError
from corder.crawler.documents import Block, Document, Fetched
from corder.text.cleaning import decode, is_binary, tidy

_BULLET = re.compile(r"(?:[-*+•◦▪–]|\d\d?[.)]|\[\d{1,3}\]) ")
_RULE = re.compile(r"([-=~*#])\1{2,}")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*$")
# Nobody wraps text wider than this, so a longer line is a whole paragraph.
_WIDEST_WRAP = 200
_LONGEST_TITLE = 120


def read_document(fetched: Fetched) -> Document:
    text = decode(fetched.body, fetched.media_type)
    if is_binary(text):
        raise UnreadableError("broken")
    blocks = paragraphs(text)
    return Document(blocks, title=title_of(blocks))


def paragraphs(text: str) -> tuple[Block, ...]:
    """The blocks of a text, with wrapped lines joined and every word kept."""
    lines = map(tidy, text.splitlines())
    groups = (list(group) for filled, group in groupby(lines, bool) if filled)
    return tuple(block for group in groups for block in _blocks_of(group))


def title_of(blocks: tuple[Block, ...]) -> str:
    """The opening block, if it is a heading or could be one."""
    if not blocks:
        return ""
    line = blocks[0].text.partition("\n")[0]
    could_be = len(line) <= _LONGEST_TITLE and not line.endswith((".", ",", ":"))
    return line if blocks[0].kind == "heading" or (could_be and blocks[0].kind == "text") else ""


def under_title(title: str, blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """The blocks with the title as their first heading, unless they open with it already."""
    if not title:
        return blocks
    if blocks and blocks[0].text.casefold() == title.casefold():
        return Block(blocks[0].text, "heading", 1, spans=blocks[0].spans), *blocks[1:]
    if any(block.kind == "heading" and block.text == title for block in blocks[:5]):
        return blocks
    return Block(title, "heading", 1), *blocks


def _blocks_of(lines: list[str]) -> Iterator[Block]:
    if len(lines) > 1 and _RULE.fullmatch(lines[1]) and len(lines[0]) <= _LONGEST_TITLE:
        yield Block(lines[0], "heading", 1 if lines[1][0] == "=" else 2)
        lines = lines[2:]
    for run in _runs([line for line in lines if not _RULE.fullmatch(line)]):
        yield Block(_joined(run), "item" if _BULLET.match(run[0]) else "text")


def _runs(lines: list[str]) -> list[list[str]]:
    """Lines with no empty one between them, cut at list items and after whole paragraphs."""
    runs: list[list[str]] = []
    for line in lines:
        if not runs or _BULLET.match(line) or _is_whole(runs[-1][-1]):
            runs.append([])
        runs[-1].append(line)
    return runs


def _is_whole(line: str) -> bool:
    return len(line) > _WIDEST_WRAP and bool(_SENTENCE_END.search(line[-5:]))


def _joined(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0]
    width, prose = max(map(len, lines)), _is_prose(lines)
    joints = (" " if _wraps(*pair, width, prose) else "\n" for pair in pairwise(lines))
    return "".join(map(str.__add__, lines, joints)) + lines[-1]


def _is_prose(lines: list[str]) -> bool:
    words = " ".join(lines).split()
    return bool(_SENTENCE_END.search(lines[-1][-5:])) or 2 * sum(map(str.islower, words)) > len(
        words
    )


def _wraps(line: str, following: str, width: int, prose: bool) -> bool:
    """Whether a line ended for want of room. In a list of names, none does."""
    if line.endswith((",", " and")) or (prose and following[0].islower()):
        return True
    full = len(line) + len(following.partition(" ")[0]) >= 0.7 * min(width, _WIDEST_WRAP)
    running = len(line) >= 50 or any(map(str.islower, line.split()))
    return prose and full and running
