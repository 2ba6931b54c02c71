"""Snippets: a few words of a page, with the matches and names marked."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from urllib.parse import quote, unquote

from msgspec.structs import replace

from corder.analysis.search.records import Mark, Passage, Role
from corder.extract.indexing import PageInfo
from corder.store.corpus import document_id
from corder.store.index import PageText, TextBlock
from corder.text.sentences import sentence_spans
from corder.text.words import name_key

CONTEXT_WORDS = 16
# Between two words there can be any amount of punctuation, and a word can be a whole file.
_LONGEST_PIECE = 1000
_GAP = " … "
_SAME = 0.8
_LINK_WORDS = 5
"""On either side of a match: enough to occur only once on its page."""


def snippet(
    page: PageText,
    around: Sequence[int],
    matches: Iterable[tuple[int, int]] = (),
    entities: Sequence[tuple[int, str]] = (),
    role: Role = "named",
    context: int = CONTEXT_WORDS,
) -> Passage:
    """The text around these words of a page.

    It marks `matches`, each a first word and a length, and the mentions of `entities`, each a
    number and the id for its marks.
    """
    spans = [Mark(*page.characters(word, length)) for word, length in matches if length]
    windows, ids = _windows(page, around, context), dict(entities)
    text = ""
    marks: list[Mark] = []
    for block, start, end in windows:
        text += _GAP if text else "… " * (start > block.start)
        names = [
            Mark(a, b, ids[entity]) for entity, a, b in page.mentions(start, end) if entity in ids
        ]
        shift, inside = len(text) - start, _apart([*names, *spans], start, end)
        marks += [Mark(mark.start + shift, mark.end + shift, mark.entity) for mark in inside]
        text += block.text[start - block.start : end - block.start].replace("\n", " ")
    text += " …" * any(end < block.end for block, _, end in windows[-1:])
    info = page.info
    date = next((str(block.year) for block, _, _ in windows if block.year), info.date)
    address = address_of(info)
    link = address + _text_fragment(address, page, around[0]) if windows else address
    source = document_id(info.id), address, info.title, date
    return Passage(*source, text, tuple(marks), role, link, around[0] if windows else 0)


def whole_sentences(passage: Passage) -> Passage:
    """The passage, less the scraps of other sentences before and after its marks."""
    if not passage.marks:
        return passage
    edges = [start for start, _ in sentence_spans(passage.text)]
    start = max((edge for edge in edges if edge <= passage.marks[0].start), default=0)
    end = min((edge for edge in edges if edge > passage.marks[-1].end), default=None)
    marks = tuple(replace(m, start=m.start - start, end=m.end - start) for m in passage.marks)
    return replace(passage, text=passage.text[start:end].rstrip(), marks=marks)


def distinct(passages: Iterable[Passage]) -> Iterator[Passage]:
    """The passages less those that say what an earlier one does, in nearly the same words."""
    seen: list[set[str]] = []
    for passage in passages:
        words = set(name_key(passage.text).split())
        if all(len(words & other) <= _SAME * min(len(words), len(other)) for other in seen):
            seen.append(words)
            yield passage


def _windows(
    page: PageText, around: Iterable[int], context: int
) -> list[tuple[TextBlock, int, int]]:
    """The characters around each word, within its block. Windows that touch are one."""
    windows: list[tuple[TextBlock, int, int]] = []
    for word in sorted(word for word in around if word < page.info.words):
        block = page.block(word)
        at = word - block.first_word
        first, last = at - context, at + context
        start = int(block.word_starts[first]) if first > 0 else block.start
        end = int(block.word_ends[last]) if last < len(block.word_ends) - 1 else block.end
        start = max(start, int(block.word_starts[at]) - _LONGEST_PIECE // 2)
        end = min(end, start + _LONGEST_PIECE)
        if windows and windows[-1][0] is block and start <= windows[-1][2] + len(_GAP):
            start = windows.pop()[1]
        windows.append((block, start, end))
    return windows


def address_of(info: PageInfo) -> str:
    """A page's address: its URL, with the record's id where a file holds several."""
    file = unquote(info.url).rpartition("/")[2]
    is_record = info.url.startswith("file:") and not unquote(info.url).endswith(info.key)
    return f"{info.url}#{info.key.rpartition(f'{file}#')[2]}" if is_record else info.url or info.key


def _text_fragment(address: str, page: PageText, word: int) -> str:
    """What has a browser scroll to the words around this one, within their line."""
    if not address.startswith("http") or word >= page.info.words:
        return ""
    block = page.block(word)
    at = int(block.word_starts[word - block.first_word]) - block.start
    # Only a space surely ends a word for a browser, which takes "it's" and "2.5" for one.
    before = block.text[:at].rpartition("\n")[2].rsplit(" ", _LINK_WORDS)[-_LINK_WORDS:]
    after = block.text[at:].partition("\n")[0].split(" ", _LINK_WORDS)[:_LINK_WORDS]
    text = " ".join(before) + " ".join(after)
    encoded = quote(text.strip()[:_LONGEST_PIECE], safe="", errors="replace").replace("-", "%2D")
    return f"{'#' * ('#' not in address)}:~:text={encoded}"


def _apart(marks: Collection[Mark], start: int, end: int) -> list[Mark]:
    """The marks between two characters, in order. Of two that overlap, the earlier or longer."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if (kept[-1].end if kept else start) <= mark.start < end:
            kept.append(Mark(mark.start, min(mark.end, end), mark.entity))
    return kept
