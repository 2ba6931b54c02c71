"""The blocks of an HTML body. Markdown, reStructuredText, feeds and mail come this way too."""

import re
from functools import lru_cache
from itertools import accumulate
from urllib.parse import urljoin

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from corder.base.entities import LONGEST_NAME
from corder.crawler.documents import Block, BlockKind, Span, SpanKind, UnreadableError
from corder.crawler.readers import html_marks as marks
from corder.crawler.readers.text import tidy_around_nuls

DEEPEST_NESTING = 20_000

_NESTING_TAG = re.compile(
    r"<(/?)(?:div|ul|ol|dl|table|section|article|blockquote|span|font|em|strong|[biu])[\s>]", re.I
)
_KINDS: dict[str, tuple[BlockKind, int]] = {
    "item": ("item", 0),
    "row": ("row", 0),
    **{f"h{level}": ("heading", level) for level in range(1, 7)},
}
_SPAN_KINDS: dict[str, SpanKind] = {
    "link": "link",
    "code": "code",
    "person": "person",
    "organization": "organization",
}
# Spans within more spans than this are left out.
_DEEPEST_SPAN = 8


def parse(markup: str) -> LexborHTMLParser:
    # The time that HTML's parsing rules take grows with the square of the depth.
    if len(markup) > 3 * DEEPEST_NESTING and markup.count("<") > DEEPEST_NESTING:
        steps = (-1 if closing else 1 for closing in _NESTING_TAG.findall(markup))
        if max(accumulate(steps), default=0) > DEEPEST_NESTING:
            raise UnreadableError("nested too deep")
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def blocks_of_markup(markup: str, base: str) -> tuple[Block, ...]:
    return blocks_of(parse(markup).body, base)


def blocks_of(body: LexborNode | None, base: str) -> tuple[Block, ...]:
    """The blocks under an element, with links resolved against `base`. Changes the tree."""
    if body is None:
        return ()
    text, code = marks.marked_text(body)
    builder = _Builder(base, code)
    builder.feed(tidy_around_nuls(text).split("\0"))
    return tuple(builder.blocks)


class _Builder:
    """Gathers text into a block until a mark ends it."""

    def __init__(self, base: str, code: list[str]) -> None:
        self.blocks: list[Block] = []
        self._base = base
        self._folder = absolute(".", base) if "://" in base else base
        self._code = code
        self._kinds: list[tuple[BlockKind, int]] = [("text", 0)]
        self._rows = self._margins = 0
        self._text = ""
        self._spans: list[Span] = []
        self._open: list[tuple[int, str, str]] = []
        self._by_author = False

    def feed(self, pieces: list[str]) -> None:
        """Take texts and marks in turn."""
        pieces.append(marks.BREAK)
        for text, mark in zip(pieces[::2], pieces[1::2], strict=True):
            if text:
                after_gap = self._text[-1:] in " \n"
                self._text += text.lstrip() if after_gap else text
            if mark == marks.BREAK:
                if self._text:
                    self._break()
            elif mark == marks.CLOSE_SPAN:
                self._close_span(*self._open.pop())
            elif mark[0] == marks.OPEN_LINK:
                self._open.append((len(self._text), "link", mark[1:]))
            elif mark[0] == marks.OPEN_SPAN:
                self._open.append((len(self._text), mark[1:], ""))
            else:
                self._structure(mark[0], mark[1:])

    def _structure(self, letter: str, argument: str) -> None:
        if letter == marks.LINE:
            return self._new_line()
        if self._text:
            self._break()
        if letter == marks.OPEN_BLOCK:
            self._kinds.append(self._kinds[-1] if self._rows else _KINDS[argument])
            self._rows += self._kinds[-1][0] == "row"
        elif letter == marks.CLOSE_BLOCK:
            if self._rows == 1:
                self._end_block()
            self._rows -= self._kinds.pop()[0] == "row"
        elif letter != marks.CODE:
            self._margins += 1 if letter == marks.OPEN_MARGIN else -1
        elif code := self._code[int(argument)]:
            self.blocks.append(Block(code, "code", 0, self._margins > 0))
        return None

    def _break(self) -> None:
        if self._rows:
            self._new_line()
        else:
            self._end_block()

    def _new_line(self) -> None:
        if self._text:
            self._text = self._text.rstrip() + "\n"

    def _end_block(self) -> None:
        # A link or a name may run on through several blocks.
        for at, (start, kind, address) in enumerate(self._open[:_DEEPEST_SPAN]):
            self._add_span(start, kind, address)
            self._open[at] = (0, kind, address)
        if text := self._text.rstrip():
            block_kind, level = ("byline", 0) if self._by_author else self._kinds[-1]
            spans = self._spans if len(self._spans) < 2 else sorted(self._spans, key=_place)
            self.blocks.append(Block(text, block_kind, level, self._margins > 0, tuple(spans)))
        self._text, self._spans, self._by_author = "", [], False

    def _close_span(self, start: int, kind: str, address: str) -> None:
        if len(self._open) < _DEEPEST_SPAN:
            self._add_span(start, kind, address)

    def _add_span(self, start: int, kind: str, address: str) -> None:
        text = self._text
        start += text[start : start + 1] in " \n"
        end = len(text) - (text[-1:] in " \n")
        if start >= end:
            return
        if kind == "link":
            if target := self._target(address):
                self._spans.append(Span(start, end, "link", target))
        elif kind == "author":
            self._by_author = self._by_author or self._kinds[-1][0] != "row"
        elif kind == "code" or end - start <= LONGEST_NAME:
            self._spans.append(Span(start, end, _SPAN_KINDS[kind]))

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


def _place(span: Span) -> tuple[int, int]:
    return span.start, -span.end
