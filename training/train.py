"""Train the name tagger and write its weights: `python -m training.train --help`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import batched, chain, starmap
from pathlib import Path
from random import Random

import numpy as np
import torch
from msgspec import Struct

from corder.extract.tagger.network import SpanClassifier
from training.batches import Batch, Batcher, Lesson, make_lesson
from training.embeddings import load_embeddings
from training.examples import HELD_OUT_EVERY, Example, join, read_documents, read_sentences
from training.invent import Inventor
from training.network import Tagger
from training.prose import choose_sentences
from training.scores import report
from training.teacher import label
from training.technical import Glossary

SEED = 0
WORDS_PER_SOURCE = 100_000
INVENTED_PAGES = 2_500
SWAPPED_SHARES = (0.0, 0.0, 0.3, 0.7)
BATCH_TOKENS = 768
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.1


class Corpus(Struct, frozen=True):
    """The text of one language."""

    language: str
    labelled: list[list[Example]]
    """By source, what people labelled."""
    taught: list[Example] = []


def main() -> None:
    options = _options()
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    labelled = {
        path.stem: read_sentences(path) for path in sorted(options.sentences.glob("*.jsonl"))
    }
    labelled["documents"] = read_documents(options.documents)
    corpus = Corpus("en", list(map(training_part, labelled.values())), list(_taught(options)))
    model = Tagger(load_embeddings(options.vectors))
    train(model, [corpus], options.epochs)
    np.savez(options.out, **model.export())
    with np.load(options.out) as arrays:
        network = SpanClassifier(arrays)
    for name, examples in labelled.items():
        print(f"Held out of {name}: {report(network, examples[::HELD_OUT_EVERY])}")


def training_part(examples: list[Example]) -> list[Example]:
    return [example for at, example in enumerate(examples) if at % HELD_OUT_EVERY]


def train(model: Tagger, corpora: list[Corpus], epochs: int) -> None:
    random = Random(SEED)
    inventors = [Inventor(chain(*c.labelled, c.taught), random) for c in corpora]
    batcher = Batcher(model.embeddings)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    for epoch in range(epochs):
        pages = [
            (page, corpus.language)
            for corpus, inventor in zip(corpora, inventors, strict=True)
            for page in _varied(corpus, inventor, random)
        ]
        random.shuffle(pages)
        groups = list(_groups(filter(None, starmap(make_lesson, pages))))
        total = 0.0
        for step, lessons in enumerate(groups):
            optimizer.param_groups[0]["lr"] = _rate((epoch + step / len(groups)) / epochs)
            total += _learn(model, optimizer, batcher.batch(lessons))
        print(f"Epoch {epoch + 1}: loss {total / len(groups):.6f}", flush=True)


def _varied(corpus: Corpus, inventor: Inventor, random: Random) -> list[Example]:
    """One epoch's pages: some with other names swapped in, and in English some invented."""
    pages = [page for source in corpus.labelled for page in _pages(source, random)] + corpus.taught
    pages = [inventor.swap_names(page, random.choice(SWAPPED_SHARES)) for page in pages]
    return pages + [inventor.page() for _ in range(INVENTED_PAGES * (corpus.language == "en"))]


def _learn(model: Tagger, optimizer: torch.optim.Optimizer, batch: Batch) -> float:
    """One step towards any of each candidate's right kinds. Returns the loss."""
    with torch.autocast("cpu", torch.bfloat16):
        chances = model(batch)
    loss = -chances.masked_fill(~batch.right, -torch.inf).logsumexp(1).sum() / BATCH_TOKENS
    optimizer.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    return loss.item()


def _rate(progress: float) -> float:
    """A short warm-up, then a straight line down."""
    return LEARNING_RATE * min(progress / 0.03, 1 - progress)


def _taught(options: Namespace) -> Iterator[Example]:
    """Short pages of the unlabelled prose, as the teacher labels them."""
    glossary = Glossary(path for path in options.technical if path.suffix == ".dz")
    for source in options.news + options.technical:
        documents = choose_sentences(source, WORDS_PER_SOURCE, SEED)
        examples = label([s for sentences in documents for s in sentences], options.cache)
        for sentences in documents:
            for some in batched(sentences, 8):
                page = join((examples[s] for s in some), "\n")
                yield glossary.correct(page) if source in options.technical else page


def _pages(examples: list[Example], random: Random) -> Iterator[Example]:
    """Lone sentences, and a few together, so that the network expects either."""
    at = 0
    while at < len(examples):
        size = 1 if "\n" in examples[at].text else random.choice((1, 1, 2, 4))
        page = join(examples[at : at + size], "\n")
        yield Example(page.text.replace("\n", random.choice(" \n")), page.names, page.rest)
        at += size


def _groups(lessons: Iterator[Lesson]) -> Iterator[list[Lesson]]:
    group: list[Lesson] = []
    tokens = 0
    for lesson in lessons:
        group.append(lesson)
        tokens += len(lesson.scene.centres)
        if tokens >= BATCH_TOKENS:
            yield group
            group, tokens = [], 0


def _options() -> Namespace:
    parser = ArgumentParser(description="Train the name tagger. See docs/model-card.md.")
    for name, count, meaning in (
        ("--sentences", None, "a folder of labelled sentences, as JSON Lines"),
        ("--documents", None, "labelled documents, as JSON Lines"),
        ("--news", "+", "unlabelled general prose, as JSON Lines"),
        ("--technical", "+", "unlabelled technical prose: folders of HTML, or .dict.dz files"),
        ("--vectors", None, "the folder of spaCy's en_core_web_lg"),
        ("--cache", None, "a folder in which to keep the teacher's answers"),
    ):
        parser.add_argument(name, nargs=count, type=Path, required=True, help=meaning)
    parser.add_argument("--epochs", type=int, default=14)
    parser.add_argument("--out", type=Path, default=Path("extract/tagger/weights.npz"))
    return parser.parse_args()


if __name__ == "__main__":
    main()
