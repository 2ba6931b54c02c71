"""Markdown, with YAML or TOML front matter."""

import re
import tomllib
from typing import Any

import pyromark
from pyromark import Options

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import date_in_address, sure_date
from corder.crawler.readers.fields import fields_of, title_of
from corder.crawler.readers.html_blocks import blocks_of_markup
from corder.crawler.readers.plain import under_title
from corder.crawler.readers.records import strings
from corder.text.cleaning import decode, tidy

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_GFM
)
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_YAML_FIELD = re.compile(r"^([\w-]+):(?:[ \t]+(.*))?$", re.M)
# "title: Optics: a primer" is not YAML, but it is what people type.
_UNQUOTED_COLON = re.compile(r"^([\w-]+:) +(\w[^#\n]*?: .*)$", re.M)
# Pandoc's additions, as Quarto and R Markdown use them: the fences of a div, and raw HTML.
_DIV_FENCE = re.compile(r"^:::+(?: *\{[^\n]*\}| *[\w-]+)? *$", re.M)
_RAW_HTML = re.compile(r"^```\{=html\} *\n((?:(?!```)[^\n]*\n)*+)```", re.M)
_LONGEST_FRONT_MATTER = 1_000_000


def read_document(fetched: Fetched) -> Document:
    text = re.sub(r"\r\n?", "\n", decode(fetched.body, fetched.media_type))
    fields, text = _front_matter(text)
    text = _RAW_HTML.sub(r"\1", _DIV_FENCE.sub("", text))
    blocks = blocks_of_markup(pyromark.html(text, options=_OPTIONS), fetched.url or fetched.key)
    own = fields_of(fields)
    fields = _by_name(fields)
    title = title_of(own)
    return Document(
        under_title(title, blocks),
        title=title or next((block.text for block in blocks if block.kind == "heading"), ""),
        date=_date(fields),
        authors=split_authors(_values(fields, "authors", "author")),
        categories=tuple(map(tidy, _values(fields, "categories", "category"))),
        fields=own,
    )


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields, and the rest of the text."""
    match = _FRONT_MATTER.match(text, endpos=_LONGEST_FRONT_MATTER)
    # Two rules with prose between them are no front matter.
    if not match or (match[1] == "---" and not _YAML_FIELD.search(match[2])):
        return {}, text
    fields = _toml(match[2]) if match[1] == "+++" else _yaml(match[2])
    return fields, text[match.end() :]


def _by_name(fields: dict[str, Any]) -> dict[str, Any]:
    """The page's own fields, by their lower-case names."""
    nested = [table for name in ("extra", "params") if isinstance(table := fields.get(name), dict)]
    return {key.lower(): value for table in (*nested, fields) for key, value in table.items()}


def _toml(source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise UnreadableError("broken front matter") from error


def _yaml(source: str) -> dict[str, Any]:
    import yaml

    try:
        # This loader builds only strings, lists and maps, so a title such as "No" stays a title.
        fields = yaml.load(_UNQUOTED_COLON.sub(r"\1 >-\n \2", source), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise UnreadableError("broken front matter") from error
    return fields if isinstance(fields, dict) else {}


def _values(fields: dict[str, Any], *names: str) -> tuple[str, ...]:
    """The texts in the first of these fields that has any."""
    return next(filter(None, (strings(fields.get(name)) for name in names)), ())


def _date(fields: dict[str, Any]) -> str:
    stated = map(sure_date, _values(fields, "date", "pubdate", "publishdate", "created"))
    addressed = map(date_in_address, _values(fields, "path", "permalink", "url", "slug"))
    return next(filter(None, (*stated, *addressed)), "")
