"""The `[neo4j]` table."""

from typing import Literal

from corder.base.settings.section import Section


class Neo4jSettings(Section, frozen=True):
    server: Literal["embedded", "own"] = "embedded"
