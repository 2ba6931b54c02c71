"""Parsing within a document's budget, for what must be parsed while it is fetched."""

from collections.abc import Callable
from typing import TypeVar

from corder.base.budget import READING, OverBudgetError, WorkerDiedError, worker_process
from corder.crawler.documents import UnreadableError

Result = TypeVar("Result")

# HTML's rules can make up to the square of this many elements, which still fits anywhere.
_HARMLESS_TAGS = 2000


def parse_within_budget(parse: Callable[..., Result], body: bytes, *arguments: str) -> Result:
    """`parse(body, *arguments)`, or `UnreadableError` if that passes the budget for reading."""
    if body.count(b"<") + body.count(b"&") <= _HARMLESS_TAGS:
        return parse(body, *arguments)
    with worker_process() as worker:
        try:
            return worker.call(READING.budget(len(body)), parse, body, *arguments)
        except OverBudgetError as error:
            raise UnreadableError(str(error)) from error
        except WorkerDiedError as error:
            raise UnreadableError("crashes the process that works on it") from error
