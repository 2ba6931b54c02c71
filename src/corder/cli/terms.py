"""Related terms, and the ontology."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import to_builtins

from corder.analysis.terms.records import Method, RelatedTerm
from corder.cli.app import Format, Limit, app, network
from corder.cli.curating import curate, recorded
from corder.cli.output import note, show

Query = Annotated[str, typer.Argument(metavar="QUERY", help="A name, a ticker or any words.")]
Term = Annotated[str, typer.Argument(metavar="TERM", help="One of the query's related terms.")]
InCategory = Annotated[
    str | None,
    typer.Option(help="A category, a directory page's title or address, or * for all documents."),
]


@app.command()
def categories(context: typer.Context, limit: Limit = 50, format: Format = "table") -> None:
    """List the categories that documents are filed under."""
    rows = network(context).categories(limit)
    show(rows, format, ("name", "documents"), empty="No document is filed under a category.")


@app.command()
def terms(
    context: typer.Context,
    query: Query,
    category: InCategory = None,
    method: Annotated[Method, typer.Option(help="`paper` gives the plain equations.")] = "best",
    tau: Annotated[float, typer.Option(help="A sentence's weight against the one before.")] = 0.5,
    epsilon: Annotated[float, typer.Option(help="The least weight that counts.")] = 0.2,
    zeta: Annotated[float, typer.Option(help="List only terms that score above this.")] = 0.0,
    track: Annotated[
        bool | None,
        typer.Option("--track/--untrack", help="Keep its terms in the graph, or stop doing so."),
    ] = None,
    limit: Limit = 25,
    format: Format = "table",
) -> None:
    """Rank the terms that the news relates to a company, or to any words.

    Example: corder terms "Halden Motors" --track
    """
    opened = network(context)
    if track is not None:
        tracked = opened.track(query) if track else opened.untrack(query)
        note(f"Tracked: {', '.join(tracked) or 'nothing'}.")
    if track is not False:
        rows = opened.terms(query, category, method, tau, epsilon, zeta, limit)
        show(
            [_with_example(row) for row in rows] if format == "table" else rows,
            format,
            ("term", "type", "score", "documents", "example"),
            empty=f"No term scores above {zeta:g}. A short collection gives low scores.",
            fields=RelatedTerm.__struct_fields__,
        )


@app.command()
def ontology(
    context: typer.Context,
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Names, or any words.")],
    out: Annotated[Path, typer.Option(help="An .owl, .rdf or .ttl file. What it holds is kept.")],
    extend: Annotated[Path | None, typer.Option(help="Another ontology to start from.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Drop what --out holds.")] = False,
    category: InCategory = None,
    limit: Annotated[int, typer.Option(min=0, help="Terms for each query; 0 for all.")] = 25,
) -> None:
    """Write companies, their terms and their ties as an OWL Lite ontology.

    Example: corder ontology "Halden Motors" "Voltane Energy" --out business.owl
    """
    written = network(context).ontology(
        *queries, out=out, extend=extend, replace=replace, category=category, limit=limit
    )
    for profile in written.profiles:
        typed = sum(relation.kind != "relatedTo" for relation in profile.relations)
        note(f"{profile.subject.term}: terms {len(profile.terms)}, typed ties {typed}")
    note(f"Wrote {written.path}{', with all that was there before' * written.extended}.")


@curate.command()
def accept(context: typer.Context, query: Query, term: Term) -> None:
    """Keep a term among a company's related terms, whatever its score."""
    recorded(network(context).curate.accept(query, term))


@curate.command()
def reject(context: typer.Context, query: Query, term: Term) -> None:
    """Leave a term out of a company's related terms and of the ontology."""
    recorded(network(context).curate.reject(query, term))


@curate.command()
def reclassify(context: typer.Context, query: Query, term: Term, to: str) -> None:
    """Accept a term as a company, organization, person, product or concept."""
    recorded(network(context).curate.reclassify(query, term, to))


def _with_example(term: RelatedTerm) -> dict[str, object]:
    return {**to_builtins(term), "example": term.examples[0].text if term.examples else ""}
