"""From accepted strings, the user's lists and their decisions, to entities."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from corder.base.entities import Entity
from corder.extract.curation import Curation
from corder.extract.forgotten import Mask
from corder.extract.lists.records import ListedName
from corder.extract.variants.decide import Decider, people_to_forget
from corder.extract.variants.gather import gather
from corder.extract.variants.naming import assign_ids, display_name
from corder.extract.variants.records import Candidate, Doubt, Joined
from corder.extract.variants.roster import Cluster, Roster
from corder.extract.variants.spelling import string_similarity

__all__ = ["Candidate", "Doubt", "Joined", "join_variants"]


def join_variants(
    names: Sequence[Candidate],
    listed: Sequence[ListedName],
    curation: Curation,
    links: Iterable[tuple[str, str]],
) -> Joined:
    """Decide who is who. Lists override the rules, and decisions override both.

    `links` are pairs that the text ties together: an acronym and its definition, or a handle and
    a full name. The result does not depend on the order of names, rows or links.
    """
    roster = gather(names, listed, people_to_forget(curation), links)
    decider = Decider(roster)
    decider.apply(curation)
    kept = [cluster for cluster in roster.clusters() if cluster.fate == "kept" and cluster.forms]
    ids = assign_ids(kept, roster)
    mask = Mask(tuple(sorted(decider.forgotten)))
    entities = {ids[c]: _entity(c, roster, ids, mask) for c in sorted(kept, key=ids.__getitem__)}
    forms = {
        form: tuple(sorted([ids[owner] for owner in roster.owners[form] if owner in ids]))
        for form in sorted(roster.owners)
    }
    doubts = _doubts(roster, ids, entities, decider.told_apart(curation))
    return Joined(entities, forms, tuple(doubts), mask.forms)


def _entity(cluster: Cluster, roster: Roster, ids: Mapping[Cluster, str], mask: Mask) -> Entity:
    name = display_name(cluster, roster)
    aliases = tuple(
        sorted([form for form in cluster.forms if form != name and not mask.covers(form)])
    )
    if not (row := cluster.listed):
        # A topic's plural is matched even if the site never writes it, but may be no real word.
        made_up = {
            form for form in aliases if roster.counts.get(form) == 0 and len(form) > len(name)
        }
        return Entity(
            ids[cluster], name, cluster.type, tuple(a for a in aliases if a not in made_up)
        )
    above = {ids[c] for term in row.broader for c in roster.find(term) if c in ids}
    broader = tuple(sorted(above - {ids[cluster]}))
    return Entity(
        ids[cluster], name, cluster.type, aliases, True, row.groups, row.homepage, broader
    )


def _doubts(
    roster: Roster,
    ids: Mapping[Cluster, str],
    entities: Mapping[str, Entity],
    told_apart: Collection[frozenset[Cluster]],
) -> Iterator[Doubt]:
    reasons: dict[tuple[str, str], str] = {}
    for first, second, reason in sorted(roster.doubts):
        pair = frozenset((*roster.owners[first], *roster.owners[second]))
        if len(pair) == 2 and pair not in told_apart and all(c in ids for c in pair):
            one, other = sorted(pair, key=ids.__getitem__)
            if one.type == other.type and not (one.listed and other.listed):
                reasons.setdefault((ids[one], ids[other]), reason)
    for (first, second), reason in sorted(reasons.items()):
        similarity = string_similarity(entities[first].name, entities[second].name)
        yield Doubt(first, second, reason, similarity)
