"""The `[spacy]` table. `docs/installing.md` explains its key."""

from corder.base.settings.section import Section


class SpacySettings(Section, frozen=True):
    mirror: str = ""

    def __post_init__(self) -> None:
        if self.mirror and not self.mirror.startswith(("https://", "http://")):
            raise ValueError("mirror must be a conda channel's address, starting with https://")
