"""What routes are given, and the limits on it."""

import re
from typing import Annotated

from fastapi import Depends, Form, Query, Request

from corder.api.network import Network

LONGEST_TEXT = 500
MOST_ROWS = 100
MOST_TOPICS = 12

# Browsers take `//host` and `/\host` for another site.
_OWN_PAGE = re.compile(r"/[a-z?]")


async def _network(request: Request) -> Network:
    network: Network = request.app.state.network
    return network


async def _fields(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


Opened = Annotated[Network, Depends(_network)]
Text = Annotated[str, Query(max_length=LONGEST_TEXT)]
Rows = Annotated[int, Query(ge=1, le=MOST_ROWS)]
Offset = Annotated[int, Query(ge=0, le=10_000_000)]
Field = Annotated[str, Form(max_length=LONGEST_TEXT)]
Fields = Annotated[dict[str, str], Depends(_fields)]


def own_page(asked: str, otherwise: str) -> str:
    """The page that a form asks to go on to, if it is one of ours."""
    return asked if _OWN_PAGE.match(asked) else otherwise


def longer(found: int, limit: int) -> int:
    """The limit that "Show more" asks for, or 0 if there is no more to show."""
    return min(3 * limit, MOST_ROWS) if found >= limit and limit < MOST_ROWS else 0
