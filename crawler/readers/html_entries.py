"""The entries of a page that its tags do not mark: cards, and the rows that share a cell."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

_CARD_WORDS = ("card", "member", "person", "profile", "speaker", "talk", "publication", "entry")
_CARDS = ",".join(["article", "details", *(f"div[class*={word} i]" for word in _CARD_WORDS)])
_CARD_CLASS = re.compile(rf"(?:{'|'.join(_CARD_WORDS)})s?(?:[-_]+(?:item|box|card))?(?: |$)", re.I)
_LONGEST_CARD = 5000
_LEVELS_ABOVE_PICTURE = 4
_MOST_SPANNED = 200
LONGEST_SPANNING = 300


def cards(body: LexborNode) -> list[LexborNode]:
    """The elements that are like a sibling, and have a card's name or each hold a picture."""
    named = (node for node in body.css(_CARDS) if node.tag != "div" or _has_card_class(node))
    found = [*(_repeated(node, 2) for node in named), *map(_pictured, body.css("img"))]
    distinct = {node.mem_id: node for node in found if node}
    return [node for node in distinct.values() if len(node.text(strip=True)) <= _LONGEST_CARD]


def _has_card_class(node: LexborNode) -> bool:
    return bool(_CARD_CLASS.search(node.attrs.get("class") or ""))


def _repeated(node: LexborNode, levels: int) -> LexborNode | None:
    """The element, or a wrapper so many levels above it, that stands beside one like it."""
    for _ in range(levels + 1):
        if node.tag in ("li", "td", "body") or not node.parent:
            break
        if _alike(node):
            return node
        node = node.parent
    return None


def _pictured(image: LexborNode) -> LexborNode | None:
    node = image.parent and _repeated(image.parent, _LEVELS_ABOVE_PICTURE)
    is_card = node and node.tag != "p" and all(other.css_first("img") for other in _alike(node))
    return node if is_card else None


def _alike(node: LexborNode) -> list[LexborNode]:
    """The elements just before and after one that have its tag and class."""
    name = node.attrs.get("class")
    if not name and node.tag not in ("article", "details", "figure"):
        return []
    beside = (next(_elements(node, way), None) for way in ("prev", "next"))
    return [one for one in beside if one and (one.tag, one.attrs.get("class")) == (node.tag, name)]


def _elements(node: LexborNode, way: str) -> Iterator[LexborNode]:
    while node := getattr(node, way):
        if node.is_element_node:
            yield node


def repeat_spanning_cells(body: LexborNode) -> None:
    """Give each row the text of the cells that reach down into it."""
    for cell in reversed(body.css("td[rowspan],th[rowspan]")):
        rows, text = cell.attrs.get("rowspan") or "", cell.text(separator=" ")
        if cell.parent and rows.isdecimal() and len(text) <= LONGEST_SPANNING:
            below = range(min(int(rows[:4]), _MOST_SPANNED) - 1)
            for _, row in zip(below, _elements(cell.parent, "next"), strict=False):
                if first := row.css_first("td,th"):
                    first.insert_before(text)
