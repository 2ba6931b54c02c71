"""Carrying out each form once, and telling the next page what came of it."""

import secrets
import threading
from collections.abc import Callable
from typing import Annotated, NamedTuple

from fastapi import Depends, Request
from msgspec import Struct
from starlette.responses import RedirectResponse, Response

from corder.analysis.curation.effects import Effect
from corder.base.packing import fingerprint

_REMEMBERED = 500


class Notice(Struct, frozen=True):
    text: str = ""
    effects: tuple[Effect, ...] = ()
    """The decisions that were made, which the notice offers to undo."""


class Done(NamedTuple):
    next_page: str
    notice: Notice


class Submissions:
    """The latest forms. They are carried out one at a time, since each takes the project's lock."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._done: dict[str, Done] = {}
        self.turn = secrets.token_hex(8)
        """What forms send as `once`. It changes after each, so only a repeat sends the same."""

    def carry_out(self, key: str, action: Callable[[], Done]) -> Response:
        """A redirect to the next page. A form that is sent again only gets the same answer."""
        with self._lock:
            if key not in self._done:
                done = action()
                self._done = dict(list(self._done.items())[-_REMEMBERED:]) | {key: done}
                self.turn = secrets.token_hex(8)
            page = self._done[key].next_page
        return RedirectResponse(f"{page}{'&' if '?' in page else '?'}done={key}", 303)

    def notice(self, key: str) -> Notice | None:
        done = self._done.get(key)
        return done.notice if done else None

    def clear(self) -> None:
        """Drop all notices, as must be done when one may name a person who is now forgotten."""
        self._done = {}


async def _submit(request: Request) -> Callable[[Callable[[], Done]], Response]:
    form = await request.form()
    once = form.get("once") or secrets.token_hex()
    key = f"{fingerprint(repr((request.url.path, form.multi_items(), once))):x}"
    submissions: Submissions = request.app.state.submissions
    return lambda action: submissions.carry_out(key, action)


Submit = Annotated[Callable[[Callable[[], Done]], Response], Depends(_submit)]
