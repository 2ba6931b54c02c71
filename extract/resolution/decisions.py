"""The user's decisions, applied to the clusters in the order they were made."""

from collections import defaultdict
from collections.abc import Iterator

from corder.base.entities import EntityType
from corder.extract.resolution.clusters import Cluster, ClusterIndex, assign_ids
from corder.extract.resolution.curation import (
    Curation,
    Forget,
    Ignore,
    Merge,
    Rename,
    Retype,
    Split,
)
from corder.extract.resolution.person_names import name_parts, parse_person
from corder.extract.resolution.redaction import Redactor
from corder.extract.resolution.similarity import is_rare
from corder.text.words import name_key


def people_to_forget(curation: Curation) -> Iterator[str]:
    """The forgotten names. They are clustered too, so that new variants are also forgotten."""
    for decision in curation.decisions:
        if isinstance(decision, Forget) and not _is_id(decision.name):
            yield decision.name
            yield from filter(_is_full_name, decision.aliases)


class DecisionApplier:
    def __init__(self, index: ClusterIndex) -> None:
        self.index = index
        # Listed namesakes have no name of their own, so decisions give their ids.
        namesakes = [cluster for cluster in index.clusters() if cluster.qualifier]
        self.namesakes = {id_: c for c, id_ in assign_ids(namesakes, index).items()}
        self.renamed: dict[str, list[Cluster]] = defaultdict(list)
        self.forgotten: set[str] = set()

    def apply(self, curation: Curation) -> None:
        for decision in curation.decisions:
            match decision:
                case Merge(name, into):
                    self._merge(name, into)
                case Split(name, apart_from):
                    self._split(name, apart_from)
                case Rename(name, to):
                    self._rename(name, to)
                case Retype(name, to):
                    self._retype(name, to)
                case Ignore(name):
                    self._ignore(name)
                case Forget(name, aliases):
                    self._forget(name, aliases)
        self._erase_forgotten()

    def told_apart(self, curation: Curation) -> set[frozenset[Cluster]]:
        splits = (d for d in curation.decisions if isinstance(d, Split))
        return {
            frozenset((one, other))
            for split in splits
            for one in self._find(split.name)
            for other in self._find(split.apart_from)
        }

    def _find(self, name: str) -> list[Cluster]:
        return [self.namesakes[name]] if name in self.namesakes else list(self.index.find(name))

    def _named(self, name: str) -> list[Cluster]:
        """The clusters that have this name as their own, and are not just possibly meant."""
        if name in self.namesakes:
            return self._find(name)
        found = self._find(name)
        return [c for c in found if len(found) == 1 or set(self._forms(name, c)) & set(c.forms)]

    def _forms(self, name: str, cluster: Cluster) -> list[str]:
        return list(dict.fromkeys([name, *self.index.alike(name, cluster.type)]))

    def _merge(self, name: str, into: str) -> None:
        sources, targets = self._named(name), self._named(into)
        if not targets:
            # The site no longer writes the other name, or `into` fits several people.
            self._rename(name, into)
            return
        if not sources:
            self.index.move(self._forms(name, targets[0]), targets[0])
            targets[0].absorbed |= {name}
        for cluster in (*sources, *targets[1:]):
            self.index.merge(cluster, targets[0])
            self.namesakes |= {i: targets[0] for i, c in self.namesakes.items() if c is cluster}

    def _split(self, name: str, apart_from: str) -> None:
        owners = self._find(name)
        for cluster in [c for c in self._named(apart_from) if c in owners]:
            staying = self._forms(apart_from, cluster)
            leaving = [f for f in self._forms(name, cluster) if f not in staying] or [name]
            if cluster.listed and cluster.listed.name in leaving:
                leaving = [f for f in staying if f not in leaving]
            if name in self.namesakes or set(cluster.forms) <= set(leaving):
                continue
            if others := [owner for owner in owners if owner is not cluster]:
                for form in leaving:
                    self.index.share(form, others)
                    self._own_if_alone(form)
            else:
                self.index.move(leaving, Cluster(cluster.type))

    def _own_if_alone(self, form: str) -> None:
        if len(owners := self.index.owners[form]) == 1:
            self.index.move([form], owners[0])

    def _rename(self, name: str, to: str) -> None:
        for cluster in self._named(name):
            cluster.name = to
            self.renamed[to].append(cluster)
            if to in self.index.owners and cluster not in self.index.owners[to]:
                continue  # Sharing a name does not make two entities one.
            self.index.add(cluster, [to])
            self.index.spell(to, cluster.type)

    def _retype(self, name: str, to: EntityType) -> None:
        if not self._find(name):
            self.index.add(Cluster(to), [name])
        for cluster in self._named(name):
            twins = [form for own in cluster.forms for form in self.index.alike(own, to)]
            cluster.type = to
            for form in cluster.forms:
                self.index.spell(form, to)
            for form in twins:
                for twin in list(self.index.owners[form]):
                    if twin.type == to and not (twin.listed and cluster.listed):
                        self.index.merge(twin, cluster)

    def _ignore(self, name: str) -> None:
        named = self._named(name)
        for cluster in named:
            cluster.fate = "ignored" if cluster.fate == "kept" else cluster.fate
        if not named:
            for form in [name, *self.index.alike(name, "person")]:
                self.index.share(form, [])

    def _forget(self, name: str, aliases: tuple[str, ...]) -> None:
        for cluster in (*self._named(name), *self.renamed[name]):
            cluster.fate = "forgotten"
        if name in self.namesakes:
            return
        # An id that names nobody any more leaves only the aliases to go by.
        self.forgotten.update(aliases if _is_id(name) else (name, *aliases))
        for alias in aliases:
            # An initial may since have come to fit somebody else, who is not to be forgotten.
            for cluster in self._named(alias):
                if _is_full_name(alias) or not any(map(_is_full_name, cluster.forms)):
                    cluster.fate = "forgotten"

    def _erase_forgotten(self) -> None:
        """Take every form that could show a forgotten person from whoever else it might mean."""
        index = self.index
        for form, owners in index.owners.items():
            if any(owner.fate == "forgotten" for owner in owners):
                namesakes = [o for o in owners if o.fate == "kept" and o.qualifier]
                if not any(form in namesake.forms for namesake in namesakes):
                    self.forgotten.add(form)
        if not self.forgotten:
            return
        surnames = {name_parts(form).family for form in self.forgotten if _is_full_name(form)}
        rare = {name_key(surname) for surname in surnames if is_rare(name_key(surname))}
        shows = Redactor(tuple(sorted(self.forgotten))).covers
        for form, owners in list(index.owners.items()):
            person = all(owner.type == "person" for owner in owners)
            if person and form in surnames:
                self.forgotten.add(form)
            # Others may bear the surname, but "the Norvell Lab" would give her away.
            named_after = not person and not rare.isdisjoint(name_key(form).split())
            if named_after or (shows(form) and not any(map(_stands_apart, owners))):
                index.share(form, [])
        for form in self.forgotten:
            index.share(form, [])


def _stands_apart(cluster: Cluster) -> bool:
    """Whether the rules or the user tell a person from the forgotten one of a like name."""
    return cluster.type == "person" and cluster.fate == "kept"


def _is_full_name(form: str) -> bool:
    return parse_person(form).is_full


def _is_id(name: str) -> bool:
    return name.startswith("person:")
