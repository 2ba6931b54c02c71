from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from corder.base.errors import CorderError
from corder.crawler.readers.commits import MOST_PATHS
from corder.crawler.readers.read import read
from corder.crawler.sources import git
from tests.crawler.repositories import BO, Repository


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "optics")


def commits(collector, source):
    collector.run(source)
    documents = map(read, collector.documents(source).values())
    return {document.title: document for document in documents}


def test_a_commit_has_its_people_through_the_mailmap(collector, repository):
    mailmap = "Ida Norvell <ida@lab.example> <ida@old.example>\nBo Lund <bo@lab.example>\n"
    repository.commit("Add names", files={".mailmap": mailmap})
    repository.git("remote", "add", "origin", "git@forge.example:lab/optics.git")
    trailers = "Co-authored-by: Eva Marsh <eva@lab.example>\nAcked-by: blund <bo@lab.example>"
    id = repository.commit(
        f"Cool the laser\n\nIt ran hot.\n\n{trailers}", "ida <ida@old.example>", ["lib/heat_sink.c"]
    )
    commit = commits(collector, repository.source)["Cool the laser"]
    assert (commit.authors, commit.reviewers) == (("Ida Norvell", "Eva Marsh"), ("Bo Lund",))
    texts = [block.text for block in commit.blocks]
    assert texts == ["Cool the laser", "It ran hot.", "lib/heat_sink.c heat sink"]
    assert commit.url == f"https://forge.example/lab/optics/commit/{id}"
    assert not any(b"@lab" in one.body for one in collector.documents(repository.source).values())


def test_robots_merges_and_sweeping_commits_are_left_out(collector, repository):
    repository.commit("Start")
    repository.git("switch", "-c", "side")
    repository.commit("Bump", "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>")
    repository.commit("Reformat", paths=[f"{number}.c" for number in range(MOST_PATHS + 1)])
    repository.git("switch", "main")
    repository.git("merge", "--no-ff", "side", "-m", "Merge")
    assert set(commits(collector, repository.source)) == {"Start"}


def test_a_refresh_reads_only_new_commits_and_follows_a_rewrite(collector, repository, monkeypatch):
    for number in range(8):
        repository.commit(f"Step {number}")
    collector.run(repository.source)
    seen, as_record = [], git.as_record

    def watched(commit, *rest):
        seen.append(commit.message.strip())
        return as_record(commit, *rest)

    monkeypatch.setattr(git, "as_record", watched)
    repository.git("reset", "--hard", "HEAD~1")
    repository.commit("Another way", BO)
    titles = set(commits(collector, repository.source))
    assert titles == {"Another way", *(f"Step {number}" for number in range(7))}
    assert seen == ["Another way"]


def test_an_edited_mailmap_renames_stored_authors(collector, repository):
    repository.commit("Start")
    collector.run(repository.source)
    repository.commit("Rename", BO, files={".mailmap": "Ida Marsh <ida@lab.example>\n"})
    assert commits(collector, repository.source)["Start"].authors == ("Ida Marsh",)


def test_a_remote_repository_is_fetched_and_refreshed(collector, repository):
    handler = partial(SimpleHTTPRequestHandler, directory=repository.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        source = f"git+http://127.0.0.1:{server.server_port}/.git"
        for titles in (["Start"], ["Start", "Go on"]):
            repository.commit(titles[-1])
            repository.git("update-server-info")
            assert set(commits(collector, source)) == set(titles)
        server.shutdown()


def test_what_is_no_repository_is_refused_with_the_cause(collector, repository, tmp_path):
    repository.commit("Start", paths=["lib/a.c"])
    with pytest.raises(CorderError, match="Give its top folder"):
        collector.run(f"{repository.source}/lib")
    (tmp_path / "plain").mkdir()
    with pytest.raises(CorderError, match="Check that it is a repository"):
        collector.run(f"git+{tmp_path / 'plain'}")
