"""Entity resolution: from typed names, the user's lists and their decisions, to named entities."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from corder.base.entities import Entity
from corder.extract.resolution.clustering import cluster_names
from corder.extract.resolution.clusters import Cluster, ClusterIndex, assign_ids, display_name
from corder.extract.resolution.curation import Curation
from corder.extract.resolution.decisions import DecisionApplier, people_to_forget
from corder.extract.resolution.records import ListedName, MergeCandidate, Resolution, TypedName
from corder.extract.resolution.redaction import Redactor
from corder.extract.resolution.similarity import string_similarity


def resolve_entities(
    names: Sequence[TypedName],
    listed: Sequence[ListedName],
    curation: Curation,
    links: Iterable[tuple[str, str]],
) -> Resolution:
    """Decide who is who. Lists override the rules, and decisions override both.

    `links` are pairs that the text ties together: an acronym and its definition, or a handle and
    a full name. The result does not depend on the order of names, rows or links.
    """
    index = cluster_names(names, listed, people_to_forget(curation), links)
    applier = DecisionApplier(index)
    applier.apply(curation)
    kept = [cluster for cluster in index.clusters() if cluster.fate == "kept" and cluster.forms]
    ids = assign_ids(kept, index)
    redact = Redactor(tuple(sorted(applier.forgotten)))
    entities = {ids[c]: _entity(c, index, ids, redact) for c in sorted(kept, key=ids.__getitem__)}
    forms = {
        form: tuple(sorted([ids[owner] for owner in index.owners[form] if owner in ids]))
        for form in sorted(index.owners)
    }
    merge_candidates = _merge_candidates(index, ids, entities, applier.told_apart(curation))
    return Resolution(entities, forms, tuple(merge_candidates), redact.forms)


def _entity(
    cluster: Cluster, index: ClusterIndex, ids: Mapping[Cluster, str], redact: Redactor
) -> Entity:
    name = display_name(cluster, index)
    aliases = tuple(
        sorted([form for form in cluster.forms if form != name and not redact.covers(form)])
    )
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
    return Entity(
        ids[cluster], name, cluster.type, aliases, True, row.groups, row.homepage, broader
    )


def _merge_candidates(
    index: ClusterIndex,
    ids: Mapping[Cluster, str],
    entities: Mapping[str, Entity],
    told_apart: Collection[frozenset[Cluster]],
) -> Iterator[MergeCandidate]:
    reasons: dict[tuple[str, str], str] = {}
    for first, second, reason in sorted(index.merge_candidates):
        pair = frozenset((*index.owners[first], *index.owners[second]))
        if len(pair) == 2 and pair not in told_apart and all(c in ids for c in pair):
            one, other = sorted(pair, key=ids.__getitem__)
            if one.type == other.type and not (one.listed and other.listed):
                reasons.setdefault((ids[one], ids[other]), reason)
    for (first, second), reason in sorted(reasons.items()):
        similarity = string_similarity(entities[first].name, entities[second].name)
        yield MergeCandidate(first, second, reason, similarity)
