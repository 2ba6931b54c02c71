"""Weigh the recogniser's votes with the site's evidence, and give each string one type or none."""

from math import exp
from typing import NamedTuple

from corder.base.entities import EntityType
from corder.extract.evidence import Site
from corder.extract.names.casing import Usage
from corder.extract.names.features import (
    Features,
    Signals,
    describe,
    gather,
    odds,
    sightings,
    vote,
)
from corder.extract.names.signals import Signal

_TYPES: tuple[EntityType, ...] = ("person", "organization", "project")

# fmt: off
WEIGHTS: dict[str, tuple[float, float, float]] = {
    # What each feature adds to the log odds of a person, an organization and a project.
    "any string":                 ( 0.0,  0.0, -2.5),
    "tagged person":              ( 1.0,  0.0,  0.0),
    "tagged organization":        ( 0.0,  1.0,  0.0),
    "tagged thing":               ( 0.0,  0.0,  0.5),

    Signal.AUTHOR:                (20.0,  0.0,  0.0),
    Signal.TEAM_AUTHOR:           ( 0.0, 20.0,  0.0),
    Signal.MARKED_PERSON:         ( 9.0,  0.0,  0.0),
    Signal.MARKED_ORGANIZATION:   ( 0.0,  9.0,  0.0),
    Signal.MARKED_PROJECT:        ( 0.0,  0.0,  9.0),
    Signal.PROFILE:               ( 4.5,  0.0,  0.0),
    Signal.CITED:                 ( 4.5,  0.0,  0.0),
    Signal.OWN_PAGE:              ( 0.0, -2.0,  9.0),
    Signal.PROJECT_TITLE:         (-4.0, -2.0,  7.0),

    Signal.TITLED:                ( 2.5, -1.0, -1.0),
    Signal.PERSON_CUE:            ( 1.0,  0.0, -1.0),
    Signal.AMONG_PEOPLE:          ( 1.5, -0.5, -1.0),
    Signal.AFFILIATED:            ( 1.5, -1.0, -1.0),
    Signal.AFFILIATION:           (-1.0,  2.0, -1.0),
    Signal.ORGANIZATION_CUE:      (-0.5,  1.5, -1.0),
    Signal.SOFTWARE_CUE:          (-1.5, -1.5,  2.0),
    Signal.PROJECT_NOUN:          (-1.5, -1.0,  3.0),
    Signal.VERSIONED:             (-3.0, -3.0,  2.5),
    Signal.COUNTABLE:             (-1.5, -0.5, -1.0),
    Signal.CODE:                  (-2.0, -2.0,  0.0),

    "organization word":          (-4.0,  3.5, -2.0),
    "unit word":                  (-3.0,  2.0, -2.0),
    "thing word":                 (-2.0, -3.0, -3.0),
    "full name":                  ( 0.5,  0.0,  0.0),
    "odd phrase":                 (-2.0,  0.0, -1.0),
    "one word":                   (-0.5,  0.0,  0.0),
    "acronym":                    (-3.0, -0.5,  0.0),
    "inner capital":              (-1.0,  0.0,  1.0),
    "digit":                      (-3.0, -1.5,  0.0),
    "ordinary word":              (-3.0, -2.0, -2.0),
    "ordinary words":             (-1.5, -1.0, -2.0),
}
# fmt: on


class Verdict(NamedTuple):
    type: EntityType | None
    sightings: int


def judge(site: Site, threshold: float, usage: Usage) -> dict[str, Verdict]:
    return {
        text: _verdict(signals, _features(text, signals, usage), threshold)
        for text, signals in gather(site).items()
    }


def _features(text: str, signals: Signals, usage: Usage) -> Features:
    organization, other = vote(signals, Signal.ORGANIZATION), vote(signals, Signal.OTHER)
    return describe(text, signals, usage) | {
        "any string": 1,
        "tagged person": odds(vote(signals, Signal.PERSON)),
        "tagged organization": odds(organization),
        "tagged thing": odds(min(organization + other, 1)),
    }


def _verdict(signals: Signals, features: Features, threshold: float) -> Verdict:
    scores = [
        sum(WEIGHTS[name][at] * value for name, value in features.items() if name in WEIGHTS)
        for at in range(3)
    ]
    best = max(scores)
    sure = 1 / (1 + exp(-best)) >= threshold
    return Verdict(_TYPES[scores.index(best)] if sure else None, sightings(signals))
