"""The `[terms]` table."""

import re

from corder.base.settings.section import Positive, Section


class CategoryRule(Section, frozen=True):
    name: str
    pattern: str = ""
    """Documents whose address fits this are in the category."""
    listed_on: str = ""
    """So are those that a page whose address fits this links to."""

    def __post_init__(self) -> None:
        if not (self.pattern or self.listed_on):
            raise ValueError(f"the category “{self.name}” needs `pattern` or `listed_on`")


class TermSettings(Section, frozen=True):
    track: tuple[str, ...] = ()
    keep: Positive = 25
    """How many terms the graph holds for each tracked company."""
    categories: tuple[CategoryRule, ...] = ()
    namespace: str = "https://corder.example/business#"
    """What the ontology's IRIs start with."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z\d+.-]*:[^\s<>\"{}|\\^`#]+[#/]", self.namespace):
            raise ValueError("`namespace` must be a whole IRI that ends in # or /")
