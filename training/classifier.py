"""Fit the name classifier's weights and write them: `python -m training.classifier --help`.

Each type is a logistic regression with a Gaussian prior around `classifier_priors.csv`. Labelled
prose has no bylines, markup or projects, so the priors carry what is known of those: a byline all
but settles a type, markup nearly does, and a cue word only shifts it. Only text that the tagger
never trained on is used.
"""

import csv
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from corder.base.settings import NameSettings
from corder.crawler.documents import Block, Document
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.classifier import CLASSES, WEIGHTS_FILE, read_weights
from corder.extract.ner.features import SitePriors, features_of, name_stats
from corder.extract.page import Words, make_page
from corder.extract.page_stats import page_stats
from corder.extract.site_stats import SiteStats
from training.examples import HELD_OUT_EVERY, Example, read_documents, read_sentences

Floats = NDArray[np.float64]

PRIORS = read_weights(Path(__file__).with_name("classifier_priors.csv"))
WIDTHS = {"person": 0.02, "organization": 0.05}
"""The prior's standard deviation for each labelled type. The labels are of news and encyclopedias.
Wider priors fit them better, but elsewhere they lose people who go by one name, and make
organizations of acronyms and section titles."""
INTERCEPT_WIDTH = 1.5


class Sample(NamedTuple):
    """A row for each string that may be a name."""

    features: Floats
    shares: Floats
    """For each of `WIDTHS`, the share of the string's occurrences that have that label."""
    weights: Floats


def main() -> None:
    options = _options()
    sentences = map(read_sentences, sorted(options.sentences.glob("*.jsonl")))
    sets = (*sentences, read_documents(options.documents))
    samples = [as_sample(examples[::HELD_OUT_EVERY]) for examples in sets]
    table = np.array(list(PRIORS.values()))
    for column, kind in enumerate(WIDTHS):
        at = CLASSES.index(kind)
        table[:, at] = fit(samples, column, table[:, at], WIDTHS[kind])
    with options.out.open("w", encoding="utf-8", newline="") as file:
        rows = ([name, *row] for name, row in zip(PRIORS, table.round(2).tolist(), strict=True))
        csv.writer(file, lineterminator="\n").writerows([("feature", *CLASSES), *rows])


def as_sample(examples: Sequence[Example]) -> Sample:
    """The features of one set's strings, with the set read as one site."""
    site = _site(examples)
    names, casing = name_stats(site), CaseStats.of(site)
    priors = SitePriors.of(names)
    labels = Counter((e.text[n.start : n.end], n.kinds) for e in examples for n in e.names)
    described = [features_of(name, casing, priors) for name in names]
    seen = np.array([sum(name.spellings.values()) for name in names])
    right = [[sum(labels[t, (k,)] for t in name.spellings) for k in WIDTHS] for name in names]
    features = np.array([[each.get(name, 0) for name in PRIORS] for each in described], float)
    # Users see a frequent name more often, but its occurrences are not independent evidence.
    return Sample(features, np.minimum(np.array(right) / seen[:, None], 1), np.sqrt(seen))


def fit(samples: Sequence[Sample], column: int, prior: Floats, width: float) -> Floats:
    """The weights of greatest posterior probability.

    Each set has an intercept of its own, since its share of names says nothing of a site's.
    """
    which = np.repeat(np.eye(len(samples)), [len(each.weights) for each in samples], axis=0)
    features, shares, counts = map(np.concatenate, zip(*samples, strict=True))
    features, shares = np.hstack([features, which]), shares[:, column]
    mean = np.append(prior, np.zeros(len(samples)))
    widths = np.append(np.full(len(prior), width), np.full(len(samples), INTERCEPT_WIDTH))

    def objective(weights: Floats) -> tuple[float, Floats]:
        odds, away = features @ weights, (weights - mean) / widths
        loss = counts @ (np.logaddexp(0, odds) - shares * odds) + away @ away / 2
        return loss, features.T @ (counts * (expit(odds) - shares)) + away / widths

    return minimize(objective, mean, jac=True, method="L-BFGS-B").x[: len(prior)]


def _site(examples: Sequence[Example]) -> SiteStats:
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        words = Words.of(make_page("", Document(tuple(map(Block, example.text.split("\n"))))))
        for signal, counts in page_stats(words, NameSettings()).items():
            sums[signal].update(counts)
    return SiteStats(
        pages=len(examples),
        words=sum(len(example.text.split()) for example in examples),
        counts=lambda signal, least: {t: n for t, n in sorted(sums[signal].items()) if n >= least},
        samples=lambda phrases, _: dict.fromkeys(phrases, ()),
        cached_tags=lambda texts, tag: tag(texts),
    )


def _options() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=Path, required=True, help="as for training.train")
    parser.add_argument("--documents", type=Path, required=True, help="as for training.train")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    return parser.parse_args()


if __name__ == "__main__":
    main()
