"""The formats that can be read, and the limits on them."""

import re
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from corder.base.files import LARGEST_FILE

LARGEST_UNPACKED = 100_000_000
"""Bytes of XML in a DOCX or XLSX file, once decompressed."""

HTML = "text/html"
MARKDOWN = "text/markdown"
PLAIN = "text/plain"
RESTRUCTURED = "text/x-rst"
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MAIL = "message/rfc822"
RECORD = "application/x.corder-record+json"

JSON_LINES = "application/jsonl"
CSV = "text/csv"
YAML = "application/yaml"
JSON = "application/x.corder-data+json"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MBOX = "application/mbox"
WARC = "application/warc"
FEED = "application/rss+xml"

_SUFFIXES = {
    HTML: ".html .htm .xhtml .shtml",
    MARKDOWN: ".md .markdown .mdx",
    PLAIN: ".txt .text",
    RESTRUCTURED: ".rst .rest",
    PDF: ".pdf",
    DOCX: ".docx",
    MAIL: ".eml",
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
    if known := _BY_SUFFIX.get(file.suffix):
        return known
    if file.stem == "mbox":
        return MBOX
    return HTML if _TRANSLATED_PAGE.search(file.name) else None
