"""Making a report, and writing it to its file."""

import re
from pathlib import Path

from corder.analysis.lookup import find_person
from corder.analysis.report.context import report_context
from corder.analysis.report.overview import overview, person_report
from corder.analysis.report.records import PersonReport, Provenance, Report
from corder.analysis.report.rendering import Format, render
from corder.base import history
from corder.base.entities import Entity
from corder.base.errors import Advice, CorderError, UsageError
from corder.base.files import FilePath, replacing, user_path
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.workspace import open_workspace
from corder.crawler.sources import open_source
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_FORMATS: dict[str, Format] = {".html": "html", ".htm": "html", ".md": "md", ".markdown": "md"}
_OURS = b'<meta name="generator" content="corder">'


def write_report(
    corpus: Corpus,
    graph: Graph,
    project: Project,
    settings: Settings,
    out: FilePath | None = None,
    name: str | None = None,
    outsiders: bool = False,
) -> Path:
    """The file that now holds the report, or the profile of the person with this name."""
    person = None if name is None else find_person(corpus, name)
    path = _default_file(project, settings, person) if out is None else user_path(out)
    if not (format := _FORMATS.get(path.suffix.lower())):
        raise UsageError(
            f"A report cannot be written as “{path.name}”. Give a name that ends in .html or .md. "
            "For a PDF, print the HTML file from a browser."
        )
    text = render(report_content(corpus, graph, project, settings, person, outsiders), format)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", "replace", newline="\n")
    project.note_output(path)
    return path


def report_content(
    corpus: Corpus,
    graph: Graph,
    project: Project,
    settings: Settings,
    person: Entity | None = None,
    outsiders: bool = False,
) -> Report | PersonReport:
    with open_workspace(project) as workspace:
        date, changes = history.last_success(workspace), history.changes_since(workspace, None)
    context = report_context(corpus, graph)
    labels = (open_source(project, source).label() for source in settings.sources)
    years = sorted(page.date[:4] for page in corpus.infos().values() if page.date)
    origin = Provenance(
        title=settings.report.title,
        sources=tuple(dict.fromkeys(map(corpus.redact, labels))),
        date=date,
        documents=corpus.totals.documents,
        years=(years[0], years[-1]) if years else (),
        algorithm=settings.communities.algorithm,
    )
    if person:
        return person_report(context, origin, person, outsiders)
    return overview(context, origin, changes, outsiders)


def _default_file(project: Project, settings: Settings, person: Entity | None) -> Path:
    """A name that the user did not choose must not cost them a file of their own."""
    if settings.report.file and not person:
        return project.resolve(settings.report.file)
    name = re.sub(r"\W+", "-", person.id.removeprefix("person:"))[:60] if person else "report"
    path = project.folder / f"{name}.html"
    if path.is_file() and _OURS not in path.read_bytes():
        advice = Advice("Name another file with {}.", option="out")
        raise CorderError(f"{path} is not one of corder's reports.", advice)
    return path
