"""The site model as the user's decisions leave it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from corder.base.entities import Entity
from corder.extract.curation.resolver import Cluster, Resolver
from corder.extract.ner.forms import make_form
from corder.extract.ner.gazetteer import Form, Gazetteer, Rank, ShortName
from corder.extract.resolution.records import MergeCandidate
from corder.extract.resolution.similarity import string_similarity
from corder.extract.site_model import SiteModel
from corder.text.words import name_key


class CuratedModel(Struct, frozen=True):
    entities: dict[str, Entity]
    gazetteer: Gazetteer
    merge_candidates: tuple[MergeCandidate, ...]
    unlinked: tuple[tuple[str, str], ...]
    """The pairs of ids whose ties are wrong."""
    ids: dict[str, str]
    """For each origin, the id of its entity. Empty if that is hidden."""


def curated_model(model: SiteModel, resolver: Resolver) -> CuratedModel:
    origins = resolver.origins
    for origin in (*origins.parents, *(o for meant in origins.moved.values() for o in meant)):
        resolver.cluster(origin)
    ids = {origin: origin for origin in origins.entities}
    ids |= {o: "" if c.is_hidden else c.id for o, c in resolver.clusters.items()}
    entities = _entities(resolver, ids)
    unlinked = {_pair(pair, ids) for pair in resolver.unlinked}
    return CuratedModel(
        entities,
        _gazetteer(model.gazetteer, resolver, ids),
        tuple(_merge_candidates(model, resolver, ids, entities)),
        tuple(sorted(pair for pair in unlinked if _are_two(pair, entities))),
        ids,
    )


def _entities(resolver: Resolver, ids: Mapping[str, str]) -> dict[str, Entity]:
    found = (
        _merged(cluster, resolver) if cluster else entity
        for origin, entity in resolver.origins.entities.items()
        for cluster in [resolver.clusters.get(origin)]
        if not cluster or (cluster.origins[0] == origin and not cluster.is_hidden)
    )
    entities = {entity.id: entity for entity in found}
    for id, entity in entities.items():
        if entity.broader:
            above = {ids[origin] for origin in entity.broader} - {id}
            topics = (one for one in above if one in entities and entities[one].type == entity.type)
            entities[id] = replace(entity, broader=tuple(sorted(topics)))
    return dict(sorted(entities.items()))


def _merged(cluster: Cluster, resolver: Resolver) -> Entity:
    parts = [resolver.origins.entities[origin] for origin in cluster.origins]
    return Entity(
        cluster.id,
        cluster.name,
        cluster.type,
        aliases=tuple(resolver.spellings(cluster)[1:]),
        listed=any(part.listed for part in parts),
        groups=tuple(dict.fromkeys(group for part in parts for group in part.groups)),
        homepage=next((part.homepage for part in parts if part.homepage), ""),
        broader=tuple(origin for part in parts for origin in part.broader),
        title=next((part.title for part in parts if part.title), ""),
        email=next((part.email for part in parts if part.email), ""),
        own=any(part.own for part in parts),
        origins=() if cluster.origins == [cluster.id] else tuple(cluster.origins),
    )


def _gazetteer(learnt: Gazetteer, resolver: Resolver, ids: Mapping[str, str]) -> Gazetteer:
    """The same forms, matched in the same way, but for those that decisions have moved or added."""
    moved = resolver.origins.moved
    forms = [
        replace(form, entities=moved[form.text]) if form.text in moved else form
        for form in learnt.forms
        if form.entities or form.text not in moved
    ]
    return replace(
        learnt,
        forms=(*forms, *_new_forms(resolver, {form.text for form in forms})),
        short_names=_short_names(learnt, resolver),
        decided={origin: id for origin, id in ids.items() if origin != id},
    )


def _new_forms(resolver: Resolver, known: set[str]) -> Iterator[Form]:
    """The forms that only decisions give. A chosen name takes no words from another entity."""
    origins = resolver.origins
    for text, meant in origins.moved.items():
        if text not in known:
            yield make_form(text, [origins.entities[origin] for origin in meant])
    chosen: dict[str, list[str]] = defaultdict(list)
    for origin, cluster in resolver.clusters.items():
        for text in cluster.chosen_names if origin == cluster.origins[0] else ():
            chosen[text].append(origin)
    for text, meant_by in sorted(chosen.items()):
        if text not in known and text not in origins.moved:
            form = make_form(text, [origins.entities[origin] for origin in meant_by[:1]])
            yield replace(form, entities=tuple(meant_by), rank=Rank.CHOSEN)


def _short_names(learnt: Gazetteer, resolver: Resolver) -> dict[str, tuple[ShortName, ...]]:
    """An origin that was split off has those of its parent's that are in its name."""
    own = dict(learnt.short_names)
    for origin, parent in resolver.origins.parents.items():
        name = f" {name_key(resolver.origins.entities[origin].name)} "
        own[origin] = tuple(one for one in own.get(parent, ()) if f" {name_key(one.text)} " in name)
    return own


def _merge_candidates(
    model: SiteModel, resolver: Resolver, ids: Mapping[str, str], entities: Mapping[str, Entity]
) -> Iterator[MergeCandidate]:
    reasons = {_pair((c.first, c.second), ids): c.reason for c in model.merge_candidates}
    reasons |= dict.fromkeys(_same_names(resolver.clusters.values(), entities), "same name")
    settled = {_pair(pair, ids) for pair in resolver.told_apart}
    for pair, reason in sorted(reasons.items()):
        if pair not in settled and _are_two(pair, entities):
            first, second = (entities[id] for id in pair)
            if first.type == second.type:
                yield MergeCandidate(*pair, reason, string_similarity(first.name, second.name))


def _same_names(
    clusters: Iterable[Cluster], entities: Mapping[str, Entity]
) -> Iterator[tuple[str, str]]:
    """The pairs in which a decision gave one entity the name of another."""
    relabelled = {c.name.casefold(): c.id for c in clusters if c.id != c.origins[0]}
    for id, entity in entities.items() if relabelled else ():
        if other := relabelled.get(entity.name.casefold()):
            yield min(id, other), max(id, other)


def _pair(origins: tuple[str, str], ids: Mapping[str, str]) -> tuple[str, str]:
    first, second = sorted(ids[origin] for origin in origins)
    return first, second


def _are_two(pair: tuple[str, str], entities: Mapping[str, Entity]) -> bool:
    return pair[0] != pair[1] and all(id in entities for id in pair)
