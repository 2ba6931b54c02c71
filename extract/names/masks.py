"""The parts of a page where nothing is a name: inline code, and web and e-mail addresses."""

import re
from collections.abc import Iterator

from corder.extract.page import Page, Words

# The search starts at a rare character and looks back from there, which keeps it quick.
_ADDRESS_TAIL = re.compile(r"(?:://|@(?<=[\w}]@)[\w-]+\.\w|\.(?<=\bwww\.)\w)[^\s<>\"“”]*")
_HEAD_REVERSED = re.compile(r"[\w.+%}{-]*")
_LONGEST_HEAD = 64


def masked_characters(page: Page) -> bytes:
    """For each character of the text, whether it is masked."""
    masked = bytearray(len(page.text) + 1)
    code = [(span.start, span.end) for span in page.spans if span.kind == "code"]
    for start, end in (*code, *_addresses(page.text)):
        masked[start:end] = b"\1" * (end - start)
    return bytes(masked)


def address_ranges(words: Words) -> Iterator[tuple[int, int]]:
    """Each address's first word, and the word after its last."""
    ranges = list(_addresses(words.page.text))
    firsts = words.at([start for start, _ in ranges])
    ends = words.starts.searchsorted([end for _, end in ranges])
    return zip(firsts.tolist(), ends.tolist(), strict=True)


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    for tail in _ADDRESS_TAIL.finditer(text):
        before = text[max(tail.start() - _LONGEST_HEAD, 0) : tail.start()]
        head = _HEAD_REVERSED.match(before[::-1])
        yield tail.start() - (head.end() if head else 0), tail.end()
