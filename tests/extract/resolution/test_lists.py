from corder.extract.resolution.records import ListedName, TypedName
from tests.extract.resolution.joining import join, meant, names


def test_a_list_gives_the_name_and_the_type():
    row = ListedName(
        "person", "Ida M. Norvell", ("photon",), "https://lab.example/ida", ("Optics",)
    )
    joined = join(
        TypedName("Norvell, Ida M.", "organization", 9), "Ida Norvell", "@photon", listed=[row]
    )
    [entity] = joined.entities.values()
    assert (entity.id, entity.name, entity.listed) == ("person:ida-norvell", row.name, True)
    assert (entity.homepage, entity.groups) == (row.homepage, row.groups)
    assert entity.aliases == ("@photon", "Ida Norvell", "Norvell, Ida M.", "photon")


def test_listed_namesakes_stay_two_and_share_their_forms():
    rows = [ListedName("person", "Wen Li", groups=(group,)) for group in ("Optics", "Ecology")]
    joined = join("Li, Wen", "W. Li", listed=rows)
    both = ("person:wen-li~ecology", "person:wen-li~optics")
    assert tuple(joined.entities) == both
    assert set(joined.forms.values()) == {both}


def test_a_row_given_twice_is_one_person():
    rows = [ListedName("person", "Wen Li", (), "https://lab.example/wen", (g,)) for g in "AB"]
    assert [entity.groups for entity in join(listed=rows).entities.values()] == [("A", "B")]


def test_listed_people_are_never_joined():
    rows = [ListedName("person", "Ida Norvell"), ListedName("person", "Ida M. Norvell")]
    joined = join("Norvell, Ida", listed=rows)
    assert names(joined) == ["Ida M. Norvell", "Ida Norvell"]
    assert meant(joined, "Norvell, Ida") == ["Ida Norvell"]


def test_a_listed_initial_is_settled_and_draws_nobody_in():
    joined = join(
        "Mario Velkor", "Velkor, M.", listed=[ListedName("person", "Maria Orr", ("M. Velkor",))]
    )
    assert names(joined) == ["Maria Orr", "Mario Velkor"]
    assert meant(joined, "Velkor, M.") == ["Maria Orr"]


def test_a_taxonomy_keeps_synonyms_and_broader_terms():
    rows = [
        ListedName("topic", "Lasers", ("optical maser",), broader=("optics", "absent")),
        ListedName("topic", "Optics"),
    ]
    joined = join("laser", "optical masers", kind="topic", listed=rows)
    assert names(joined) == ["Lasers", "Optics"]
    assert joined.entities["topic:laser"].broader == ("topic:optics",)
