"""A large pretrained recogniser labels prose for the small one to learn from."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from itertools import batched
from pathlib import Path
from typing import Any

import msgspec
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from corder.text.words import locate_words
from training.examples import Example, Name

TEACHER = "dslim/bert-base-NER"

_KINDS = {"O": "none", "PER": "person", "ORG": "organization", "LOC": "location", "MISC": "other"}
# A kind that the teacher gives this much probability is not held against the student.
_PLAUSIBLE = 0.1

Odds = dict[str, float]


def label(sentences: list[str], cache_folder: Path) -> dict[str, Example]:
    """Each sentence with its names. The answers are kept, since this is the slow step."""
    wanted = sorted(set(sentences), key=lambda sentence: (len(sentence), sentence))
    saved = cache_folder / f"{sha256(repr((TEACHER, wanted)).encode()).hexdigest()[:16]}.json"
    if not saved.exists():
        examples = [example for batch in batched(wanted, 32) for example in _label_batch(batch)]
        cache_folder.mkdir(parents=True, exist_ok=True)
        saved.write_bytes(msgspec.json.encode(examples))
    return {e.text: e for e in msgspec.json.decode(saved.read_bytes(), type=list[Example])}


@cache
def _teacher() -> tuple[Any, Any]:
    model = AutoModelForTokenClassification.from_pretrained(TEACHER, dtype=torch.bfloat16)
    return AutoTokenizer.from_pretrained(TEACHER), model.eval()


def _label_batch(sentences: tuple[str, ...]) -> Iterator[Example]:
    tokenizer, model = _teacher()
    pieces = tokenizer(list(sentences), padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        chances = model(**pieces).logits.float().softmax(-1).tolist()
    tags = [tag for _, tag in sorted(model.config.id2label.items())]
    for row, sentence in enumerate(sentences):
        _, starts, ends = locate_words(sentence)
        words = [
            (start, end, dict(zip(tags, chances[row][piece], strict=True)))
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
            if (piece := pieces.char_to_token(row, start)) is not None
        ]
        yield Example(sentence, tuple(_name(run) for run in _runs(words)))


def _runs(words: list[tuple[int, int, Odds]]) -> list[list[tuple[int, int, Odds]]]:
    """The words of each name."""
    runs: list[list[tuple[int, int, Odds]]] = []
    inside = False
    for start, end, odds in words:
        named = odds["O"] < 1 - _PLAUSIBLE
        begins = sum(odds[tag] for tag in odds if tag.startswith("B-")) > (1 - odds["O"]) / 2
        if named and (begins or not inside):
            runs.append([])
        if named:
            runs[-1].append((start, end, odds))
        inside = named
    return runs


def _name(run: list[tuple[int, int, Odds]]) -> Name:
    chances = dict.fromkeys(_KINDS.values(), 0.0)
    for _, _, odds in run:
        for tag, chance in odds.items():
            chances[_KINDS[tag.split("-")[-1]]] += chance / len(run)
    return Name(run[0][0], run[-1][1], tuple(k for k in chances if chances[k] >= _PLAUSIBLE))
