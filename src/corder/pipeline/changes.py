"""What a run changed, in a reader's terms: entities and people's ties that came or went."""

import sqlite3
from collections.abc import Iterator, Mapping
from functools import cached_property
from heapq import nlargest

from corder.base.history import Change, record_contents
from corder.graph.publish.staging import Staging
from corder.graph.rows import Node
from corder.store.corpus import document_id
from corder.store.mentions import StoredEntity
from corder.store.pages import contents
from corder.text.words import name_key

_MOST_TIES = 5000


class ChangeLog:
    def __init__(self, before: Mapping[str, StoredEntity], now: Mapping[str, StoredEntity]) -> None:
        self._before, self._now = before, now
        self._ties: dict[frozenset[str], Change] = {}
        self.gone = {id: stored.entity for id, stored in before.items() if id not in now}

    @cached_property
    def successors(self) -> dict[str, str]:
        """For each entity that went, the one that now goes by its name, or else by an alias."""
        owners: dict[str, list[StoredEntity]] = {}
        for stored in self._now.values() if self.gone else ():
            for name in (stored.entity.name, *stored.entity.aliases):
                owners.setdefault(name_key(name), []).append(stored)
        found = {}
        for id, old in self.gone.items():
            for key in map(name_key, (old.name, *old.aliases)):
                heirs = {
                    heir.entity.id for heir in owners.get(key, ()) if self._is_new_to(heir, key)
                }
                if len(heirs) == 1:
                    found[id] = heirs.pop()
                    break
        return found

    def compare_ties(self, staging: Staging, node: Node) -> None:
        """Call this before the node is put. A first build has no ties worth listing as new."""
        if node.label != "Person" or not self._before:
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
        """An entity that only took another's place is neither new nor gone."""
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

    def _is_new_to(self, heir: StoredEntity, key: str) -> bool:
        """A namesake that had the name all along inherits nothing."""
        was = self._before.get(heir.entity.id)
        return not was or key not in map(name_key, (was.entity.name, *was.entity.aliases))


def moved_documents(cache: sqlite3.Connection, workspace: sqlite3.Connection) -> dict[str, str]:
    """For each Document that went, in this run or an earlier one, the one with its content."""
    moves = record_contents(workspace, contents(cache))
    return {document_id(old): document_id(new) for old, new in moves.items()}


def _weights(node: Node) -> dict[str, float]:
    return {
        other: float(weight)
        for links in node.links
        if links.type == "RELATED_TO"
        for other, weight in zip(links.others, links.properties["weight"], strict=True)
    }
