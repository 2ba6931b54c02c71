"""From a file's suffix to its writer."""

from pathlib import Path

from corder.analysis.export import sheets, tables
from corder.analysis.export.excerpt import excerpt
from corder.analysis.export.records import Excerpt, Filter, TableName
from corder.analysis.export.turtle import TurtleWriter
from corder.analysis.export.vosviewer import write_vosviewer
from corder.base.errors import CorderError, UsageError
from corder.base.files import replacing
from corder.extract.cache.corpus import Corpus

_USUAL_TABLES: dict[str, TableName] = {".csv": "ties", ".xlsx": "matrix"}
_SUFFIXES = (".graphml", ".gexf", ".ttl", ".json", *_USUAL_TABLES)


def check_destination(path: Path, table: TableName | None) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"Cannot tell a format from “{path.name}”. End it in one of {', '.join(_SUFFIXES)}."
        )
    if table and path.suffix.lower() not in _USUAL_TABLES:
        raise UsageError("--table goes with a file that ends in .csv or .xlsx.")
    if path.is_dir() or not path.parent.is_dir():
        raise CorderError(f"Cannot write {path}. Name a file in a folder that exists.")


def save(
    corpus: Corpus, filter: Filter, path: Path, table: TableName | None, namespace: str
) -> None:
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix in _USUAL_TABLES:
            write = sheets.write_csv if suffix == ".csv" else sheets.write_xlsx
            write(_table(corpus, filter, table or _USUAL_TABLES[suffix]), draft)
        else:
            _write_network(excerpt(corpus, filter), suffix, draft, namespace)


def _table(corpus: Corpus, filter: Filter, name: TableName) -> tables.Table:
    if name == "matrix":
        return tables.competency_matrix(corpus, filter)
    make = tables.ties_table if name == "ties" else tables.entities_table
    return make(excerpt(corpus, filter))


def _write_network(part: Excerpt, suffix: str, path: Path, namespace: str) -> None:
    if suffix == ".ttl":
        TurtleWriter(part, namespace).write(path)
    elif suffix == ".json":
        write_vosviewer(part, path)
    else:
        from corder.analysis.export.graphs import write_gexf, write_graphml

        (write_gexf if suffix == ".gexf" else write_graphml)(part, path)
