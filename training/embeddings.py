"""What the tagger knows of words before training: pretrained vectors, which stay frozen."""

from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray
from spacy.vocab import Vocab
from transformers import AutoModelForTokenClassification, AutoTokenizer

from corder.extract.tagger.network import word_key
from training.teacher import TEACHER

_PLAIN_WORDS = 40_000
_CAPITALISED_WORDS = 165_000
_PIECE_DIRECTIONS = 384


class Embeddings(Struct, frozen=True):
    """Row 0 of each table is for what it does not hold."""

    piece_rows: dict[str, int]
    pieces: torch.Tensor
    lexicon_keys: NDArray[np.uint32]
    lexicon: torch.Tensor


def load_embeddings(vectors: Path) -> Embeddings:
    """The teacher's word pieces, and the commonest words of a spaCy pipeline's folder."""
    return Embeddings(*_pieces(), *_lexicon(vectors))


def _pieces() -> tuple[dict[str, int], torch.Tensor]:
    rows = AutoTokenizer.from_pretrained(TEACHER).get_vocab()
    table = AutoModelForTokenClassification.from_pretrained(TEACHER).get_input_embeddings().weight
    table = _standardised(table.detach())
    _, directions = torch.linalg.eigh(table.T @ table)
    return {p: rows[p] for p in sorted(rows, key=rows.get)}, table @ directions[
        :, -_PIECE_DIRECTIONS:
    ]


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
