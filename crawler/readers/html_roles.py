"""What an element's attributes say of it: that it is hidden, in the margin, a byline or a name."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Literal

from selectolax.lexbor import LexborNode

Role = Literal["hidden", "margin", "author", "person", "organization"]
Attributes = dict[str, str | None]

_MARGIN_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menubar"}
_MARGIN_NAME = re.compile(
    r"(?:(?:site|page|main|global|top|left|right|primary|secondary|sub|side|sphinx|cookie)[-_]*)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|pagination|colophon|consent"
    r"|(?P<banner>header|banner|masthead))"
    r"(?:[-_]*(?:wrap|wrapper|container|inner|area|bar|menu|nav|links|left|right|top|bottom|main))?"
)
_UNSEEN_CLASSES = {"sr-only", "visually-hidden", "screen-reader-text"}
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_AUTHOR_CLASS = re.compile(
    r"(?:(?:p|post|entry|article|blog|news|story|meta|c)[-_]*)?(?:authors?|byline)(?:[-_]*name)?"
)
_CONTROLS = ("aria-controls", "data-target", "data-bs-target", "popovertarget")
# Tabs, the parts of an accordion, and what React streams after the page's frame.
_SHOWN_LATER = re.compile(
    r"^tabpanel | S:\w+ |accordion|collaps|tab-?(?:pane|content)", re.IGNORECASE
)
_MAIN = "main,[role=main]"

_TELLING_TAGS = {"nav", "header", "footer", "aside", "noscript"}
_TELLING_ATTRIBUTES = {"hidden", "aria-hidden", "style", "role", "itemprop", "property", "rel"}
_TELLING_CLASSES = {"fn", "org", "p-name", "p-org", "h-card", *_UNSEEN_CLASSES}
# The parser picks these out. `role_of` decides.
CANDIDATES = ",".join(
    [
        *sorted(_TELLING_TAGS),
        *(f"[{name}]" for name in sorted(_TELLING_ATTRIBUTES)),
        *(f".{name}" for name in sorted(_TELLING_CLASSES)),
        "[class*=author i],[class*=byline i],div,ul,ol,table,td[id],td[class],p[class]",
    ]
)


def openable_ids(body: LexborNode) -> set[str]:
    """The ids of the panels and dialogs that a click opens."""
    selector = ",".join(f"[{name}]" for name in _CONTROLS) + ",a[data-toggle],a[data-bs-toggle]"
    values = (node.attrs.get(name) for node in body.css(selector) for name in (*_CONTROLS, "href"))
    return {id.removeprefix("#") for value in values if value for id in value.split()}


def role_of(node: LexborNode, openable: Container[str]) -> Role | None:
    attributes = node.attributes
    if node.tag not in _TELLING_TAGS and _says_nothing(attributes):
        return None
    if _is_hidden(node, attributes) and attributes.get("id") not in openable:
        return "hidden"
    if _is_margin(node, attributes):
        return "margin"
    return "author" if _is_author(attributes) else _kind_of_name(node, attributes)


def type_named(schema_type: str) -> Literal["person", "organization"] | None:
    """Our type for a schema.org or FOAF one."""
    if re.search(r"\bPerson\b", schema_type):
        return "person"
    found = re.search(r"Organization|Corporation|University|Consortium|\bNGO\b", schema_type)
    return "organization" if found else None


def _says_nothing(attributes: Attributes) -> bool:
    """Whether an element has no attribute of interest, as is true of most."""
    if not _TELLING_ATTRIBUTES.isdisjoint(attributes):
        return False
    return _is_plain_name(attributes.get("class")) and _is_plain_name(attributes.get("id"))


@lru_cache(maxsize=4096)
def _is_plain_name(names: str | None) -> bool:
    words = (names or "").lower().split()
    telling = not _TELLING_CLASSES.isdisjoint(words) or any(map(_AUTHOR_CLASS.fullmatch, words))
    return not telling and not _margin_name(names)


def _words(attributes: Attributes, name: str) -> list[str]:
    value = attributes.get(name)
    return value.lower().split() if value else []


def _is_hidden(node: LexborNode, attributes: Attributes) -> bool:
    if node.tag == "noscript":
        return "javascript" in node.text()[:200].lower()
    hidden = (
        attributes.get("hidden", "until-found") != "until-found"
        or attributes.get("aria-hidden") == "true"
        or _UNSEEN_STYLE.search(attributes.get("style") or "")
        or not _UNSEEN_CLASSES.isdisjoint(_words(attributes, "class"))
    )
    # A closed tab is a click away, and some sites hide the whole page until its scripts have run.
    names = f"{attributes.get('role')} {attributes.get('id')} {attributes.get('class')}"
    return bool(hidden) and not _SHOWN_LATER.search(names) and not node.css_first(_MAIN)


def _is_margin(node: LexborNode, attributes: Attributes) -> bool:
    if node.tag == "nav" or attributes.get("role") in _MARGIN_ROLES:
        return not node.css_first(_MAIN)
    named = _margin_name(attributes.get("class")) or _margin_name(attributes.get("id"))
    if not (named or node.tag in ("header", "footer", "aside")):
        return False
    if node.css_first(_MAIN) or _within(node, ("article", "section", "blockquote", "main")):
        return False
    if node.tag == "header" or named == "banner":
        return not node.css_first("h1") or bool(node.css_first("nav,ul"))
    return not named or not node.css_first("h1,article")


@lru_cache(maxsize=4096)
def _margin_name(names: str | None) -> Literal["banner", "other"] | None:
    for name in (names or "").lower().split():
        if match := _MARGIN_NAME.fullmatch(name):
            return "banner" if match["banner"] else "other"
    return None


def _within(node: LexborNode, tags: tuple[str, ...]) -> bool:
    return any(up.tag in tags or up.attributes.get("role") == "main" for up in _ancestors(node))


def _ancestors(node: LexborNode) -> list[LexborNode]:
    """The nearest few, so that deep nesting costs nothing."""
    found: list[LexborNode] = []
    while (parent := node.parent) and parent.is_element_node and len(found) < 20:
        found.append(node := parent)
    return found


def _properties(attributes: Attributes) -> set[str]:
    """Microdata and RDFa properties, without their vocabulary's prefix."""
    given = _words(attributes, "itemprop") + _words(attributes, "property")
    return {name.rpartition(":")[2] for name in given}


def _is_author(attributes: Attributes) -> bool:
    return (
        "author" in _words(attributes, "rel")
        or not _properties(attributes).isdisjoint(("author", "creator"))
        or any(map(_AUTHOR_CLASS.fullmatch, _words(attributes, "class")))
    )


def _kind_of_name(node: LexborNode, attributes: Attributes) -> Role | None:
    classes = _words(attributes, "class")
    if "p-org" in classes or ("org" in classes and _in_card(node)):
        return "organization"
    if "h-card" in classes and not node.css_first(".p-name,.p-org"):
        return "person"
    if ("p-name" in classes or "fn" in classes) and _in_card(node):
        return "person"
    if "name" in _properties(attributes):
        types = (up.attrs.get("itemtype") or up.attrs.get("typeof") for up in _ancestors(node))
        return type_named(next(filter(None, types), ""))
    return None


def _in_card(node: LexborNode) -> bool:
    elements = (node, *_ancestors(node))
    return any({"vcard", "h-card"} & set(_words(up.attributes, "class")) for up in elements)
