"""Between the passes: decide from the whole site's evidence which strings are whose names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from corder.base.entities import Entity, EntityType
from corder.base.settings import Settings
from corder.extract.keyphrases.tagging import English
from corder.extract.keyphrases.topics import discover_topics
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.classifier import (
    Link,
    Predictions,
    TypePrediction,
    classify,
    classify_acronyms,
)
from corder.extract.ner.forms import make_gazetteer
from corder.extract.ner.gazetteer import Gazetteer
from corder.extract.ner.handles import classify_handles
from corder.extract.ner.shapes import core
from corder.extract.ner.signals import Signal, pair, unpair
from corder.extract.resolution.records import Forgotten, ListedName, MergeCandidate, TypedName
from corder.extract.resolution.resolve import resolve_entities
from corder.extract.site_stats import SiteStats

_FEWEST_FOR_A_WEBMASTER = 3
_MANY_BEARERS = 5

Variants = dict[str, list[str]]
"""By key, the spellings of forgotten people that were not known to be theirs."""


class SiteModel(Struct, frozen=True):
    """What the rules and the user's lists make of a site, before any decision."""

    entities: dict[str, Entity]
    gazetteer: Gazetteer
    merge_candidates: tuple[MergeCandidate, ...]


def learn(
    site: SiteStats,
    settings: Settings,
    listed: Sequence[ListedName],
    forgotten: Sequence[Forgotten],
    english: English,
) -> tuple[SiteModel, Variants]:
    topics = discover_topics(site, settings.topics, english)
    with english.progress.task("Learning names"):
        usage = CaseStats.of(site)
        predictions, links = _predictions(site, settings.names.threshold, usage)
        rosters = _rosters(site)
        accepted = [
            TypedName(text, kind, count, tuple(rosters.get(text, ())))
            for text, (kind, count) in predictions.items()
            if kind
        ]
        rejected = [text for text, prediction in predictions.items() if not prediction.type]
        candidates, links = [*accepted, *topics.candidates], [*links, *topics.links]
        joined = resolve_entities(candidates, listed, links, forgotten)
        gazetteer = make_gazetteer(joined, rejected, usage, _webmasters(site))
    variants = defaultdict(list, joined.variants)
    for key, handle in map(unpair, site.counts(Signal.FORGOTTEN_HANDLE, 1)):
        variants[key].append(handle)
    return SiteModel(joined.entities, gazetteer, joined.merge_candidates), dict(variants)


def _predictions(
    site: SiteStats, threshold: float, usage: CaseStats
) -> tuple[Predictions, list[Link]]:
    """Each string's type, alone and then by what it stands for. The user's patterns win."""
    predictions = _without_pairs(classify(site, threshold, usage))
    acronyms, definitions = classify_acronyms(site, predictions)
    predictions |= acronyms | _shortened(predictions, usage)
    handles, owners = classify_handles(site, predictions, usage)
    return predictions | _unowned(site, predictions) | handles | _patterned(
        site
    ), definitions + owners


def _without_pairs(predictions: Predictions) -> Predictions:
    """The predictions, less strings that are two full names around a comma."""
    people = {text for text, (kind, _) in predictions.items() if kind == "person" and " " in text}

    def is_pair(text: str) -> bool:
        left, _, right = text.partition(", ")
        return left in people and right in people and f"{right} {left}" not in people

    return {text: prediction for text, prediction in predictions.items() if not is_pair(text)}


def _shortened(predictions: Predictions, usage: CaseStats) -> Predictions:
    """Predictions for short forms: Heron has the type of Project Heron."""
    cores = {
        core(text): kind for text, (kind, _) in predictions.items() if kind and kind != "person"
    }
    return {
        text: TypePrediction(cores[text], prediction.occurrences)
        for text, prediction in predictions.items()
        if not prediction.type and text in cores and not all(map(usage.is_everyday, text.split()))
    }


def _unowned(site: SiteStats, predictions: Predictions) -> Predictions:
    """No type for each lone first name that many people of the site bear."""
    people = [text for text, prediction in predictions.items() if prediction.type == "person"]
    full = {(words[0], words[-1]) for text in people if len(words := text.split()) > 1}
    bearers = Counter(word for name in full for word in name)
    authors = site.counts(Signal.AUTHOR, 1)
    return {
        text: TypePrediction(None, predictions[text].occurrences)
        for text in people
        if bearers[text] >= _MANY_BEARERS and text not in authors
    }


def _patterned(site: SiteStats) -> Predictions:
    matches = ((*unpair(joined), n) for joined, n in site.counts(Signal.PATTERN, 1).items())
    return {text: TypePrediction(cast(EntityType, kind), count) for kind, text, count in matches}


def _rosters(site: SiteStats) -> dict[str, list[str]]:
    rosters = defaultdict(list)
    for roster, name in map(unpair, site.counts(Signal.ROSTER, 1)):
        rosters[name].append(roster)
    return rosters


def _webmasters(site: SiteStats) -> Iterator[str]:
    """The authors whom the metadata of most of a host's pages names."""
    pages = site.counts(Signal.METADATA_AUTHOR, _FEWEST_FOR_A_WEBMASTER)
    for joined, count in pages.items():
        host, name = unpair(joined)
        if name and 2 * count > pages[pair(host, "")]:
            yield name
