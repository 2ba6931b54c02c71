"""The tables that say what goes into the network: `[lists]`, `[documents]` and `[relations]`."""

from datetime import date
from typing import Literal

from corder.base.settings.section import Amount, Positive, Section


class ListSettings(Section, frozen=True):
    people: str = ""
    organizations: str = ""
    projects: str = ""
    topics: str = ""


class DocumentSettings(Section, frozen=True):
    """Which stored documents count. Changing these needs no new crawl."""

    exclude: tuple[str, ...] = ()
    since: date | None = None


class Relevance(Section, frozen=True):
    pattern: str
    weight: Amount


class RelationSettings(Section, frozen=True):
    fragment: Literal["section", "block", "document"] = "section"
    keep: Positive = 25
    threshold: Amount = 10
    """The distance D in words. Zero stores every pair."""
    half_life: Amount = 0
    """In years. Zero lets old documents count in full."""
    relevance: tuple[Relevance, ...] = ()
