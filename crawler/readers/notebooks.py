"""Jupyter notebooks: their prose, and the libraries that their code uses."""

import json
import re
from typing import Any

from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers import markdown
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.records import strings
from corder.text.cleaning import decode

_IMPORT = re.compile(r"^(?:import |from (?=[\w.]+ import )|library\(|using )(\w+)", re.MULTILINE)


def read_document(fetched: Fetched) -> Document:
    """Code and its output are left out, since they hold data and secrets more often than names."""
    notebook = json.loads(decode(fetched.body, fetched.media_type), strict=False)
    # Before version 4, cells stood in worksheets.
    sheets = notebook.get("worksheets") or [notebook]
    if not all("cells" in sheet for sheet in sheets):
        raise UnreadableError("broken")
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    code = "\n".join(_source(cell) for cell in cells if cell["cell_type"] == "code")
    libraries = ", ".join(f"`{name}`" for name in dict.fromkeys(_IMPORT.findall(code)))
    text = "\n\n".join([*filter(None, map(_prose, cells)), libraries])
    body = text.encode(errors="ignore")
    document = markdown.read_document(replace(fetched, body=body, media_type="; charset=utf-8"))
    authors = split_authors(strings(notebook.get("metadata", {}).get("authors")))
    return replace(document, authors=document.authors or authors)


def _prose(cell: dict[str, Any]) -> str:
    kind, source = cell["cell_type"], _source(cell)
    if kind == "heading":
        return f"{'#' * min(cell.get('level', 1), 6)} {source}"
    return source if kind == "markdown" or (kind == "raw" and source.startswith("---")) else ""


def _source(cell: dict[str, Any]) -> str:
    return "".join(cell.get("source") or cell.get("input") or "")
