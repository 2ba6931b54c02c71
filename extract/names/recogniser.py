"""Guesses at a page's names, from the built-in tagger or from the user's spaCy pipeline."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from corder.base.errors import CorderError
from corder.extract.page import Page, Words
from corder.extract.tagger.tag import Guess, tag

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy gives labels and no chances, so each label counts as this sure.
_SURE = 0.9
_LABELS = (
    {"PERSON", "PER", "PRS", "PS", "persName"},
    {"ORG", "ORGANIZATION", "OG", "orgName"},
    {"GPE", "LOC", "FAC", "LC", "GPE_LOC", "placeName", "geogName"},
    {"PRODUCT", "PROD", "MISC", "EVENT", "WORK_OF_ART", "PROJECT"},
)
_PIECE = 20_000


def guess_names(words: Words, recogniser: str) -> list[Guess]:
    return list(_ask_spacy(words.page, load_pipeline(recogniser))) if recogniser else tag(words)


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
