"""Word documents, Strict OOXML included, read by way of HTML."""

import re
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.html_blocks import blocks_of_markup
from corder.crawler.readers.html_entries import LONGEST_SPANNING
from corder.crawler.readers.office import open_package
from corder.crawler.readers.plain import title_of
from corder.text.cleaning import tidy

# The parts that hold text, in reading order, and the element that each goes into.
_PARTS = (
    (re.compile(r"word/document\d*\.xml"), "div"),
    (re.compile(r"word/(?:foot|end)notes\.xml"), "div"),
    (re.compile(r"word/(?:header|footer)\d*\.xml"), "footer"),
)
# Word writes up to about a thousand tags for a page.
_MOST_TAGS = 3_000_000
_ELEMENTS = {"tbl": "table", "tr": "tr", "tc": "td"}
_CHARACTERS = {"br": "<br>", "cr": "<br>", "tab": "<br>", "noBreakHyphen": "-"}
# Tracked deletions, formatting, equations, and the second copy of each text box.
_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "oMath", "Fallback"}


def read_document(fetched: Fetched) -> Document:
    package = open_package(fetched.body)
    if not any(map(_PARTS[0][0].fullmatch, package.namelist())):
        raise UnreadableError("broken")
    blocks = blocks_of_markup(_markup(package), fetched.url)
    core = _part(package, "docProps/core.xml")
    return Document(
        blocks,
        title=tidy(core.findtext("{*}title", "")) or title_of(blocks),
        date=sure_date(core.findtext("{*}created", "")),
        metadata_authors=split_authors([core.findtext("{*}creator", "")]),
    )


def _markup(package: ZipFile) -> str:
    styles = _part(package, "word/styles.xml").iterfind("{*}style")
    tags = {_attribute(style, "styleId"): _tag_for(style) for style in styles}
    return "".join(
        f"<{tag}>{_Writer(tags, _links(package, name)).inside(_part(package, name))}</{tag}>"
        for pattern, tag in _PARTS
        for name in sorted(set(filter(pattern.fullmatch, package.namelist())))
    )


@dataclass(frozen=True)
class _Writer:
    style_tags: dict[str, str]
    links: dict[str, str]

    def inside(self, element: Element) -> str:
        return "".join([self._write(child) for child in element])

    def _write(self, element: Element) -> str:
        name = element.tag.rpartition("}")[2]
        if name == "t":
            return escape(element.text or "")
        if name in _SKIPPED or (name == "r" and _is_hidden(element)):
            return ""
        if name == "tbl":
            _repeat_merged_cells(element)
        if name == "hyperlink":
            target = self.links.get(_attribute(element, "id"), "")
            return f'<a href="{escape(target)}">{self.inside(element)}</a>'
        if tag := self._paragraph_tag(element) if name == "p" else _ELEMENTS.get(name):
            return f"<{tag}>{self.inside(element)}</{tag}>"
        return _CHARACTERS.get(name) or self.inside(element)

    def _paragraph_tag(self, paragraph: Element) -> str:
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        return self.style_tags.get(style) or _tag_for(paragraph) or "div"


def _repeat_merged_cells(table: Element) -> None:
    """Give each cell that continues the one above it that cell's paragraphs."""
    for upper, lower in pairwise(table.iterfind("{*}tr")):
        for above, cell in zip(upper.iterfind("{*}tc"), lower.iterfind("{*}tc"), strict=False):
            merge = cell.find("{*}tcPr/{*}vMerge")
            is_short = len("".join(above.itertext())) <= LONGEST_SPANNING
            if merge is not None and _attribute(merge, "val") != "restart" and is_short:
                cell.extend([p for p in above.iterfind("{*}p") if any(p.itertext())])


def _tag_for(styled: Element) -> str:
    """The HTML element for a style, or for a paragraph's own formatting, if it is not plain."""
    name = _attribute(styled.find("{*}name"), "val").lower()
    if heading := re.fullmatch(r"title|heading ([1-6])", name):
        return f"h{heading[1] or 1}"
    outline = _attribute(styled.find("{*}pPr/{*}outlineLvl"), "val")
    if outline in tuple("012345"):
        return f"h{int(outline) + 1}"
    return "li" if styled.find("{*}pPr/{*}numPr") is not None else ""


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and _attribute(vanish, "val") not in ("0", "false")


def _links(package: ZipFile, name: str) -> dict[str, str]:
    relationships = _part(package, name.replace("word/", "word/_rels/") + ".rels")
    return {link.get("Id", ""): link.get("Target", "") for link in relationships}


def _part(package: ZipFile, name: str) -> Element:
    if name not in package.NameToInfo:
        return Element("absent")
    xml = package.read(name)
    if xml.count(b"<") > _MOST_TAGS:
        raise UnreadableError("too large")
    return fromstring(xml)


def _attribute(element: Element | None, name: str) -> str:
    """An attribute, by its local name: Strict and Transitional files differ in namespaces."""
    given = element.items() if element is not None else ()
    return next((value for key, value in given if key.endswith("}" + name)), "")
