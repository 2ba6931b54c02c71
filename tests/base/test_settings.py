import pytest
from msgspec.structs import replace

from corder.base.errors import CorderError
from corder.base.settings import Settings, read_settings, record_inputs


@pytest.fixture
def path(tmp_path):
    return tmp_path / "corder.toml"


def test_no_file_means_the_defaults(path):
    assert read_settings(path) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[relations]\ntreshold = 3", "Did you mean `relations.threshold`"),
        ("[relation]\nkeep = 3", "Did you mean `relations`"),
        ("keep = 3", "Did you mean `relations.keep`"),
        ("[relations]\nkeep = 0", "relations.keep"),
        ("[relations]\nfragment = 'page'", "relations.fragment"),
        ("sources = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(path, text, message):
    path.write_text(text)
    with pytest.raises(CorderError, match=message):
        read_settings(path)


def test_recording_sources_keeps_the_users_comments_and_tables(path):
    path.write_text("# Ours\n[relations]\nkeep = 5  # few\n", encoding="utf-8-sig")
    old = read_settings(path)
    new = replace(old, sources=("site",), lists=replace(old.lists, people="staff.csv"))
    record_inputs(path, new)
    assert read_settings(path) == new
    assert "# Ours" in path.read_text() and "# few" in path.read_text()
