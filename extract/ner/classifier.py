"""The name classifier: a logistic model over the tagger's votes and the site's signals."""

import csv
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from corder.base.entities import EntityType
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.features import Features, SitePriors, features_of, name_stats
from corder.extract.site_stats import SiteStats

CLASSES: tuple[EntityType, ...] = ("person", "organization", "project")
WEIGHTS_FILE = Path(__file__).with_name("weights.csv")
"""What each feature adds to the log odds of each class. `training/classifier.py` fits it."""


class TypePrediction(NamedTuple):
    type: EntityType | None
    occurrences: int


Predictions = dict[str, TypePrediction]
Link = tuple[str, str]
"""Two strings that the text ties together."""


def classify(site: SiteStats, threshold: float, usage: CaseStats) -> Predictions:
    """The predicted type, or None, of each spelling of each string that may be a name."""
    names = name_stats(site)
    priors = SitePriors.of(names)
    predictions: Predictions = {}
    for name in names:
        kind = _likeliest(features_of(name, usage, priors), threshold)
        predictions |= {text: TypePrediction(kind, count) for text, count in name.spellings.items()}
    return predictions


@cache
def read_weights(path: Path = WEIGHTS_FILE) -> dict[str, tuple[float, ...]]:
    _, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    return {feature: tuple(map(float, weights)) for feature, *weights in rows}


def _likeliest(features: Features, threshold: float) -> EntityType | None:
    table = read_weights()
    person = organization = project = 0.0
    for feature, value in features.items():
        if value and (weights := table.get(feature)):
            person += value * weights[0]
            organization += value * weights[1]
            project += value * weights[2]
    scores = [person, organization, project]
    best = max(scores)
    return CLASSES[scores.index(best)] if 1 / (1 + exp(-best)) >= threshold else None
