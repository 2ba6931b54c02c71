"""Finding an entity without knowing its whole name, and what there is to read about it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import asdict

from corder.analysis.communities.layout import colour
from corder.analysis.communities.records import Community
from corder.analysis.exploring.records import Card, Membership, Source
from corder.analysis.listing import entity_row
from corder.analysis.records import EntityRow
from corder.analysis.search.passages import PageText
from corder.analysis.search.people import everyone
from corder.analysis.search.records import ROLES, Passage
from corder.base.entities import EntityType
from corder.extract.cache.corpus import Corpus, document_id
from corder.extract.cache.entities import StoredEntity
from corder.extract.words import name_key


def starting_with(
    corpus: Corpus, text: str, type: EntityType | None, limit: int, offset: int
) -> list[EntityRow]:
    """Those with a name or alias in which `text` starts a word. Whole names come first."""
    if not (key := name_key(text)):
        statement = """SELECT number FROM entities WHERE shown AND coalesce(type = ?2, 1)
            ORDER BY mentions DESC, id LIMIT ?3 OFFSET ?4"""
    else:
        statement = """SELECT number FROM names CROSS JOIN entities ON entity = number
            WHERE instr(' ' || key, ' ' || ?1) AND shown AND coalesce(type = ?2, 1)
            GROUP BY number ORDER BY max(key = ?1) DESC, mentions DESC, id LIMIT ?3 OFFSET ?4"""
    if text.strip() and not key:
        return []
    numbers = [number for (number,) in corpus.db.execute(statement, (key, type, limit, offset))]
    found = corpus.numbered(numbers)
    return [entity_row(found[number]) for number in numbers]


def card(corpus: Corpus, stored: StoredEntity, communities: Iterable[Community]) -> Card:
    entity, person = stored.entity, everyone(corpus).get(stored.number)
    memberships = sorted(_memberships(entity.id, communities), key=lambda m: m.role == "visitor")
    return Card(
        **asdict(entity_row(stored)),
        groups=entity.groups,
        homepage=corpus.mask(entity.homepage),
        outsider=bool(person and person.outsider),
        communities=tuple(memberships),
    )


def sources(corpus: Corpus, entity: int, limit: int, offset: int) -> list[Source]:
    """The documents that name it most often, and of equals the newest, come first."""
    counts = dict(_pages(corpus, entity, limit, offset))
    infos = corpus.infos(counts)
    return [
        Source(document_id(page), info.title or info.key, info.url or info.key, info.date, count)
        for page, count in counts.items()
        for info in [infos[page]]
    ]


def passages(corpus: Corpus, stored: StoredEntity, limit: int) -> Iterator[Passage]:
    """Its first mention in each of the documents that name it most often."""
    for page, _ in _pages(corpus, stored.number, limit, 0):
        mentions = corpus.placement(page).placement().mentions
        word, role = mentions[mentions["entity"] == stored.number][["word", "role"]][0].tolist()
        marked = [(stored.number, stored.entity.id)]
        yield PageText(corpus, page).passage([word], entities=marked, role=ROLES[role])


def _pages(corpus: Corpus, entity: int, limit: int, offset: int) -> Sequence[tuple[int, int]]:
    statement = """SELECT page, count FROM appearances JOIN pages ON page = id WHERE entity = ?
        ORDER BY count DESC, date DESC, id LIMIT ? OFFSET ?"""
    return corpus.db.execute(statement, (entity, limit, offset)).fetchall()


def _memberships(id: str, communities: Iterable[Community]) -> Iterator[Membership]:
    for whole in (community for community in communities if community.level == 1):
        roles: list[str] = [m.role for m in (*whole.members, *whole.visitors) if m.id == id]
        if roles or id in (*whole.topic_ids, *whole.organization_ids, *whole.project_ids):
            yield Membership(whole.id, whole.label, whole.rank, colour(whole), "".join(roles))
