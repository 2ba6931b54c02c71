"""Who is let in, and what they may do. Everything here listens on loopback only."""

import signal
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from corder import CorderError, Network
from tests.corder.web.visitors import client_of
from tests.projects import command, corder

TOKEN = "correct horse battery"
WRITES = [f"/curate/{verb}" for verb in ("merge", "split", "rename", "retype", "ignore", "forget")]
WRITES += ["/curate/undo", "/rate", "/correct"]


@pytest.mark.parametrize("page", ["/", "/api/status", "/static/forms.js", "/nothing"])
def test_every_answer_has_a_strict_policy(client, page):
    policy = client.get(page).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]", 200), ("lab.example", 400), ("127.0.0.1.lab.example", 400)],
)
def test_only_loopback_names_are_answered(client, host, status):
    assert client.get("/api/status", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", WRITES)
def test_nothing_is_written_without_edit(client, path):
    answer = client.post(path, data={"name": "Ida Norvell"})
    assert answer.status_code == 403 and "--edit" in answer.text


def test_forms_from_elsewhere_and_huge_forms_are_refused(demo):
    with demo.serve(port=0, edit=True) as editable, client_of(editable) as client:

        def status(headers, name="Nobody Known"):
            return client.post("/curate/ignore", data={"name": name}, headers=headers).status_code

        assert status({}) == status({"Sec-Fetch-Site": "same-origin"}) == 404
        assert status({}, "x" * 250_000) == 413
        for site in ("cross-site", "same-site"):
            assert status({"Sec-Fetch-Site": site}) == 403
        for origin in ("https://lab.example", "http://127.0.0.1:1", "null", ""):
            assert status({"Origin": origin}) == 403


def test_listening_beyond_loopback_is_refused_without_a_token(tmp_path):
    """The folder holds no network, so nothing could start to listen even if the check failed."""
    with pytest.raises(CorderError, match="need a token"):
        Network(tmp_path).serve(port=0, host="0.0.0.0")
    with pytest.raises(CorderError, match="16 or more"):
        Network(tmp_path).serve(port=0, host="0.0.0.0", token="short")


def test_a_token_guards_pages_and_the_api(demo):
    with demo.serve(port=0, token=TOKEN) as guarded, client_of(guarded) as client:
        for page in ("/", "/api/entities", "/api/openapi.json", "/person/tomas-brekke"):
            refused = client.get(page, headers={"Authorization": "Bearer something else"})
            assert refused.status_code == 401 and "Norvell" not in refused.text
            bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "lab.example"}
            assert client.get(page, headers=bearer).is_success
        assert client.post("/sign-in", data={"token": "something else"}).status_code == 401
        assert client.get("/").status_code == 401
        signed = client.post("/sign-in", data={"token": TOKEN, "then": "//lab.example/"})
        assert signed.headers["location"] == "/" and "HttpOnly" in signed.headers["set-cookie"]
        assert client.get("/").is_success


def test_a_port_in_use_and_an_unbuilt_project_are_explained(demo, explorer, tmp_path):
    with pytest.raises(CorderError, match="--port"):
        demo.serve(port=urlsplit(explorer.url).port)
    assert "holds no network yet" in corder(tmp_path, "serve", "--port", 0, code=1).stderr


def test_the_command_prints_its_address_takes_a_token_and_stops_quietly(demo, monkeypatch):
    monkeypatch.setenv("CORDER_TOKEN", TOKEN)
    words = command(demo.project.folder, "serve", "--port", 0)
    # A child inherits an ignored Ctrl+C, as when the tests run in the background.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, usual)
    with server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert httpx.get(url, timeout=60, trust_env=False).status_code == 401
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=60)[1]
            assert server.returncode == 0
        finally:
            server.kill()
