"""The pages that write: corrections of who is who, and the paper's two feedback forms."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from corder.analysis.evaluation.records import Rating
from corder.api.network import Network
from corder.base.entities import EntityType
from corder.base.errors import UsageError
from corder.extract.resolution.curation import Forget
from corder.web.parameters import Field, Fields, Opened, Rows, Text, longer
from corder.web.rendering import address, beside_the_form, link, render

_DECISIONS = 10

router = APIRouter()

# As long as the lists that `evaluate` scores by default.
_DEPTH = 10
_RATINGS: dict[str, Rating] = {"-2": -2, "-1": -1, "0": 0, "1": 1, "2": 2, "unknown": None}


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
    """Save a form's ratings. Each rating's field is named by the person's id."""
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
    network.save_corrections(name, type, accepted, rejected)
    return RedirectResponse(link("/correct", name=name, type=type, saved="yes"), 303)


def _place(typed: str) -> float:
    """A row's place as a number. One without a number goes last."""
    try:
        return float(typed or "inf")
    except ValueError:
        raise UsageError(f"“{typed[:20]}” is not a place. Go back and give a number.") from None
