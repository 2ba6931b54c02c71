"""Snippets: a few words of a page, with the matches and names marked."""

from collections.abc import Collection, Iterable, Sequence
from urllib.parse import unquote

from corder.analysis.search.records import Mark, Passage, Role
from corder.extract.indexing import PageInfo
from corder.store.corpus import document_id
from corder.store.index import PageText, TextBlock

CONTEXT_WORDS = 16
# Between two words there can be any amount of punctuation, and a word can be a whole file.
_LONGEST_PIECE = 1000
_GAP = " … "


def snippet(
    page: PageText,
    around: Iterable[int],
    matches: Iterable[tuple[int, int]] = (),
    entities: Sequence[tuple[int, str]] = (),
    role: Role = "named",
) -> Passage:
    """The text around these words of a page.

    It marks `matches`, each a first word and a length, and the mentions of `entities`, each a
    number and the id for its marks.
    """
    spans = [Mark(*page.characters(word, length)) for word, length in matches if length]
    windows, ids = _windows(page, around), dict(entities)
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
    return Passage(document_id(info.id), _address(info), info.title, date, text, tuple(marks), role)


def _windows(page: PageText, around: Iterable[int]) -> list[tuple[TextBlock, int, int]]:
    """The characters around each word, within its block. Windows that touch are one."""
    windows: list[tuple[TextBlock, int, int]] = []
    for word in sorted(word for word in around if word < page.info.words):
        block = page.block(word)
        at = word - block.first_word
        first, last = at - CONTEXT_WORDS, at + CONTEXT_WORDS
        start = int(block.word_starts[first]) if first > 0 else block.start
        end = int(block.word_ends[last]) if last < len(block.word_ends) - 1 else block.end
        start = max(start, int(block.word_starts[at]) - _LONGEST_PIECE // 2)
        end = min(end, start + _LONGEST_PIECE)
        if windows and windows[-1][0] is block and start <= windows[-1][2] + len(_GAP):
            start = windows.pop()[1]
        windows.append((block, start, end))
    return windows


def _address(info: PageInfo) -> str:
    """A page's address: its URL, with the record's id where a file holds several."""
    file = unquote(info.url).rpartition("/")[2]
    is_record = info.url.startswith("file:") and not unquote(info.url).endswith(info.key)
    return f"{info.url}#{info.key.rpartition(f'{file}#')[2]}" if is_record else info.url or info.key


def _apart(marks: Collection[Mark], start: int, end: int) -> list[Mark]:
    """The marks between two characters, in order. Of two that overlap, the earlier or longer."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if (kept[-1].end if kept else start) <= mark.start < end:
            kept.append(Mark(mark.start, min(mark.end, end), mark.entity))
    return kept
