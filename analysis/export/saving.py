"""From a file's suffix to its writer."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import astuple

from corder.analysis.communities.stored import find_community
from corder.analysis.export import TableName, tables
from corder.analysis.export.excerpt import Excerpt, Filter, excerpt
from corder.analysis.export.graphs import write_vosviewer
from corder.analysis.export.turtle import TurtleWriter
from corder.base.entities import EntityType
from corder.base.errors import Advice, CorderError, UsageError
from corder.base.files import FilePath, replacing, user_path
from corder.base.project import Project
from corder.base.settings import Settings
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_USUAL_TABLES: dict[str, TableName] = {".csv": "ties", ".xlsx": "matrix"}
_SUFFIXES = (".graphml", ".gexf", ".ttl", ".json", *_USUAL_TABLES)


def make_filter(
    corpus: Corpus,
    graph: Graph,
    types: EntityType | Sequence[EntityType] | None,
    min_strength: float,
    community: str | None,
    outsiders: bool,
) -> Filter:
    if min_strength < 0:
        raise UsageError("Give a strength of 0 or more.")
    chosen = (types,) if isinstance(types, str) else tuple(dict.fromkeys(types or ()))
    within = None if community is None else find_community(corpus, graph, community)
    return Filter(chosen, min_strength, within, outsiders)


def destination(
    project: Project, settings: Settings, file: FilePath, table: TableName | None
) -> Path:
    """The file's path, once it is known to be fit for an export."""
    path = user_path(file)
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"Cannot tell a format from “{path.name}”. End it in one of {', '.join(_SUFFIXES)}."
        )
    if table and path.suffix.lower() not in _USUAL_TABLES:
        advice = Advice("Leave out {}.", option="table")
        raise UsageError("A table goes with a file that ends in .csv or .xlsx.", advice)
    if path.is_dir() or not path.parent.is_dir():
        raise CorderError(f"Cannot write {path}. Name a file in a folder that exists.")
    # Exporting to people.csv is an easy slip where that is the list of people.
    inputs = filter(None, (*settings.sources, *astuple(settings.lists)))
    if path in {project.resolve(given).resolve() for given in inputs}:
        raise CorderError(f"The network is built from {path}. Export to another file.")
    return path


def save(
    corpus: Corpus,
    graph: Graph,
    filter: Filter,
    path: Path,
    table: TableName | None,
    namespace: str,
) -> None:
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix in _USUAL_TABLES:
            write = tables.write_csv if suffix == ".csv" else tables.write_xlsx
            write(_table(corpus, graph, filter, table or _USUAL_TABLES[suffix]), draft)
        else:
            _write_network(excerpt(graph, filter), suffix, draft, namespace)


def _table(corpus: Corpus, graph: Graph, filter: Filter, name: TableName) -> tables.Table:
    if name == "matrix":
        return tables.competency_matrix(corpus, graph, filter)
    make = tables.ties_table if name == "ties" else tables.entities_table
    return make(excerpt(graph, filter))


def _write_network(part: Excerpt, suffix: str, path: Path, namespace: str) -> None:
    if suffix == ".ttl":
        TurtleWriter(part, namespace).write(path)
    elif suffix == ".json":
        write_vosviewer(part, path)
    else:
        from corder.analysis.export.graphs import write_gexf, write_graphml

        (write_gexf if suffix == ".gexf" else write_graphml)(part, path)
