"""From one fetched document to its text and metadata, whatever its format."""

from collections.abc import Callable
from importlib import import_module

from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers import formats
from corder.crawler.readers.authors import with_bylines
from corder.crawler.readers.dates import date_in_address

# Each module has a `read_document`, and is imported only when its format is met.
_READERS = {
    formats.HTML: "html_page",
    formats.MARKDOWN: "markdown",
    formats.PLAIN: "plain",
    formats.RESTRUCTURED: "restructured",
    formats.PDF: "pdf",
    formats.DOCX: "docx",
    formats.PPTX: "slides",
    formats.ODT: "open_document",
    formats.ODP: "open_document",
    formats.NOTEBOOK: "notebooks",
    formats.MAIL: "mail",
    formats.RECORD: "records",
    formats.WARC: "containers",
    formats.PROBLEM: "containers",
}


def read(fetched: Fetched) -> Document:
    """Read one document, or raise `UnreadableError` with the reason."""
    if len(fetched.body) > LARGEST_FILE:
        raise UnreadableError("too large")
    document = with_bylines(_parse(fetched))
    if not (document.blocks or document.authors or any(f.values for f in document.fields)):
        raise UnreadableError("no text")
    dates = _dates(document, fetched)
    return replace(
        document,
        url=document.url or fetched.url,
        date=next((date for date in dates if date <= fetched.first_fetched), ""),
        due=min((date for date in dates if date > fetched.first_fetched), default=""),
    )


def _parse(fetched: Fetched) -> Document:
    reader = _reader(formats.essence(fetched.media_type))
    try:
        return reader(fetched)
    except UnreadableError:
        raise
    except RecursionError as error:
        raise UnreadableError("nested too deep") from error
    except Exception as error:
        # Parsers fail on damaged files in more ways than they document, and no file stops a run.
        raise UnreadableError("broken") from error


def _reader(media_type: str) -> Callable[[Fetched], Document]:
    if media_type not in _READERS:
        raise UnreadableError("unknown format")
    module = import_module(f"corder.crawler.readers.{_READERS[media_type]}")
    reader: Callable[[Fetched], Document] = module.read_document
    return reader


def _dates(document: Document, fetched: Fetched) -> list[str]:
    """The dates that a document gives itself, best first."""
    # The folders above a source, and the name of a file of many, say nothing of one document.
    address = document.url or ("" if "#" in fetched.key else fetched.key)
    return [date for date in (document.date, date_in_address(address)) if date]
