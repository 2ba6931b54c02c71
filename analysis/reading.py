"""A stored document's text, for a source that has no web address to open."""

from msgspec import Struct

from corder.analysis.search.snippets import address_of
from corder.base.errors import NotFoundError
from corder.store.corpus import Corpus, document_id

BEFORE, AFTER = 100, 400
"""Blocks on either side of the one that is asked for."""


class Paragraph(Struct, frozen=True):
    text: str
    level: int
    """A heading's, or else 0."""
    is_asked: bool


class Text(Struct, frozen=True):
    id: str
    title: str
    address: str
    date: str
    authors: tuple[str, ...]
    paragraphs: tuple[Paragraph, ...]
    earlier: int | None
    later: int | None
    """The words at which to ask for what is left out at either end, if anything is."""


def read(corpus: Corpus, document: str, word: int) -> Text:
    """The text around a word of the document with this id, URL or path."""
    if (id := corpus.find_page(document.strip())) is None:
        raise NotFoundError(f"No document is called “{document[:200]}”. It may have been removed.")
    page, text = corpus.page(id), corpus.index.text(id)
    starts = text.first_words.tolist()
    asked = max(int(text.first_words.searchsorted(word, "right")) - 1, 0)
    first, last = max(asked - BEFORE, 0), asked + AFTER
    paragraphs = tuple(
        Paragraph(page.text[block.start : block.end], block.level, word > 0 and at == asked)
        for at, block in enumerate(page.blocks[first:last], first)
    )
    return Text(
        *(document_id(id), page.title or page.key, address_of(text.info), page.date),
        tuple(name.rstrip(";") for name in (*page.authors, *page.participants)),
        paragraphs,
        starts[first - 1] if first else None,
        starts[last] if last < len(starts) else None,
    )
