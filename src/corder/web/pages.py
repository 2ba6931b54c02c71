"""The pages that only read: lists, single entities, and answers to questions."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from corder.analysis.communities.records import colour
from corder.analysis.report.drawing import Drawing
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.errors import UsageError
from corder.web.parameters import MOST_TOPICS, Offset, Opened, Rows, Text, longer
from corder.web.rendering import PAGE, PLURALS, address, beside_the_form, paged, render

_TIES = 25
_STATED = 8

router = APIRouter()


@router.get("/")
def home(request: Request, network: Opened) -> Response:
    return render(
        request,
        "home",
        totals=network.status(),
        topics=network.browse(type="topic", limit=12),
        communities=[(whole, colour(whole)) for whole in network.communities(limit=6)],
    )


@router.get("/map")
def overview(request: Request, network: Opened, everyone: bool = False) -> Response:
    drawing = network.community_map(everyone)
    return render(
        request,
        "map",
        drawing=drawing,
        links=_links(drawing),
        everyone=everyone,
        has_others=len(network.community_map(not everyone).dots) != len(drawing.dots),
        communities=[(whole, colour(whole)) for whole in network.communities()],
    )


@router.get("/browse")
def browse(
    request: Request,
    network: Opened,
    type: EntityType = "person",
    start: Text = "",
    own: bool = False,
    offset: Offset = 0,
) -> Response:
    rows = network.browse(start, type, PAGE + 1, offset)
    rows = [row for row in rows if not (own and row.member is False)]
    return render(request, "browse", type=type, start=start, own=own, **paged(rows, offset))


@router.get("/find")
def find(network: Opened, name: Text) -> Response:
    """A redirect to the page of whatever a name means."""
    return RedirectResponse(address(network.entity(name).id))


@router.get("/document/{key}")
def document(request: Request, network: Opened, key: str, word: Offset = 0) -> Response:
    return render(request, "document", text=network.text(f"document:{key}", word))


@router.get("/documents")
def documents(request: Request, network: Opened, name: Text, offset: Offset = 0) -> Response:
    entity = network.entity(name)
    rows = paged(network.documents(entity.id, PAGE + 1, offset), offset)
    return render(request, "documents", entity=entity, **rows)


@router.get("/community/{key:path}")
def community(request: Request, network: Opened, key: str) -> Response:
    found = network.community(f"community:{key}")
    if found.id != f"community:{key}":
        return RedirectResponse(address(found.id))
    whole = network.community(found.parent) if found.parent else found
    parts = [part for part in network.communities(level=2) if part.parent == found.id]
    return render(
        request, "community", community=found, whole=whole, colour=colour(whole), parts_of=parts
    )


def entity(
    request: Request,
    network: Opened,
    key: str,
    map: EntityType | None = None,
    limit: Rows = _STATED,
) -> Response:
    """An entity's page. An id that a merge or a rename has ended leads to the new one."""
    asked = f"{request.scope['path'].split('/')[1]}:{key}"
    profile = network.profile(asked, limit)
    card = profile.card
    if card.id != asked:
        return RedirectResponse(address(card.id))
    ties = network.related(card.id, limit=0)
    around = network.surroundings(card.id, map)
    return render(
        request,
        "entity",
        card=card,
        profile=profile,
        limit=limit,
        more=longer(limit, limit),
        ties={type: [tie for tie in ties if tie.type == type][:_TIES] for type in PLURALS},
        around=around,
        links=_links(around.drawing),
        mapped=map,
        similar=network.similar(card.id, 6) if card.type == "person" else [],
        documents=network.documents(card.id, 8),
    )


for _type in ENTITY_TYPES:
    router.get(f"/{_type}/{{key:path}}")(entity)


def _links(drawing: Drawing) -> dict[str, str]:
    return {shape.id: address(shape.id) for shape in (*drawing.discs, *drawing.dots)}


@router.get("/search")
def search(
    request: Request,
    network: Opened,
    q: Text = "",
    show: Literal["experts", "documents"] = "experts",
    group: Text = "",
    organization: Text = "",
    since: Text = "",
    own: bool = False,
    limit: Rows = 10,
) -> Response:
    asked = {"q": q.strip(), "group": group, "organization": organization.strip()}
    asked |= {"since": since.strip(), "own": "yes" * own}
    values: dict[str, Any] = {"names": [], "found": [], "groups": network.groups()}
    with beside_the_form(request, values):
        if asked["q"]:
            values["names"] = network.browse(q, limit=6)
            within, start = asked["organization"] or None, asked["since"] or None
            values["found"] = (
                [
                    one
                    for one in network.experts(q, group or None, "best", within, start, limit=limit)
                    if not (own and one.outsider)
                ]
                if show == "experts"
                else network.search(q, start, limit)
            )
            values["read"] = network.interpret(q, start)
            values["near"] = [] if values["found"] else network.near_terms(q)
    more = longer(len(values["found"]), limit)
    return render(request, "search", asked=asked, show=show, more=more, **values)


@router.get("/evidence")
def evidence(
    request: Request, network: Opened, name: Text, q: Text, since: Text = "", offset: Offset = 0
) -> Response:
    person = network.entity(name, "person")
    found = network.evidence(person.id, q, since or None, offset + PAGE + 1)[offset:]
    return render(request, "evidence", person=person, q=q, since=since, **paged(found, offset))


@router.get("/why")
def why(request: Request, network: Opened, first: Text, second: Text, limit: Rows = 10) -> Response:
    tie = network.why(first, network.entity(second).id, limit)
    more = longer(max(tie.cooccurrences - 1, len(tie.stated)), limit)
    return render(request, "why", why=tie, limit=limit, more=more)


@router.get("/introduce")
def introduce(request: Request, network: Opened, first: Text = "", second: Text = "") -> Response:
    values: dict[str, Any] = {"steps": None}
    with beside_the_form(request, values):
        if first.strip() and second.strip():
            values["steps"] = network.path(first, second)
    return render(request, "introduce", first=first, second=second, **values)


@router.get("/team")
def team(
    request: Request,
    network: Opened,
    topics: Text = "",
    group: Text = "",
    since: Text = "",
    outsiders: bool = False,
) -> Response:
    wanted = list(dict.fromkeys(filter(None, map(str.strip, topics.splitlines()))))
    values: dict[str, Any] = {"team": None, "groups": network.groups(), "outsiders": outsiders}
    with beside_the_form(request, values):
        if len(wanted) > MOST_TOPICS:
            raise UsageError(f"Give at most {MOST_TOPICS} topics.")
        if wanted:
            values["team"] = network.team(
                wanted, group or None, since.strip() or None, outsiders=outsiders
            )
    return render(request, "team", topics=wanted, group=group, since=since, **values)
