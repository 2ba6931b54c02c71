import pytest

from corder.base.errors import CorderError
from corder.base.project import Project
from corder.extract.curation.decisions import (
    Curation,
    Forget,
    Ignore,
    Merge,
    Reference,
    Rename,
    Retype,
    Split,
    Term,
    Unlink,
)
from corder.extract.curation.file import CurationFile, checked, read_curation

NEXT_STEP = Reference("topic:next-step", ("next step", "next steps"), "next step")
IDA = Forget("Ida Norvell", ids=("person:ida-norvell",))
DECISIONS = (
    Merge("I. Norvell", "Ida Norvell"),
    Split("Maria Velkor", "Mario Velkor"),
    Rename('Fenn & Orr "North" A/S', "Fenn\\Orr\n[[decision]]"),
    Retype("Kestel Labs", "organization"),
    Ignore("next step", entity=NEXT_STEP, made="2026-01-02T03:04:05.678+00:00"),
    Forget("Zoë Brändel", ("@zb",)),
    Unlink("Ida Norvell", "laser\x7f"),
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
def project(tmp_path):
    return Project(tmp_path)


def save(project, *decisions):
    CurationFile.read(project).save(Curation(decisions))
    assert read_curation(project).decisions == decisions
    return project.curation_file.read_text("utf-8")


def test_a_missing_file_is_empty(project):
    assert read_curation(project) == Curation()


def test_decisions_come_back_in_order_and_the_file_has_its_format(project):
    for count in (*range(len(DECISIONS) + 1), 2, 0):
        assert save(project, *DECISIONS[:count]).count("format = 2") == 1


def test_editing_keeps_comments_and_spelling(project):
    project.curation_file.write_text(EDITED, encoding="utf-8-sig", newline="\r\n")
    text = save(project, Retype("Heron", "organization"), DECISIONS[0])
    assert all(kept in text for kept in ("# Reviewed in spring.", "# She asked", "Organisation"))


def test_a_file_of_inline_tables_can_be_added_to(project):
    project.curation_file.write_text('# Ours\ndecision = [{action = "ignore", name = "A"}]\n')
    assert "# Ours" in save(project, Ignore("A"), Ignore("B"))


def test_an_edit_during_a_run_is_not_overwritten(project):
    file = CurationFile.read(project)
    project.curation_file.write_text(EDITED)
    with pytest.raises(CorderError, match="edited meanwhile"):
        file.save(Curation(DECISIONS))
    assert project.curation_file.read_text() == EDITED


def test_what_names_the_forgotten_is_sealed_until_that_is_undone(project):
    project.curation_file.write_text("# Ida Norvell asked for this.\n")
    text = save(project, *DECISIONS[:2], IDA)
    assert "Norvell" not in text and "Velkor" in text
    assert project.suppression_file.stat().st_mode & 0o077 == 0
    assert "I. Norvell" in save(project, *DECISIONS[:2])
    assert not project.suppression_file.exists()


def test_nobody_returns_because_the_suppression_list_was_lost(project):
    save(project, IDA)
    project.suppression_file.unlink()
    with pytest.raises(CorderError, match="Restore that file"):
        read_curation(project)


def test_an_empty_name_cannot_be_recorded():
    with pytest.raises(CorderError, match="Expected a name"):
        checked(Ignore(" "))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[decision]]\naction = "merge\n', "line 2"),
        ('[[decision]]\naction = "join"\n', 'decision 1: the action is "join". Use one of merge'),
        ('[[decision]]\naction = "merge"\nname = "A"\n', "missing required field `into`"),
        ('[[decision]]\naction = "ignore"\nnaem = "A"\n', "unknown field `naem`"),
        ('[[decision]]\naction = "retype"\nname = "A"\nto = "firm"\n', "person, organization"),
        ('[[merge]]\nname = "A"\n', "unexpected `merge`"),
        ("format = 3\n", "Upgrade corder"),
    ],
)
def test_a_mistake_is_named(project, text, message):
    project.curation_file.write_text(text)
    with pytest.raises(CorderError, match=message):
        read_curation(project)
