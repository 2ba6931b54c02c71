"""Writes a page's structure into its text, so that the parser can hand both over in one string.

A mark is a sign and its argument between two NULs, a character that parsed HTML never holds.
"""

from selectolax.lexbor import LexborNode

from corder.crawler.readers.html_entries import cards, repeat_spanning_cells
from corder.crawler.readers.html_roles import CANDIDATES, openable_ids, role_of
from corder.text.cleaning import tidy_lines

BREAK, LINE, CODE = "B", "N", "P"
OPEN_BLOCK, CLOSE_BLOCK = "[", "]"
OPEN_ENTRY, CLOSE_ENTRY, DEFINITION = "<", ">", "D"
OPEN_MARGIN, CLOSE_MARGIN = "{", "}"
OPEN_LINK, OPEN_SPAN, CLOSE_SPAN = "@", "(", ")"

# A longer row lays out a page, and holds no one fact.
_LONGEST_ROW = 3000
_UNSEEN_TAGS = frozenset(
    {
        "audio",
        "canvas",
        "iframe",
        "math",
        "rt",
        "script",
        "select",
        "style",
        "svg",
        "textarea",
        "video",
    }
)
_PERMALINK_SIGNS = {"¶", "#", "§", "🔗", "↩"}
_BLOCK_TAGS = (
    "address article aside blockquote caption center details dialog div fieldset figcaption "
    "figure footer form header hgroup hr legend main menu nav ol p section summary table td th ul"
)


def _mark(letter: str, argument: str = "") -> bytes:
    return f"\0{letter}{argument}\0".encode()


_CLOSE_SPAN = _mark(CLOSE_SPAN)
_ENTRY = _mark(OPEN_ENTRY), _mark(CLOSE_ENTRY)
_AROUND = {
    **dict.fromkeys(_BLOCK_TAGS.split(), (_mark(BREAK), _mark(BREAK))),
    "li": (_mark(OPEN_BLOCK, "item"), _mark(CLOSE_BLOCK)),
    "dl": _ENTRY,
    "dt": (_mark(OPEN_BLOCK, "term"), _mark(CLOSE_BLOCK)),
    "dd": (_mark(BREAK), _mark(DEFINITION)),
    **{f"h{n}": (_mark(OPEN_BLOCK, f"h{n}"), _mark(CLOSE_BLOCK)) for n in range(1, 7)},
    **dict.fromkeys(("code", "kbd", "samp", "tt"), (_mark(OPEN_SPAN, "code"), _CLOSE_SPAN)),
    **dict.fromkeys(("button", "label", "sup"), (b" ", b" ")),
    "br": (_mark(LINE), b" "),
}
_BY_ROLE = {
    "margin": (_mark(OPEN_MARGIN), _mark(CLOSE_MARGIN)),
    **{
        kind: (_mark(OPEN_SPAN, kind), _CLOSE_SPAN) for kind in ("author", "person", "organization")
    },
}
_ROW = _mark(OPEN_BLOCK, "row"), _mark(CLOSE_BLOCK)


def marked_text(body: LexborNode) -> tuple[str, list[str]]:
    """The visible text with its marks, and the code blocks they refer to. Changes the tree."""
    code = _lift_code(body)
    _mark_roles(body)
    repeat_spanning_cells(body)
    for card in cards(body):
        _surround(card, _ENTRY)
    _mark_tags(body)
    return body.text(), code


def _lift_code(body: LexborNode) -> list[str]:
    code: list[str] = []
    # Backwards, so that no node is touched after the one around it has gone.
    for node in reversed(body.parser.tags("pre")):
        node.insert_before(_mark(CODE, str(len(code))))
        code.append(tidy_lines(node.text()))
        node.decompose()
    return code


def _mark_roles(body: LexborNode) -> None:
    openable = openable_ids(body)
    for node in reversed(body.css(CANDIDATES)):
        role = role_of(node, openable) if node.tag != "body" else None
        if role == "hidden":
            node.decompose()
        elif role:
            _surround(node, _BY_ROLE[role])


def _mark_tags(body: LexborNode) -> None:
    unseen = []
    # The hot loop: every element passes through it.
    for node in body.traverse():
        tag = node.tag
        if tag == "span":
            continue
        if marks := _AROUND.get(tag or ""):
            node.insert_before(marks[0])
            node.insert_after(marks[1])
        elif tag == "a" and (address := node.attrs.get("href")) and address[0] != "#":
            node.insert_before(f"\0{OPEN_LINK}{address}\0")
            node.insert_after(_CLOSE_SPAN)
        elif tag in _UNSEEN_TAGS or (tag == "a" and node.text(strip=True) in _PERMALINK_SIGNS):
            unseen.append(node)
        elif tag == "tr" and _holds_one_fact(node):
            _surround(node, _ROW)
    for node in reversed(unseen):
        node.decompose()


def _holds_one_fact(row: LexborNode) -> bool:
    return not row.css_first("table,h1,h2") and len(row.text(strip=True)) <= _LONGEST_ROW


def _surround(node: LexborNode, marks: tuple[bytes, bytes]) -> None:
    node.insert_before(marks[0])
    node.insert_after(marks[1])
