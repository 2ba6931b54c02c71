"""Putting the communities beside the rows that they are computed from."""

from corder.graph.staging import Staging
from corder.pipeline.context import Context


def stage_communities(context: Context, staging: Staging) -> None:
    pass
