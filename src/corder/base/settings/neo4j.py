"""The `[neo4j]` table. `docs/neo4j.md` explains each key."""

from typing import Annotated, Literal

from msgspec import Meta

from corder.base.settings.section import Amount, Section


class Neo4jSettings(Section, frozen=True):
    server: Literal["embedded", "own"] = "embedded"
    idle_minutes: Amount = 30
    heap_mb: Annotated[int, Meta(ge=256)] | None = None
    page_cache_mb: Annotated[int, Meta(ge=32)] | None = None
    mirror: str = ""

    def __post_init__(self) -> None:
        if self.mirror and not self.mirror.startswith(("https://", "http://")):
            raise ValueError("mirror must be a Maven repository's address, starting with https://")
