"""What the tagger knows of words before training: pretrained vectors, which stay frozen."""

import re
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray
from spacy.vocab import Vocab
from transformers import AutoModel, AutoTokenizer

from corder.extract.tagger.network import shipped_arrays
from corder.text.words import word_key
from training.teacher import TEACHER

_PLAIN_WORDS = 40_000
_CAPITALISED_WORDS = 165_000
_PIECE_DIRECTIONS = 384
_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_LATIN_PIECE = re.compile(r"[\x21-\u017f]+")


class Embeddings(Struct, frozen=True):
    """Row 0 of each table is for what it does not hold."""

    piece_rows: dict[str, int]
    pieces: torch.Tensor
    lexicon_keys: NDArray[np.uint32]
    lexicon: torch.Tensor


def load_embeddings(vectors: Path) -> Embeddings:
    """The teacher's word pieces, and the commonest words of a spaCy pipeline's folder."""
    return Embeddings(*_pieces(TEACHER, re.compile(".+")), *_lexicon(vectors))


def load_multilingual_embeddings() -> Embeddings:
    """Multilingual BERT's pieces in Latin letters, and the English tagger's lexicon."""
    english = shipped_arrays("weights")
    lexicon = torch.from_numpy(english["lexicon"]).float()
    pieces = _pieces(_MULTILINGUAL, _LATIN_PIECE)
    return Embeddings(*pieces, english["lexicon_keys"], lexicon / lexicon.std(0))


def _pieces(model: str, wanted: re.Pattern[str]) -> tuple[dict[str, int], torch.Tensor]:
    rows = AutoTokenizer.from_pretrained(model).get_vocab()
    kept = sorted(filter(wanted.fullmatch, rows), key=rows.get)
    table = AutoModel.from_pretrained(model).get_input_embeddings().weight.detach()
    table = _standardised(table[[rows[piece] for piece in kept]])
    _, directions = torch.linalg.eigh(table.T @ table)
    return {p: row for row, p in enumerate(kept)}, table @ directions[:, -_PIECE_DIRECTIONS:]


def _lexicon(folder: Path) -> tuple[NDArray[np.uint32], torch.Tensor]:
    vocab = Vocab().from_disk(folder / "vocab")
    # The pipeline lists its words from the commonest down.
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    words = [word for word in rows if word.isalpha()]
    plain = [word for word in words if word.islower()]
    shouted = {word.upper() for word in plain[:_PLAIN_WORDS] if len(word) > 4}
    capitalised = [word for word in words if not word.islower() and word not in shouted]
    chosen = {word_key(w): rows[w] for w in plain[:_PLAIN_WORDS] + capitalised[:_CAPITALISED_WORDS]}
    keys = sorted(chosen)
    table = _standardised(torch.from_numpy(vocab.vectors.data[[chosen[key] for key in keys]]))
    return np.array([0, *keys], np.uint32), torch.cat((torch.zeros_like(table[:1]), table))


def _standardised(table: torch.Tensor) -> torch.Tensor:
    """Centred, with every row of one length: a word's frequency should not set its weight."""
    table = torch.nn.functional.normalize(table)
    return torch.nn.functional.normalize(table - table.mean(0)) * table.shape[1] ** 0.5
