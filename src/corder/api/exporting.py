"""The network in other tools."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import astuple

from corder.analysis.export.records import TABLE_NAMES, Filter, TableName
from corder.api.arguments import user_path
from corder.api.core import FilePath, check_choice
from corder.api.reporting import Reporting
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.errors import CorderError, UsageError

if TYPE_CHECKING:
    import networkx as nx


Types = EntityType | Sequence[EntityType] | None


class Exporting(Reporting):
    def export(
        self,
        file: FilePath,
        type: Types = None,
        min_strength: float = 0,
        community: str | None = None,
        table: TableName | None = None,
    ) -> Path:
        """Write the network in the format that the file's suffix names, and give its path.

        `type` is one type or several. `min_strength` is the least R of a tie. `community` is an
        id, a label or a member's name. `table` chooses what a .csv or .xlsx file holds.
        """
        from corder.analysis.export.saving import check_destination, save

        path = user_path(file)
        check_choice("table", table, (None, *TABLE_NAMES))
        check_destination(path, table)
        self._check_not_input(path)
        filter = self._filter(type, min_strength, community)
        with self._corpus() as corpus:
            save(corpus, filter, path, table, self.settings.terms.namespace)
        self.project.note_output(path)
        return path

    def to_networkx(
        self, type: Types = None, min_strength: float = 0, community: str | None = None
    ) -> nx.DiGraph:
        """The entities, by id, and their stored ties. The filters are those of `export`."""
        from corder.analysis.export.excerpt import excerpt
        from corder.analysis.export.graphs import as_networkx

        filter = self._filter(type, min_strength, community)
        with self._corpus() as corpus:
            return as_networkx(excerpt(corpus, filter))

    def browser(self, open: bool = True) -> str:
        """Start the server and keep it up, and give the address of its Neo4j Browser.

        With `open`, the address is also handed to a web browser, if the machine has one.
        """
        from corder.graph.browser.address import browser_address
        from corder.graph.server.processes import detach

        server = self.db
        server.start(keep=True)
        status = server.status()
        if not status.http:
            raise CorderError(
                f"This project uses your own Neo4j at {status.bolt}. Open that server's Browser, "
                "usually on port 7474. `corder cypher NAME --show` prints queries to paste there."
            )
        address = browser_address(status.http, status.bolt, status.user)
        if open:
            # In a process of its own, since opening may wait until the web browser is closed.
            detach("webbrowser", "-t", address)
        return address

    def _filter(self, type: Types, min_strength: float, community: str | None) -> Filter:
        types = (type,) if isinstance(type, str) else tuple(dict.fromkeys(type or ()))
        for each in types:
            check_choice("type", each, ENTITY_TYPES)
        if not min_strength >= 0:
            raise UsageError("Give a strength of 0 or more, as `corder related` shows it.")
        return Filter(types, min_strength, None if community is None else self.community(community))

    def _check_not_input(self, path: Path) -> None:
        """`corder export people.csv` is an easy slip where that is the list of people."""
        settings = self.settings
        inputs = filter(None, (*settings.sources, *astuple(settings.lists)))
        if path in {self.project.resolve(given).resolve() for given in inputs}:
            raise CorderError(f"The network is built from {path}. Export to another file.")
