"""Weigh the recogniser's votes with the site's evidence, and give each string one type or none."""

from math import exp
from typing import NamedTuple

from corder.base.entities import EntityType
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.features import Features, SitePriors, features_of, name_stats
from corder.extract.ner.signals import Signal
from corder.extract.site_stats import SiteStats

_TYPES: tuple[EntityType, ...] = ("person", "organization", "project")
_PRIOR = (0.0, 0.0, -2.7)

# fmt: off
WEIGHTS: dict[str, tuple[float, float, float]] = {
    # What each feature adds to the log odds of a person, an organization and a project.
    "tagged person":              ( 1.0,  0.0,  0.0),
    "tagged organization":        ( 0.0,  1.0, -0.2),
    "tagged thing":               ( 0.0,  0.0,  0.5),
    "tagged place":               ( 0.0, -1.5, -1.0),
    "tagged no person":           (-0.5,  0.0,  0.0),

    Signal.AUTHOR:                (20.0,  0.0,  0.0),
    Signal.TEAM_AUTHOR:           ( 0.0, 20.0,  0.0),
    Signal.MARKED_PERSON:         ( 9.0,  0.0,  0.0),
    Signal.MARKED_ORGANIZATION:   ( 0.0,  9.0,  0.0),
    Signal.MARKED_PROJECT:        ( 0.0,  0.0,  9.0),
    Signal.PROFILE:               ( 4.5,  0.0,  0.0),
    Signal.ACCOUNT_LINK:          ( 3.0,  0.0,  0.0),
    Signal.CITED:                 ( 4.5,  0.0,  0.0),
    Signal.OWN_PAGE:              ( 0.0, -2.0,  8.0),
    Signal.PROJECT_TITLE:         (-4.0, -2.0,  6.5),

    Signal.TITLED:                ( 2.5, -1.0, -1.0),
    Signal.PERSON_CUE:            ( 1.0,  0.0, -1.0),
    Signal.AMONG_PEOPLE:          ( 1.5, -0.5, -1.0),
    Signal.AFFILIATED:            ( 1.5, -1.0, -1.0),
    Signal.AFFILIATION:           (-1.5,  2.5, -1.0),
    Signal.ORGANIZATION_CUE:      (-0.5,  1.2, -1.0),
    Signal.SOFTWARE_CUE:          (-1.0, -0.3,  2.5),
    Signal.PROJECT_NOUN:          (-1.5, -0.5,  2.5),
    Signal.VERSIONED:             (-3.0, -3.0,  2.5),
    Signal.TERM_CUE:              (-1.0, -0.5, -2.0),
    Signal.EVENT_CUE:             ( 0.0, -2.5, -1.5),
    Signal.CODE:                  (-2.0, -2.0, -3.0),
    Signal.COUNTABLE:             (-1.5, -1.0, -3.0),
    Signal.ARTICLE:               (-1.5,  0.0, -1.0),

    "organization word":          (-4.0,  4.0, -2.0),
    "unit word":                  (-3.0,  2.3, -2.0),
    "thing word":                 (-2.0, -3.0, -3.0),
    "generic word":               (-6.0, -6.0, -6.0),
    "full name":                  ( 0.5,  0.0, -0.5),
    "known first name":           ( 1.0,  0.0,  0.0),
    "odd phrase":                 (-2.0,  0.0, -1.0),
    "all capitals":               ( 0.0, -1.5, -1.0),
    "plural":                     ( 0.0, -0.3, -2.0),
    "one word":                   (-0.5,  0.0,  0.0),
    "rare on a technical site":   ( 0.0, -2.0,  0.0),
    "acronym":                    (-3.0, -0.5, -1.2),
    "plural acronym":             ( 0.0, -3.0, -3.0),
    "inner capital":              (-1.0, -0.7,  0.5),
    "digit":                      (-3.0, -1.5,  0.0),
    "starts with a digit":        ( 0.0,  0.0, -3.0),
    "adjective":                  ( 0.0,  0.0, -3.0),
    "ordinary word":              (-4.0, -3.0, -4.0),
    "ordinary words":             (-1.5, -1.0, -3.0),
    "capital only at the start":  (-1.0, -2.0, -3.0),
}
# fmt: on


class TypePrediction(NamedTuple):
    type: EntityType | None
    occurrences: int


Predictions = dict[str, TypePrediction]
Link = tuple[str, str]
"""Two strings that the text ties together."""


def classify(site: SiteStats, threshold: float, usage: CaseStats) -> Predictions:
    """A verdict on each spelling of each string that may be a name."""
    names = name_stats(site)
    priors = SitePriors.of(names)
    predictions: Predictions = {}
    for name in names:
        kind = _likeliest(features_of(name, usage, priors), threshold)
        predictions |= {text: TypePrediction(kind, count) for text, count in name.spellings.items()}
    return predictions


def _likeliest(features: Features, threshold: float) -> EntityType | None:
    person, organization, project = _PRIOR
    for feature, value in features.items():
        if value and (weights := WEIGHTS.get(feature)):
            person += value * weights[0]
            organization += value * weights[1]
            project += value * weights[2]
    scores = [person, organization, project]
    best = max(scores)
    return _TYPES[scores.index(best)] if 1 / (1 + exp(-best)) >= threshold else None
