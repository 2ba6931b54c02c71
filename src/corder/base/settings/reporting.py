"""The `[communities]` and `[report]` tables."""

from corder.base.settings.section import Section


class CommunitySettings(Section, frozen=True):
    resolution: float = 1.0


class ReportSettings(Section, frozen=True):
    file: str = ""
