import pytest

from corder.extract.resolution.person_names import name_parts
from corder.extract.resolution.records import TypedName
from tests.extract.resolution.joining import join, meant, names


@pytest.mark.parametrize(
    ("text", "given", "family"),
    [
        ("Ida Norvell", "Ida", "Norvell"),
        ("Prof. Dr. Ida M. van der Norvell, PhD", "Ida", "van der Norvell"),
        ("van Norvell, Ida", "Ida", "van Norvell"),
        ("NORVELL Ida", "Ida", "NORVELL"),
        ("Norvell IM", "I.", "Norvell"),
        ("Tom Brekke, Jr.", "Tom", "Brekke"),
        ("Nat Brekke", "Nat", "Brekke"),
        ("Dr. Norvell", "", "Norvell"),
    ],
)
def test_name_parts(text, given, family):
    assert name_parts(text) == (given, family)


@pytest.mark.parametrize(
    "forms",
    [
        ["Ida Norvell", "Ida Norvell's", "Ida Norvell’s", "Dr. Ida Norvell", "Norvell, Ida"],
        ["Ida Norvell", "IDA NORVELL", "NORVELL Ida", "Norvell Ida", "I. Norvell", "Norvell, I."],
        ["Zoë Brändel", "Zoe\u0308 Bra\u0308ndel", "Zoe Brandel", "Zoë Braendel"],
        ["Ida Norvell", "Ida Marie Norvell", "Ida M. Norvell", "I. M. Norvell", "Norvell IM"],
        ["Ida M. Norvell", "Norvell Ida M.", "Ida Norvella"],
        ["Marcus Hoffman", "Markus Hoffman", "Marcus Hoffmann"],
        ["Gustave Quennel", "Gus Quennel", "G. Quennel"],
        ["Philippe McOrr", "Ph. McOrr", "P. Mc Orr"],
        ["Robert Quennel", "Bob Quennel", "Rob Quennel"],
        ["Jian-Ming Okafor", "Jianming Okafor", "Jian Ming Okafor", "J.-M. Okafor"],
        ["Pieter van Oolen", "Pieter Oolen", "van Oolen, Pieter", "Oolen, Pieter van"],
        ["Lucia Ferrante", "Lucia Ferrante Ortega", "Lucia Ferrante-Ortega"],
        ["Tamsin Orrel", "K. Tamsin Orrel", "Karen Tamsin Orrel", "T. Orrel"],
        ["Priya Ramanujapuram", "Priya Ramanujapurram", "P. Ramanujapuram"],
        ["Robert Lee", "Rob Lee", "Robert K. Lee"],
        ["Shinichi Ando", "Sinichi Ando", "Shin-ichi Ando"],
        ["Nguyễn Văn Hùng", "Nguyen Van Hung", "Nguyễn Van Hung"],
        ["Ching-yu Hsieh", "Shelley Ching-yu Hsieh", "Ching-yu Shelley Hsieh"],
        ["Ida Norvell", "@ida-norvell", "idanorvell", "Norvell"],
        ["Albert Njoro Kahila", "Kahila Albert Njoro", "Kahila Albert"],
    ],
)
def test_one_person_under_the_usual_name(forms):
    joined = join(TypedName(forms[0], "person", 5), *forms[1:])
    assert names(joined) == [forms[0]]
    assert all(meant(joined, form) == [forms[0]] for form in forms)


@pytest.mark.parametrize(
    "forms",
    [
        ["Maria Velkor", "Mario Velkor"],
        ["Daniel Velkor", "Daniela Velkor"],
        ["Ida M. Norvell", "Ida K. Norvell"],
        ["Tom Brekke Jr.", "Tom Brekke Sr."],
        ["Jian-Ming Xu", "Jian Xu", "Ming Xu"],
        ["Robert Quennel", "Bill Quennel"],
        ["Julia Velkor", "Julian Velkor"],
        ["Marco Velkor", "Mario Velkor"],
        ["Zhiming Xu", "Ziming Xu"],
        ["Jean Quennel", "Jean-Pierre Quennel"],
        ["Eva Johnson", "Eva Johnston"],
        ["Ana Lee", "A. Nalee"],
        ["Eva Smith", "Smith"],
        ["Lin An", "Li Nan"],
        ["Nguyen Van Minh", "Nguyen Thi Minh"],
        ["Nguyễn Văn Hùng", "Nguyễn Văn Hưng"],
        ["Kim Min-jun", "Kim Min-jung"],
    ],
)
def test_different_people(forms):
    assert len(join(*forms).entities) == len(forms)


@pytest.mark.parametrize(
    "forms",
    [
        ["Wei Li", "Li Wei"],
        ["James Thomas", "Thomas James"],
        ["Hiroshi Yamamoto", "Hitoshi Yamamoto"],
        ["Hiroshi Tanemura", "Hitoshi Tanemura"],
        ["Xiaoming Quan", "Xiaoning Quan"],
        ["Nathan Cole", "Jonathan Cole"],
        ["Mary Quennel", "Marion Quennel"],
        ["Tuan Tran", "Tuan Dung Tran"],
    ],
)
def test_a_doubtful_pair_stays_apart_and_goes_to_review(forms):
    joined = join(*forms)
    assert names(joined) == sorted(forms)
    assert len(joined.merge_candidates) == 1


@pytest.mark.parametrize(
    "forms",
    [
        ["Anna Johansson", "Anna Johannsson"],
        ["Bob Quennel", "Robert Quennel"],
        ["Ida Norvell", "Ida M. Norvell"],
        ["Ida Norvell", "Norvell Ida"],
        ["Zoë Brändel", "Zoë Braendel"],
    ],
)
def test_variants_on_one_roster_are_two_people(forms):
    assert len(join(*forms).entities) == 1
    joined = join(*(TypedName(form, "person", 1, ("staff",)) for form in forms))
    assert names(joined) == sorted(forms)
    assert len(joined.merge_candidates) == 1


def test_swapped_order_is_one_person_on_a_site_that_habitually_swaps():
    usual = [f"{given} Quennel" for given in ("Anna", "Robert", "Thomas", "Helen", "Mary")]
    swapped = [" ".join(name.split()[::-1]) for name in usual]
    joined = join(*usual, *swapped, TypedName("Xin Liang", "person", 3), "Liang Xin")
    assert names(joined) == sorted([*usual, "Xin Liang"])


def test_an_initial_that_fits_two_people_links_neither():
    joined = join("Maria Velkor", "Mario Velkor", "M. Velkor")
    assert names(joined) == meant(joined, "M. Velkor") == ["Maria Velkor", "Mario Velkor"]
    [doubt] = joined.merge_candidates
    assert (doubt.first, doubt.second) == ("person:maria-velkor", "person:mario-velkor")
    assert doubt.similarity == 12


def test_a_middle_initial_settles_who_is_meant():
    assert meant(join("Maria K. Velkor", "Mario Velkor", "M. K. Velkor"), "M. K. Velkor") == [
        "Maria K. Velkor"
    ]


def test_a_full_name_that_fits_two_people_is_kept_for_review():
    joined = join("Ida Norvell", "Ida M. Norvell", "Ida K. Norvell")
    assert meant(joined, "Ida Norvell") == ["Ida Norvell"]
    assert {doubt.second for doubt in joined.merge_candidates} == {"person:ida-norvell"}
    assert len(joined.merge_candidates) == 2


def test_a_comma_shows_the_family_name_whatever_the_counts():
    joined = join(TypedName("Okafor Wen", "person", 9), "Okafor, Wen")
    assert list(joined.entities) == ["person:wen-okafor"]
    assert names(joined) == ["Wen Okafor"]


def test_an_initial_shows_the_family_name():
    joined = join("Quennel Wen", "W. Quennel")
    assert list(joined.entities) == ["person:wen-quennel"]
    assert names(joined) == ["Wen Quennel"]


def test_the_id_outlasts_new_variants_and_counts():
    for extra in ([], ["I. Norvell"], [TypedName("Ida Marie Norvell", "person", 99)]):
        assert list(join("Ida Norvell", *extra).entities) == ["person:ida-norvell"]
    assert list(join("Ida M. Norvell").entities) == ["person:ida-norvell"]


def test_a_handle_joins_the_name_that_the_text_gives():
    joined = join("Ida Norvell", "@photon", "@other", links=[("@photon", "Ida Norvell")])
    assert names(joined) == ["@other", "Ida Norvell"]
    assert joined.entities["person:ida-norvell"].aliases == ("@photon",)
