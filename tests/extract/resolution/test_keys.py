import pytest

from corder.extract.resolution.records import TypedName
from tests.extract.resolution.joining import join, meant, names

NIMB = "Norby Institute of Marine Biology"


@pytest.mark.parametrize(
    ("kind", "forms"),
    [
        ("organization", ["Kestel Labs", "Kestel Laboratories, Inc.", "The Kestel Lab", "Kestel"]),
        ("organization", ["University of Norby", "Univ. of Norby", "UNIVERSITY OF NORBY"]),
        ("organization", ["Fenn & Orr A/S", "Fenn and Orr", "Fenn & Orr's"]),
        ("organization", [NIMB, "NIMB", f"{NIMB} (NIMB)"]),
        ("organization", ["Norby Supercomputing Centre", "Norby Supercomptuing Center"]),
        ("project", ["Heron 2", "Project Heron 2", "Heron2"]),
        ("topic", ["neural networks", "neural network", "Neural-Network"]),
        ("topic", ["data visualisation", "data visualizations"]),
        ("topic", ["sparse matrices", "sparse matrix"]),
        ("topic", ["GPU", "GPUs"]),
        ("organization", ["KESTEL", "Kestel"]),
    ],
)
def test_one_thing(kind, forms):
    assert names(join(TypedName(forms[0], kind, 5), *forms[1:], kind=kind)) == [forms[0]]


@pytest.mark.parametrize(
    ("kind", "forms"),
    [
        ("organization", ["University of Norby", "University of Kestel", "Norby University"]),
        ("organization", ["Norby", "Norby Institute of Technology", "University of Norby"]),
        ("project", ["Project Heron 2", "Project Heron 3", "Heron"]),
        ("project", ["C", "C++", "C#"]),
        ("project", ["Heron 3.1", "Heron 31"]),
        ("topic", ["optics", "optic"]),
    ],
)
def test_different_things(kind, forms):
    assert names(join(*forms, kind=kind)) == sorted(forms)


def test_an_acronym_takes_the_type_and_name_of_its_definition():
    topic = TypedName("high-performance computing", "topic", 2)
    joined = join(topic, TypedName("HPC", "project", 50), links=[(topic.text, "HPC")])
    assert joined.forms["HPC"] == ("topic:high-performance-computing",)
    assert names(joined) == [topic.text]


def test_an_acronym_with_two_definitions_joins_neither():
    bodies = ["Kestel Marine Council", "Kestel Medical Center"]
    joined = join(*bodies, "KMC", kind="organization", links=[("KMC", body) for body in bodies])
    assert names(joined) == meant(joined, "KMC") == bodies


def test_a_definition_outweighs_matching_initials():
    links = [("NIMB", "Northern Marine Board")]
    joined = join(NIMB, "Northern Marine Board", "NIMB", kind="organization", links=links)
    assert meant(joined, "NIMB") == ["Northern Marine Board"]
    assert len(joined.entities) == 2


def test_a_string_takes_its_most_frequent_type():
    joined = join(TypedName("Kestel Labs", "organization", 9), "Kestel Labs")
    assert joined.forms == {"Kestel Labs": ("organization:kestel-labs",)}
