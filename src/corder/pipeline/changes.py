"""What a run changed: the entities and ties that came or went, and who took whose place."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nlargest

from corder.base.entities import Entity
from corder.base.history import Change
from corder.extract.curation.model import CuratedModel
from corder.extract.curation.redaction import Redactor
from corder.graph.additions.succession import Succession
from corder.graph.publish.staging import Staging
from corder.graph.rows import Node
from corder.store.mentions import StoredEntity
from corder.text.words import name_key

_MOST_TIES = 5000


class ChangeLog:
    def __init__(
        self,
        before: Mapping[str, StoredEntity],
        now: Mapping[str, StoredEntity],
        model: CuratedModel,
        redact: Redactor,
    ) -> None:
        self._before, self._now, self._ids = before, now, model.ids
        self._forgotten = {id for person in redact.people for id in person.ids}
        self._ties: dict[frozenset[str], Change] = {}
        self.gone = {id: stored.entity for id, stored in before.items() if id not in now}

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each entity that went, the one that its origin is in now, or that has its name."""
        heirs = {
            id: self._ids[old.origin] if old.origin in self._ids else self._heir(old)
            for id, old in self.gone.items()
            if self._forgotten.isdisjoint((id, old.origin))
        }
        return {id: heir for id, heir in heirs.items() if heir in self._now}

    def succession(self, known: Mapping[str, str]) -> Succession:
        """The retired ids, given those of earlier runs.

        An id that a decision gave leads to its origin, so it follows whatever is undone later.
        """
        retired = {
            old: new for old, new in known.items() if old not in self._ids and old not in self._now
        }
        retired |= {
            old.origin: self.successors[id]
            for id, old in self.gone.items()
            if id in self.successors
        }
        every = (*self.gone.values(), *(stored.entity for stored in self._now.values()))
        retired |= {one.id: one.origin for one in every if one.id != one.origin}
        retired |= {origin: id for origin, id in self._ids.items() if id in self._now}
        merged = {origin for stored in self._now.values() for origin in stored.entity.origins[1:]}
        merged.update(
            self.gone[id].origin
            for id, heir in self.successors.items()
            if heir in self._before and self.gone[id].origin not in self._ids
        )
        return Succession({old: new for old, new in retired.items() if old != new}, merged)

    def compare_ties(self, staging: Staging, node: Node) -> None:
        """Call this before the node is put. A first build has no ties worth listing as new."""
        if node.label != "Person" or not staging.rows.stamp():
            return
        published = staging.get(node.id)
        old, new = _weights(published) if published else {}, _weights(node)
        old = {self.successors.get(other, other): weight for other, weight in old.items()}
        name = self._now[node.id].entity.name
        for other in sorted((old.keys() ^ new.keys()) & self._now.keys() - {node.id}):
            self._ties[frozenset((node.id, other))] = Change(
                "added" if other in new else "removed",
                "tie",
                node.id,
                name,
                other,
                self._now[other].entity.name,
                new[other] if other in new else old[other],
            )

    def changes(self) -> Iterator[Change]:
        """The changes. An entity that only took another's place is neither new nor gone."""
        heirs = set(self.successors.values())
        for id, stored in self._now.items():
            if id not in self._before and id not in heirs:
                yield Change(
                    "added", stored.entity.type, id, stored.entity.name, weight=stored.mentions
                )
        for id, old in self.gone.items():
            if id not in self.successors:
                yield Change("removed", old.type, id, old.name, weight=self._before[id].mentions)
        yield from nlargest(_MOST_TIES, self._ties.values(), key=lambda tie: tie.weight)

    def _heir(self, old: Entity) -> str:
        """The one entity that has newly come to go by its name, or else by an alias."""
        for key in map(name_key, (old.name, *old.aliases)):
            heirs = {one.entity.id for one in self._named.get(key, ()) if self._is_new_to(one, key)}
            if len(heirs) == 1:
                return heirs.pop()
        return ""

    @cached_property
    def _named(self) -> dict[str, list[StoredEntity]]:
        named: dict[str, list[StoredEntity]] = {}
        for stored in self._now.values():
            for name in (stored.entity.name, *stored.entity.aliases):
                named.setdefault(name_key(name), []).append(stored)
        return named

    def _is_new_to(self, heir: StoredEntity, key: str) -> bool:
        """Whether an entity lacked this name before. A namesake that had it inherits nothing."""
        was = self._before.get(heir.entity.id)
        return not was or key not in map(name_key, (was.entity.name, *was.entity.aliases))


def _weights(node: Node) -> dict[str, float]:
    return {
        other: float(weight)
        for links in node.links
        if links.type == "RELATED_TO"
        for other, weight in zip(links.others, links.properties["weight"], strict=True)
    }
