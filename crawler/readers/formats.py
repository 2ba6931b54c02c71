"""The formats that can be read, and the limits on them."""

import re
from pathlib import PurePosixPath
from typing import BinaryIO
from urllib.parse import urlsplit

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.text.cleaning import decode

LARGEST_UNPACKED = 100_000_000
"""Bytes of XML in an office file, once decompressed."""

HTML = "text/html"
MARKDOWN = "text/markdown"
PLAIN = "text/plain"
RESTRUCTURED = "text/x-rst"
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
ODT = "application/vnd.oasis.opendocument.text"
ODP = "application/vnd.oasis.opendocument.presentation"
NOTEBOOK = "application/x-ipynb+json"
MAIL = "message/rfc822"
RECORD = "application/x.corder-record+json"
PROBLEM = "application/x.corder-problem"
"""A part of a file that could not be read. Its body is the reason."""

JSON_LINES = "application/jsonl"
CSV = "text/csv"
YAML = "application/yaml"
JSON = "application/x.corder-data+json"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BIBTEX = "application/x-bibtex"
RIS = "application/x-research-info-systems"
MBOX = "application/mbox"
WARC = "application/warc"
FEED = "application/rss+xml"

_SUFFIXES = {
    HTML: ".html .htm .xhtml .shtml",
    MARKDOWN: ".md .markdown .mdx .qmd .rmd",
    PLAIN: ".txt .text",
    RESTRUCTURED: ".rst .rest",
    PDF: ".pdf",
    DOCX: ".docx",
    PPTX: ".pptx .pptm .ppsx",
    ODT: ".odt",
    ODP: ".odp",
    NOTEBOOK: ".ipynb",
    MAIL: ".eml",
    BIBTEX: ".bib .bibtex",
    RIS: ".ris",
    JSON_LINES: ".jsonl .ndjson",
    CSV: ".csv .tsv",
    YAML: ".yml .yaml",
    JSON: ".json",
    XLSX: ".xlsx .xlsm",
    MBOX: ".mbox .mbx",
    WARC: ".warc",
    FEED: ".rss .atom .xml",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BY_HEADER = {kind: kind for kind in _SUFFIXES} | {
    "application/xhtml+xml": HTML,
    "text/x-markdown": MARKDOWN,
    "text/prs.fallenstein.rst": RESTRUCTURED,
    "application/x-pdf": PDF,
    "application/x-ndjson": JSON_LINES,
    "application/jsonlines": JSON_LINES,
    "text/tab-separated-values": CSV,
    "application/x-yaml": YAML,
    "text/yaml": YAML,
    "text/x-bibtex": BIBTEX,
    "application/atom+xml": FEED,
    "application/xml": FEED,
    "text/xml": FEED,
}
# What servers say of a file whose type they do not know. Its name tells more.
_VAGUE = {
    "",
    PLAIN,
    "application/download",
    "application/force-download",
    "application/gzip",
    "application/json",
    "application/octet-stream",
    "application/vnd.ms-excel",
    "application/x-gzip",
    "application/zip",
    "binary/octet-stream",
}
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
# Apache's translations: index.html.de, bind.html.ko.euc-kr
_TRANSLATED_PAGE = re.compile(r"\.html\.(?!gz|br|xz|in|js|py)[a-z]{2}(-[a-z]{2})?(\.[\w-]{4,})?$")

NO_READER = "not a kind of file that corder reads"
NO_PEOPLE = "a data file that names no people"
TOO_LARGE = f"larger than {LARGEST_FILE // 1_000_000} MB"


def media_type_of(name: str, served_as: str = "") -> str | None:
    """Our media type for a file name or URL and its Content-Type, or None if it has no reader."""
    served = essence(served_as)
    kind = (_by_name(name) if served in _VAGUE else None) or _BY_HEADER.get(served)
    charset = _CHARSET.search(served_as)
    return f"{kind}; charset={charset[1].lower()}" if kind and charset else kind


def whole_bytes(stream: BinaryIO) -> bytes:
    if len(body := stream.read(LARGEST_FILE + 1)) > LARGEST_FILE:
        raise UnreadableError(TOO_LARGE)
    return body


def whole_text(stream: BinaryIO, media_type: str) -> str:
    return decode(whole_bytes(stream), media_type)


def essence(media_type: str) -> str:
    """A media type without its parameters."""
    return media_type.partition(";")[0].strip().lower()


def path_of(name: str) -> str:
    """A URL's path, or a file's name as it is."""
    try:
        return urlsplit(name).path if "://" in name else name
    except ValueError:
        return ""


def _by_name(name: str) -> str | None:
    file = PurePosixPath(path_of(name).lower())
    if file.name.endswith(".warc.gz"):
        return WARC
    if file.name.startswith("savedrecs") and file.suffix == ".txt":  # Web of Science's table.
        return CSV
    if known := _BY_SUFFIX.get(file.suffix):
        return known
    if file.stem == "mbox":
        return MBOX
    return HTML if _TRANSLATED_PAGE.search(file.name) else None
