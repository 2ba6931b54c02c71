"""Between the passes: decide from the whole site's evidence which strings are whose names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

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
from corder.extract.ner.identities import namesakes_by_orcid, same_people
from corder.extract.ner.ownership import own_names, tools
from corder.extract.ner.shapes import core
from corder.extract.ner.signals import Signal, pair, unpair
from corder.extract.ner.vetoes import vetoes, without_pairs
from corder.extract.resolution.records import Forgotten, ListedName, MergeCandidate, TypedName
from corder.extract.resolution.resolve import resolve_entities
from corder.extract.site_stats import SiteStats
from corder.text.words import name_key

_FEWEST_FOR_A_WEBMASTER = 3
_PROFILE_USES = 1_000_000
"""So many that a person is called what their profile calls them."""
_REFERENCE_USES = 20
"""A reference has a name as its bearer publishes it, where a list may turn it round."""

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
        predictions, links, own = _predictions(site, settings.names.threshold, usage)
        people = {text for text, (kind, _) in predictions.items() if kind == "person"}
        links += same_people(site, listed, people)
        listed = [*listed, *_inferred_rows(site, own, listed)]
        accepted = _accepted(site, predictions)
        rejected = [text for text, prediction in predictions.items() if not prediction.type]
        candidates, links = [*accepted, *topics.candidates], [*links, *topics.links]
        joined = resolve_entities(candidates, listed, links, forgotten)
        gazetteer = make_gazetteer(joined, rejected, usage, _webmasters(site))
    variants = defaultdict(list, joined.variants)
    for key, handle in map(unpair, site.counts(Signal.FORGOTTEN_HANDLE, 1)):
        variants[key].append(handle)
    marked = {id for name in own[:1] for id in joined.forms.get(name, ())}
    entities = joined.entities | {id: replace(joined.entities[id], own=True) for id in marked}
    return SiteModel(entities, gazetteer, joined.merge_candidates), dict(variants)


def _predictions(
    site: SiteStats, threshold: float, usage: CaseStats
) -> tuple[Predictions, list[Link], list[str]]:
    """Each string's type, the links between strings, and the organisation's own names.

    A string is judged alone, and then by what it stands for. The user's patterns win.
    """
    predictions = without_pairs(classify(site, threshold, usage))
    acronyms, definitions = classify_acronyms(site, predictions)
    predictions |= acronyms | _shortened(predictions, usage)
    own = own_names(site, predictions)
    itself = {text: TypePrediction("organization", predictions[text].occurrences) for text in own}
    handles, owners = classify_handles(site, predictions | itself, usage)
    predictions |= vetoes(site, predictions, usage) | tools(site, predictions) | handles | itself
    links = [*definitions, *(link for link in owners if itself.keys().isdisjoint(link))]
    return predictions | _patterned(site), links, own


def _accepted(site: SiteStats, predictions: Predictions) -> list[TypedName]:
    rosters = _rosters(site)
    kinds = Signal.OWN_PROFILE, Signal.IN_REFERENCE, Signal.AUTHOR
    profiled, cited, signed = (site.counts(kind, 1) for kind in kinds)

    def weight(text: str) -> int:
        stated = _PROFILE_USES * (text in profiled) + _REFERENCE_USES * cited.get(text, 0)
        return stated + signed.get(text, 0)

    return [
        TypedName(text, kind, count + weight(text) * (kind == "person"), (*rosters.get(text, ()),))
        for text, (kind, count) in predictions.items()
        if kind
    ]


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


def _patterned(site: SiteStats) -> Predictions:
    matches = ((*unpair(joined), n) for joined, n in site.counts(Signal.PATTERN, 1).items())
    return {text: TypePrediction(cast(EntityType, kind), count) for kind, text, count in matches}


def _inferred_rows(
    site: SiteStats, own: Sequence[str], listed: Sequence[ListedName]
) -> list[ListedName]:
    """Rows like a user's, for the names that records part or join, and the organisation's own.

    A name that the user has listed gets none.
    """
    rows = [ListedName("organization", name, tuple(own[1:])) for name in own[:1]]
    for name, key, *handles in (row.split("\t") for row in site.counts(Signal.NAMESAKE, 1)):
        marked = tuple(f"@{handle.removeprefix('@')}" for handle in handles)
        rows.append(ListedName("person", name, marked, key.replace("#", "/")))
    rows += namesakes_by_orcid(site)
    namesakes = {row.name for row in rows}
    aliases = (one for one in map(unpair, site.counts(Signal.ALIAS, 1)) if one[0] not in namesakes)
    rows += [ListedName("person", name, (alias,)) for name, alias in aliases]
    taken = {name_key(name) for row in listed for name in (row.name, *row.aliases)}
    return [
        replace(row, is_inferred=True)
        for row in rows
        if taken.isdisjoint(map(name_key, (row.name, *row.aliases)))
    ]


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
