"""spaCy's English pipeline, which takes a second or two to load, so only on first need."""

from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from corder.base.downloads import spacy_model
from corder.base.progress import Progress

if TYPE_CHECKING:
    from spacy.language import Language

_COMPONENTS = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")
TAGGER = ("tok2vec", "tagger")
"""Enough for `token.tag_`. `token.pos_` needs "attribute_ruler" too."""
_loading = Lock()


def load_english(progress: Progress, components: tuple[str, ...] = TAGGER) -> "Language":
    """The pipeline. Call `spacy_model` with the project first, so that its mirror is used."""
    with _loading:
        return _load(spacy_model(progress), components)


@cache
def _load(model: str, components: tuple[str, ...]) -> "Language":
    import spacy

    return spacy.load(model, exclude=[name for name in _COMPONENTS if name not in components])
