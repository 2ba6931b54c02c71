"""A web page."""

from corder.crawler.documents import Block, Document, Fetched, UnreadableError
from corder.crawler.readers.html_blocks import absolute, blocks_of, parse
from corder.crawler.readers.html_metadata import Metadata
from corder.crawler.readers.text import decode


def read_document(fetched: Fetched) -> Document:
    markup = decode(fetched.body, fetched.media_type)
    page = parse(markup)
    metadata = Metadata.of(page)
    address = fetched.url or fetched.key
    blocks = blocks_of(page.body, absolute(metadata.first("<base>"), address) or address)
    if _is_blank(blocks):
        scripted = "<script" in markup.lower()
        raise UnreadableError("needs JavaScript to show any text" if scripted else "no text")
    return Document(
        blocks,
        title=_title(metadata, blocks),
        date=metadata.date(),
        metadata_authors=metadata.authors(),
        declared=metadata.declared(),
        categories=metadata.categories(),
    )


def _is_blank(blocks: tuple[Block, ...]) -> bool:
    return all(block.text.strip(".… ").lower() in ("loading", "please wait") for block in blocks)


def _title(metadata: Metadata, blocks: tuple[Block, ...]) -> str:
    """The page's title, less the site's name where the first heading shows which part that is."""
    title = metadata.first("<title>") or metadata.first("og:title")
    headings = (block.text for block in blocks if block.kind == "heading" and not block.margin)
    heading = next(headings, "").replace("\n", " ")
    rest = title.removeprefix(heading)
    return heading if not title or (heading and rest[:2].strip() in tuple("|-–—·")) else title
