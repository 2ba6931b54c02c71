"""The paper's two forms: correcting one's own lists, and rating a shuffled list of experts."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from corder.analysis.evaluation.records import Rating
from corder.base.entities import EntityType
from corder.base.errors import UsageError
from corder.web.parameters import Field, Fields, Opened, Text
from corder.web.rendering import beside_the_form, link, render

# As long as the lists that `evaluate` scores by default.
_DEPTH = 10
_RATINGS: dict[str, Rating] = {"-2": -2, "-1": -1, "0": 0, "1": 1, "2": 2, "unknown": None}

router = APIRouter()


@router.get("/rate")
def rating_form(
    request: Request, network: Opened, q: Text = "", rater: Text = "", saved: bool = False
) -> Response:
    values: dict[str, Any] = {"people": None}
    with beside_the_form(values):
        if q.strip() and rater.strip():
            values["people"] = network.experts_to_rate(q.strip(), rater.strip(), _DEPTH)
    return render(request, "rate", q=q.strip(), rater=rater.strip(), saved=saved, **values)


@router.post("/rate")
def rate(network: Opened, q: Field, rater: Field, fields: Fields) -> Response:
    """Each rating's field is named by the person's id."""
    ratings = {
        id: _RATINGS[choice]
        for id, choice in fields.items()
        if id.startswith("person:") and choice in _RATINGS
    }
    if not ratings:
        raise UsageError("Nobody was rated. Go back and rate at least one person.")
    network.save_ratings(q, rater, ratings)
    return RedirectResponse(link("/rate", rater=rater, saved="yes"), 303)


@router.get("/correct")
def correction_form(
    request: Request, network: Opened, name: Text, type: EntityType = "topic", saved: bool = False
) -> Response:
    entity = network.entity(name)
    ties = network.related(entity.id, type, limit=_DEPTH)
    return render(request, "correct", entity=entity, type=type, ties=ties, saved=saved)


@router.post("/correct")
def correct(
    network: Opened, name: Field, type: Annotated[EntityType, Form()], fields: Fields
) -> Response:
    """Row N has the fields `entry-N`, `place-N` and, if it does not belong, `wrong-N`."""
    rows = [key.removeprefix("entry-") for key in fields if key.startswith("entry-")]
    rows = [row for row in rows if fields[f"entry-{row}"].strip()]
    if not rows:
        raise UsageError("The list is empty. Go back and add what is missing.")
    rows.sort(key=lambda row: _place(fields.get(f"place-{row}", "")))
    accepted = [fields[f"entry-{row}"] for row in rows if f"wrong-{row}" not in fields]
    rejected = [fields[f"entry-{row}"] for row in rows if f"wrong-{row}" in fields]
    network.save_corrections(name, type, accepted, rejected)
    return RedirectResponse(link("/correct", name=name, type=type, saved="yes"), 303)


def _place(typed: str) -> float:
    """A row without a number goes last."""
    try:
        return float(typed or "inf")
    except ValueError:
        raise UsageError(f"“{typed[:20]}” is not a place. Go back and give a number.") from None
