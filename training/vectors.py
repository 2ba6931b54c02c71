"""Fits the static word vectors, so that a passage's sum points where a sentence encoder does.

Each word starts at the encoder's vector for that word alone. Ridge regression then moves them to
fit the encoder's vectors of whole passages. See docs/model-card.md for the text and the command.
"""

import argparse
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
import wordfreq
from huggingface_hub import hf_hub_download
from scipy import sparse
from tokenizers import Tokenizer

from corder.base.packing import fingerprint
from corder.extract.passages import PASSAGE_WORDS
from corder.text.vectors import DIMENSIONS, LEVELS, TABLE_FILE, Vectors, rows_of, unit
from corder.text.words import split_words, word_cache
from training.prose import read_documents

TEACHER, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
MOST_PASSAGES = 60_000
"""From one source, so that the largest does not set the subjects."""
WHOLE_WORDS = 25_000
"""Added to the teacher's own pieces, whose sums say little of words such as "formatter"."""
RIDGE, STEPS = 1.0, 8
HELD_OUT = 20
_LONGEST_TEXT, _BATCH_TOKENS = 128, 1024
_STEP_OF_LEVELS = 0.335
"""In standard deviations: the least squared error for 16 even levels (Max, 1960)."""


class Teacher:
    def __init__(self, cache: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
        import onnxruntime

        tokenizer = Tokenizer.from_file(_download("tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer, self._cache = tokenizer.compile(), cache
        self._session = onnxruntime.InferenceSession(_download("onnx/model_quantized.onnx"))
        self.pieces = Path(_download("vocab.txt")).read_text(encoding="utf-8").splitlines()

    def of_texts(self, texts: Sequence[str]) -> Vectors:
        path = self._cache / f"{fingerprint(chr(0).join(texts)):x}.npy"
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            tokens = [list(self._tokenizer.encode(text).ids)[:_LONGEST_TEXT] for text in texts]
            np.save(path, self._encode(tokens).astype(np.float16))
        return np.load(path).astype(np.float32)

    def of_pieces(self, pieces: Sequence[str]) -> Vectors:
        ids = {piece: id for id, piece in enumerate(self.pieces)}
        return self._encode([[ids["[CLS]"], ids[piece], ids["[SEP]"]] for piece in pieces])

    def _encode(self, tokens: Sequence[list[int]]) -> Vectors:
        """Texts of one length go together, so that none needs padding."""
        by_length, vectors = defaultdict(list), {}
        for at, own in enumerate(tokens):
            by_length[len(own)].append(at)
        for length, rows in by_length.items():
            for batch in np.array_split(rows, 1 + len(rows) * length // _BATCH_TOKENS):
                ids = np.array([tokens[at] for at in batch], np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": ids * 0 + 1,
                    "token_type_ids": ids * 0,
                }
                states = self._session.run(None, inputs)[0]
                vectors.update(zip(batch.tolist(), states.mean(axis=1), strict=True))
        return unit(np.array([vectors[at] for at in range(len(tokens))]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=TABLE_FILE)
    arguments = parser.parse_args()
    teacher = Teacher(arguments.cache)
    passages = [passage for source in arguments.text for passage in sample(source)]
    targets = teacher.of_texts(passages)
    axes = principal_axes(targets)
    targets = unit((targets - targets.mean(axis=0)) @ axes)

    own = [piece for piece in teacher.pieces if _is_plain(piece.removeprefix("##"))]
    added = whole_words(passages, set(own))
    alone = np.r_[teacher.of_pieces(own), teacher.of_texts(added)]
    start = np.r_[np.zeros((1, DIMENSIONS), np.float32), unit((alone - alone.mean(axis=0)) @ axes)]
    pieces = ["", *own, *added]

    counts = piece_counts(passages, {piece: row for row, piece in enumerate(pieces)})
    is_kept = np.arange(len(passages)) % HELD_OUT > 0
    table = fit(counts[is_kept], targets[is_kept], start)
    levels, scales = quantised(table)
    shipped = (levels - (LEVELS - 1) / 2) * scales[:, None]
    for name, one in (("unfitted", start), ("fitted", table), ("shipped", shipped)):
        cosines = (unit(counts[~is_kept] @ one) * targets[~is_kept]).sum(axis=1)
        print(f"{name}: mean cosine with the teacher on held-out passages {cosines.mean():.3f}")
    names = np.frombuffer("\n".join(pieces).encode(), np.uint8)
    np.savez(
        arguments.out, pieces=names, levels=LEVELS * levels[:, ::2] + levels[:, 1::2], scales=scales
    )


def sample(source: Path) -> list[str]:
    paragraphs = (paragraph for document in read_documents(source) for paragraph in document)
    passages = sorted({passage for paragraph in paragraphs for passage in _cut(paragraph.split())})
    Random(0).shuffle(passages)
    return passages[:MOST_PASSAGES]


def principal_axes(vectors: Vectors) -> Vectors:
    """The main directions, turned at random so that one scale suits all of a row's numbers."""
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -DIMENSIONS:]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    return (axes @ turn).astype(np.float32)


def whole_words(passages: Sequence[str], known: set[str]) -> list[str]:
    """The commonest words that the teacher splits, in the text or in English at large."""
    uses = Counter(word for passage in passages for word in set(split_words(passage)))
    total = uses.total()
    shares = Counter({word: count / total for word, count in uses.items() if count > 2})
    shares.update(wordfreq.get_frequency_dict("en"))
    chosen: dict[str, None] = {}
    for word in sorted(shares, key=lambda word: (-shares[word], word)):
        is_there = any(one in known or one in chosen for one in (word, word.removesuffix("s")))
        if _is_plain(word) and len(word) > 2 and not is_there:
            chosen[word] = None
    return list(chosen)[:WHOLE_WORDS]


def piece_counts(passages: Sequence[str], pieces: Mapping[str, int]) -> sparse.csr_array:
    """Passages by pieces. A word that comes n times counts the square root of n."""
    rows = word_cache(lambda word: rows_of(word, pieces))
    cells = [
        (count**0.5, at, row)
        for at, passage in enumerate(passages)
        for word, count in Counter(split_words(passage)).items()
        for row in rows(word)
    ]
    values, *places = zip(*cells, strict=True)
    return sparse.csr_array((values, places), (len(passages), len(pieces)), np.float32)


def fit(counts: sparse.csr_array, targets: Vectors, start: Vectors) -> Vectors:
    """The table, with each row weighted by its rarity.

    Only a sum's direction matters, so each round first scales the passages' sums to length 1.
    """
    uses = np.bincount(counts.indices, minlength=len(start))
    rarity = (np.log((counts.shape[0] + 1) / (uses + 1)) / np.log(counts.shape[0])).astype("f4")
    weighted, table = counts @ sparse.diags_array(rarity), start
    for _ in range(2):
        lengths = np.linalg.norm(weighted @ table, axis=1).clip(0.05)
        table = ridge(sparse.diags_array(1 / lengths) @ weighted, targets, start)
    return table * rarity[:, None]


def ridge(features: sparse.csr_array, targets: Vectors, start: Vectors) -> Vectors:
    """Ridge regression towards `start`, by conjugate gradients on all columns at once."""
    transposed = features.T.tocsr()
    diagonal = (features.power(2).sum(axis=0) + RIDGE)[:, None]
    table, residual = start.copy(), transposed @ (targets - features @ start)
    direction = residual / diagonal
    size = (residual * direction).sum(axis=0)
    for _ in range(STEPS):
        change = transposed @ (features @ direction) + RIDGE * direction
        step = size / (direction * change).sum(axis=0)
        table += step * direction
        residual -= step * change
        last, size = size, (residual**2 / diagonal).sum(axis=0)
        direction = residual / diagonal + size / last * direction
    return table


def quantised(table: Vectors) -> tuple[np.ndarray, Vectors]:
    """Each number's level, and each row's distance between levels."""
    scales = _STEP_OF_LEVELS * np.sqrt((table**2).mean(axis=1))
    levels = np.floor(table / scales.clip(1e-9)[:, None] + LEVELS / 2).clip(0, LEVELS - 1)
    return levels.astype(np.uint8), scales.astype(np.float32)


def _cut(words: Sequence[str]) -> Iterator[str]:
    parts = max(round(len(words) / PASSAGE_WORDS), 1) * (len(words) >= 3)
    for part in range(parts):
        yield " ".join(words[len(words) * part // parts : len(words) * (part + 1) // parts])


def _is_plain(word: str) -> bool:
    return word.isascii() and word.isalpha() and word.islower()


def _download(name: str) -> str:
    return hf_hub_download(TEACHER, name, revision=REVISION)


if __name__ == "__main__":
    main()
