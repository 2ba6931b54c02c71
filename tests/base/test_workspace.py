import pytest

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.project import Project
from corder.base.workspace import FORMAT, open_workspace, project_id


def test_a_workspace_keeps_its_id_and_is_stamped_with_its_format(tmp_path):
    with open_workspace(Project(tmp_path)) as first, open_workspace(Project(tmp_path)) as second:
        assert project_id(first) == project_id(second)
        assert second.execute("PRAGMA user_version").fetchone() == (FORMAT,)


def test_a_later_releases_workspace_is_refused(tmp_path):
    with open_workspace(Project(tmp_path)) as workspace:
        workspace.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(CorderError, match="Upgrade corder"), open_workspace(Project(tmp_path)):
        pass


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(ValueError, match="midway"), replacing(path) as draft:
        draft.write_text("half")
        raise ValueError("midway")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
