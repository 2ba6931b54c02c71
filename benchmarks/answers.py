"""How long each question takes, in the Python API and as a whole command."""

from pathlib import Path
from random import Random
from statistics import median

from benchmarks import web
from benchmarks.harness import corder, p95, project, report, timed
from corder import Network

_SAMPLE = 40


def site_answers(site: Path) -> None:
    with project() as network:
        network.build(site)
        answers(network)
        report("    20 users during refreshes", **vars(web.under_refresh(network.project.folder)))


def answers(network: Network) -> None:
    """Half of the names are the most mentioned, which cost most, and half are drawn at random."""
    people, topics = _sample(network, "person"), _sample(network, "topic")
    pairs = list(zip(people, reversed(people), strict=True))
    subjects = list(zip(topics, reversed(topics), strict=True))
    questions = {
        "related": (network.related, [(person,) for person in people]),
        "experts": (network.experts, [(topic,) for topic in topics]),
        "question": (network.experts, [(f"who can help with {a} for {b}?",) for a, b in subjects]),
        "search": (network.search, [(topic,) for topic in topics]),
        "similar": (network.similar, [(person,) for person in people]),
        "timeline": (network.timeline, [(person,) for person in people]),
        "why": (network.why, list(zip(people, _ids(network, topics), strict=False))),
        "path": (network.path, pairs[:10]),
        "team": (lambda *wanted: network.team(wanted), [topics[at : at + 3] for at in range(10)]),
    }
    in_api = {}
    for name, (ask, cases) in questions.items():
        ask(*cases[0])
        in_api[name] = p95([timed(lambda ask=ask, case=case: ask(*case)) for case in cases])
    report("    API, 95th percentile in ms", **in_api)
    commands = [(name, *cases[1]) for name, (_, cases) in questions.items() if name != "question"]
    commands += [("--help",), ("status",), ("entities",), ("changes",), ("communities",)]
    commands += [("cypher", "MATCH (p:Person) RETURN count(p)")]
    whole = {c[0]: median(corder(network, *c).seconds for _ in range(3)) for c in commands}
    asked = ("experts", *questions["question"][1][1])
    whole["question"] = median(corder(network, *asked).seconds for _ in range(3))
    whole["report"] = corder(network, "report").seconds
    whole["export"] = corder(network, "export", network.project.folder / "out.graphml").seconds
    report("    commands, in s", **whole)
    report("    web, 95th percentile in ms", **web.latencies(network.project.folder, sample=20))


def _sample(network: Network, type: str) -> list[str]:
    """People by id, and topics in words."""
    rows = network.entities(type)
    half = min(_SAMPLE, len(rows)) // 2
    chosen = [*rows[:half], *Random(1).sample(rows[half:], half)]
    return [row.id if type == "person" else row.name for row in chosen]


def _ids(network: Network, names: list[str]) -> list[str]:
    return [network.entity(name).id for name in names]
