"""Who is let in. Everything here listens on loopback only."""

import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from corder import CorderError, Network
from tests.corder.web.visitors import bearer, client_of, signed
from tests.projects import command

TOKEN = "correct horse & battery"
PRIVATE = ["/", "/api/entities", "/api/openapi.json", "/person/tomas-brekke", "/nothing"]


@pytest.fixture
def stranger(explorer):
    with client_of(explorer, signed_in=False) as client:
        yield client


@pytest.mark.parametrize("page", PRIVATE)
def test_by_default_nothing_is_shown_without_the_token(explorer, stranger, page):
    for refused in (
        stranger.get(page),
        stranger.get(page, params={"token": ""}),
        stranger.get(page, params={"token": "something élse"}),
        stranger.get(page, headers={"Authorization": "Bearer"}),
        stranger.get(page, headers={"Authorization": "Bearer something else"}),
    ):
        assert refused.status_code == 401 and "set-cookie" not in refused.headers
        assert "Norvell" not in refused.text and explorer.token not in refused.text


def test_a_program_gives_the_token_in_a_header_or_the_address(explorer, stranger):
    assert stranger.get(
        "/api/status", headers=bearer(explorer) | {"Host": "lab.example"}
    ).is_success
    assert stranger.get(signed(explorer, "api/entities?limit=1")).json()["items"]


@pytest.mark.parametrize("then", ["//lab.example/", "/\\lab.example/", "https://lab.example/"])
def test_signing_in_never_leads_to_another_site(explorer, stranger, then):
    answer = stranger.post("/sign-in", data={"token": explorer.token, "then": then})
    assert answer.headers["location"] == "/" and "HttpOnly" in answer.headers["set-cookie"]
    assert stranger.get("/").is_success


def test_the_address_signs_in_and_the_token_leaves_the_address_bar(tab, explorer):
    assert tab.goto(explorer.url).ok and tab.url == explorer.base_url
    tab.goto(signed(explorer, "search?q=gliders"))
    assert tab.url == f"{explorer.base_url}search?q=gliders"
    assert tab.goto(f"{explorer.base_url}map").ok


def test_two_explorers_have_their_own_tokens_and_cookies(tab, demo, explorer):
    with demo.serve(port=0) as second:
        tab.goto(explorer.url)
        assert tab.goto(f"{second.base_url}?token={explorer.token}").status == 401
        expect(tab.get_by_role("alert")).to_contain_text("not the token")
        tab.goto(second.url)
        assert tab.goto(explorer.base_url).ok and tab.goto(second.base_url).ok


def test_the_form_says_where_the_token_is_and_leads_back(tab, demo):
    with demo.serve(port=0, token=TOKEN) as guarded:
        assert tab.goto(f"{guarded.base_url}sign-in").ok
        expect(tab.get_by_role("main")).to_contain_text("corder serve")
        tab.goto(f"{guarded.base_url}person/ida-norvell")
        tab.get_by_label("Token").fill(TOKEN)
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("heading", level=1)).to_have_text("Ida Norvell")


def test_the_variable_sets_the_token_from_python_too(demo, monkeypatch):
    monkeypatch.setenv("CORDER_TOKEN", TOKEN)
    with demo.serve(port=0) as explorer, client_of(explorer, signed_in=False) as client:
        assert explorer.token == TOKEN
        assert client.get(explorer.url, follow_redirects=True).is_success


def test_a_short_token_is_refused(tmp_path):
    with pytest.raises(CorderError, match="16 or more"):
        Network(tmp_path).serve(port=0, token="short")


@contextmanager
def serving(network):
    words = command(network.project.folder, "serve", "--port", 0)
    # A child inherits an ignored Ctrl+C, as when the tests run in the background.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, usual)
    with server:
        try:
            yield server
        finally:
            server.kill()


@pytest.mark.parametrize(("token", "status"), [("", 200), (TOKEN, 401)])
def test_the_command_prints_only_a_random_token_and_stops_quietly(demo, monkeypatch, token, status):
    monkeypatch.setenv("CORDER_TOKEN", token)
    with serving(demo) as server:
        url = server.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:")
        answer = httpx.get(url, timeout=60, follow_redirects=True, trust_env=False)
        server.send_signal(signal.SIGINT)
        printed = url + "".join(server.communicate(timeout=60))
    assert (answer.status_code, server.returncode) == (status, 0)
    assert "Traceback" not in printed and "horse" not in printed
