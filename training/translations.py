"""Finds the English words nearest in meaning to each common word of another language.

A multilingual sentence encoder reads each word alone. The product then gives a word the mean of
its translations' vectors, so all languages share the English table. See docs/model-card.md.
"""

import argparse
from collections.abc import Sequence

import numpy as np
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from corder.text.vectors import FULL_SHARE, english_table, translations_file
from corder.text.wordlists import word_set, zipf
from corder.text.words import fold, word_key

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = 60_000
TRANSLATIONS = 3
LEAST_ENGLISH = 2.3
"""A Zipf frequency. The rarer words of the table are mostly names and identifiers."""
TEMPERATURE = 0.03
"""A translation whose cosine is this much lower counts about a third."""
FAMILIARITY = 0.015
"""Added to the cosine for each step of Zipf frequency, so that the plain word wins a tie."""
NEIGHBOURS = 10
"""For CSLS (Conneau et al., 2018), which discounts the words that are near to everything."""
_BATCH = 512


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+")
    languages = parser.parse_args().languages
    pieces, stop_words = english_table().pieces, word_set("stop-words")
    english = [w for w in pieces if len(w) > 2 and w not in stop_words and zipf(w) >= LEAST_ENGLISH]
    english = [word for word in english if word.isalpha()]
    targets = encode(english)
    for language in languages:
        words = own_words(language)
        priors = torch.tensor([_prior(word, language) for word in english])
        nearest, shares = translate(encode(list(words.values())), targets, priors)
        keys = np.array(list(map(word_key, words)), np.uint32)
        order = keys.argsort(kind="stable")
        np.savez(
            translations_file(language),
            keys=keys[order],
            rows=np.array([pieces[word] for word in english], np.uint16)[nearest[order]],
            shares=np.rint(FULL_SHARE * shares[order]).astype(np.uint8),
        )
        print(f"{language}: {len(words):,} words", flush=True)


def own_words(language: str) -> dict[str, str]:
    """The commonest words, less those that English uses more, each under its folded form."""
    words: dict[str, str] = {}
    capitalised = "capitalised" in word_set("phrase-words", language)
    for word in wordfreq.iter_wordlist(language):
        is_own = word not in word_set("stop-words", language) and zipf(word, language) > zipf(word)
        if is_own and len(word) > 2 and word.isalpha() and fold(word).isascii():
            words.setdefault(fold(word), word.capitalize() if capitalised else word)
        if len(words) == WORDS:
            break
    return words


def _prior(word: str, language: str) -> float:
    """The English table has foreign words too, such as "universidad". They translate nothing."""
    return FAMILIARITY * zipf(word) if zipf(word) + 1 > zipf(word, language) else -torch.inf


@torch.no_grad()
def encode(words: Sequence[str]) -> torch.Tensor:
    """Centred, since each language has a direction of its own, and at length 1."""
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    order = np.argsort([len(ids) for ids in tokenizer(list(words)).input_ids], kind="stable")
    vectors = torch.zeros(len(words), model.config.hidden_size)
    for rows in np.array_split(order, 1 + len(words) // _BATCH):
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = model(**batch).last_hidden_state
        vectors[rows] = (states * batch.attention_mask[..., None]).sum(1).float()
    vectors = torch.nn.functional.normalize(vectors)
    return torch.nn.functional.normalize(vectors - vectors.mean(0))


def translate(
    sources: torch.Tensor, targets: torch.Tensor, priors: torch.Tensor
) -> tuple[np.ndarray, np.ndarray]:
    """For each source, the rows of its nearest targets, and their shares."""
    crowding = torch.cat(
        [(part @ sources.T).topk(NEIGHBOURS).values.mean(1) for part in targets.split(_BATCH)]
    )
    penalty = crowding / 2 - priors
    best = [(part @ targets.T - penalty).topk(TRANSLATIONS) for part in sources.split(_BATCH)]
    scores, rows = (torch.cat(parts) for parts in zip(*best, strict=True))
    return rows.numpy(), (scores / TEMPERATURE).softmax(1).numpy()


if __name__ == "__main__":
    main()
