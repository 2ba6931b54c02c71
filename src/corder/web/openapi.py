"""How the JSON API pages, encodes and describes its answers.

FastAPI checks and describes the parameters. The answers are msgspec records, so msgspec encodes
and describes those.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, wraps
from importlib.metadata import version
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

from fastapi import APIRouter, Depends, Query, Request
from fastapi.openapi.utils import get_openapi
from msgspec import Struct, json
from starlette.responses import Response

from corder.web.parameters import Offset, Rows
from corder.web.rendering import render

Item = TypeVar("Item")
Answer = Callable[..., object]

# A ranking is made anew for each page, down to that page's end.
_DEEPEST_RANK = 200
_FAILURES = {
    "400": "The question cannot be answered as it is asked.",
    "401": "The explorer has a token, and the request lacks it.",
    "404": "Nothing goes by that name.",
    "409": "The cache is being rebuilt. Ask again later.",
    "422": "A parameter is missing or out of range.",
}

router = APIRouter()
_shapes: dict[str, object] = {}


class Page(Struct, Generic[Item], frozen=True):
    """A part of a list. `next` is the offset of the next part, or null at the end."""

    items: tuple[Item, ...]
    next: int | None


class Failure(Struct, frozen=True):
    """The cause, and what to do."""

    error: str


class Totals(Struct, frozen=True):
    documents: int
    entities: int
    relations: int
    types: dict[str, int]


@dataclass(frozen=True)
class Window:
    limit: int
    offset: int
    deepest: float = float("inf")

    @property
    def end(self) -> int:
        """One more than the page needs, which tells whether there is another."""
        return self.offset + self.limit + 1

    def of(self, rows: Sequence[Item]) -> Page[Item]:
        return self.starting(rows[self.offset :])

    def starting(self, rows: Sequence[Item]) -> Page[Item]:
        """For rows that begin at the offset."""
        has_more = len(rows) > self.limit and self.offset + self.limit <= self.deepest
        return Page(tuple(rows[: self.limit]), self.offset + self.limit if has_more else None)


async def _paging(limit: Rows = 10, offset: Offset = 0) -> Window:
    return Window(limit, offset)


async def _ranks(
    limit: Rows = 10, offset: Annotated[int, Query(ge=0, le=_DEEPEST_RANK)] = 0
) -> Window:
    return Window(limit, offset, _DEEPEST_RANK)


Paging = Annotated[Window, Depends(_paging)]
Ranks = Annotated[Window, Depends(_ranks)]


def endpoint(path: str) -> Callable[[Answer], Answer]:
    def register(answer: Answer) -> Answer:
        @wraps(answer)
        def encoded(**parameters: object) -> Response:
            return _json(answer(**parameters))

        _shapes[f"/api{path}"] = get_type_hints(answer)["return"]
        router.get(f"/api{path}", response_model=None, operation_id=answer.__name__)(encoded)
        return answer

    return register


@router.get("/api/openapi.json", include_in_schema=False)
def openapi() -> Response:
    return _json(_description())


@router.get("/api", include_in_schema=False)
def reference(request: Request) -> Response:
    return render(request, "api", paths=_description()["paths"])


@cache
def _description() -> dict[str, Any]:
    described = get_openapi(title="corder", version=version("corder"), routes=router.routes)
    (failure, *answers), schemas = json.schema_components(
        [Failure, *_shapes.values()], ref_template="#/components/schemas/{name}"
    )
    failures = {status: _response(text, failure) for status, text in _FAILURES.items()}
    for path, answer in zip(_shapes, answers, strict=True):
        responses = {"200": _response("The answer.", answer), **failures}
        described["paths"][path]["get"]["responses"] = responses
    token = {"token": {"type": "http", "scheme": "bearer"}}
    components = {"schemas": schemas, "securitySchemes": token}
    return described | {"components": components, "security": [{"token": []}]}


def _response(description: str, schema: object) -> dict[str, object]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _json(value: object) -> Response:
    return Response(json.encode(value), media_type="application/json")
