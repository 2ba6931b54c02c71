"""Publishing beside a bare batched CREATE of the same rows, each on a new server."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path

from benchmarks.harness import corder, project, report, stages, timed
from corder.graph.connection import Connection
from corder.graph.publish.staging import Staging
from corder.graph.rows import Node
from corder.store.cache import open_for_reading

LABELS = ("Person", "Organization", "Project", "Topic", "Document", "Community")
BATCH = 10_000


def publishing(site: Path) -> None:
    with project() as network:
        corder(network, "build", site)
        ours = stages(network)["Publishing to Neo4j"]
        with closing(open_for_reading(network.project)) as cache:
            nodes = [node for label in LABELS for node in Staging(cache).nodes(label)]
    with project() as network, closing(network.db.connect()) as connection:
        bare = timed(lambda: _create(connection, nodes))
    report("  publishing", corder=ours, bare=bare, ratio=ours / bare)


def _create(connection: Connection, nodes: list[Node]) -> None:
    """The embedded server starts with the index on ids."""
    work = defaultdict(list)
    for node in nodes:
        work[f"CREATE (n:Corder:{node.label}) SET n = row"].append(
            {"id": node.id, **node.properties}
        )
    ends = "MATCH (a:Corder {id: row[0]}), (b:Corder {id: row[1]})"
    for node in nodes:
        for links in node.links:
            work[f"{ends} CREATE (a)-[r:{links.type}]->(b) SET r = row[2]"] += [
                [node.id, other, dict(zip(links.properties, values, strict=True))]
                for other, *values in zip(links.others, *links.properties.values(), strict=True)
            ]
    for statement, rows in work.items():
        for at in range(0, len(rows), BATCH):
            batch = {"rows": rows[at : at + BATCH]}
            connection.run(f"UNWIND $rows AS row {statement}", batch, write=True)
