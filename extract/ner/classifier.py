"""The name classifier: a logistic model over the tagger's votes and the site's signals."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from math import exp
from pathlib import Path
from typing import NamedTuple

from corder.base.entities import EntityType
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.features import Features, SitePriors, features_of, name_stats
from corder.extract.ner.shapes import head
from corder.extract.ner.signals import Signal, unpair
from corder.extract.site_stats import SiteStats
from corder.text.acronyms import initials

CLASSES: tuple[EntityType, ...] = ("person", "organization", "project")
WEIGHTS_FILE = Path(__file__).with_name("weights.csv")
"""What each feature adds to the log odds of each class. `training/classifier.py` fits it."""

_SHORTEST_UNDEFINED = 3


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


def classify_acronyms(site: SiteStats, predictions: Predictions) -> tuple[Predictions, list[Link]]:
    """New predictions for acronyms, and each accepted one's link to its long form."""
    employers, tools = site.counts(Signal.AFFILIATION, 1), site.counts(Signal.PROJECT_NOUN, 1)
    settled: Predictions = {}
    links = []
    for acronym, name in sorted(_definitions(site).items()):
        kind, own = predictions[name].type, predictions[acronym].type
        # Where the name is rejected, only firm evidence on the acronym itself still counts.
        if not kind and own == "project" and acronym in tools:
            continue
        if not kind and own == "organization" and acronym in employers and head(name) is None:
            kind = own
        settled |= {
            text: TypePrediction(kind, predictions[text].occurrences) for text in (acronym, name)
        }
        links += [(acronym, name)] if kind else []
    return dict(_spelling_organizations(predictions)) | settled, links


def _definitions(site: SiteStats) -> dict[str, str]:
    """Each acronym's most frequent definition."""
    definitions: dict[str, Counter[str]] = defaultdict(Counter)
    for joined, count in site.counts(Signal.DEFINITION, 1).items():
        acronym, name = unpair(joined)
        definitions[acronym][name] = count
    return {acronym: names.most_common(1)[0][0] for acronym, names in definitions.items()}


def _spelling_organizations(predictions: Predictions) -> Iterator[tuple[str, TypePrediction]]:
    """Undefined acronyms that are the initials of an institute, a company or the like."""
    for text, prediction in predictions.items():
        if prediction.type == "organization" and head(text) in ("organization", "unit"):
            acronym = initials(text).upper()
            own = predictions.get(acronym)
            if own and not own.type and len(acronym) >= _SHORTEST_UNDEFINED:
                yield acronym, TypePrediction("organization", own.occurrences)
