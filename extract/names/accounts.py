"""Handles such as "@ida" on one page, and the full names that it gives with them."""

import re
from collections.abc import Iterator, Sequence

from corder.extract.names.context import Clue
from corder.extract.names.markup import inline_code
from corder.extract.names.shapes import bare_name, is_full_name
from corder.extract.names.sightings import Sighting
from corder.extract.names.signals import Signal, pair
from corder.extract.names.vocabulary import word_list
from corder.extract.page import Page

_NAME = r"([A-Za-z0-9][\w-]{0,37}[A-Za-z0-9])"
# Not an address, a decorator, a team ("@lab/editors") or a BibTeX entry.
_HANDLE = re.compile(rf"@(?<![\w@/.]@){_NAME}(?![\w/@({{=-]|\.\w)", re.ASCII)
_HOSTS = "|".join(map(re.escape, sorted(word_list("profiles"))))
_ACCOUNT = re.compile(rf"https?://(?:www\.)?(?:{_HOSTS})/@?{_NAME}/?", re.ASCII)
_AFTER_NAME = re.compile(rf",? (?:\((?:aka )?@?|@){_NAME}(?:\)|$|[\n,.])", re.ASCII)


def handle_clues(page: Page, sightings: Sequence[Sighting], masked: bytes) -> Iterator[Clue]:
    written = [found[1] for found in _HANDLE.finditer(page.text) if not masked[found.start()]]
    code = inline_code(page) if written else ()
    yield from ((Signal.HANDLE, handle) for handle in written if handle not in code)
    for span in page.spans:
        if account := _ACCOUNT.fullmatch(span.target):
            yield from _linked(bare_name(page.text[span.start : span.end]), account[1])
    for sighting in sightings:
        if (after := _AFTER_NAME.match(page.text, sighting.end)) and is_full_name(sighting.text):
            yield Signal.NICKNAMED, pair(after[1], sighting.text)


def _linked(text: str, handle: str) -> Iterator[Clue]:
    if text.removeprefix("@").lower() == handle.lower():
        yield Signal.LINKED_HANDLE, handle
    elif is_full_name(text):
        yield Signal.ACCOUNT_LINK, text
        yield Signal.ACCOUNT, pair(handle, text)
