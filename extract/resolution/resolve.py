"""Entity resolution: from typed names and the user's lists to named entities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from corder.base.entities import Entity
from corder.extract.resolution.clustering import cluster_names
from corder.extract.resolution.clusters import Cluster, ClusterIndex, assign_ids, display_name
from corder.extract.resolution.person_names import parse_person
from corder.extract.resolution.records import (
    Forgotten,
    ListedName,
    MergeCandidate,
    Resolution,
    TypedName,
)
from corder.extract.resolution.similarity import string_similarity


def resolve_entities(
    names: Sequence[TypedName],
    listed: Sequence[ListedName],
    links: Iterable[tuple[str, str]],
    forgotten: Sequence[Forgotten] = (),
) -> Resolution:
    """Who is who. Lists override the rules.

    `links` are pairs that the text ties together: an acronym and its definition, or a handle and
    a full name. The result does not depend on the order of names, rows or links.

    The `forgotten` take part and are then left out, so that others fare as they did beside them.
    """
    known = [text for person in forgotten for text in _full_names(person)]
    index = cluster_names(names, listed, known, links)
    variants = {person.key: found for person in forgotten if (found := _variants(person, index))}
    gone = {text for person in forgotten for text in person.spellings - person.namesakes}
    gone.update(text for found in variants.values() for text in found)
    clusters = [cluster for cluster in index.clusters() if cluster.forms]
    left = {cluster for cluster in clusters if _has_forms_beyond(gone, cluster)}
    ids = {c: id for c, id in assign_ids(clusters, index).items() if c in left}
    entities = {ids[c]: _entity(c, index, ids) for c in sorted(ids, key=ids.__getitem__)}
    forms = {
        form: tuple(sorted([ids[owner] for owner in owners if owner in ids]))
        for form, owners in sorted(index.owners.items())
        if form not in gone and (not owners or not left.isdisjoint(owners))
    }
    return Resolution(entities, forms, tuple(_merge_candidates(index, ids, entities)), variants)


def _full_names(person: Forgotten) -> list[str]:
    return sorted(text for text in person.spellings if parse_person(text).is_full)


def _variants(person: Forgotten, index: ClusterIndex) -> list[str]:
    """The further forms that the rules join to a forgotten person, and to no namesake."""
    clusters = {c for text in _full_names(person) for c in index.owners.get(text, ())}
    theirs = (cluster for cluster in clusters if person.namesakes.isdisjoint(cluster.forms))
    return sorted({form for cluster in theirs for form in cluster.forms} - person.spellings)


def _has_forms_beyond(gone: set[str], cluster: Cluster) -> bool:
    """Whether a cluster has other forms than these. If so, it is left with only those."""
    if not (others := [form for form in cluster.forms if form not in gone]):
        return False
    cluster.forms = others
    if cluster.listed and cluster.listed.name in gone:
        cluster.listed = None
    return True


def _entity(cluster: Cluster, index: ClusterIndex, ids: Mapping[Cluster, str]) -> Entity:
    name = display_name(cluster, index)
    aliases = tuple(sorted([form for form in cluster.forms if form != name]))
    if not (row := cluster.listed):
        # A topic's plural is matched even if the site never writes it, but may be no real word.
        made_up = {
            form for form in aliases if index.counts.get(form) == 0 and len(form) > len(name)
        }
        return Entity(
            ids[cluster], name, cluster.type, tuple(a for a in aliases if a not in made_up)
        )
    above = {ids[c] for term in row.broader for c in index.find(term) if c in ids}
    broader = tuple(sorted(above - {ids[cluster]}))
    details = row.groups, row.homepage, broader
    return Entity(
        ids[cluster],
        name,
        cluster.type,
        aliases,
        not row.is_inferred,
        *details,
        title=row.title,
        email=row.email,
    )


def _merge_candidates(
    index: ClusterIndex, ids: Mapping[Cluster, str], entities: Mapping[str, Entity]
) -> Iterator[MergeCandidate]:
    reasons: dict[tuple[str, str], str] = {}
    for first, second, reason in sorted(index.merge_candidates):
        pair = frozenset((*index.owners[first], *index.owners[second]))
        if len(pair) == 2 and all(c in ids for c in pair):
            one, other = sorted(pair, key=ids.__getitem__)
            if one.type == other.type and not (one.listed and other.listed):
                reasons.setdefault((ids[one], ids[other]), reason)
    for (first, second), reason in sorted(reasons.items()):
        similarity = string_similarity(entities[first].name, entities[second].name)
        yield MergeCandidate(first, second, reason, similarity)
