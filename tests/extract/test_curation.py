import pytest

from corder.base.errors import CorderError
from corder.extract.resolution.curation import (
    Curation,
    Forget,
    Ignore,
    Merge,
    Rename,
    Retype,
    Split,
    Term,
    add_decision,
    read_curation,
    undo,
)

DECISIONS = (
    Merge("I. Norvell", "Ida Norvell"),
    Split("Maria Velkor", "Mario Velkor"),
    Rename('Fenn & Orr "North" A/S', "Fenn\\Orr\n[[decision]]"),
    Retype("Kestel Labs", "organization"),
    Ignore("next step"),
    Forget("Zoë Brändel", ("@zb",)),
    Term("Kestel Labs", "laser", "accept", "product"),
)
EDITED = """\
# Reviewed in spring.
[[decision]]
action = "ignore"
name = "next step"

# She asked for this.
[[decision]]
Action = "Retype"
name = "Heron"
to = "Organisation"
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "curation.toml"


def test_a_missing_file_is_empty(path):
    assert read_curation(path) == Curation()


def test_decisions_come_back_in_order_and_are_undone_from_the_last(path):
    for decision in DECISIONS:
        add_decision(path, decision)
    assert read_curation(path) == Curation(DECISIONS)
    assert [undo(path) for _ in DECISIONS] == list(reversed(DECISIONS))
    with pytest.raises(CorderError, match="nothing to undo"):
        undo(path)


def test_editing_keeps_comments(path):
    path.write_text(EDITED, encoding="utf-8-sig", newline="\r\n")
    add_decision(path, DECISIONS[0])
    assert undo(path, 1) == Ignore("next step")
    assert read_curation(path).decisions == (Retype("Heron", "organization"), DECISIONS[0])
    assert "# Reviewed in spring." in path.read_text() and "# She asked" in path.read_text()


def test_an_unknown_number_or_an_empty_name_changes_nothing(path):
    path.write_text(EDITED)
    with pytest.raises(CorderError, match="from 1 to 2"):
        undo(path, 3)
    with pytest.raises(CorderError, match="Expected a name"):
        add_decision(path, Ignore(" "))
    assert path.read_text() == EDITED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[decision]]\naction = "merge\n', "line 2"),
        ('[[decision]]\naction = "join"\n', 'decision 1: the action is "join". Use one of merge'),
        ('[[decision]]\naction = "merge"\nname = "A"\n', "missing required field `into`"),
        ('[[decision]]\naction = "ignore"\nnaem = "A"\n', "unknown field `naem`"),
        ('[[decision]]\naction = "retype"\nname = "A"\nto = "firm"\n', "person, organization"),
        ('[[merge]]\nname = "A"\n', "unexpected `merge`"),
    ],
)
def test_a_mistake_is_named_and_the_file_left_alone(path, text, message):
    path.write_text(text)
    with pytest.raises(CorderError, match=message):
        add_decision(path, DECISIONS[0])
    assert path.read_text() == text
