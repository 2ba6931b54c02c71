"""A web page, with what its meta tags and JSON-LD say of it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from corder.base.entities import LONGEST_NAME, EntityType
from corder.base.errors import UnreadableError
from corder.crawler.documents import Block, Document, Fetched
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.confluence import exported_page
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.html_blocks import absolute, blocks_of, parse
from corder.crawler.readers.html_roles import type_named
from corder.crawler.readers.records import strings
from corder.text.cleaning import decode, tidy

_AUTHOR_TAGS = ("citation_author", "author", "article:author", "dc.creator", "dcterms.creator")
_DATE_TAGS = (
    "article:published_time",
    "citation_publication_date",
    "citation_date",
    "datepublished",
    "dc.date.issued",
    "dcterms.issued",
    "dcterms.created",
    "dc.date",
    "dcterms.date",
    "date",
)
_TITLE_BREAK = re.compile(r" (?:[|·•»–—-]|::) ")
_SOURCES = "meta,title,base,time,script[type='application/ld+json']"


@dataclass(frozen=True)
class Metadata:
    tags: dict[str, list[str]]
    """Meta tags by their lower-case names; other elements under `<name>`."""
    things: list[dict[str, Any]]
    """Every object in the page's JSON-LD, outermost first."""

    @classmethod
    def of(cls, page: LexborHTMLParser) -> "Metadata":
        tags: defaultdict[str, list[str]] = defaultdict(list)
        for node in page.css(_SOURCES):
            given = node.attributes
            name = given.get("name") or given.get("property") or given.get("itemprop")
            value = given.get("content") or given.get("datetime") or given.get("href")
            tags[(name or f"<{node.tag}>").lower()].append(value or node.text())
        return cls(dict(tags), [thing for text in tags["<script>"] for thing in _things(text)])

    def first(self, name: str) -> str:
        return tidy(self.tags.get(name, [""])[0])

    def authors(self) -> tuple[str, ...]:
        tagged = [value for name in _AUTHOR_TAGS for value in self.tags.get(name, ())]
        linked = next((thing["author"] for thing in self.things if "author" in thing), None)
        return split_authors([*tagged, *strings(linked)])

    def date(self) -> str:
        """The day of publication. A page with several dated entries has none of its own."""
        stated = [value for name in _DATE_TAGS for value in self.tags.get(name, ())[:1]]
        linked = [date for thing in self.things for date in strings(thing.get("datePublished"))]
        times = self.tags.get("<time>", [])
        dates = [*stated, *linked[:1], *(times[:1] if len(set(times)) <= 2 else ())]
        return next(filter(None, map(sure_date, dates)), "")

    def declared(self) -> tuple[tuple[EntityType, str], ...]:
        found = (
            (kind, tidy(name))
            for thing in self.things
            if (kind := _type_of(thing))
            for name in strings(thing.get("name"))
        )
        return tuple(dict.fromkeys(pair for pair in found if 0 < len(pair[1]) <= LONGEST_NAME))

    def site_name(self) -> str:
        """Its own name for the site, or else the last part of its title."""
        _, *parts = _TITLE_BREAK.split(self.first("<title>"))
        return (self.first("og:site_name") or "".join(parts[-1:]))[:LONGEST_NAME]

    def categories(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(tidy, self.tags.get("article:section", ())))))


def read_document(fetched: Fetched) -> Document:
    markup = decode(fetched.body, fetched.media_type)
    page = parse(markup)
    metadata = Metadata.of(page)
    address = fetched.url or fetched.key
    if exported := exported_page(page, address):
        return exported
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
        site_name=metadata.site_name(),
    )


def _is_blank(blocks: tuple[Block, ...]) -> bool:
    return all(block.text.strip(".… ").lower() in ("loading", "please wait") for block in blocks)


def _title(metadata: Metadata, blocks: tuple[Block, ...]) -> str:
    """The page's title, less the site's name where the first heading shows which part that is."""
    title = metadata.first("<title>") or metadata.first("og:title")
    headings = (
        b.text for b in blocks if b.level and not b.margin and (b.level == 1 or not b.entry)
    )
    heading = next(headings, "").replace("\n", " ")
    rest = title.removeprefix(heading)
    return heading if not title or (heading and rest[:2].strip() in tuple("|-–—·")) else title


def _type_of(thing: dict[str, Any]) -> EntityType | None:
    types = strings(thing.get("@type"))
    return "project" if {"Project", "ResearchProject"} & set(types) else type_named(" ".join(types))


def _things(script: str) -> Iterator[dict[str, Any]]:
    try:
        queue = [json.loads(script, strict=False)]
    except (ValueError, RecursionError):
        return  # The page itself is still good.
    for value in queue:
        if isinstance(value, dict):
            yield value
            queue += value.values()
        elif isinstance(value, list):
            queue += value
