"""From entities, mentions and sums to the rows of the network."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from functools import partial
from math import fsum

import numpy as np
from msgspec.structs import replace

from corder.base.entities import ENTITY_TYPES, TYPES, type_of
from corder.base.history import record_contents
from corder.extract import strength
from corder.extract.curation.model import CuratedModel
from corder.extract.fragments import AUTHOR, OWNER, SUBJECT
from corder.graph.publish.staging import Staging
from corder.graph.rows import Links, Node, Scalar, Value
from corder.pipeline.changes import ChangeLog
from corder.pipeline.context import Context
from corder.pipeline.members import find_members
from corder.pipeline.mentions import Touched
from corder.store.cache import set_state
from corder.store.corpus import document_id
from corder.store.facts import Statement
from corder.store.mentions import (
    StoredEntity,
    set_outsiders,
    set_shown,
    set_tie_count,
    stored_entities,
)
from corder.store.pages import contents, editions


class RowMaker:
    """Makes nodes from the cache as it stands after matching."""

    def __init__(self, context: Context, shown: Mapping[str, StoredEntity]) -> None:
        self._corpus, self._relations = context.corpus(), context.settings.relations
        size = max((stored.number for stored in shown.values()), default=0) + 1
        self._ids = np.empty(size, object)
        self._types, self._ranks = np.zeros(size, np.int64), np.zeros(size, np.int64)
        for rank, (id, stored) in enumerate(sorted(shown.items())):
            self._ids[stored.number], self._ranks[stored.number] = id, rank
            self._types[stored.number] = ENTITY_TYPES.index(stored.entity.type)

    def entity(self, stored: StoredEntity) -> Node:
        entity = stored.entity
        properties: dict[str, Value] = {
            "name": entity.name,
            "aliases": entity.aliases,
            "mentions": stored.mentions,
            "documents": stored.documents,
        }
        if entity.type == "person":
            properties |= self._personal(stored)
        if entity.own:
            properties["own"] = True
        if entity.homepage:
            properties["homepage"] = entity.homepage
        links = (
            self._ties(stored),
            Links("BROADER", entity.broader, {}),
            *self._typed_ties(stored),
        )
        return Node(
            entity.id, TYPES[entity.type].label, properties, tuple(x for x in links if x.others)
        )

    def document(self, id: int) -> Node:
        info = self._corpus.infos([id])[id]
        properties: dict[str, Value] = {
            "url": info.url or info.key,
            "title": info.title or info.key,
        }
        if info.date:
            properties["date"] = info.date
        mentions = self._mentions(id)
        properties["people"] = sum(type_of(other) == "person" for other in mentions.others)
        flags = zip(mentions.others, mentions.properties["author"], strict=True)
        authors = tuple(other for other, wrote in flags if wrote and type_of(other) == "person")
        authored = [Links("AUTHORED", authors, {})] if authors else []
        return Node(document_id(id), "Document", properties, (mentions, *authored))

    def _personal(self, stored: StoredEntity) -> dict[str, Value]:
        person, detail = stored.entity, partial(self._corpus.facts.detail, stored.number)
        details = {
            "title": person.title or detail("title"),
            "email": person.email or detail("email"),
        }
        return {
            "listed": person.listed,
            "member": not stored.outsider,
            "groups": person.groups,
            **{name: value for name, value in details.items() if value},
        }

    def _typed_ties(self, stored: StoredEntity) -> Iterator[Links]:
        if stored.entity.type != "person":
            return
        facts, number = self._corpus.facts, stored.number
        # A pair has one relationship, from the lower id.
        works = {
            id: shared for id, shared in self._by_id(facts.works(number)) if id > stored.entity.id
        }
        yield _with_works("WORKED_WITH", works, weight=_joint_weight)
        for type, kind in (("AFFILIATED_WITH", "affiliation"), ("WORKS_ON", "project")):
            stated = dict(self._by_id(facts.others(number, kind)))
            yield Links(type, tuple(stated), {"documents": tuple(map(len, stated.values()))})
        if not stored.outsider:
            topics = dict(self._by_id(facts.others(number, "topic")))
            yield _with_works(
                "KNOWS_ABOUT",
                topics,
                weight=lambda works: round(fsum(work.weight for work in works), 3),
                main=lambda works: sum(work.is_main for work in works),
                named=lambda works: sum(work.part == "named" for work in works),
            )

    def _by_id(self, found: Mapping[int, list[Statement]]) -> list[tuple[str, list[Statement]]]:
        return sorted((self._ids[number], statements) for number, statements in found.items())

    def _ties(self, stored: StoredEntity) -> Links:
        keep, threshold = self._relations.keep, self._relations.threshold
        every = self._corpus.sums(stored.number)
        sums = strength.strongest(every, self._types, self._ranks, keep, threshold)
        columns = {"weight": strength.weights(sums), "cooccurrences": sums[:, strength.SHARED]}
        if stored.entity.type == "person":
            columns["collaboration"] = sums[:, strength.COLLABORATION] / strength.UNIT
        properties = {name: tuple(column.tolist()) for name, column in columns.items()}
        return Links("RELATED_TO", tuple(self._ids[strength.others(sums)]), properties)

    def _mentions(self, page: int) -> Links:
        stored = self._corpus.packed_mentions(page)
        counts = stored.counts()
        roles = defaultdict(set)
        for entity, role in stored.unpacked().mentions[["entity", "role"]].tolist():
            roles[role].add(entity)
        named = sorted(counts, key=self._ids.__getitem__)
        properties = {
            "count": tuple(counts[entity] for entity in named),
            "author": tuple(entity in roles[AUTHOR] for entity in named),
            "subject": tuple(
                entity in roles[SUBJECT] or entity in roles[OWNER] for entity in named
            ),
        }
        return Links("MENTIONED_IN", tuple(self._ids[named]), dict(properties))


def _with_works(
    type: str, ties: Mapping[str, list[Statement]], **more: Callable[[list[Statement]], Scalar]
) -> Links:
    """Relationships that count their works and documents, and name the first of those."""
    measures = {
        "works": len,
        "documents": lambda works: len({work.page for work in works}),
        "latest": lambda works: max(work.year for work in works),
        "source": lambda works: document_id(works[0].page),
        **more,
    }
    return Links(type, tuple(ties), {k: tuple(map(f, ties.values())) for k, f in measures.items()})


def _joint_weight(works: list[Statement]) -> float:
    return fsum(1 / (work.people - 1) for work in works)


def stage_rows(
    context: Context,
    staging: Staging,
    touched: Touched,
    before: Mapping[str, StoredEntity],
    model: CuratedModel,
) -> ChangeLog:
    """Put every entity and document that may have changed, and remove those that went."""
    cache, relations = context.cache, context.settings.relations
    shown = _with_outsiders(context, _show(cache, stored_entities(cache)))
    log = ChangeLog(
        {id: old for id, old in before.items() if old.shown}, shown, model, context.redact
    )
    repruned = set_state(cache, "pruning", (relations.keep, relations.threshold))
    maker = RowMaker(context, shown)
    entities = [
        stored
        for id, stored in shown.items()
        if repruned or stored.number in touched.entities or before.get(id) != stored
    ]
    pages = set(editions(cache))
    documents = sorted(pages & touched.pages)
    with context.progress.task(
        "Choosing the strongest ties", len(entities) + len(documents)
    ) as advance:
        for stored in entities:
            node = maker.entity(stored)
            log.compare_ties(staging, node)
            staging.put(node)
            _count_ties(cache, stored, node)
            advance(1)
        for id in documents:
            staging.put(maker.document(id))
            advance(1)
    staging.keep_only("Document", map(document_id, pages))
    for gone in log.gone:
        staging.remove(gone)
    return log


def _show(cache: sqlite3.Connection, known: Mapping[str, StoredEntity]) -> dict[str, StoredEntity]:
    """The entities to publish: the mentioned, the listed people, and the topics above those."""
    more: Set[str] = {
        id
        for id, stored in known.items()
        if stored.documents or (stored.entity.listed and stored.entity.type == "person")
    }
    shown: set[str] = set()
    while more:
        shown |= more
        more = {id for below in more for id in known[below].entity.broader if id in known} - shown
    set_shown(cache, {id: id in shown for id, old in known.items() if old.shown != (id in shown)})
    return {id: known[id] for id in sorted(shown)}


def _with_outsiders(context: Context, shown: dict[str, StoredEntity]) -> dict[str, StoredEntity]:
    people = [one for one in shown.values() if one.entity.type == "person"]
    members = find_members(context.corpus(), people)
    changed = [
        replace(one, outsider=not one.outsider)
        for one in people
        if one.outsider == (one.number in members)
    ]
    set_outsiders(context.cache, {one.number: one.outsider for one in changed})
    return shown | {one.entity.id: one for one in changed}


def _count_ties(cache: sqlite3.Connection, stored: StoredEntity, node: Node) -> None:
    ties = sum(len(links.others) for links in node.links if links.type == "RELATED_TO")
    set_tie_count(cache, stored.number, ties)


def moved_documents(cache: sqlite3.Connection, workspace: sqlite3.Connection) -> dict[str, str]:
    """For each Document that went, in this run or an earlier one, the one with its content."""
    moves = record_contents(workspace, contents(cache))
    return {document_id(old): document_id(new) for old, new in moves.items()}
