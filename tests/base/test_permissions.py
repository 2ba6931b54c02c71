"""What other accounts on the machine can read."""

from stat import S_IMODE

from corder.base.files import replacing
from corder.base.project import Project
from corder.base.workspace import open_workspace


def test_a_workspace_that_was_copied_with_open_permissions_is_closed(tmp_path):
    project = Project(tmp_path)
    project.home.mkdir()
    project.home.chmod(0o755)
    with open_workspace(project):
        assert S_IMODE(project.home.stat().st_mode) == 0o700
    assert (project.home / ".gitignore").exists()


def test_a_private_file_stays_private_when_it_is_written_again(tmp_path):
    path = tmp_path / "curation.toml"
    path.touch(mode=0o600)
    with replacing(path) as draft:
        draft.write_text("new", encoding="utf-8")
    assert (path.read_text("utf-8"), S_IMODE(path.stat().st_mode)) == ("new", 0o600)
