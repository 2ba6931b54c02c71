"""Pages from templates, and the address of each thing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from jinja2 import FileSystemLoader
from starlette.responses import HTMLResponse

from corder.analysis.lookup import pinned
from corder.analysis.report.rendering import TEMPLATES, environment, web
from corder.base.entities import TYPES
from corder.base.errors import Advice, CorderError, LockedError, NotFoundError, StaleError

PAGE = 60
PLURALS = {type: info.plural for type, info in TYPES.items()}
COLOURS = {type: info.colour for type, info in TYPES.items()}


@lru_cache(maxsize=1 << 16)
def address(id: str) -> str:
    """The path of an id's page: `person:ada-lovelace` is at `/person/ada-lovelace`."""
    kind, _, key = id.partition(":")
    return f"/{kind}/{quote(key, safe=':')}"


def link(path: str, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True, safe=':')}" if given else path


def _source_link(url: str, document: str, word: int = 0) -> str:
    """A document's own address if a browser can open that, and otherwise our page of its text."""
    return web(url) or (
        link(address(document), word=word) + "#here" * (word > 0) if document else ""
    )


_jinja = environment()
_jinja.loader = FileSystemLoader([Path(__file__).with_name("templates"), TEMPLATES])
_jinja.auto_reload = False
_jinja.filters |= {"address": address, "pinned": pinned}
_jinja.globals |= {
    "link": link,
    "source_link": _source_link,
    "PLURALS": PLURALS,
    "COLOURS": COLOURS,
}


def render(request: Request, page: str, status: int = 200, **values: Any) -> HTMLResponse:
    template = _jinja.get_template(f"{page}.html.jinja")
    state, is_answer = request.app.state, status == 200
    shared = {
        "edit": state.edit,
        "here": request.scope["path"],
        "problem": "",
        "choices": (),
        "once": state.submissions.turn,
        "notice": is_answer and state.submissions.notice(request.query_params.get("done", "")),
    }
    return HTMLResponse(template.render(shared | values), status)


def paged(rows: Sequence[object], offset: int) -> dict[str, Any]:
    """A page's values. `rows` holds more than a page if there is a next one."""
    return {
        "rows": rows[:PAGE],
        "offset": offset,
        "earlier": max(offset - PAGE, 0) if offset else None,
        "later": offset + PAGE if len(rows) > PAGE else None,
    }


@contextmanager
def beside_the_form(request: Request, values: dict[str, Any]) -> Iterator[None]:
    """Put a failure among the page's values, so that what was typed can be mended."""
    try:
        yield
    except CorderError as error:
        values |= {"status": status_of(error), **trouble(request, error)}


def trouble(request: Request, error: CorderError) -> dict[str, Any]:
    """A failure's words, and for each name that it suggests the same request with that name."""
    asked = request.query_params.multi_items() if request.method == "GET" else []

    def retry(name: str) -> str:
        mended = [
            (key, name if text.strip() == error.typed.strip() else text) for key, text in asked
        ]
        return f"?{urlencode(mended)}" if mended != asked else link("/find", name=name)

    choices = [(name, retry(name)) for name in error.suggestions]
    return {"problem": error.message if choices else explained(error), "choices": choices}


def status_of(error: CorderError) -> int:
    return {NotFoundError: 404, LockedError: 409, StaleError: 409}.get(type(error), 400)


def explained(error: CorderError) -> str:
    return error.worded(_for_visitors)


def _for_visitors(advice: Advice) -> str:
    """Advice worded for a visitor, who has no terminal."""
    if advice.command in ("entities", "communities"):
        return "Try a part of the name."
    if advice.command:
        return (
            f"Tell whoever runs this explorer: {advice.text.format(f'`corder {advice.command}`')}"
        )
    return advice.text.format(f"“{advice.option}”")
