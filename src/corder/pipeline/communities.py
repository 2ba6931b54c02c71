"""Putting the communities beside the rows that they are computed from."""

from corder.graph.staging import Staging
from corder.pipeline.context import Context


def stage_communities(context: Context, staging: Staging) -> None:
    """The staged rows are what Neo4j is about to hold, so both go out in one transaction."""
    # A run that changes nothing never gets here, and need not wait for SciPy.
    from corder.analysis.communities.discover import discover
    from corder.analysis.communities.rows import as_nodes
    from corder.analysis.communities.ties import read_ties

    with context.progress.task("Finding communities"):
        communities = discover(read_ties(staging.nodes), context.settings.communities)
        for id in set(staging.ids("Community")).difference(c.id for c in communities):
            staging.remove(id)
        for node in as_nodes(communities):
            staging.put(node)
