"""Correcting who is who. Each decision goes to the curation file, and into the network at once."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from corder.api.network import Network
from corder.base.entities import EntityType
from corder.base.errors import UsageError
from corder.extract.resolution.curation import Forget
from corder.web.parameters import Field, Opened, Rows, Text, longer
from corder.web.rendering import address, link, render

_DECISIONS = 10

router = APIRouter()


@router.get("/review")
def queue(request: Request, network: Opened, limit: Rows = 8, saved: bool = False) -> Response:
    pairs = [
        (pair, [(network.entity(id), network.passages(id, 2)) for id in ids])
        for pair in network.curate.review(limit)
        for ids in [(pair.first_id, pair.second_id)]
    ]
    decisions = _latest_decisions(network) if request.app.state.edit else {}
    more = longer(len(pairs), limit)
    return render(request, "review", pairs=pairs, more=more, decisions=decisions, saved=saved)


@router.get("/edit")
def edit(request: Request, network: Opened, name: Text) -> Response:
    entity = network.card(name)
    return render(request, "edit", entity=entity, passages=network.passages(entity.id, 2))


@router.post("/curate/merge")
def merge(network: Opened, name: Field, into: Field, then: Field = "") -> Response:
    kept = network.entity(into).id
    network.curate.merge(name, kept)
    return _saved() if then == "review" else _shown(kept)


@router.post("/curate/split")
def split(network: Opened, name: Field, apart_from: Field) -> Response:
    network.curate.split(name, apart_from)
    return _saved()


@router.post("/curate/rename")
def rename(network: Opened, name: Field, to: Field) -> Response:
    network.curate.rename(name, to)
    return _shown(network.entity(name).id)


@router.post("/curate/retype")
def retype(network: Opened, name: Field, to: Annotated[EntityType, Form()]) -> Response:
    network.curate.retype(name, to)
    return _shown(network.entity(name).id)


@router.post("/curate/ignore")
def ignore(network: Opened, name: Field) -> Response:
    network.curate.ignore(name)
    return _saved()


@router.post("/curate/forget")
def forget(network: Opened, name: Field, sure: Annotated[Literal["yes"], Form()]) -> Response:
    network.curate.forget(name)
    return _saved()


@router.post("/curate/undo")
def undo(network: Opened, number: Annotated[int, Form()], text: Annotated[str, Form()]) -> Response:
    # Someone else's undo since the page was shown would have moved the numbers.
    if _latest_decisions(network).get(number) != text:
        raise UsageError("The decisions have changed meanwhile. Go back and reload the page.")
    network.curate.undo(number)
    return _saved()


def _latest_decisions(network: Network) -> dict[int, str]:
    """By number, the latest first. Forgetting is left out, since it names someone."""
    numbered = enumerate(network.curate.decisions(), 1)
    shown = [(number, one) for number, one in numbered if not isinstance(one, Forget)]
    return {
        number: " ".join(network.masked(str(one)).split())
        for number, one in reversed(shown[-_DECISIONS:])
    }


def _saved() -> Response:
    return RedirectResponse(link("/review", saved="yes"), 303)


def _shown(id: str) -> Response:
    return RedirectResponse(address(id), 303)
