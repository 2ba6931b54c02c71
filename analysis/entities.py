"""Listing and browsing entities, with their mentions and documents."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict

from corder.analysis.communities.records import Community, colour
from corder.analysis.communities.stored import stored_communities
from corder.analysis.lookup import find_entity, fitting
from corder.analysis.search.records import ROLES, Passage
from corder.analysis.search.snippets import snippet
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.errors import Advice, NotFoundError
from corder.extract.fragments import AUTHOR, LEADER, PARTICIPANT
from corder.graph.reader import Graph
from corder.store.corpus import Corpus, document_id
from corder.store.mentions import StoredEntity
from corder.text.words import name_key


class EntityRow(Struct, frozen=True):
    id: str
    name: str
    type: EntityType
    aliases: tuple[str, ...]
    mentions: int
    documents: int
    member: bool | None
    """For a person, whether they are one of the organisation's own."""


class MentionRow(Struct, frozen=True):
    document: str
    text: str
    type: EntityType
    entity: str


class Membership(Struct, frozen=True):
    """A community that a person is in, or that a topic, project or organization stands out in."""

    id: str
    label: str
    number: int
    colour: str
    role: str
    """A person's: core, peripheral, visitor or outsider. Otherwise empty."""


class Card(EntityRow, frozen=True):
    """An entity with its groups, homepage and communities."""

    groups: tuple[str, ...]
    homepage: str
    outsider: bool
    communities: tuple[Membership, ...]
    title: str
    email: str
    affiliations: tuple[EntityRow, ...]
    projects: tuple[EntityRow, ...]
    """A person's, the most often stated first."""


class NamingDocument(Struct, frozen=True):
    """A document that names an entity."""

    id: str
    title: str
    address: str
    date: str
    mentions: int


def entity_row(stored: StoredEntity) -> EntityRow:
    entity = stored.entity
    member = not stored.outsider if entity.type == "person" else None
    counts = stored.mentions, stored.documents
    return EntityRow(entity.id, entity.name, entity.type, entity.aliases, *counts, member)


def browse(
    corpus: Corpus, start: str, type: EntityType | None, limit: int, offset: int
) -> list[EntityRow]:
    """The entities with a name or alias in which `start` begins a word, or else that it fits."""
    if not start.strip():
        return list(map(entity_row, corpus.entities(type, limit, offset)))
    key = name_key(start)
    found = corpus.with_prefix(key, type, limit, offset) if key else []
    if not found and not (offset and corpus.with_prefix(key, type, 1, 0)):
        found = fitting(corpus, start, type)[offset:][: limit or None]
    return list(map(entity_row, found))


def entity(corpus: Corpus, name: str, type: EntityType | None) -> EntityRow:
    return entity_row(find_entity(corpus, name, type))


def mentions(corpus: Corpus, document: str | None, limit: int) -> list[MentionRow]:
    """The mentions in all documents, or in those with this URL, path or id."""
    return list(islice(_mentions(corpus, document), limit or None))


def card(corpus: Corpus, graph: Graph, name: str) -> Card:
    stored = find_entity(corpus, name)
    entity = stored.entity
    memberships = _memberships(entity.id, stored_communities(graph))
    return Card(
        **asdict(entity_row(stored)),
        groups=entity.groups,
        homepage=entity.homepage,
        outsider=stored.outsider,
        communities=tuple(sorted(memberships, key=lambda m: m.role == "visitor")),
        title=entity.title or corpus.facts.detail(stored.number, "title"),
        email=entity.email or corpus.facts.detail(stored.number, "email"),
        affiliations=stated(corpus, stored.number, "affiliation"),
        projects=stated(corpus, stored.number, "project"),
    )


def stated(corpus: Corpus, person: int, kind: str) -> tuple[EntityRow, ...]:
    """A person's organizations or projects, the most often stated first."""
    found = corpus.facts.others(person, kind)
    others = corpus.numbered(found).values()
    return tuple(
        map(entity_row, sorted(others, key=lambda s: (-len(found[s.number]), s.entity.id)))
    )


def documents(corpus: Corpus, name: str, limit: int, offset: int) -> list[NamingDocument]:
    """The documents that name an entity: most often first, and of equals the newest."""
    counts = corpus.top_appearances(find_entity(corpus, name).number, limit, offset)
    infos = corpus.infos(counts)
    return [
        NamingDocument(
            document_id(page), info.title or info.key, info.url or info.key, info.date, count
        )
        for page, count in counts.items()
        for info in [infos[page]]
    ]


def passages(corpus: Corpus, name: str, limit: int) -> list[Passage]:
    """An entity's first mention in each of the documents that name it most often."""
    stored, found = find_entity(corpus, name), []
    for page in corpus.top_appearances(stored.number, limit):
        rows = corpus.page_mentions(page).mentions
        word, role = rows[rows["entity"] == stored.number][["word", "role"]][0].tolist()
        marked = [(stored.number, stored.entity.id)]
        found.append(snippet(corpus.index.text(page), [word], entities=marked, role=ROLES[role]))
    return found


def _mentions(corpus: Corpus, document: str | None) -> Iterator[MentionRow]:
    pages = sorted(corpus.infos().values(), key=lambda page: (page.key, page.id))
    if document is not None:
        pages = [page for page in pages if document in (page.key, page.url, document_id(page.id))]
        if not pages:
            raise NotFoundError(
                f"No document is called “{document}”.",
                Advice("Give its URL, its path or its record's id, as {} shows them.", "mentions"),
            )
    ids = {number: id for id, number in corpus.numbers().items()}
    for page in pages:
        stored = corpus.packed_mentions(page.id)
        rows = stored.unpacked().mentions[["entity", "type", "role"]].tolist()
        for text, (entity, type, role) in zip(stored.texts(), rows, strict=True):
            if role <= AUTHOR or (role in (PARTICIPANT, LEADER) and text):
                yield MentionRow(page.key, text, ENTITY_TYPES[type], ids[entity])


def _memberships(id: str, communities: Iterable[Community]) -> Iterator[Membership]:
    for whole in (community for community in communities if community.level == 1):
        roles: list[str] = [m.role for m in (*whole.everyone, *whole.visitors) if m.id == id]
        if roles or id in (*whole.topic_ids, *whole.organization_ids, *whole.project_ids):
            yield Membership(whole.id, whole.label, whole.rank, colour(whole), "".join(roles))
