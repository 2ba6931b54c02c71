"""Measuring the rankings against judgements."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from corder.analysis.evaluation.records import Figure
from corder.cli.app import Format, Limit, app, network
from corder.cli.output import note, show


@app.command()
def evaluate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Judgements, ratings or corrections: CSV or qrels.")],
    run: Annotated[list[Path] | None, typer.Option(help="A TREC run to score as well.")] = None,
    queries: Annotated[Path | None, typer.Option(help="The text of each TREC query id.")] = None,
    depth: Annotated[
        int, typer.Option(min=1, help="A list's length, for precision and recall.")
    ] = 10,
    listed: Annotated[bool, typer.Option("--listed", help="Skip people not on the list.")] = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Score the ranking methods against your own judgements.

    Example: corder evaluate ratings.csv --run search-engine.run
    """
    result = network(context).evaluate(file, run or (), queries, depth, listed)
    methods = list(dict.fromkeys(figure.method for figure in result.figures))
    rows = _side_by_side(result.figures, methods) if format == "table" else result.figures
    show(rows[: limit or None], format, ("measure", *methods))
    if format == "table" and methods:
        note(
            f"Lists judged: {result.lists}. "
            f"In brackets: the 95% interval of the difference from {methods[0]}."
        )
    if result.unknown:
        more = f" and {len(result.unknown) - 10} more" * (len(result.unknown) > 10)
        note(f"Not in the network, so never found: {'; '.join(result.unknown[:10])}{more}.")


def _side_by_side(figures: Sequence[Figure], methods: Sequence[str]) -> list[dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for figure in figures:
        row = rows.setdefault(
            figure.measure, {"measure": figure.measure} | dict.fromkeys(methods, "")
        )
        interval = "" if figure.low is None else f" [{figure.low:+.3f}, {figure.high:+.3f}]"
        row[figure.method] = f"{figure.value:.3f}{interval}"
    return list(rows.values())
