"""Commits, papers and pages in one network."""

import json

import pytest

from corder.crawler.documents import Document
from corder.crawler.readers.authors import identities_of
from corder.extract.curation.decisions import Forget
from corder.extract.curation.redaction import Redactor
from tests.analysis.terms.news import staged
from tests.crawler.fixtures import word, write
from tests.crawler.repositories import BO, IDA, Repository

ORCIDS = [f"https://orcid.org/0000-0001-2345-000{number}" for number in range(3)]


def paper(title, *authors, **more):
    people = [{"given": given, "family": family, "ORCID": id} for given, family, id in authors]
    return {"type": "article", "title": title, "author": people, "issued": "2021", **more}


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    folder = tmp_path_factory.mktemp("together")
    repository = Repository(folder / "code")
    for author in (IDA, IDA, "inorvell <ida@lab.example>", "Ida Norvel <ida@lab.example>"):
        repository.commit(f"Tune the cryostat\n\nReviewed-by: {BO}", author, ["lib/cold/a.c"])
    repository.commit("Speed up the lib for cold starts", "Eva Marsh <team@lab.example>")
    for number in range(24):
        repository.commit(f"Log ellipsometry {word(number)}", "Tor Vikland <team@lab.example>")
    papers = [
        paper("Cracks in thin films of ice", ("Ida", "Norvell", ORCIDS[0]), keyword="Frost Heave"),
        paper("Early work on mirrors", ("Ida", "Halvorsen", ORCIDS[0])),
        paper("A census of tundra lichens", ("Wei", "Zhang", ORCIDS[1])),
        paper("Faster parsers for compilers", ("Wei", "Zhang", ORCIDS[2])),
    ]
    files = {
        "papers.json": json.dumps(papers),
        "a.bib": "@article{a, title={Cracks in Thin Films of Ice.}, author={I. Norvell}}",
        "guide.md": "# Ellipsometry\n\nBy Karin Solberg\n\nEllipsometry measures a film's depth.",
    }
    write(folder / "files", files)
    return staged(folder, 'sources = ["files", "git+code"]\n')


def names(network, query):
    return [expert.name for expert in network.experts(query)]


def test_one_person_across_commits_and_papers(network):
    [ida] = [person for person in network.entities("person") if "Ida" in person.name]
    assert ida.name == "Ida Norvell"
    assert {"inorvell", "Halvorsen, Ida"} <= set(ida.aliases)


def test_a_shared_address_joins_nobody(network):
    assert {"Eva Marsh", "Tor Vikland"} <= {person.name for person in network.entities("person")}


def test_orcid_keeps_namesakes_apart(network):
    [botanist], [programmer] = network.experts("lichens"), network.experts("parsers")
    assert botanist.name == programmer.name == "Wei Zhang"
    assert botanist.id != programmer.id


def test_a_work_counts_once_by_its_fullest_record(network):
    [expert] = network.experts("cracks")
    assert expert.documents == 1
    assert "frost heave" in [topic.name for topic in network.entities("topic")]


def test_a_path_finds_its_authors_and_reviewers(network):
    roles = {expert.name: expert.evidence[0].role for expert in network.experts("lib/cold/")}
    assert roles == {"Ida Norvell": "author", "Bo Lund": "reviewer"}


def test_many_small_records_do_not_outweigh_a_page(network):
    assert names(network, "ellipsometry") == ["Karin Solberg", "Tor Vikland"]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    said = {
        "Ida Norvell": "She runs IT and the Wi-Fi for the university.",
        "Bo Lund": "He writes R, and it is universal.",
        "Eva R. Marsh": "It may be that she studies the universe.",
    }
    write(folder / "files", {f"{n[:2]}.md": f"By {n}\n\n{text}" for n, text in said.items()})
    return staged(folder, 'sources = ["files"]\n')


@pytest.mark.parametrize(
    ("query", "person"),
    [("IT", "Ida Norvell"), ("wifi", "Ida Norvell"), ("R", "Bo Lund"), ('"universal"', "Bo Lund")],
)
def test_short_and_compound_queries(notes, query, person):
    assert names(notes, query) == [person]


def test_a_forgotten_person_leaves_no_identity_in_a_commit():
    ida, bo = (identities_of(name, "x@lab.example")[0] for name in ("Ida Norvell", "Bo Lund"))
    commit = Document((), authors=("Bo Lund",), reviewers=("Ida Norvell",), identities=(ida, bo))
    _, shown = Redactor((Forget("Ida Norvell"),)).document("a", commit)
    assert shown.identities == (bo,)
    assert "Norvell" not in repr(shown)
