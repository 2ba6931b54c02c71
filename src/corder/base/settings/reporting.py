"""The `[communities]` and `[report]` tables."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from corder.base.settings.section import Section

Algorithm = Literal["leiden", "louvain"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)
HIGHEST_RESOLUTION = 1000


class CommunitySettings(Section, frozen=True):
    algorithm: Algorithm = "leiden"
    resolution: Annotated[float, Meta(gt=0, le=HIGHEST_RESOLUTION)] = 1.0
    """Higher gives more and smaller communities."""


class ReportSettings(Section, frozen=True):
    file: str = ""
    """Where every build and refresh writes the report. Empty for nowhere."""
    title: str = ""
    """The organisation's name, for the head of the report."""
