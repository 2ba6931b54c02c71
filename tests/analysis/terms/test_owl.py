import owlready2
import pytest
from rdflib import OWL, RDF, RDFS, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from corder.base.errors import CorderError
from corder.extract.curation.decisions import Curation, Term
from corder.extract.curation.file import CurationFile
from tests.analysis.terms.news import example, of_records
from tests.projects import corder

OURS = Namespace("https://corder.example/business#")
HALDEN, TERN = OURS["organization.halden-motors"], OURS["term.tern"]
COMPANIES = ("HLDN", "VLTN", "ORRN")
THEIRS = """
@prefix : <https://firm.example/o#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<https://firm.example/o> a owl:Ontology .
:supplies a owl:ObjectProperty .
:Supplier a owl:Class ; rdfs:label "Lieferant"@de ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :supplies ; owl:minCardinality 1 ] .
:acme a :Supplier .
"""


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return example(tmp_path_factory.mktemp("news"))


@pytest.fixture(scope="module")
def written(news):
    news.ontology(*COMPANIES, out=news.project.folder / "business.owl")
    return news.project.folder / "business.owl"


def load(path):
    return Graph().parse(path, format="turtle" if path.suffix == ".ttl" else "xml")


def test_it_holds_classes_individuals_and_annotated_relations(written):
    graph = load(written)
    assert (HALDEN, RDF.type, OURS.Company) in graph
    assert (HALDEN, OURS.alias, Literal("HLDN")) in graph
    assert (TERN, RDF.type, OURS.Product) in graph
    assert (OURS["person.ingrid-salberg"], OURS.leads, HALDEN) in graph
    (pack,) = graph.subjects(RDFS.label, Literal("battery pack"))
    assert {(pack, RDF.type, OURS.Concept), (HALDEN, OURS.relatedTo, pack)} <= set(graph)
    (bought,) = graph.subjects(OURS.target, OURS["organization.lumetra-systems"])
    assert str(graph.value(bought, OURS.kind)) == "acquired"
    assert "has acquired Lumetra Systems" in graph.value(bought, OURS.evidence)
    assert str(graph.value(bought, OURS.sourceDocument)) == "HLDN/acquisition.md"
    assert graph.value(bought, OURS.weight).value > 0


def test_it_loads_in_owlready2(written):
    ontology = owlready2.World().get_ontology(written.as_uri()).load()
    ours = ontology.get_namespace(str(OURS))
    halden = ours["organization.halden-motors"]
    assert halden in ours.Organization.instances()
    assert [bought.label for bought in halden.acquired] == [["Lumetra Systems"]]
    assert all(relation.weight for relation in ours.Relation.instances())


def test_it_keeps_to_owl_lite(written):
    """OWL Web Ontology Language Reference, sections 8.2 and 8.3."""
    graph = load(written)
    kinds = (OWL.Ontology, OWL.Class, OWL.ObjectProperty, OWL.AnnotationProperty)
    ontologies, classes, links, notes = (set(graph.subjects(RDF.type, kind)) for kind in kinds)
    individuals = {node for kind in classes for node in graph.subjects(RDF.type, kind)}
    groups = (ontologies, classes, links, notes, individuals)
    assert len(ontologies) == 1
    assert sum(map(len, groups)) == len(set().union(*groups)), "nothing is of two sorts"
    assert set(graph.subjects()) == set().union(*groups), "everything is declared"
    for subject, predicate, value in graph:
        assert isinstance(subject, URIRef)
        if predicate == RDF.type:
            assert value in {*kinds, *classes} or (
                value == OWL.SymmetricProperty and subject in links
            )
        elif predicate in (RDFS.subClassOf, RDFS.subPropertyOf):
            assert {subject, value} <= (classes if predicate == RDFS.subClassOf else links)
        elif predicate in links:
            assert {subject, value} <= individuals
        else:
            assert predicate in {*notes, RDFS.label, RDFS.comment} and isinstance(value, Literal)


def test_the_file_is_the_same_in_any_order_process_and_syntax(news, written, tmp_path):
    corder(news.project.folder, "ontology", *COMPANIES[::-1], "--out", tmp_path / "again.owl")
    assert (tmp_path / "again.owl").read_bytes() == written.read_bytes()
    news.ontology(*COMPANIES, out=tmp_path / "again.owl")
    assert (tmp_path / "again.owl").read_bytes() == written.read_bytes()
    news.ontology(*COMPANIES, out=tmp_path / "again.ttl")
    assert set(load(tmp_path / "again.ttl")) == set(load(written))


def test_extending_loses_nothing(news, tmp_path):
    theirs, out = tmp_path / "theirs.owl", tmp_path / "out.owl"
    theirs.write_text(THEIRS)
    news.ontology("HLDN", out=out, extend=theirs)
    assert theirs.read_text() == THEIRS
    edited = load(out)
    edited.set((TERN, RDFS.label, Literal("Tern van")))
    edited.set((TERN, RDF.type, URIRef("https://firm.example/o#Supplier")))
    edited.serialize(out, format="xml")
    news.ontology("ORRN", "HLDN", out=out)
    graph, foreign = load(out), Graph()
    assert {triple for triple in edited if triple[0].startswith(OURS)} <= set(graph)
    assert [str(label) for label in graph.objects(TERN, RDFS.label)] == ["Tern van"]
    foreign += (triple for triple in graph if not triple[0].startswith(OURS))
    assert isomorphic(foreign, Graph().parse(data=THEIRS))
    news.ontology("ORRN", out=out, replace=True)
    assert (TERN, None, None) not in load(out)


def test_verdicts_reach_an_ontology_that_was_written_before(tmp_path):
    news, out = example(tmp_path), tmp_path / "business.ttl"
    news.ontology("HLDN", out=out)
    verdicts = Term("HLDN", "Lumetra Systems", "reject"), Term("HLDN", "Tern", "accept", "concept")
    CurationFile.read(news.project).save(Curation(verdicts))
    news.ontology("HLDN", out=out)
    graph = load(out)
    assert not any("lumetra" in node for node in graph.all_nodes())
    assert list(graph.objects(TERN, RDF.type)) == [OURS.Concept]


@pytest.mark.parametrize(
    ("content", "query", "message"),
    [
        ("not an ontology", "HLDN", "not a readable ontology"),
        ('<?xml version="1.0"?><notes><note/></notes>', "HLDN", "not RDF"),
        (f'<rdf:RDF xmlns:rdf="{RDF}"><rdf:Desc', "HLDN", "not a readable ontology"),
        (THEIRS, "zeppelins", "No document's text mentions"),
    ],
)
def test_a_failed_run_overwrites_nothing(news, tmp_path, content, query, message):
    (tmp_path / "kept.owl").write_text(content)
    with pytest.raises(CorderError, match=message):
        news.ontology("VLTN", query, out=tmp_path / "kept.owl")
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("name", ["business.json", "missing/business.owl"])
def test_a_bad_destination_is_refused(news, tmp_path, name):
    with pytest.raises(CorderError, match="business"):
        news.ontology("HLDN", out=tmp_path / name)


@pytest.mark.parametrize("suffix", [".owl", ".ttl"])
def test_awkward_names_stay_text(tmp_path, suffix):
    name = 'Fenn & Orr "North" A/S'
    text = f"{name} hired Zoë Brändel for the <b>C++ compiler</b> ]]> \\ \x1b. It works."
    news = of_records(tmp_path, [{"text": text}], organizations=[name], people=["Zoë Brändel"])
    news.ontology(name, out=tmp_path / f"out{suffix}")
    labels = set(map(str, load(tmp_path / f"out{suffix}").objects(None, RDFS.label)))
    assert {name, "Zoë Brändel"} <= labels
