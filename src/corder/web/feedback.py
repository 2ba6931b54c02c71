"""The paper's two feedback forms: rating experts, and correcting an entity's lists."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from corder.analysis.evaluation.records import Rating
from corder.api.network import Network
from corder.base.entities import EntityType
from corder.base.errors import NotFoundError, UsageError
from corder.web.curating import decided
from corder.web.parameters import Field, Fields, Opened, Text
from corder.web.rendering import beside_the_form, link, render
from corder.web.submissions import Done, Notice, Submit

# As long as the lists that `evaluate` scores by default.
_DEPTH = 10
_RATINGS: dict[str, Rating] = {"-2": -2, "-1": -1, "0": 0, "1": 1, "2": 2, "unknown": None}

router = APIRouter()


@router.get("/rate")
def rating_form(request: Request, network: Opened, q: Text = "", rater: Text = "") -> Response:
    values: dict[str, Any] = {"people": None}
    with beside_the_form(request, values):
        if q.strip() and rater.strip():
            values["people"] = network.experts_to_rate(q.strip(), rater.strip(), _DEPTH)
    return render(request, "rate", q=q.strip(), rater=rater.strip(), **values)


@router.post("/rate")
def rate(network: Opened, submit: Submit, q: Field, rater: Field, fields: Fields) -> Response:
    """Save a form's ratings. Each rating's field is named by the person's id."""
    given = {
        id: _RATINGS[x] for id, x in fields.items() if id.startswith("person:") and x in _RATINGS
    }
    if not given:
        raise UsageError("Nobody was rated. Go back and rate at least one person.")

    def action() -> Done:
        ratings = {id: rating for id, rating in given.items() if _is_person(network, id)}
        network.save_ratings(q, rater, ratings)
        text = f"Thank you. Your ratings of “{q}” are saved under the name {rater}."
        if left_out := len(given) - len(ratings):
            text += f" Not saved: {left_out}, for people who have since left the network."
        return Done(link("/rate", q=q, rater=rater), Notice(text))

    return submit(action)


def _is_person(network: Network, id: str) -> bool:
    with suppress(NotFoundError):
        return network.entity(id).type == "person"
    return False


@router.get("/correct")
def correction_form(
    request: Request, network: Opened, name: Text, type: EntityType = "topic"
) -> Response:
    entity = network.entity(name)
    entries = network.list_to_correct(entity.id, type, _DEPTH)
    return render(request, "correct", entity=entity, type=type, entries=entries)


@router.post("/correct")
def correct(
    network: Opened,
    submit: Submit,
    name: Field,
    type: Annotated[EntityType, Form()],
    fields: Fields,
) -> Response:
    """Save a form's corrections.

    Row N has the fields `entry-N`, `place-N` and perhaps `wrong-N`.
    """
    rows = [key.removeprefix("entry-") for key in fields if key.startswith("entry-")]
    rows = [row for row in rows if fields[f"entry-{row}"].strip()]
    if not rows:
        raise UsageError("The list is empty. Go back and add what is missing.")
    rows.sort(key=lambda row: _place(fields.get(f"place-{row}", "")))
    accepted = [fields[f"entry-{row}"] for row in rows if f"wrong-{row}" not in fields]
    rejected = [fields[f"entry-{row}"] for row in rows if f"wrong-{row}" in fields]

    def action() -> Done:
        before = network.curate.decisions()
        network.save_corrections(name, type, accepted, rejected)
        made = [decision for decision in network.curate.decisions() if decision not in before]
        page = link("/correct", name=network.entity(name).id, type=type)
        return decided(network, made, page, "Thank you. The list is saved as you see it here.")

    return submit(action)


def _place(typed: str) -> float:
    """A row's place as a number. One without a number goes last."""
    try:
        return float(typed or "inf")
    except ValueError:
        raise UsageError(f"“{typed[:20]}” is not a place. Go back and give a number.") from None
