"""Where a page names an entity."""

from typing import Literal

from msgspec import Struct


class Mention(Struct, frozen=True, array_like=True, gc=False):
    entity: str
    text: str
    role: Literal["text", "author", "subject"] = "text"
    """An author counts at the start of each fragment. A subject is whom the page is about."""
    start: int = 0
    end: int = 0
    """Characters of the page's text, for a mention in the text."""
