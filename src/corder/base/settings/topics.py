"""The `[topics]` table."""

from corder.base.settings.section import Section


class TopicSettings(Section, frozen=True):
    discover: bool = True
