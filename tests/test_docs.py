"""The manual covers the product, and its links lead somewhere."""

import re
from pathlib import Path

import msgspec
import pytest
import typer

from corder.base.settings import Settings, read_settings
from corder.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
MANUAL = "\n".join(PAGES.values())


def test_every_command_has_help_and_is_in_the_manual():
    commands = typer.main.get_command(app).commands
    assert [
        name for name, c in commands.items() if not (c.help and f"corder {name}" in MANUAL)
    ] == []


def test_every_setting_is_on_the_configuration_page():
    page = PAGES[ROOT / "docs" / "configuration.md"]
    tables = {
        name: keys for name, keys in msgspec.to_builtins(Settings()).items() if name != "sources"
    }
    for table, keys in tables.items():
        rows = "".join(line for line in page.splitlines() if f"`[{table}]`" in line)
        assert [key for key in keys if f"`{key}`" not in rows] == []


def test_the_readme_lists_every_page():
    assert [
        p.name
        for p in ROOT.glob("docs/*.md")
        if f"(docs/{p.name})" not in PAGES[ROOT / "README.md"]
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_settings_are_valid(page, tmp_path):
    links = re.findall(r"\]\((?!http)([^)#]+)", PAGES[page])
    assert [link for link in links if not (page.parent / link).exists()] == []
    for example in re.findall(r"```toml\n(.*?)```", PAGES[page], re.DOTALL):
        if "[[decision]]" not in example:
            (tmp_path / "corder.toml").write_text(example, encoding="utf-8")
            read_settings(tmp_path / "corder.toml")
