from corder.extract.resolution.curation import Forget, Ignore, Merge, Rename, Retype, Split, Term
from corder.extract.resolution.records import ListedName, TypedName
from tests.extract.resolution.joining import join, meant, names

VELKORS = ("Maria Velkor", "Mario Velkor", "M. Velkor")
NAMESAKES = [ListedName("person", "Wen Li", groups=(group,)) for group in ("Optics", "Ecology")]


def test_merge_keeps_the_target_and_takes_the_variants_along():
    often = TypedName("Ida Orr", "person", 50)
    joined = join(often, "I. Orr", "Ida Norvell", decisions=[Merge("Ida Orr", "Ida Norvell")])
    assert set(joined.forms.values()) == {("person:ida-norvell",)}
    assert names(joined) == ["Ida Norvell"]


def test_a_decision_holds_when_the_site_spells_the_names_otherwise():
    joined = join("Orr, Ida", "IDA NORVELL", decisions=[Merge("Ida Orr", "Ida Norvell")])
    assert names(joined) == ["Ida Norvell"]


def test_merge_and_split_settle_an_ambiguous_initial():
    for decision in (Merge("M. Velkor", "Maria Velkor"), Split("M. Velkor", "Mario Velkor")):
        joined = join(*VELKORS, "Velkor, M.", decisions=[decision])
        assert meant(joined, "M. Velkor") == meant(joined, "Velkor, M.") == ["Maria Velkor"]
        assert len(joined.entities) == 2


def test_split_takes_an_alias_out():
    joined = join(
        "Ida Norvell", "I. Norvell", "Norvell, I.", decisions=[Split("I. Norvell", "Ida Norvell")]
    )
    assert names(joined) == ["I. Norvell", "Ida Norvell"]
    assert meant(joined, "Norvell, I.") == ["I. Norvell"]


def test_decided_pairs_leave_the_review_queue():
    assert join(*VELKORS).merge_candidates
    for decide in (Split, Merge):
        assert not join(
            *VELKORS, decisions=[decide("Mario Velkor", "Maria Velkor")]
        ).merge_candidates


def test_the_later_decision_wins():
    decisions = [Merge("Ida Orr", "Ida Norvell"), Split("Ida Orr", "Ida Norvell")]
    assert len(join("Ida Orr", "Ida Norvell", decisions=decisions).entities) == 2
    assert len(join("Ida Orr", "Ida Norvell", decisions=decisions[::-1]).entities) == 1


def test_rename_keeps_the_old_name_as_an_alias():
    joined = join("Ida Orr", decisions=[Rename("Ida Orr", "Ida Norvell")])
    assert joined.entities["person:ida-norvell"].aliases == ("Ida Orr",)


def test_retype_joins_the_variants_of_the_new_type():
    company = TypedName("Kestel Labs Inc.", "organization")
    joined = join("Kestel Labs", company, decisions=[Retype("Kestel Labs", "organization")])
    assert set(joined.forms.values()) == {("organization:kestel-labs",)}


def test_ignore_empties_every_form():
    joined = join("next step", "next steps", kind="topic", decisions=[Ignore("next step")])
    assert joined.forms == {"next step": (), "next steps": ()}
    assert not joined.entities and not joined.forgotten


def test_forget_holds_for_variants_first_seen_later():
    later = ["Norvell, Ida M.", "I. Norvell", "@photon", "Norvell"]
    others = [TypedName(text, "organization", 9) for text in ("Ida Norvell", "Norvell Lab")]
    links = [("@photon", "Norvell, Ida M.")]
    joined = join(*later, *others, "Tom Brekke", decisions=[Forget("Ida Norvell")], links=links)
    assert names(joined) == ["Tom Brekke"]
    assert set(joined.forgotten) == {"Ida Norvell", *later}
    assert [form for form, ids in joined.forms.items() if ids] == ["Tom Brekke"]


def test_forget_overrides_lists_merges_and_renames():
    decisions = [Merge("Ida Orr", "Ida Norvell"), Rename("Ida Orr", "Ida Lund"), Forget("Ida Lund")]
    listed = [ListedName("person", "Ida Norvell", ("photon",))]
    joined = join("Ida Orr", listed=listed, decisions=decisions)
    assert not joined.entities
    assert set(joined.forgotten) == {"Ida Orr", "Ida Norvell", "Ida Lund", "photon"}


def test_a_forgotten_initial_does_not_pass_to_somebody_else():
    joined = join(*VELKORS[1:], decisions=[Forget("Maria Velkor", ("M. Velkor", "@mv"))])
    assert names(joined) == ["Mario Velkor"]
    assert joined.forms["M. Velkor"] == joined.forms["@mv"] == ()


def test_namesakes_are_named_by_id():
    joined = join(listed=NAMESAKES, decisions=[Forget("person:wen-li~optics")])
    assert list(joined.entities) == ["person:wen-li~ecology"]
    assert not join(listed=NAMESAKES, decisions=[Forget("Wen Li")]).entities


def test_term_decisions_change_no_entity():
    assert join(*VELKORS, decisions=[Term("Maria Velkor", "optics", "reject")]) == join(*VELKORS)
