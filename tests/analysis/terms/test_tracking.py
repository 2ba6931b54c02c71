from datetime import date
from importlib.resources import files

import pytest

from corder.base.errors import CorderError, NotFoundError
from tests.analysis.terms.news import SETTINGS, copy_example, names
from tests.projects import corder, graph_contents, own_network

AIRSHIP = "Halden Motors showed an airship. The airship amazed buyers of Halden Motors airships."


def library(network, name, **parameters):
    statement = files("corder.cypher").joinpath(f"library/{name}.cypher").read_text("utf-8")
    return network.cypher(statement, parameters).rows


def stored(network, name):
    return [(row["term"], row["score"]) for row in library(network, "company-terms", company=name)]


def asked(network, name):
    return sorted(((t.term, t.score) for t in network.terms(name)), key=lambda t: (-t[1], t[0]))


def term_changes(network):
    return {(c.change, c.name, c.other) for c in network.changes() if c.kind == "term"}


@pytest.fixture
def network(database, tmp_path):
    with own_network(copy_example(tmp_path / "news"), SETTINGS) as network:
        network.build()
        yield network


def test_tracked_terms_follow_each_refresh(network, database, tmp_path):
    assert network.track("HLDN", "Voltane Energy", "depot") == network.settings.terms.track
    assert stored(network, "hldn") == asked(network, "HLDN")
    assert stored(network, "depot") == asked(network, "depot")
    pairs = {
        (r["first"], r["second"]): r["terms"] for r in library(network, "shared-terms", least=1)
    }
    shared = {*names(network.terms("HLDN"))} & {*names(network.terms("VLTN"))}
    assert shared and set(pairs["Halden Motors", "Voltane Energy"]) == shared

    before = set(names(network.terms("HLDN")))
    articles = network.project.folder / "articles"
    (articles / "HLDN/airship.txt").write_text(AIRSHIP)
    (articles / "HLDN/recall.md").unlink()
    network.refresh()
    now = set(names(network.terms("HLDN")))
    assert "airship" in now - before and "recall" in before - now
    assert {c for c in term_changes(network) if c[1] == "Halden Motors"} == {
        *(("added", "Halden Motors", term) for term in now - before),
        *(("removed", "Halden Motors", term) for term in before - now),
    }
    assert stored(network, "HLDN") == asked(network, "HLDN")

    refreshed = graph_contents(database)
    (network.project.home / "cache.sqlite").unlink()
    network.refresh()
    assert graph_contents(database) == refreshed

    network.untrack("Halden Motors", "VLTN", "depot")
    assert not network.cypher("MATCH (n) WHERE n:Term OR (n)-[:HAS_TERM]->() RETURN n").rows
    with pytest.raises(CorderError, match="not tracked"):
        network.untrack("HLDN")


def test_verdicts_last(network):
    network.track("HLDN")
    weakest = network.terms("HLDN", limit=0)[-1].term
    corder(network.project.folder, "curate", "reject", "HLDN", "Battery Packs")
    assert ("removed", "Halden Motors", "battery pack") in term_changes(network)
    network.curate.accept("Halden Motors", weakest)
    network.curate.accept("Halden Motors", "recall")
    network.curate.reclassify("Halden Motors", "Eskvik", "Company")
    (network.project.folder / "articles/HLDN/recall.md").unlink()
    network.refresh()
    found = {term.term: term for term in network.terms("HLDN")}
    assert "battery pack" not in found and len(found) == 25
    assert found[weakest].accepted and found["recall"].score == 0
    assert found["Eskvik"].type == "company"
    assert stored(network, "HLDN") == asked(network, "HLDN")
    assert "battery pack" in names(network.terms("HLDN", method="paper", limit=0))
    with pytest.raises(NotFoundError, match="Did you mean “Tern”"):
        network.curate.reject("HLDN", "Ternn")


def test_a_forgotten_person_is_in_no_term_sentence_history_or_ontology(network, database, tmp_path):
    story = "Halden Motors praised the Salberg method. Halden Motors likes the SALBERG Rule."
    (network.project.folder / "articles/HLDN/method.txt").write_text(story)
    network.refresh()
    network.track("HLDN", "Ingrid Salberg")
    network.curate.accept("HLDN", "Ingrid Salberg")
    network.ontology("HLDN", out=tmp_path / "all.ttl")
    network.curate.forget("Ingrid Salberg")
    network.ontology("VLTN", out=tmp_path / "all.ttl")
    shown = [
        network.terms("HLDN", limit=0),
        network.terms("HLDN", method="paper", limit=0),
        network.changes(date.min),
        graph_contents(database),
        (tmp_path / "all.ttl").read_text("utf-8"),
    ]
    assert [thing for thing in map(str, shown) if "salberg" in thing.lower()] == []
    assert not any("xxx" in name for name in names(shown[1]))
    with pytest.raises(NotFoundError):
        network.terms("Salberg")
