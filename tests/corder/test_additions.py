"""What users add to the graph, through whole runs."""

import pytest

from tests.projects import own_network
from tests.sites import serve_folder

PAGES = {
    "sonar.html": "<h1>Sonar</h1><p>Dr. Ida Norvell maps the fjord with Dr. Tomas Brekke.</p>",
    "kelp.html": "<h1>Kelp</h1><p>Dr. Priya Raman counts kelp with Dr. Tomas Brekke.</p>",
    "larvae.html": "<h1>Larvae</h1><p>Dr. Priya Raman thanked Dr. Ida Norvell.</p>",
}
ANNOTATE = """
    MATCH (:Person {name: 'Ida Norvell'})-[m:MENTIONED_IN]->(d:Document {title: 'Sonar'})
    SET d.reviewed = true, m.checked = true CREATE (:Shelf)-[:HOLDS]->(d)
"""
ANNOTATED = "MATCH (:Shelf)-->(d:Document {reviewed: true})<-[{checked: true}]-() RETURN d.url AS u"


@pytest.fixture
def pages(tmp_path):
    (folder := tmp_path / "pages").mkdir()
    for name, text in PAGES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab", "[topics]\ndiscover = false") as network:
        yield network


def annotated(lab):
    return [row["u"].rpartition("/")[2] for row in lab.cypher(ANNOTATED).rows]


def test_additions_follow_a_renamed_file(lab, pages):
    lab.build(pages)
    lab.cypher(ANNOTATE, write=True)
    (pages / "old").mkdir()
    (pages / "sonar.html").rename(pages / "old" / "echo.html")
    lab.refresh()
    assert annotated(lab) == ["echo.html"]

    # It is away for one run, and the cache is lost meanwhile.
    (pages / "old" / "echo.html").unlink()
    lab.refresh(confirm_deletions=True)
    assert annotated(lab) == []
    (lab.project.home / "cache.sqlite").unlink()
    (pages / "back.html").write_text(PAGES["sonar.html"], encoding="utf-8")
    lab.refresh()
    assert annotated(lab) == ["back.html"]


def test_additions_follow_a_page_to_another_address(lab, pages):
    with serve_folder(pages) as url:
        lab.build(url)
        lab.cypher(ANNOTATE, write=True)
        (pages / "sonar.html").rename(pages / "echo.html")
        lab.refresh(confirm_deletions=True)
    assert annotated(lab) == ["echo.html"]


def test_a_very_long_title_does_not_stop_a_run_under_a_users_index(lab, pages):
    lab.build(pages)
    lab.cypher(ANNOTATE, write=True)
    lab.cypher("CREATE INDEX titles FOR (d:Document) ON (d.title)", write=True)
    try:
        lab.cypher("CALL db.awaitIndexes()")
        page = f"---\ntitle: {'long ' * 1920}\n---\nDr. Ida Norvell wrote this."
        (pages / "long.md").write_text(page, encoding="utf-8")
        assert lab.refresh().documents == 4
        assert lab.cypher("MATCH (d:Document) WHERE d.title STARTS WITH 'long long' RETURN 1").rows
    finally:
        lab.cypher("DROP INDEX titles", write=True)
    assert annotated(lab) == ["sonar.html"]
