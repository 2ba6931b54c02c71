"""What visitors may do. Everything here listens on loopback only."""

from urllib.parse import urlsplit

import pytest

from corder import CorderError
from tests.corder.web.visitors import client_of
from tests.projects import corder

WRITES = [f"/curate/{verb}" for verb in ("merge", "split", "rename", "retype", "ignore", "forget")]
WRITES += ["/curate/undo", "/rate", "/correct"]


@pytest.mark.parametrize("page", ["/", "/api/status", "/static/forms.js", "/nothing"])
def test_every_answer_has_a_strict_policy(client, page):
    policy = client.get(page).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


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


def test_a_port_in_use_and_an_unbuilt_project_are_explained(demo, explorer, tmp_path):
    with pytest.raises(CorderError, match="`port`"):
        demo.serve(port=urlsplit(explorer.url).port)
    assert "holds no network yet" in corder(tmp_path, "serve", "--port", 0, code=1).stderr
