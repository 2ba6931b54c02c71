"""The `[topics]` table."""

from corder.base.settings.section import Count, Section


class TopicSettings(Section, frozen=True):
    discover: bool = True
    most: Count = 0
    """How many phrases may become topics. With 0 the number grows with the site."""
