"""The network in PyTorch. `corder.extract.tagger.network` runs the same sums with NumPy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from corder.extract.tagger.candidates import REACH
from corder.extract.tagger.network import KINDS, MARK_ROWS, TRAIT_ROWS
from training.batches import Batch
from training.embeddings import Embeddings

PIECE, LEXICON, TRAIT, MARK = 64, 24, 24, 16
WORD, TOKEN, CANDIDATE = 80, 224, 128
VIEWS = {"first": 56, "last": 56, "inside": 48, "echo": 24, "joint": 24, "around": 16}
DROPOUT = 0.2
# How often a word is made to seem unknown, so that its spelling and its context must speak.
FORGET_LEXICON, FORGET_WORD = 0.1, 0.03


class Tagger(nn.Module):
    def __init__(self, embeddings: Embeddings) -> None:
        super().__init__()
        self.embeddings = embeddings
        self.narrow_pieces = nn.Linear(embeddings.pieces.shape[1], PIECE, bias=False)
        # A lexicon that another network has narrowed stays as it is, so that both can share it.
        width = embeddings.lexicon.shape[1]
        self.narrow_lexicon = (
            nn.Identity() if width == LEXICON else nn.Linear(width, LEXICON, bias=False)
        )
        self.traits = nn.EmbeddingBag(TRAIT_ROWS, TRAIT, mode="sum")
        self.marks = nn.EmbeddingBag(2 * MARK_ROWS, MARK, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.05)
        nn.init.normal_(self.marks.weight, std=0.5)
        self.layers = nn.ModuleDict(
            {
                "word": nn.Linear(2 * PIECE + 2 * LEXICON + TRAIT, WORD),
                "token": nn.Linear((2 * REACH + 1) * (WORD + MARK), TOKEN),
                **{view: nn.Linear(TOKEN, width) for view, width in VIEWS.items()},
                "candidate": nn.Linear(sum(VIEWS.values()), CANDIDATE),
                "kind": nn.Linear(CANDIDATE, len(KINDS)),
            }
        )

    def forward(self, batch: Batch) -> Tensor:
        """For each candidate, the log probability of each kind."""
        candidates = self._read_candidates(batch, self._read_tokens(batch))
        return (
            self.layers["kind"](self.layers["candidate"](candidates).relu()).float().log_softmax(1)
        )

    def _read_words(self, batch: Batch) -> Tensor:
        pieces = self.narrow_pieces(self.embeddings.pieces.index_select(0, batch.pieces))
        every = torch.arange(len(pieces))
        lexicon = self.narrow_lexicon(functional.embedding(batch.lexicon, self.embeddings.lexicon))
        parts = (
            pieces.index_select(0, batch.piece_starts),
            functional.embedding_bag(every, pieces, batch.piece_starts, mode="mean"),
            self._forget(lexicon.flatten(1), FORGET_LEXICON),
            self.traits(batch.traits),
        )
        return self.layers["word"](self._drop(torch.cat(parts, 1))).relu()

    def _read_tokens(self, batch: Batch) -> Tensor:
        words = self._forget(self._read_words(batch).index_select(0, batch.words), FORGET_WORD)
        places = torch.cat((words, self.marks(batch.marks)), 1)
        windows = (batch.centres[:, None] + torch.arange(-REACH, REACH + 1)).flatten()
        seen = places.index_select(0, windows).view(len(batch.centres), -1)
        return self._drop(self.layers["token"](seen).relu())

    def _read_candidates(self, batch: Batch, tokens: Tensor) -> Tensor:
        view = {name: self.layers[name](tokens).float() for name in VIEWS}
        firsts, stops = batch.firsts, batch.lasts + 1
        inside = torch.cat((view["inside"], _group_means(view["echo"], batch.spellings)), 1)
        parts = (
            view["first"].index_select(0, firsts),
            view["last"].index_select(0, batch.lasts),
            _range_means(inside, firsts, stops),
            _range_sums(view["joint"], firsts + 1, stops),
            _range_means(view["around"], batch.befores, batch.afters),
        )
        return torch.cat(parts, 1)

    def _drop(self, values: Tensor) -> Tensor:
        return (
            values * (torch.rand_like(values) > DROPOUT) / (1 - DROPOUT)
            if self.training
            else values
        )

    def _forget(self, rows: Tensor, share: float) -> Tensor:
        return rows * (torch.rand(len(rows), 1) > share) if self.training else rows

    @torch.no_grad()
    def export(self) -> dict[str, NDArray[Any]]:
        """The arrays that the product loads: the big tables in 8 bits, the rest in 16."""
        pieces, piece_steps = _quantised(self.narrow_pieces(self.embeddings.pieces))
        lexicon, lexicon_steps = _quantised(self.narrow_lexicon(self.embeddings.lexicon))
        weights = {"traits": self.traits.weight, "marks": self.marks.weight}
        for name, layer in self.layers.items():
            weights |= {f"{name}.weight": layer.weight.T, f"{name}.bias": layer.bias}
        # The first layer takes over the tables' scales.
        steps = (piece_steps, piece_steps, lexicon_steps, lexicon_steps, torch.ones(TRAIT))
        weights["word.weight"] = weights["word.weight"] * torch.cat(steps)[:, None]
        return {
            "piece_names": np.frombuffer("\n".join(self.embeddings.piece_rows).encode(), np.uint8),
            "pieces": pieces,
            "lexicon_keys": self.embeddings.lexicon_keys,
            "lexicon": lexicon,
            **{
                name: values.detach().half().contiguous().numpy()
                for name, values in weights.items()
            },
        }


def _quantised(table: Tensor) -> tuple[NDArray[np.int8], Tensor]:
    steps = table.abs().amax(0) / 127
    return (table / steps).round().to(torch.int8).numpy(), steps


def _range_sums(rows: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
    totals = functional.pad(rows.cumsum(0), (0, 0, 1, 0))
    return totals.index_select(0, stops) - totals.index_select(0, starts)


def _range_means(rows: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
    return _range_sums(rows, starts, stops) / (stops - starts)[:, None]


def _group_means(rows: Tensor, groups: Tensor) -> Tensor:
    sums = torch.zeros_like(rows).index_add(0, groups, rows)
    return sums.index_select(0, groups) / groups.bincount()[groups, None]
