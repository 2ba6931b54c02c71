"""The tables of ties, entities and competencies, as CSV or XLSX in which text stays text."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from corder.analysis.export.excerpt import ATTRIBUTES, Excerpt, Filter, attributes, flat, xml_text
from corder.base.errors import CorderError
from corder.base.tables import as_cell
from corder.extract import strength
from corder.graph.reader import Graph, Tie
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity

Row = Iterable[tuple[int, object]]
"""The cells that are not empty, each with its column from 0."""

_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    length: int
    rows: Iterable[Row]


def ties_table(excerpt: Excerpt) -> Table:
    """The table of ties. Its first columns, and `weight`, have the names that Gephi looks for."""
    header = (
        *("source", "target", "source_name", "target_name", "source_type", "target_type"),
        *("weight", "strength", "cooccurrences"),
    )

    def rows() -> Iterator[Row]:
        for tie in excerpt.ties:
            a, b = excerpt.vertices[tie.source].entity, excerpt.vertices[tie.target].entity
            numbers = (tie.weight, tie.strength, tie.cooccurrences)
            yield enumerate((a.id, b.id, a.name, b.name, a.type, b.type, *numbers))

    return Table("ties", header, len(excerpt.ties), rows())


def entities_table(excerpt: Excerpt) -> Table:
    rows = (
        enumerate((id, *map(flat, attributes(vertex).values())))
        for id, vertex in excerpt.vertices.items()
    )
    return Table("entities", ("id", *ATTRIBUTES), len(excerpt.vertices), rows)


def competency_matrix(corpus: Corpus, graph: Graph, filter: Filter) -> Table:
    """People by entities, with R from the person to the entity, whether or not that tie is stored.

    The types choose the columns, which by default are all but people. An empty one is left out.
    """
    entities = sorted(corpus.entities(), key=lambda s: (s.entity.name.casefold(), s.entity.id))
    entities = [s for s in entities if filter.outsiders or not s.outsider]
    members = {member.id for member in filter.community.everyone} if filter.community else None
    people = [s for s in entities if s.entity.type == "person"]
    people = [s for s in people if members is None or s.entity.id in members]
    strengths = partial(_strengths, corpus, graph.ties_from(s.entity.id for s in people), filter)
    filled = {number for person in people for number, _ in strengths(person)}
    types = filter.types or ("topic", "project", "organization")
    chosen = [s for type in types for s in entities if s.entity.type == type and s.number in filled]
    columns = {stored.number: column for column, stored in enumerate(chosen, 1)}

    def rows() -> Iterator[Row]:
        for person, heading in zip(people, _headings(people), strict=True):
            cells = strengths(person)
            yield [(0, heading), *((columns[n], value) for n, value in cells if n in columns)]

    return Table("matrix", ("person", *_headings(chosen)), len(people), rows())


def _strengths(
    corpus: Corpus, stored: Mapping[str, Sequence[Tie]], filter: Filter, person: StoredEntity
) -> list[tuple[int, float]]:
    """R by entity number. Neo4j's weight, which a user may have edited, counts where it has one."""
    sums, numbers = corpus.sums(person.number), corpus.numbers()
    weights = dict(
        zip(strength.others(sums).tolist(), strength.weights(sums).tolist(), strict=True)
    )
    weights |= {
        numbers[tie.id]: tie.weight for tie in stored[person.entity.id] if tie.id in numbers
    }
    found = ((number, weight / (corpus.fragments or 1)) for number, weight in weights.items())
    return [(number, value) for number, value in found if value >= filter.min_strength]


def _headings(entities: Sequence[StoredEntity]) -> list[str]:
    """Names, with the id after any that two share."""
    uses = Counter(stored.entity.name for stored in entities)
    known = (stored.entity for stored in entities)
    return [e.name if uses[e.name] == 1 else f"{e.name} ({e.id})" for e in known]


def write_csv(table: Table, path: Path) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_cell, table.header))
        for row in table.rows:
            cells: list[object] = [""] * len(table.header)
            for column, value in row:
                cells[column] = as_cell(value)
            writer.writerow(cells)


def write_xlsx(table: Table, path: Path) -> None:
    from openpyxl import Workbook

    _check_size(table)
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = table.name, "B2"
    sheet.column_dimensions["A"].width = 28
    for number, row in enumerate(chain([enumerate(table.header)], table.rows), 1):
        for column, value in row:
            cell = sheet.cell(number, column + 1)
            cell.value = xml_text(value)  # type: ignore[assignment]
            if isinstance(value, str):
                cell.data_type = "s"
            if as_cell(value) != value:
                cell.quotePrefix = True
    book.save(path)


def _check_size(table: Table) -> None:
    if table.length >= _EXCEL_ROWS or len(table.header) > _EXCEL_COLUMNS:
        raise CorderError(
            f"This table has {table.length:,} rows and {len(table.header):,} columns, and a sheet "
            f"holds {_EXCEL_ROWS:,} by {_EXCEL_COLUMNS:,}. Write a .csv file, or keep to a type, a "
            "strength or a community."
        )
