"""The resolver: the site model's entities, grouped and labelled by the user's decisions.

As in nomenklatura, the entities that the rules found keep their ids, here called *origins*, and a
cluster of origins is what users see as one entity.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from corder.base.entities import Entity, EntityType, type_of
from corder.extract.curation.decisions import (
    Decision,
    Forget,
    Ignore,
    Merge,
    Reference,
    Rename,
    Retype,
    Split,
    Unlink,
)
from corder.extract.curation.origins import SPLIT_OFF, Origins
from corder.extract.resolution.clusters import KEYS, wished_ids
from corder.extract.site_model import SiteModel


@dataclass(eq=False, slots=True)
class Cluster:
    id: str
    name: str
    type: EntityType
    origins: list[str]
    """The first is the one that the others were merged into."""
    chosen_names: list[str] = field(default_factory=list)
    is_hidden: bool = False


class Resolver:
    def __init__(self, model: SiteModel, decisions: Iterable[Decision] = ()) -> None:
        self.origins = Origins(model)
        self.clusters: dict[str, Cluster] = {}
        """By origin. An entity that no decision has looked at has none yet."""
        self.told_apart: list[tuple[str, str]] = []
        self.unlinked: list[tuple[str, str]] = []
        self._given_ids: dict[str, str] = {}
        """Each id that a decision gave out, with the origin that got it."""
        for decision in decisions:
            self.apply(decision)

    def cluster(self, origin: str) -> Cluster:
        if origin not in self.clusters:
            entity = self.origins.entities[origin]
            self.clusters[origin] = Cluster(entity.id, entity.name, entity.type, [origin])
        return self.clusters[origin]

    def spellings(self, cluster: Cluster) -> list[str]:
        """Its name, and then its aliases."""
        written = (text for origin in cluster.origins for text in self.origins.spellings(origin))
        return list(dict.fromkeys([cluster.name, *sorted([*written, *cluster.chosen_names])]))

    def reference(self, cluster: Cluster, origin: str = "") -> Reference:
        """What finds a cluster again: its first origin, or else the given one."""
        origin = origin or cluster.origins[0]
        return Reference(origin, tuple(self.origins.spellings(origin)), cluster.name)

    def free_id(self, type: EntityType, name: str, origin: str = "") -> str:
        """An id for this name that no other origin has, or would get back by an undo."""
        return _first_free(type, name, lambda id: self._holder(id) in ("", origin))

    def find(self, name: str, reference: Reference | None = None) -> list[Cluster]:
        """The cluster that a reference leads to, or without one all that go by the name."""
        return list(dict.fromkeys(map(self.cluster, self._origins_for(name, reference))))

    def apply(self, decision: Decision) -> bool:
        """Whether the decision changed anything."""
        match decision:
            case Merge():
                return self._merge(decision)
            case Split():
                return self._split(decision)
            case Unlink():
                return self._unlink(decision)
            case Rename(name, to, new_id):
                return self._rename(self.find(name, decision.entity), to, new_id)
            case Retype():
                return self._retype(decision)
            case Ignore():
                return self._ignore(decision)
            case Forget():
                # Their spellings are gone from the model, unless a namesake shares one.
                known = (id for id in decision.ids if self.origins.has_any(id, decision.spellings))
                self._hide(list(map(self.cluster, known)))
        return True

    def _origins_for(self, name: str, reference: Reference | None) -> list[str]:
        if reference := _holding(reference, name):
            return self.origins.referred_to(reference)
        if (origin := self._holder(name)) in self.origins.entities:
            return [origin]
        renamed = [origin for origin, c in self.clusters.items() if name in c.chosen_names]
        return self.origins.spelt(name) or renamed or self.origins.spelt_alike(name)

    def _holder(self, id: str) -> str:
        return self._given_ids.get(id) or (id if id in self.origins.entities else "")

    def _merge(self, decision: Merge) -> bool:
        name, is_recorded = decision.name, bool(_holding(decision.other, decision.into))
        targets = self.find(decision.into, decision.other)
        is_spelling = is_recorded and not decision.entity
        sources = [] if is_spelling else self.find(name, decision.entity)
        if not targets:
            # The site no longer writes the other name.
            return not is_recorded and self._rename(sources, decision.into, "")
        if not (sources or _holding(decision.entity, name)):
            return self.origins.give(name, [targets[0].origins[0]])
        joined = [self._join(cluster, targets[0]) for cluster in (*sources, *targets[1:])]
        return any(joined)

    def _join(self, cluster: Cluster, into: Cluster) -> bool:
        if self.clusters[cluster.origins[0]] is into:
            return False
        into.origins += cluster.origins
        into.chosen_names += cluster.chosen_names
        into.is_hidden |= cluster.is_hidden
        self.clusters |= dict.fromkeys(cluster.origins, into)
        return True

    def _split(self, decision: Split) -> bool:
        name, other = decision.name, decision.apart_from
        holders = self._origins_for(other, decision.other)
        if not holders:
            return False
        holder = self.cluster(holders[0])
        if rivals := self.origins.sharing(name):
            return self.origins.give(name, [o for o in rivals if o not in holder.origins])
        origins = self._origins_for(name, decision.entity)
        if not (own := [origin for origin in origins if origin in holder.origins]):
            return self._tell_apart(origins, holders)
        if decision.entity and own[0] != holders[0]:
            return self._detach(holders[0] if own[0] == holder.origins[0] else own[0], holder)
        leaving = other if name == holder.name else name
        return self._take_out(leaving, holder, decision.new_id)

    def _tell_apart(self, these: Sequence[str], those: Sequence[str]) -> bool:
        known = self._pairs(self.told_apart)
        pairs = [(one, other) for one in these for other in those]
        self.told_apart += pairs
        return not self._pairs(pairs) <= known

    def _pairs(self, pairs: Iterable[tuple[str, str]]) -> set[frozenset[Cluster]]:
        return {frozenset(map(self.cluster, pair)) for pair in pairs}

    def _take_out(self, name: str, holder: Cluster, new_id: str) -> bool:
        """Make an alias an entity, with the spellings that are like it and unlike the holder's."""
        owners = self.origins.spelt(name) or self.origins.spelt_alike(name)
        if not (origin := next((one for one in owners if one in holder.origins), None)):
            return False
        key = KEYS[self.origins.entities[origin].type]
        leaving = [name] if key(name) == key(holder.name) else self.origins.alike(name, origin)
        if set(self.origins.spellings(origin)) <= set(leaving):
            return origin != holder.origins[0] and self._detach(origin, holder)
        if not new_id or self._holder(new_id):
            new_id = self.free_id(holder.type, name)
        self._given_ids[new_id] = born = new_id + SPLIT_OFF
        self.origins.split_off(born, Entity(new_id, name, holder.type), leaving, origin)
        return self._tell_apart([born], [origin])

    def _detach(self, origin: str, holder: Cluster) -> bool:
        """Give a merged origin its own cluster again."""
        holder.origins.remove(origin)
        del self.clusters[origin]
        if (cluster := self.cluster(origin)).id == holder.id:
            self._give_id(cluster, self.free_id(cluster.type, cluster.name))
        return self._tell_apart([origin], holder.origins[:1])

    def _unlink(self, decision: Unlink) -> bool:
        known = self._pairs(self.unlinked)
        pairs = [
            (one, other)
            for one in self._origins_for(decision.name, decision.entity)
            for other in self._origins_for(decision.apart_from, decision.other)
        ]
        self.unlinked += pairs
        return any(len(pair) == 2 for pair in self._pairs(pairs) - known)

    def _rename(self, clusters: Sequence[Cluster], to: str, new_id: str) -> bool:
        renamed = [cluster for cluster in clusters if cluster.name != to]
        for cluster in renamed:
            cluster.name = to
            cluster.chosen_names.append(to)
            self._relabel(cluster, new_id)
        return bool(renamed)

    def _retype(self, decision: Retype) -> bool:
        name, to, is_recorded = decision.name, decision.to, _holding(decision.entity, decision.name)
        clusters = self.find(name, decision.entity)
        if not (clusters or is_recorded or self.origins.sharing(name)):
            self.origins.add(Entity(self.free_id(to, name), name, to))
            return True
        retyped = [cluster for cluster in clusters if cluster.type != to]
        for cluster in retyped:
            cluster.type = to
            # Where only a name is given, it is all that the user can tell the two apart by.
            for twin in () if is_recorded else self.origins.spelt_alike(cluster.name, [to]):
                self._join(self.cluster(twin), cluster)
            self._relabel(cluster, decision.new_id)
        return bool(retyped)

    def _relabel(self, cluster: Cluster, new_id: str) -> None:
        """Give a cluster the id that was recorded for its new name or type, or else a free one."""
        if not new_id or type_of(new_id) != cluster.type:
            self._give_id(cluster, self._unused_id(cluster))
            return
        holder = self._holder(new_id)
        if holder == new_id and holder not in self.clusters:
            # The id was free when it was recorded, so the site has since taken up the new name.
            self._join(self.cluster(holder), cluster)
        elif holder and holder not in cluster.origins:
            new_id = self.free_id(cluster.type, cluster.name, cluster.origins[0])
        self._give_id(cluster, new_id)

    def _unused_id(self, cluster: Cluster) -> str:
        def is_unused(id: str) -> bool:
            holder = self._holder(id)
            return not holder or (other := self.cluster(holder)) is cluster or other.is_hidden

        return _first_free(cluster.type, cluster.name, is_unused)

    def _give_id(self, cluster: Cluster, id: str) -> None:
        cluster.id, self._given_ids[id] = id, cluster.origins[0]

    def _ignore(self, decision: Ignore) -> bool:
        clusters = self.find(decision.name, decision.entity)
        if clusters or _holding(decision.entity, decision.name):
            return self._hide(clusters)
        return self.origins.give(decision.name, [])

    def _hide(self, clusters: Sequence[Cluster]) -> bool:
        shown = [cluster for cluster in clusters if not cluster.is_hidden]
        for cluster in shown:
            cluster.is_hidden = True
        return bool(shown)


def _holding(reference: Reference | None, name: str) -> Reference | None:
    """The reference, unless the user has since written another name in the decision."""
    return reference if reference and reference.shown == name else None


def _first_free(type: EntityType, name: str, is_free: Callable[[str], bool]) -> str:
    return next(filter(is_free, _possible_ids(type, name)))


def _possible_ids(type: EntityType, name: str) -> Iterator[str]:
    short, long = wished_ids(type, name)
    yield from (short, long)
    yield from (f"{long}~{number}" for number in count(2))
