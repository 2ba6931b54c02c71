"""The pages on which users decide who is who."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from corder.api.network import Network
from corder.base.entities import EntityType
from corder.extract.curation.decisions import Decision
from corder.web.parameters import Field, Offset, Opened, Rows, Text, longer, own_page
from corder.web.rendering import address, paged, render
from corder.web.submissions import Done, Notice, Submit

Names = Annotated[list[str], Form(alias="name", default_factory=list)]

router = APIRouter()


@router.get("/review")
def queue(request: Request, network: Opened, limit: Rows = 8) -> Response:
    pairs = [
        (pair, [(network.entity(id), network.passages(id, 2)) for id in ids])
        for pair in network.curate.review(limit)
        for ids in [(pair.first_id, pair.second_id)]
    ]
    return render(request, "review", pairs=pairs, limit=limit, more=longer(len(pairs), limit))


@router.get("/decisions")
def decisions(request: Request, network: Opened, offset: Offset = 0) -> Response:
    latest_first = network.curate.effects()[::-1] if request.app.state.edit else []
    return render(request, "decisions", **paged(latest_first[offset:], offset))


@router.get("/edit")
def edit(request: Request, network: Opened, name: Text) -> Response:
    entity = network.card(name)
    return render(request, "edit", entity=entity, passages=network.passages(entity.id, 2))


@router.get("/forget")
def forget_form(request: Request, network: Opened, name: Text) -> Response:
    person = network.entity(name)
    others = [(one, network.passages(one.id, 1)) for one in network.curate.look_alikes(person.id)]
    return render(request, "forget", person=person, others=others)


@router.post("/curate/merge")
def merge(network: Opened, submit: Submit, names: Names, into: Field, then: Field = "") -> Response:
    return submit(lambda: decided(network, network.curate.merge(names, into), then))


@router.post("/curate/split")
def split(
    network: Opened, submit: Submit, name: Field, apart_from: Field, then: Field = ""
) -> Response:
    return submit(lambda: decided(network, network.curate.split(name, apart_from), then))


@router.post("/curate/rename")
def rename(network: Opened, submit: Submit, name: Field, to: Field) -> Response:
    return submit(lambda: decided(network, network.curate.rename(name, to)))


@router.post("/curate/retype")
def retype(
    network: Opened,
    submit: Submit,
    to: Annotated[EntityType, Form()],
    names: Names,
    then: Field = "",
) -> Response:
    return submit(lambda: decided(network, network.curate.retype(names, to), then))


@router.post("/curate/ignore")
def ignore(network: Opened, submit: Submit, names: Names, then: Field = "") -> Response:
    return submit(lambda: decided(network, network.curate.ignore(names), then))


@router.post("/curate/forget")
def forget(
    request: Request,
    network: Opened,
    submit: Submit,
    names: Names,
    sure: Annotated[Literal["yes"], Form()],
) -> Response:
    def action() -> Done:
        made = network.curate.forget(names)
        request.app.state.submissions.clear()
        return decided(network, made)

    return submit(action)


@router.post("/curate/undo")
def undo(
    network: Opened, submit: Submit, key: Annotated[list[str], Form()], then: Field = ""
) -> Response:
    def action() -> Done:
        undone = [one.decision for one in network.curate.effects() if one.key in key]
        network.curate.undo(key)
        return Done(own_page(then, "/decisions"), Notice(f"Undone: {'; '.join(undone)}."))

    return submit(action)


def decided(network: Network, made: Sequence[Decision], then: str = "", text: str = "") -> Done:
    """What new decisions did, for the page `then`, or else for the page of their result."""
    keys = {decision.key for decision in made}
    effects = tuple(one for one in network.curate.effects() if one.key in keys) if keys else ()
    shown = next((address(one.entity) for one in effects if one.entity), "/decisions")
    return Done(own_page(then, shown), Notice(text, effects))
