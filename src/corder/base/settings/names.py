"""The `[names]` table."""

import re

from corder.base.settings.section import Section, Share


class NamePatterns(Section, frozen=True):
    """Regular expressions. What one matches, or its first group, is a name of that type."""

    person: tuple[str, ...] = ()
    organization: tuple[str, ...] = ()
    project: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for pattern in (*self.person, *self.organization, *self.project):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"'{pattern}' is not a regular expression: {error}") from error


class NameSettings(Section, frozen=True):
    threshold: Share = 0.5
    """How sure the evidence must make us. Higher finds fewer names, and fewer wrong ones."""
    recogniser: str = ""
    """An installed spaCy pipeline, or its folder, to use in place of the built-in tagger."""
    patterns: NamePatterns = NamePatterns()
