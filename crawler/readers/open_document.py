"""OpenDocument texts and presentations, read by way of HTML."""

from html import escape
from xml.etree.ElementTree import Element

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.office import attribute, office_document, open_package, part

_TAGS = {
    "p": "div",
    "list": "ul",
    "list-item": "li",
    "note-body": "div",
    "table": "table",
    "table-row": "tr",
}
_CHARACTERS = {"s": " ", "tab": "<br>", "line-break": "<br>"}
# Deletions, comments, a note's number, what repeats the headings, formulas and pictures.
_SKIPPED = {"tracked-changes", "annotation", "note-citation", "table-of-content", "object", "image"}
_FURNITURE = {"page-number", "footer", "header", "date-time"}


def read_document(fetched: Fetched) -> Document:
    package = open_package(fetched.body)
    if part(package, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise UnreadableError("password-protected")
    if (body := part(package, "content.xml").find("{*}body")) is None:
        raise UnreadableError("broken")
    is_slides = body.find("{*}presentation") is not None
    markup = _inside(body).replace("h2>", "h1>", 2 * is_slides)
    return office_document(markup, part(package, "meta.xml"), fetched.url, is_slides)


def _inside(element: Element) -> str:
    children = (_write(child) + escape(child.tail or "") for child in element)
    return escape(element.text or "") + "".join(children)


def _write(element: Element) -> str:
    name, kind = element.tag.rpartition("}")[2], attribute(element, "class")
    if name in _SKIPPED or kind in _FURNITURE or attribute(element, "display") == "none":
        return ""
    if kind == "title":
        return f"<h2>{' '.join(map(_inside, element.iterfind('.//{*}p')))}</h2>"
    if name == "h":
        level = attribute(element, "outline-level")
        tag = f"h{level}" if level in tuple("123456") else "h2"
        return f"<{tag}>{_inside(element)}</{tag}>"
    if name == "a":
        return f'<a href="{escape(attribute(element, "href"))}">{_inside(element)}</a>'
    if name == "table-cell":
        rows = escape(attribute(element, "number-rows-spanned") or "1")
        return f'<td rowspan="{rows}">{_inside(element)}</td>'
    if name in _TAGS:
        return f"<{_TAGS[name]}>{_inside(element)}</{_TAGS[name]}>"
    return _CHARACTERS.get(name) or _inside(element)
