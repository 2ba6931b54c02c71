"""The lines in which a text says who wrote it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from corder.crawler.documents import Block, Document
from corder.crawler.readers.authors import BODY_WORD, is_job_title, split_authors
from corder.crawler.readers.dates import WRITTEN_DATE, sure_date

LONGEST_BYLINE = 300
# With more bylines than this, a page lists other people's articles or comments.
_MOST_BYLINES = 2
_OPENING_BLOCKS, _CLOSING_BLOCKS = 20, 5

_LABEL = r"(?:(?:[A-Z]\w+ )?[Aa]uthor(?:s|\(s\))?|AUTHORS?|[Ww]ritten by|Posted by|By)"
_OPENING = re.compile(
    rf"{_LABEL}(?: ?:\s|\n)|(?:By|by|BY) "
    r"|(?:Written|Posted|Published|Submitted)\b[^\n]{0,40}? by "
    rf"|{WRITTEN_DATE.pattern}\W{{1,3}}[Bb]y "
)
_LABEL_ALONE = re.compile(rf"{_LABEL} ?:|Authors?")
_BY = re.compile(r"(?:^|\s)(?:by|authors?):?\s", re.IGNORECASE)
_AFTER_NAMES = re.compile(rf"{WRITTEN_DATE.pattern}|\s(?:on|in|at|from|[-–—/])\s|\s\d")
_NAME = re.compile(r"@[\w-]+|(?:[^\W\d_][\w.'’-]*,? ){1,5}[^\W\d_][\w.'’-]*")
_CALENDAR = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Last|Next|The Way)\b")


def with_bylines(document: Document) -> Document:
    """Mark the bylines, and take from them the authors and the date that the document lacks."""
    found = dict(_find(document.blocks))
    blocks = tuple(_as_byline(block, at in found) for at, block in enumerate(document.blocks))
    separate = {names for at, names in found.items() if at - 1 not in found}
    own = _own(document.blocks, found) if 0 < len(separate) <= _MOST_BYLINES else []
    if not own:
        return replace(document, blocks=blocks)
    names = (name for at in own for name in found[at])
    written = WRITTEN_DATE.search(blocks[own[0]].text)
    return replace(
        document,
        blocks=blocks,
        authors=document.authors or tuple(dict.fromkeys(names)),
        date=document.date or (sure_date(written[0]) if written else ""),
    )


def _as_byline(block: Block, is_byline: bool) -> Block:
    if not is_byline and block.kind != "byline":
        return block
    spans = (
        s for s in block.spans if s.kind != "person" or _is_person(block.text[s.start : s.end])
    )
    return Block(block.text, "byline" if is_byline else "text", 0, block.margin, tuple(spans))


def _is_person(text: str) -> bool:
    """What is marked as an author may also be a team, a whole byline or a biography."""
    return (
        len(text) <= LONGEST_BYLINE
        and _names(text) == (text,)
        and not BODY_WORD.search(text)
        and not _BY.search(text)
    )


def _own(blocks: Sequence[Block], bylines: Iterable[int]) -> list[int]:
    """Those of the whole text: marked as such, or near its start or end, not over one section."""
    body = [at for at, block in enumerate(blocks) if not block.margin]
    edges = {*body[:_OPENING_BLOCKS], *body[-_CLOSING_BLOCKS:]}
    return [at for at in bylines if at in edges or blocks[at].kind == "byline"]


def _find(blocks: Sequence[Block]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The position of each byline, with its names. A reader may have marked some already."""
    previous = ""
    for at, block in enumerate(blocks):
        short = len(block.text) <= LONGEST_BYLINE and not block.margin and block.kind != "code"
        if short and (names := _authors_in(block, previous)):
            yield at, names
        previous = block.text


def _authors_in(block: Block, previous: str) -> tuple[str, ...]:
    text = block.text
    if block.kind == "byline":
        marked = [text[span.start : span.end] for span in block.spans if span.kind == "person"]
        names = [name for part in marked for name in _names(_BY.split(part, maxsplit=1)[-1])]
        return tuple(names) or _names(_BY.split(text, maxsplit=1)[-1])
    if opening := _OPENING.match(text):
        # "By Research Area" heads a list, and "Written by Ida Norvell." credits something else.
        other = block.kind == "heading" or (len(opening[0]) > 3 and text.endswith("."))
        return () if other and ":" not in opening[0] else _names(text[opening.end() :])
    return _names(text) if len(previous) < 25 and _LABEL_ALONE.fullmatch(previous) else ()


def _names(text: str) -> tuple[str, ...]:
    """The names that open a text, or none if it reads on as a sentence."""
    listed = _AFTER_NAMES.split(text, maxsplit=1)[0].partition("\n")[0]
    entries = split_authors([re.sub(r"(?<=\w{3})\.$", "", listed)])
    names = tuple(filter(_looks_like_name, entries))
    reads_on = any(word.islower() and len(word) > 3 for entry in entries for word in entry.split())
    return names if names[:1] == entries[:1] and not reads_on else ()


def _looks_like_name(text: str) -> bool:
    words = text.split()
    capitalised = words[0][0].isupper() and not words[-1].islower()
    shaped = bool(_NAME.fullmatch(text)) and (capitalised or text[0] == "@")
    return shaped and not is_job_title(text) and not _CALENDAR.search(text)
