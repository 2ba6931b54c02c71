"""The places on a page where something may be a name."""

import re
from collections.abc import Sequence

from msgspec import Struct

from corder.extract.names.references import cited_authors
from corder.extract.names.shapes import may_be_name, trim
from corder.extract.page import Page
from corder.extract.tagger.tag import Guess

# "Heron 2.1" is Heron, also where the span ends at the 2. "Heron 2" may be a project of its own.
_VERSION = re.compile(r" v?\d+\.[\dx]")
_LAST_INITIAL = re.compile(r"[ .][A-Z]\.")


class Sighting(Struct, frozen=True, gc=False):
    text: str
    start: int
    end: int
    guess: Guess
    titled: bool = False
    cited: bool = False


def sight(page: Page, guesses: Sequence[Guess], masked: bytes) -> list[Sighting]:
    """The guesses, cut down to bare names, less those in code or in an address. In order."""
    taken = bytearray(masked)
    sightings = []
    cited = [_cited(page.text, start, end) for start, end in cited_authors(page, guesses)]
    for one in (*cited, *(_trimmed(page.text, guess) for guess in guesses)):
        if taken.find(1, one.start, one.end) < 0 and may_be_name(one.text):
            taken[one.start : one.end] = b"\1" * (one.end - one.start)
            sightings.append(one)
    return sorted(sightings, key=lambda one: one.start)


def _cited(text: str, start: int, end: int) -> Sighting:
    return Sighting(text[start:end], start, end, Guess(start, end, 0.5, 0, 0, 0), cited=True)


def _trimmed(text: str, guess: Guess) -> Sighting:
    start, end, titled = trim(text[guess.start : guess.end])
    start, end = guess.start + start, guess.start + end
    if text[end - 1].isdigit() and (version := _VERSION.search(text, start, end + 2)):
        end = version.start()
    elif _LAST_INITIAL.match(text, max(end - 2, start)):
        end += 1
    return Sighting(text[start:end], start, end, guess, titled)
