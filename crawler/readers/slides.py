"""PowerPoint presentations with their speakers' notes, read by way of HTML."""

import posixpath
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.office import attribute, office_document, open_package, part, targets

_PRESENTATION = "ppt/presentation.xml"
# What stands on every slide, and the picture of the slide on its page of notes.
_FURNITURE = {"dt", "ftr", "hdr", "sldNum", "sldImg"}
_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}


def read_document(fetched: Fetched) -> Document:
    package = open_package(fetched.body)
    if _PRESENTATION not in package.NameToInfo:
        raise UnreadableError("broken")
    slides = _related(package, _PRESENTATION)
    listed = part(package, _PRESENTATION).iterfind("{*}sldIdLst/{*}sldId")
    names = dict.fromkeys(slides.get(attribute(one, "id"), "") for one in listed)
    markup = "".join(_slide(package, name, is_first=not at) for at, name in enumerate(names))
    return office_document(markup, part(package, "docProps/core.xml"), fetched.url, is_slides=True)


def _slide(package: ZipFile, name: str, is_first: bool) -> str:
    slide = part(package, name)
    if slide.get("show") in ("0", "false"):
        return ""
    notes = (other for other in _related(package, name).values() if "notesSlide" in other)
    shapes = sorted(_shapes(slide, "h1" if is_first else "h2"), key=lambda s: s[:2] != "<h")
    return "".join([*shapes, *(s for other in notes for s in _shapes(part(package, other), "p"))])


def _shapes(slide: Element, heading: str) -> Iterator[str]:
    for shape in slide.iter():
        name, place = shape.tag.rpartition("}")[2], shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
        kind = "" if place is None else place.get("type", "body")
        if name == "tbl":
            yield _table(shape)
        elif name == "sp" and kind not in _FURNITURE:
            lines = list(_lines(shape))
            if kind in ("title", "ctrTitle"):
                yield f"<{heading}>{' '.join(lines)}</{heading}>"
            else:
                yield "".join(f"<p>{line}</p>" for line in lines)


def _table(element: Element) -> str:
    tag = _TAGS[element.tag.rpartition("}")[2]]
    if tag == "td":
        rows = escape(element.get("rowSpan", "1"))
        return f'<td rowspan="{rows}">{"<br>".join(_lines(element))}</td>'
    inside = (child for child in element if child.tag.rpartition("}")[2] in _TAGS)
    return f"<{tag}>{''.join(map(_table, inside))}</{tag}>"


def _lines(shape: Element) -> Iterator[str]:
    for paragraph in shape.iterfind("{*}txBody/{*}p"):
        runs = (
            "<br>" if run.tag.endswith("}br") else escape(run.findtext("{*}t", ""))
            for run in paragraph
        )
        yield "".join(runs)


def _related(package: ZipFile, name: str) -> dict[str, str]:
    """The parts that one refers to, by the id of the reference."""
    folder = posixpath.dirname(name)
    paths = ((id, posixpath.join(folder, target)) for id, target in targets(package, name).items())
    return {id: posixpath.normpath(path).lstrip("/") for id, path in paths}
