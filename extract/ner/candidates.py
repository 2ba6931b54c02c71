"""Candidate mentions: the names that the tagger, or a list of references, suggests on a page."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from corder.base.errors import CorderError
from corder.extract.ner.shapes import is_full_name, may_be_name, trim
from corder.extract.page import Page, Words
from corder.extract.resolution.given_names import is_given_name
from corder.extract.tagger.tag import Guess, tag
from corder.text.wordlists import supported_languages

if TYPE_CHECKING:
    from spacy.language import Language

# "Heron 2.1" is Heron, also where the span ends at the 2. "Heron 2" may be a project of its own.
_VERSION = re.compile(r" v?\d+\.[\dx]")
_LAST_INITIAL = re.compile(r"[ .][A-Z]\.")

_WORD = r"[^\W\d_a-z][^\W\d_]*(?:['’-][^\W\d_]+)*"
_FAMILY = rf"(?:(?:[a-z]{{2,3}} ){{0,2}}{_WORD} )?(?:[a-z]{{2,3}} ){{0,2}}{_WORD}"
_INITIALS = r"[^\W\d_a-z]\.(?:[ -]?[^\W\d_a-z]\.){0,2}"
# "Norvell, Ida M., Tomas Brekke, and ..." at the start of a reference.
_FIRST_AUTHOR = re.compile(
    rf"({_FAMILY}, {_WORD}(?:(?<=\b\w)\.)?(?: {_WORD}(?:(?<=\b\w)\.)?){{0,2}}?)"
    r"(?=, (?:and |et al|[^\W\d_a-z][\w.-]* )|\.? \(?(?:19|20)\d\d\b|; | and |(?P<alone>\n|$))"
)
# "Norvell, I. M., Brekke, T., & ..." anywhere in it. The search starts from the comma.
_AFTER_FAMILY = re.compile(rf", {_INITIALS}(?=[,;]| and | & | et al| \(?\d|\n|$)")
_BEFORE_INITIALS = re.compile(rf"(?:^|[,;&(\n] ?|\band |\] |\. )({_FAMILY})$")
_VANCOUVER = re.compile(r"(\w[^,]+? [A-Z]{1,3})(?: [JS]r)?(?:, |\.?$)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LONGEST_FAMILY = 40
_LONGEST_AUTHORS = 200

# spaCy gives labels and no chances, so each label counts as this sure.
_SURE = 0.9
_LABELS = (
    {"PERSON", "PER", "PRS", "PS", "persName"},
    {"ORG", "ORGANIZATION", "OG", "orgName"},
    {"GPE", "LOC", "FAC", "LC", "GPE_LOC", "placeName", "geogName"},
    {"PRODUCT", "PROD", "MISC", "EVENT", "WORK_OF_ART", "PROJECT"},
)
_PIECE = 20_000
_SURE_IN_ANY_LANGUAGE = 0.95


class CandidateMention(Struct, frozen=True, gc=False):
    text: str
    start: int
    end: int
    guess: Guess
    titled: bool = False
    cited: bool = False


def candidate_mentions(
    page: Page, guesses: Sequence[Guess], masked: bytes
) -> list[CandidateMention]:
    """The guesses, cut down to bare names, less those in code or in an address. In order."""
    taken = bytearray(masked)
    candidates = []
    cited = [_cited(page.text, start, end) for start, end in cited_authors(page, guesses)]
    for one in (*cited, *(_trimmed(page.text, guess) for guess in guesses)):
        if taken.find(1, one.start, one.end) < 0 and may_be_name(one.text):
            taken[one.start : one.end] = b"\1" * (one.end - one.start)
            candidates.append(one)
    return sorted(candidates, key=lambda one: one.start)


def _cited(text: str, start: int, end: int) -> CandidateMention:
    return CandidateMention(
        text[start:end], start, end, Guess(start, end, 0.5, 0, 0, 0), cited=True
    )


def _trimmed(text: str, guess: Guess) -> CandidateMention:
    start, end, titled = trim(text[guess.start : guess.end])
    start, end = guess.start + start, guess.start + end
    if text[end - 1].isdigit() and (version := _VERSION.search(text, start, end + 2)):
        end = version.start()
    elif _LAST_INITIAL.match(text, max(end - 2, start)):
        end += 1
    return CandidateMention(text[start:end], start, end, guess, titled)


def cited_authors(page: Page, guesses: Sequence[Guess]) -> list[tuple[int, int]]:
    """The characters of each cited author. The tagger rules out "Lyon, France"."""
    people = (g for g in guesses if g.person > max(g.organization, g.location, g.other))
    personal = {edge for guess in people for edge in (guess.start, guess.end)}
    impersonal = {guess.start for guess in guesses if guess.location + guess.organization > 0.5}
    spans = [span for span in _first_authors(page) if not personal.isdisjoint(span)]
    spans += [
        (start, end)
        for start, end in _with_initials(page.text)
        if start in personal
        or (start not in impersonal and _YEAR.search(page.text, end, end + _LONGEST_AUTHORS))
    ]
    spans += _with_bare_initials(page)
    return [(start, end) for start, end in sorted(spans) if is_full_name(page.text[start:end])]


def _first_authors(page: Page) -> Iterator[tuple[int, int]]:
    """The names that start a dated reference, or stand alone in an item or a cell."""
    text = page.text
    for start, end in ((block.start, block.end) for block in page.blocks):
        if text.find(", ", start, start + _LONGEST_FAMILY) > 0:
            author = _FIRST_AUTHOR.match(text, start, end)
            if author and (author["alone"] is not None or _YEAR.search(text, start, end)):
                yield author.span(1)


def _with_bare_initials(page: Page) -> Iterator[tuple[int, int]]:
    """The authors of references in the Vancouver style."""
    for block in page.blocks:
        if block.reference:
            start, end = (block.start + at for at in block.reference.authors)
            if not any(letter in page.text[start : end - 1] for letter in ".;"):
                yield from (one.span(1) for one in _VANCOUVER.finditer(page.text, start, end))


def _with_initials(text: str) -> Iterator[tuple[int, int]]:
    for initials in _AFTER_FAMILY.finditer(text):
        comma = initials.start()
        if family := _BEFORE_INITIALS.search(text, max(comma - _LONGEST_FAMILY, 0), comma):
            yield family.start(1), initials.end()


def guess_names(words: Words, recogniser: str) -> list[Guess]:
    """The likely names. In a language that the tagger has not learnt, only the surest."""
    if recogniser:
        return list(_ask_spacy(words.page, load_pipeline(recogniser)))
    if words.page.language in supported_languages():
        return tag(words)
    return [guess for guess in tag(words) if _is_sure(guess, words.page.text)]


def _is_sure(guess: Guess, text: str) -> bool:
    """Whether it has several words and is surely an organization, or a person with a given name."""
    first, *rest = text[guess.start : guess.end].split()
    person = guess.person if is_given_name(first.lower()) else 0
    return bool(rest) and max(person, guess.organization) >= _SURE_IN_ANY_LANGUAGE


@cache
def load_pipeline(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name)
    except (OSError, ValueError, ImportError, AttributeError) as error:
        raise CorderError(
            f"Cannot load the spaCy pipeline '{name}', which is the recogniser in [names]. "
            f"Install it (python -m spacy download {name}), or remove that setting."
        ) from error


def _ask_spacy(page: Page, pipeline: "Language") -> Iterator[Guess]:
    for doc, offset in pipeline.pipe(_pieces(page), as_tuples=True, batch_size=32):
        for span in doc.ents:
            chances = [_SURE * (span.label_ in labels) for labels in _LABELS]
            if any(chances):
                yield Guess(offset + span.start_char, offset + span.end_char, *chances)


def _pieces(page: Page) -> Iterator[tuple[str, int]]:
    """Lines, cut to a length that bounds spaCy's memory, each with its offset."""
    offset = 0
    for line in page.text.split("\n"):
        for start in range(0, len(line), _PIECE):
            yield line[start : start + _PIECE], offset + start
        offset += len(line) + 1
