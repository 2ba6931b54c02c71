"""How the work grows: with the pages, with a refresh, and with one crowded page."""

import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks import news
from benchmarks.answers import answers
from benchmarks.harness import corder, measure, project, report, stages
from benchmarks.organisation import Organisation, person
from corder import Network


def scale(sizes: Sequence[int]) -> None:
    """Every question is timed on the smallest and on the largest."""
    previous = 0.0
    for pages in sizes:
        with TemporaryDirectory() as scratch, project() as network:
            cost = corder(network, "build", Organisation().write(Path(scratch), pages))
            status, growth = network.status(), cost.seconds / (previous or cost.seconds)
            report(f"  {pages:,} pages", seconds=cost.seconds, MB=cost.megabytes, growth=growth)
            report("    network", ties=status.relations, **status.types)
            report("    stages", **stages(network))
            report("    CPU seconds", main=cost.main_cpu, workers=cost.worker_cpu)
            if pages in (min(sizes), max(sizes)):
                answers(network)
            previous = cost.seconds


def refresh(pages: int = 20_000) -> None:
    """The whole command, less the time to fetch, as a share of a build's."""
    with TemporaryDirectory() as scratch, project() as network:
        organisation = Organisation()
        site = organisation.write(Path(scratch), pages)
        full = _after_fetching(network, "build", site)
        report("  build", seconds=full)
        same = _after_fetching(network, "refresh")
        report("  nothing changed", seconds=same, percent=100 * same / full)
        for number in Random(1).sample(range(pages), pages // 100):
            organisation.write_page(site, number, pages, edition=1)
        edited = _after_fetching(network, "refresh")
        report("  1% changed", seconds=edited, percent=100 * edited / full, **stages(network))


def crowded_page(names: int = 20_000) -> None:
    with TemporaryDirectory() as scratch, project(server_up=False) as network:
        items = "".join(f"<li>{person(number)}</li>" for number in range(names))
        (page := Path(scratch, "staff.html")).write_text(f"<h1>Staff</h1><ul>{items}</ul>")
        cost = corder(network, "build", page)
        report(f"  {names:,} names", seconds=cost.seconds, people=network.status().types["person"])


def related_terms() -> None:
    """For a company with 500 articles among 20,000."""
    with TemporaryDirectory() as scratch, project() as network:
        measure(sys.executable, news.__file__, articles := Path(scratch, "news.jsonl"))
        corder(network, "build", articles)
        first = corder(network, "terms", news.SUBJECT).seconds
        corder(network, "terms", news.SUBJECT, "--track")
        report("  terms", first=first, tracked=corder(network, "terms", news.SUBJECT).seconds)


def _after_fetching(network: Network, *words: object) -> float:
    return corder(network, *words).seconds - stages(network)["Reading source"]
