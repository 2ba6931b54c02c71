"""Word documents, Strict OOXML included, read by way of HTML."""

import re
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.html_entries import LONGEST_SPANNING
from corder.crawler.readers.office import attribute, office_document, open_package, part, targets

# The parts that hold text, in reading order, and the element that each goes into.
_PARTS = (
    (re.compile(r"word/document\d*\.xml"), "div"),
    (re.compile(r"word/(?:foot|end)notes\.xml"), "div"),
    (re.compile(r"word/(?:header|footer)\d*\.xml"), "footer"),
)
_ELEMENTS = {"tbl": "table", "tr": "tr", "tc": "td"}
_CHARACTERS = {"br": "<br>", "cr": "<br>", "tab": "<br>", "noBreakHyphen": "-"}
# Tracked deletions, formatting, equations, and the second copy of each text box.
_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "oMath", "Fallback"}


def read_document(fetched: Fetched) -> Document:
    package = open_package(fetched.body)
    if not any(map(_PARTS[0][0].fullmatch, package.namelist())):
        raise UnreadableError("broken")
    return office_document(_markup(package), part(package, "docProps/core.xml"), fetched.url)


def _markup(package: ZipFile) -> str:
    styles = part(package, "word/styles.xml").iterfind("{*}style")
    tags = {attribute(style, "styleId"): _tag_for(style) for style in styles}
    return "".join(
        f"<{tag}>{_Writer(tags, targets(package, name)).inside(part(package, name))}</{tag}>"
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
            target = self.links.get(attribute(element, "id"), "")
            return f'<a href="{escape(target)}">{self.inside(element)}</a>'
        if tag := self._paragraph_tag(element) if name == "p" else _ELEMENTS.get(name):
            return f"<{tag}>{self.inside(element)}</{tag}>"
        return _CHARACTERS.get(name) or self.inside(element)

    def _paragraph_tag(self, paragraph: Element) -> str:
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        return self.style_tags.get(style) or _tag_for(paragraph) or "div"


def _repeat_merged_cells(table: Element) -> None:
    """Give each cell that continues the one above it that cell's paragraphs."""
    for upper, lower in pairwise(table.iterfind("{*}tr")):
        for above, cell in zip(upper.iterfind("{*}tc"), lower.iterfind("{*}tc"), strict=False):
            merge = cell.find("{*}tcPr/{*}vMerge")
            is_short = len("".join(above.itertext())) <= LONGEST_SPANNING
            if merge is not None and attribute(merge, "val") != "restart" and is_short:
                cell.extend([p for p in above.iterfind("{*}p") if any(p.itertext())])


def _tag_for(styled: Element) -> str:
    """The HTML element for a style, or for a paragraph's own formatting, if it is not plain."""
    name = attribute(styled.find("{*}name"), "val").lower()
    if heading := re.fullmatch(r"title|heading ([1-6])", name):
        return f"h{heading[1] or 1}"
    outline = attribute(styled.find("{*}pPr/{*}outlineLvl"), "val")
    if outline in tuple("012345"):
        return f"h{int(outline) + 1}"
    return "li" if styled.find("{*}pPr/{*}numPr") is not None else ""


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and attribute(vanish, "val") not in ("0", "false")
