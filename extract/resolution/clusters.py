"""Entities in the making: written forms, gathered into clusters that can merge and split."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from corder.base.entities import ENTITY_TYPES, EntityType
from corder.extract.resolution.keys import organization_key, project_key, topic_key
from corder.extract.resolution.person_names import person_key
from corder.extract.resolution.records import ListedName, Spellings

KEYS: dict[EntityType, Callable[[str], str]] = {
    "person": person_key,
    "organization": organization_key,
    "project": project_key,
    "topic": topic_key,
}


@dataclass(eq=False, slots=True)
class Cluster:
    type: EntityType
    forms: list[str] = field(default_factory=list)
    """Its own forms. Those that it merely may be meant by are in `ClusterIndex.owners` alone."""
    listed: ListedName | None = None
    name: str = ""
    """The name that the user chose, if any."""
    qualifier: str = ""
    """What tells it from a listed namesake."""
    absorbed: frozenset[str] = frozenset()
    """Forms that a link or a merge brought in, and that do not name it."""
    fate: Literal["kept", "ignored", "forgotten"] = "kept"


class ClusterIndex:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.owners: dict[str, list[Cluster]] = {}
        self.spellings: dict[EntityType, Spellings] = {kind: {} for kind in ENTITY_TYPES}
        self.inverted: set[str] = set()
        self.merge_candidates: list[tuple[str, str, str]] = []
        """Two forms and a reason."""
        self._shared: dict[Cluster, list[str]] = defaultdict(list)

    def clusters(self) -> list[Cluster]:
        return list(dict.fromkeys(c for owners in self.owners.values() for c in owners))

    def spell(self, form: str, kind: EntityType) -> None:
        forms = self.spellings[kind].setdefault(KEYS[kind](form), [])
        if form not in forms:
            forms.append(form)

    def alike(self, name: str, kind: EntityType) -> list[str]:
        """The known forms that differ from this name in nothing that matters."""
        return self.spellings[kind].get(KEYS[kind](name), [])

    def find(self, name: str) -> list[Cluster]:
        """What a name may stand for, even if the site now spells it a little differently."""
        if name in self.owners:
            return self.owners[name]
        forms = (form for kind in ENTITY_TYPES for form in self.alike(name, kind))
        return next((self.owners[form] for form in forms if form in self.owners), [])

    def add(self, cluster: Cluster, forms: Iterable[str]) -> None:
        for form in forms:
            owners = self.owners.setdefault(form, [])
            if cluster not in owners:
                owners.append(cluster)
                cluster.forms.append(form)

    def move(self, forms: Iterable[str], cluster: Cluster) -> None:
        """Give forms to one cluster alone."""
        for form in list(forms):
            self.share(form, [])
            self.add(cluster, [form])

    def share(self, form: str, clusters: Iterable[Cluster]) -> None:
        """Let a form stand for any of these clusters, and belong to none."""
        for owner in self.owners.get(form, ()):
            if form in owner.forms:
                owner.forms.remove(form)
        self.owners[form] = list(dict.fromkeys(clusters))
        for cluster in self.owners[form]:
            self._shared[cluster].append(form)

    def merge(self, cluster: Cluster, into: Cluster) -> None:
        if cluster is into:
            return
        for form in (*cluster.forms, *self._shared.pop(cluster, ())):
            owners = (into if owner is cluster else owner for owner in self.owners[form])
            self.owners[form] = list(dict.fromkeys(owners))
            self._shared[into].append(form)
        brought = [form for form in cluster.forms if form not in into.forms]
        into.forms += brought
        into.absorbed = into.absorbed.union(brought)
        into.listed = combine(into.listed, cluster.listed)
        if into.fate == "kept" or cluster.fate == "forgotten":
            into.fate = cluster.fate


def combine(first: ListedName | None, second: ListedName | None) -> ListedName | None:
    """Two rows of the user's lists as one, under the first one's name."""
    if first is None or second is None:
        return first or second
    return ListedName(
        type=first.type,
        name=first.name,
        aliases=tuple(dict.fromkeys((*first.aliases, second.name, *second.aliases))),
        homepage=first.homepage or second.homepage,
        groups=tuple(dict.fromkeys(first.groups + second.groups)),
        broader=tuple(dict.fromkeys(first.broader + second.broader)),
    )
