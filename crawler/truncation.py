"""Telling a cut document from an edited one, by how it ends and how it used to end."""

import re

from corder.crawler.documents import Fetched
from corder.crawler.readers import formats

CUT_SHORT = "cut short"
EMPTIED = "now empty"

# What a whole file has near its end. A zip's closing record may precede 64 kB of comment.
_CLOSINGS = {
    formats.HTML: (re.compile(rb"</(?:html|body)\s*>", re.IGNORECASE), 65_536),
    formats.PDF: (re.compile(rb"%%EOF"), 1_024),
    **dict.fromkeys(
        (formats.DOCX, formats.PPTX, formats.ODT, formats.ODP), (re.compile(rb"PK\x05\x06"), 65_557)
    ),
}
_HTML_OPENING = re.compile(rb"<(?:!doctype|html|body)\b", re.IGNORECASE)
_CLEAN_END = re.compile(rb"(?:[\r\n]\0?|</\w+>)\Z")
# Word wraps a document in this older container when it is given a password.
_ENCRYPTED_OFFICE = b"\xd0\xcf\x11\xe0"
# Some copiers make a file its full size first, and then fill it.
_UNFILLED = bytes(8)
# JSON Lines, feeds and web archives show a cut by their own syntax.
_LINE_FORMATS = (formats.CSV, formats.MBOX)


def truncation(new: Fetched, old: Fetched, may_be_cut: bool) -> str:
    """Why the new version of a document looks incomplete, or nothing.

    `may_be_cut` says that only a closed connection marked its end.
    """
    kind = formats.essence(new.media_type)
    if not new.body.strip():
        return EMPTIED if old.body.strip() else ""
    if has_closing(new.body, kind) or new.body.startswith(_ENCRYPTED_OFFICE):
        return ""
    suspect = may_be_cut or old.body.startswith(new.body)
    if has_closing(old.body, kind):
        cut = suspect or kind != formats.HTML or bool(_HTML_OPENING.search(new.body))
    else:
        cut = _is_unfilled(new.body, old.body) or (suspect and _ends_abruptly(new.body, old.body))
    return CUT_SHORT if cut else ""


def has_closing(body: bytes, media_type: str) -> bool:
    """Whether a document has the mark with which its format ends. Plain text has none."""
    if closing := _CLOSINGS.get(formats.essence(media_type)):
        mark, within = closing
        return bool(mark.search(body[-within:]))
    return False


def ends_mid_line(tail: bytes, media_type: str) -> bool:
    """Whether a file of records that ends with these bytes may have lost the rest of a line."""
    return formats.essence(media_type) in _LINE_FORMATS and not _CLEAN_END.search(tail[-2:])


def _is_unfilled(new: bytes, old: bytes) -> bool:
    return new.endswith(_UNFILLED) and not old.endswith(_UNFILLED)


def _ends_abruptly(new: bytes, old: bytes) -> bool:
    """Whether it stops within a word, or within a line where it used to finish the line."""
    if _CLEAN_END.search(new[-20:]):
        return False
    if not old.startswith(new):
        return bool(_CLEAN_END.search(old[-20:]))
    rest = old[len(new) :]
    within_line = rest[:1] not in b"\r\n" and bool(_CLEAN_END.search(old[-20:]))
    return within_line or (new[-1:] + rest[:1]).isalpha()
