"""Listing entities and mentions."""

from collections.abc import Iterator

from corder.analysis.records import EntityRow, MentionRow
from corder.base.entities import ENTITY_TYPES
from corder.base.errors import NotFoundError
from corder.extract.cache.corpus import Corpus, document_id
from corder.extract.cache.entities import StoredEntity
from corder.extract.fragments import SUBJECT


def entity_row(stored: StoredEntity) -> EntityRow:
    entity = stored.entity
    return EntityRow(
        entity.id, entity.name, entity.type, entity.aliases, stored.mentions, stored.documents
    )


def mentions(corpus: Corpus, document: str | None) -> Iterator[MentionRow]:
    """Of all documents, or of those with this URL, path or id."""
    pages = sorted(corpus.infos().values(), key=lambda page: (page.key, page.id))
    if document is not None:
        pages = [page for page in pages if document in (page.key, page.url, document_id(page.id))]
        if not pages:
            raise NotFoundError(
                f"No document is called “{document}”. Give its URL, its path within its source "
                "or its record's id, as `corder mentions` shows them."
            )
    ids = dict(corpus.db.execute("SELECT number, id FROM entities WHERE shown"))
    for page in pages:
        stored = corpus.placement(page.id)
        rows = stored.placement().mentions[["entity", "type", "role"]].tolist()
        for text, (entity, type, role) in zip(stored.texts(), rows, strict=True):
            if role != SUBJECT:
                yield MentionRow(page.key, text, ENTITY_TYPES[type], ids[entity])
