"""The blocks of an HTML body. Markdown, reStructuredText, feeds and mail come this way too."""

import re
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from corder.base.entities import LONGEST_NAME
from corder.base.errors import UnreadableError
from corder.crawler.documents import Block, BlockKind, EntryPath, Span, SpanKind
from corder.crawler.readers.html_marks import (
    BREAK,
    CLOSE_BLOCK,
    CLOSE_ENTRY,
    CLOSE_MARGIN,
    CLOSE_SPAN,
    CODE,
    DEFINITION,
    LINE,
    OPEN_BLOCK,
    OPEN_ENTRY,
    OPEN_LINK,
    OPEN_MARGIN,
    OPEN_SPAN,
    marked_text,
)
from corder.text.cleaning import tidy_around_nuls

DEEPEST_NESTING = 5_000

_NESTING_TAG = re.compile(
    r"<(/?)(?:div|ul|ol|dl|table|section|article|blockquote|nav|aside|header|footer)[\s/>]", re.I
)
# Two inline elements that only a style sheet keeps from reading as "NorvellOptics".
_SET_APART = re.compile(
    r"</(?<=[^\W\dA-Z_]</)(?:span|a|b|strong|small)>(?:</(?:span|a|b|strong)>){0,2}"
    r"(?=<(?:span|a|small|time|em|i)\s[^<>]{0,300}>(?:<\w[^<>]{0,300}>){0,2}[A-ZÀ-Þ])"
)
_ROW: tuple[BlockKind, int] = ("row", 0)
_BYLINE: tuple[BlockKind, int] = ("byline", 0)
_KINDS: dict[str, tuple[BlockKind, int]] = {
    "item": ("item", 0),
    "term": ("item", 0),
    "row": _ROW,
    **{f"h{level}": ("heading", level) for level in range(1, 7)},
}
_SPAN_KINDS: dict[str, SpanKind] = {
    "code": "code",
    "person": "person",
    "organization": "organization",
}
# Spans within more spans than this are left out.
_DEEPEST_SPAN = 8
_DEEPEST_ENTRY = 12
_START = attrgetter("start")


def parse(markup: str) -> LexborHTMLParser:
    # The time that HTML's parsing rules take grows with the square of the depth.
    if len(markup) > 3 * DEEPEST_NESTING and markup.count("<") > DEEPEST_NESTING:
        steps = (-1 if closing else 1 for closing in _NESTING_TAG.findall(markup))
        if max(accumulate(steps), default=0) > DEEPEST_NESTING:
            raise UnreadableError("nested too deep")
    return LexborHTMLParser(
        _SET_APART.sub(r"\g<0><br>", markup), options=LexborDocumentOptions.WO_EVENTS
    )


def blocks_of_markup(markup: str, base: str) -> tuple[Block, ...]:
    return blocks_of(parse(markup).body, base)


def blocks_of(body: LexborNode | None, base: str) -> tuple[Block, ...]:
    """The blocks under an element, with links resolved against `base`. Changes the tree."""
    if body is None:
        return ()
    text, code = marked_text(body)
    builder = _Builder(base, code)
    builder.feed(tidy_around_nuls(text).split("\0"))
    return tuple(builder.blocks)


class _Entries:
    """The entries that are open. In a definition list, each starts at a term after a definition."""

    def __init__(self) -> None:
        self.path: EntryPath = ()
        self._count = 0
        self._outside: list[EntryPath] = []
        self._is_defined = False

    def open_block(self, kind: str) -> None:
        if kind == "term" and self._is_defined and self.path:
            self.path = self._within(self.path[:-1])
        self._is_defined = False
        self._outside.append(self.path)
        if kind in ("item", "row"):
            self.path = self._within(self.path)

    def close_block(self) -> None:
        self.path = self._outside.pop()

    def follow(self, letter: str) -> None:
        self._is_defined = letter == DEFINITION
        if letter == OPEN_ENTRY:
            self.open_block("item")
        elif letter == CLOSE_ENTRY:
            self.close_block()

    def _within(self, path: EntryPath) -> EntryPath:
        self._count += 1
        return (*path[: _DEEPEST_ENTRY - 1], self._count)


class _Builder:
    """Gathers text into a block until a mark ends it."""

    def __init__(self, base: str, code: list[str]) -> None:
        self.blocks: list[Block] = []
        self._base = base
        self._folder = absolute(".", base) if "://" in base else base
        self._code = code
        self._kinds: list[tuple[BlockKind, int]] = [("text", 0)]
        self._margins = 0
        self._entries = _Entries()
        self._spans: list[Span] = []
        self._open: list[tuple[int, str]] = []
        self._by_author = False

    def feed(self, pieces: list[str]) -> None:
        """Take texts and marks in turn. Python extends `text` in place only while it is a local."""
        text = ""
        in_turn = iter([*pieces, BREAK])
        for piece, mark in zip(in_turn, in_turn, strict=True):
            if piece:
                text += piece.lstrip() if text[-1:] in " \n" else piece
            letter = mark[0]
            if letter == CLOSE_SPAN:
                self._add_span(text, *self._open.pop())
            elif letter in (OPEN_LINK, OPEN_SPAN):
                self._open.append((len(text), mark))
            else:
                if text and (letter == LINE or self._stays_in_row(letter)):
                    text = text.rstrip()
                    text += "\n"
                elif text:
                    self._end_block(text)
                    text = ""
                if letter != BREAK:
                    self._follow(letter, mark[1:])

    def _stays_in_row(self, letter: str) -> bool:
        if self._kinds[-1] is not _ROW:
            return False
        return letter != CLOSE_BLOCK or self._kinds[-2] is _ROW

    def _follow(self, letter: str, argument: str) -> None:
        if letter == OPEN_BLOCK:
            self._kinds.append(_ROW if self._kinds[-1] is _ROW else _KINDS[argument])
            self._entries.open_block(argument)
        elif letter == CLOSE_BLOCK:
            self._kinds.pop()
            self._entries.close_block()
        elif letter in (OPEN_ENTRY, CLOSE_ENTRY, DEFINITION):
            self._entries.follow(letter)
        elif letter in (OPEN_MARGIN, CLOSE_MARGIN):
            self._margins += 1 if letter == OPEN_MARGIN else -1
        elif letter == CODE and (code := self._code[int(argument)]):
            self.blocks.append(Block(code, "code", 0, self._margins > 0))

    def _end_block(self, text: str) -> None:
        if self._open:
            self._carry_spans_over(text)
        kind, level = _BYLINE if self._by_author else self._kinds[-1]
        spans = self._spans
        if len(spans) > 1:
            spans.sort(key=_START)
        self.blocks.append(
            Block(text.rstrip(), kind, level, self._margins > 0, tuple(spans), self._entries.path)
        )
        self._spans, self._by_author = [], False

    def _carry_spans_over(self, text: str) -> None:
        """A link or a name may run on through several blocks."""
        for at, (start, mark) in enumerate(self._open[:_DEEPEST_SPAN]):
            self._add_span(text, start, mark)
            self._open[at] = (0, mark)

    def _add_span(self, text: str, start: int, mark: str) -> None:
        start += text[start : start + 1] in " \n"
        end = len(text) - (text[-1:] in " \n")
        if start >= end or len(self._open) >= _DEEPEST_SPAN:
            return
        if mark[0] == OPEN_LINK:
            if target := self._target(mark[1:]):
                self._spans.append(Span(start, end, "link", target))
        elif mark[1:] == "author":
            self._add_author(start, end)
        elif (kind := _SPAN_KINDS[mark[1:]]) == "code" or end - start <= LONGEST_NAME:
            self._spans.append(Span(start, end, kind))

    def _add_author(self, start: int, end: int) -> None:
        """Make the block a byline. The innermost such mark may hold one name."""
        if self._kinds[-1] is not _ROW:
            self._by_author = True
            if not any(span.kind == "person" and span.start >= start for span in self._spans[-8:]):
                self._spans.append(Span(start, end, "person"))

    def _target(self, address: str) -> str:
        page, sign, fragment = address.strip().partition("#")
        # Resolving against the folder lets its pages share the cache.
        resolved = absolute(page, self._base if page[:1] in "?" else self._folder)
        return resolved and resolved + sign + fragment


@lru_cache(maxsize=1 << 14)
def absolute(address: str, base: str) -> str:
    """A link's full address, or nothing if it is a script or malformed."""
    try:
        return "" if address.startswith(("javascript:", "data:")) else urljoin(base, address)
    except ValueError:
        return ""
