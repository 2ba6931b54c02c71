"""The pages that answer a question: who knows, why, through whom, and with which team."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from starlette.responses import Response

from corder.base.errors import UsageError
from corder.web.parameters import MOST_TOPICS, Opened, Rows, Text, longer
from corder.web.rendering import beside_the_form, render

router = APIRouter()


@router.get("/search")
def search(
    request: Request,
    network: Opened,
    q: Text = "",
    show: Literal["experts", "documents"] = "experts",
    group: Text = "",
    organization: Text = "",
    since: Text = "",
    limit: Rows = 10,
) -> Response:
    asked = {"q": q.strip(), "group": group, "organization": organization.strip()}
    asked["since"] = since.strip()
    values: dict[str, Any] = {"names": [], "found": [], "near": [], "groups": network.groups()}
    with beside_the_form(values):
        if asked["q"]:
            values["names"] = network.browse(q, limit=6)
            within, start = asked["organization"] or None, asked["since"] or None
            values["found"] = (
                network.experts(q, group or None, organization=within, since=start, limit=limit)
                if show == "experts"
                else network.search(q, start, limit)
            )
            values["near"] = [] if values["found"] else network.near_terms(q)
    more = longer(len(values["found"]), limit)
    return render(request, "search", asked=asked, show=show, more=more, **values)


@router.get("/why")
def why(request: Request, network: Opened, first: Text, second: Text, limit: Rows = 10) -> Response:
    tie = network.why(first, second, limit)
    return render(request, "why", why=tie, more=longer(tie.cooccurrences - 1, limit))


@router.get("/introduce")
def introduce(request: Request, network: Opened, first: Text = "", second: Text = "") -> Response:
    values: dict[str, Any] = {"steps": None}
    with beside_the_form(values):
        if first.strip() and second.strip():
            values["steps"] = network.path(first, second)
    return render(request, "introduce", first=first, second=second, **values)


@router.get("/team")
def team(
    request: Request, network: Opened, topics: Text = "", group: Text = "", since: Text = ""
) -> Response:
    wanted = list(dict.fromkeys(filter(None, map(str.strip, topics.splitlines()))))
    values: dict[str, Any] = {"team": None, "groups": network.groups()}
    with beside_the_form(values):
        if len(wanted) > MOST_TOPICS:
            raise UsageError(f"Give at most {MOST_TOPICS} topics.")
        if wanted:
            values["team"] = network.team(wanted, group or None, since.strip() or None)
    return render(request, "team", topics=wanted, group=group, since=since, **values)
