"""The `[terms]` table."""

from corder.base.settings.section import Section


class TermSettings(Section, frozen=True):
    track: tuple[str, ...] = ()
