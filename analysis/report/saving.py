"""Where a report goes."""

import re
from pathlib import Path

from corder.analysis.report.records import Profile, Report
from corder.analysis.report.rendering import Format, render
from corder.base.entities import Entity
from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing
from corder.base.project import Project

_FORMATS: dict[str, Format] = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md"}
_OURS = b'<meta name="generator" content="corder">'


def format_of(path: Path) -> Format:
    if format := _FORMATS.get(path.suffix.lower()):
        return format
    raise UsageError(
        f"A report cannot be written as “{path.name}”. Give a name that ends in .html or .md. "
        "For a PDF, print the HTML file from a browser."
    )


def default_file(project: Project, person: Entity | None) -> Path:
    """A name that the user did not choose must not cost them a file of their own."""
    name = re.sub(r"\W+", "-", person.id.removeprefix("person:"))[:60] if person else "report"
    path = project.folder / f"{name}.html"
    if path.is_file() and _OURS not in path.read_bytes():
        raise CorderError(f"{path} is not one of corder's reports. Name another file with --out.")
    return path


def save(project: Project, content: Report | Profile, format: Format, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(render(content, format), "utf-8", "replace", newline="\n")
    project.note_output(path)
