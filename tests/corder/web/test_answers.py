"""The pages and the API over HTTP, and the questions behind them."""

import re
from html import unescape

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import CHECKS, load_all_checks

from corder.web.rendering import address
from tests.corder.web.visitors import bearer


def test_every_entity_and_community_has_a_page(demo, client):
    for one in (*demo.entities(), *demo.communities(), *demo.communities(level=2)):
        title = re.search("<h1>(.*)</h1>", client.get(address(one.id)).raise_for_status().text)
        assert unescape(title[1]) == (getattr(one, "name", None) or one.label)


def test_the_links_of_a_page_lead_somewhere(client):
    for page in ("/", "/map", "/search?q=microplastics", "/person/tomas-brekke"):
        for target in sorted(set(re.findall(r'href="(/[^"]*)"', client.get(page).text)))[::3]:
            assert client.get(unescape(target)).is_success, target


def test_experts_are_narrowed_by_date_and_organization(demo, client):
    def named(**narrowing):
        page = client.get("/search", params={"q": "microplastics", **narrowing}).text
        return re.findall(r'<h2><a href="/person/[^"]*">([^<]*)', page)

    assert {"Hana Sedláková", "Andrés Villalba"} <= set(named())
    assert named(since="2999") == []
    body = demo.entities("organization", 1)[0].name
    within = [expert.name for expert in demo.experts("microplastics", organization=body)]
    assert named(organization=body) == within != named()


@pytest.mark.parametrize(
    ("page", "status", "advice"),
    [
        ("/search?q=tax+law", 200, "nearest subjects that somebody does know"),
        ("/search?q=gliders&since=soon", 400, "Give it as 2024"),
        ("/person/ida-norvel", 404, "Did you mean"),
        ("/introduce?first=Ida Norvell&second=Qqq", 404, "Try a part of the name"),
        ("/api/experts?q=gliders&limit=101", 422, "limit"),
        ("/static/__init__.py", 404, "nothing at this address"),
    ],
)
def test_dead_ends_say_what_to_do(client, page, status, advice):
    answer = client.get(page)
    assert (answer.status_code, advice in answer.text) == (status, True)


@pytest.mark.parametrize(
    "call", ["entities?type=person", "experts?q=ocean", "related?name=Ida Norvell"]
)
def test_pages_of_a_list_add_up_to_it(client, call):
    call, rows, offset = f"/api/{call}", [], 0
    while offset is not None:
        page = client.get(f"{call}&limit=7&offset={offset}").json()
        rows, offset = rows + page["items"], page["next"]
    assert len(rows) > 7 and rows == client.get(f"{call}&limit=100").json()["items"]


@settings(max_examples=15)
@given(st.text(max_size=30) | st.text('"*-()%_:/ OR', max_size=8))
def test_no_text_breaks_a_page(client, text):
    for page in ("/search", "/introduce", "/team", "/browse", "/rate"):
        fields = dict.fromkeys(("q", "first", "second", "topics", "start", "rater"), text)
        assert client.get(page, params=fields).status_code in (200, 400, 404)
    assert client.get(address(f"person:x{text}")).status_code == 404


def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(explorer):
    """Half of the names are real, or every call would end at "not found"."""
    load_all_checks()
    names = ["not_a_server_error", "status_code_conformance", "response_schema_conformance"]
    schema = schemathesis.openapi.from_url(
        f"{explorer.base_url}api/openapi.json", headers=bearer(explorer)
    )
    real = {"name": "Ida Norvell", "first": "Ida Norvell", "second": "Wen Okafor", "q": "gliders"}
    answered = set()
    operations = [operation.ok() for operation in schema.get_all_operations()]
    for operation in operations:
        modes = [operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode]

        @settings(max_examples=20)
        @given(st.one_of(modes), st.booleans())
        def ask(case, is_real):
            if is_real and isinstance(case.query, dict):
                case.query = {key: real.get(key, value) for key, value in case.query.items()}
            response = case.call(headers=bearer(explorer))
            case.validate_response(response, checks=CHECKS.get_by_names(names))
            if response.status_code == 200:
                answered.add(case.path)

        ask()
    assert answered == {operation.path for operation in operations}
