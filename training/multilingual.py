"""Train the name tagger for other languages: `python -m training.multilingual --help`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
import torch

from corder.extract.tagger.network import SpanClassifier
from training.embeddings import load_multilingual_embeddings
from training.examples import HELD_OUT_EVERY, read_sentences
from training.network import Tagger
from training.scores import report
from training.train import SEED, Corpus, train, training_part


def main() -> None:
    options = _options()
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    labelled = {path: read_sentences(path) for path in options.sentences}
    corpora = [Corpus("en", [training_part(read_sentences(path)) for path in options.english])]
    for language in sorted({path.stem for path in labelled}):
        sources = [examples for path, examples in labelled.items() if path.stem == language]
        corpora.append(Corpus(language, list(map(training_part, sources))))
    model = Tagger(load_multilingual_embeddings())
    train(model, corpora, options.epochs)
    arrays = model.export()
    np.savez(options.out, **{n: a for n, a in arrays.items() if not n.startswith("lexicon")})
    network = SpanClassifier(arrays)
    for path, examples in labelled.items():
        print(f"Held out of {path}: {report(network, examples[::HELD_OUT_EVERY], path.stem)}")


def _options() -> Namespace:
    parser = ArgumentParser(description="Train the multilingual tagger. See docs/model-card.md.")
    for name, meaning in (
        ("--sentences", "labelled sentences, as JSON Lines, each file named for its language"),
        ("--english", "labelled English sentences, since other languages quote English names"),
    ):
        parser.add_argument(name, nargs="+", type=Path, required=True, help=meaning)
    parser.add_argument("--epochs", type=int, default=24)
    parser.add_argument("--out", type=Path, default=Path("extract/tagger/multilingual.npz"))
    return parser.parse_args()


if __name__ == "__main__":
    main()
