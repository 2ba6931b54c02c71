"""spaCy's English pipeline, which takes a second or two to load, so only on first need."""

from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from corder.base.downloads import spacy_model
from corder.base.progress import Progress
from corder.base.project import Project

if TYPE_CHECKING:
    from spacy.language import Language

_COMPONENTS = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")
TAGGER = ("tok2vec", "tagger")
"""Enough for `token.tag_`. `token.pos_` needs "attribute_ruler" too."""
_loading = Lock()


@dataclass(frozen=True)
class English:
    """The project says how the model is downloaded, should it be missing."""

    project: Project | None
    progress: Progress

    def load(self, components: tuple[str, ...] = TAGGER) -> "Language":
        with _loading:
            return _load(spacy_model(self.progress, self.project), components)


@cache
def _load(model: str, components: tuple[str, ...]) -> "Language":
    import spacy

    return spacy.load(model, exclude=[name for name in _COMPONENTS if name not in components])
