"""Decisions on a site model: those that users write by name, and those with references."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from corder.base.entities import ENTITY_TYPES
from corder.extract.curation.decisions import (
    Ignore,
    Merge,
    Reference,
    Rename,
    Retype,
    Split,
    Term,
    Unlink,
)
from corder.extract.curation.model import curated_model
from corder.extract.curation.resolver import Resolver
from corder.extract.ner.casing import CaseStats
from corder.extract.ner.forms import make_gazetteer
from corder.extract.resolution.records import ListedName, TypedName
from corder.extract.site_model import SiteModel
from tests.extract.resolution.joining import join, names
from tests.extract.resolution.test_properties import candidates, rows, written

VELKORS = ("Maria Velkor", "Mario Velkor", "M. Velkor")
NAMESAKES = [ListedName("person", "Wen Li", groups=(group,)) for group in ("Optics", "Ecology")]


def decide(*found, decisions=(), **more):
    joined = join(*found, **more)
    gazetteer = make_gazetteer(joined, (), CaseStats({}, frozenset()), ())
    model = SiteModel(joined.entities, gazetteer, joined.merge_candidates)
    return curated_model(model, Resolver(model, decisions))


def meant(model, text):
    """The names of the entities that a form may stand for."""
    [form] = [form for form in model.gazetteer.forms if form.text == text]
    return sorted({model.entities[id].name for o in form.entities if (id := model.ids[o])})


def ignoring(id, *spellings):
    return Ignore(spellings[0], entity=Reference(id, spellings, spellings[0]))


def test_merge_keeps_the_target_and_takes_the_variants_along():
    listed = [ListedName("person", "Ida Orr", groups=("Ecology",))]
    model = decide(
        "I. Orr", "Ida Norvell", listed=listed, decisions=[Merge("Ida Orr", "Ida Norvell")]
    )
    [ida] = model.entities.values()
    assert (ida.id, ida.name, ida.aliases) == (
        "person:ida-norvell",
        "Ida Norvell",
        ("I. Orr", "Ida Orr"),
    )
    assert (ida.listed, ida.groups) == (True, ("Ecology",))


def test_a_decision_holds_when_the_site_spells_the_names_otherwise():
    model = decide("Orr, Ida", "IDA NORVELL", decisions=[Merge("Ida Orr", "Ida Norvell")])
    assert names(model) == ["Ida Norvell"]


def test_a_merge_into_a_name_that_has_gone_is_a_rename():
    assert names(decide("Ida Orr", decisions=[Merge("Ida Orr", "Ida Norvell")])) == ["Ida Norvell"]


def test_merge_and_split_settle_an_ambiguous_initial():
    for decision in (Merge("M. Velkor", "Maria Velkor"), Split("M. Velkor", "Mario Velkor")):
        model = decide(*VELKORS, "Velkor, M.", decisions=[decision])
        assert meant(model, "M. Velkor") == meant(model, "Velkor, M.") == ["Maria Velkor"]
        assert len(model.entities) == 2


def test_split_takes_an_alias_out_whichever_is_named_first():
    for pair in (("I. Norvell", "Ida Norvell"), ("Ida Norvell", "I. Norvell")):
        model = decide("Ida Norvell", "I. Norvell", "Norvell, I.", decisions=[Split(*pair)])
        assert names(model) == ["I. Norvell", "Ida Norvell"]
        assert meant(model, "Norvell, I.") == ["I. Norvell"]


def test_decided_pairs_leave_the_review_queue():
    assert decide(*VELKORS).merge_candidates
    for kind in (Split, Merge):
        assert not decide(
            *VELKORS, decisions=[kind("Mario Velkor", "Maria Velkor")]
        ).merge_candidates


def test_the_later_decision_wins():
    decisions = [Merge("Ida Orr", "Ida Norvell"), Split("Ida Orr", "Ida Norvell")]
    assert len(decide("Ida Orr", "Ida Norvell", decisions=decisions).entities) == 2
    assert len(decide("Ida Orr", "Ida Norvell", decisions=decisions[::-1]).entities) == 1


def test_rename_keeps_the_old_name_as_an_alias_and_later_decisions_may_use_either():
    for name in ("Ida Orr", "Ida Norvell", "person:ida-norvell"):
        decisions = [Rename("Ida Orr", "Ida Norvell"), Merge("Tom Brekke", name)]
        model = decide("Ida Orr", "Tom Brekke", decisions=decisions)
        assert model.entities["person:ida-norvell"].aliases == ("Ida Orr", "Tom Brekke")


def test_taking_anothers_name_leaves_their_id_and_goes_to_review():
    model = decide("Ida Orr", "Tom Brekke", decisions=[Rename("Ida Orr", "Tom Brekke")])
    assert model.ids == {
        "person:ida-orr": "person:tom-brekke~2",
        "person:tom-brekke": "person:tom-brekke",
    }
    assert [doubt.reason for doubt in model.merge_candidates] == ["same name"]


def test_a_retype_by_name_joins_the_variants_of_the_new_type_or_adds_the_name():
    company = TypedName("Kestel Labs Inc.", "organization")
    decisions = [Retype("Kestel Labs", "organization"), Retype("Heron", "project")]
    model = decide("Kestel Labs", company, decisions=decisions)
    assert list(model.entities) == ["organization:kestel-labs", "project:heron"]
    assert meant(model, "Heron") == ["Heron"]


def test_ignore_hides_every_form():
    model = decide("next step", "next steps", kind="topic", decisions=[Ignore("next step")])
    assert meant(model, "next step") == meant(model, "next steps") == names(model) == []


def test_namesakes_are_named_by_id():
    model = decide(listed=NAMESAKES, decisions=[Ignore("person:wen-li~optics")])
    assert list(model.entities) == ["person:wen-li~ecology"]
    assert not decide(listed=NAMESAKES, decisions=[Ignore("Wen Li")]).entities


def test_term_decisions_change_no_entity():
    assert decide(*VELKORS, decisions=[Term("Maria Velkor", "optics", "reject")]) == decide(
        *VELKORS
    )


def test_a_reference_finds_its_entity_under_a_new_id_or_type():
    robert = ignoring("person:robert-quennel", "Robert Quennel")
    assert not decide("Robert Quennel", "Bob Quennel", decisions=[robert]).entities
    assert not decide(
        "Heron", kind="project", decisions=[ignoring("topic:heron", "Heron")]
    ).entities


def test_a_reference_never_passes_to_someone_else():
    for decision, site in [
        (ignoring("person:i-norvell", "I. Norvell"), ["Ida Norvell", "I. Norvell"]),
        (ignoring("person:ida-norvell", "Ida M. Norvell"), ["Ida K. Norvell"]),
        (ignoring("person:robert-orr~split", "Robert Orr"), ["Bob Orr", "Robert Orr"]),
    ]:
        assert decide(*site, decisions=[decision]).entities == decide(*site).entities
    optics = ignoring("person:wen-li~optics", "Wen Li")
    assert not decide(listed=NAMESAKES[:1], decisions=[optics]).entities
    assert decide(listed=NAMESAKES[1:], decisions=[optics]).entities


def test_editing_the_name_in_a_recorded_decision_changes_whom_it_is_about():
    edited = replace(ignoring("person:maria-velkor", "Maria Velkor"), name="Mario Velkor")
    assert names(decide(*VELKORS, decisions=[edited])) == ["Maria Velkor"]


def test_a_chosen_name_that_the_site_takes_up_later_is_the_same_entity():
    orr = Reference("person:ida-orr", ("Ida Orr",), "Ida Orr")
    rename = Rename("Ida Orr", "Ida Norvell", "person:ida-norvell", entity=orr)
    assert names(decide("Ida Orr", "Ida Norvell", decisions=[rename])) == ["Ida Norvell"]


def test_a_pair_that_was_told_apart_stays_so_when_the_rules_come_to_join_it():
    pair = ("Ida Norvell", "Ida M. Norvell")
    first, second = (
        Reference(f"person:{n}", (name,), name) for n, name in zip("ab", pair, strict=True)
    )
    assert names(decide(*pair, decisions=[Split(*pair, entity=first, other=second)])) == sorted(
        pair
    )


named = written.filter(lambda text: text.strip("- "))
by_name = st.one_of(
    *(st.builds(kind, named, named) for kind in (Merge, Unlink)),
    *(st.builds(kind, named, named, st.just("")) for kind in (Split, Rename)),
    st.builds(Retype, named, st.sampled_from(ENTITY_TYPES), st.just("")),
    st.builds(Ignore, named),
)


@settings(max_examples=200)
@given(candidates, st.lists(rows, max_size=4), st.lists(by_name, max_size=8))
def test_any_decisions_give_a_consistent_model(found, listed, decisions):
    model = decide(*found, listed=listed, decisions=decisions)
    assert set(model.ids.values()) - {""} == set(model.entities)
    assert all(origin in model.ids for form in model.gazetteer.forms for origin in form.entities)
    for id, entity in model.entities.items():
        assert id == entity.id and id.startswith(f"{entity.type}:") and entity.name
        assert {origin for origin in model.ids if model.ids[origin] == id} == {
            *entity.origins,
            entity.origin,
        }
