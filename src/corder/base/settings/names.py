"""The `[names]` table."""

from corder.base.settings.section import Section, Share


class NameSettings(Section, frozen=True):
    threshold: Share = 0.5
