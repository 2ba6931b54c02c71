"""Keeping the related terms of tracked companies in the network."""

from corder.base.history import Change
from corder.graph.staging import Staging
from corder.pipeline.context import Context


def stage_terms(context: Context, staging: Staging) -> list[Change]:
    return []
