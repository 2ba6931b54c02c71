"""Whole projects, for tests that go through `Network` or the command."""

import json
import subprocess
import sys

from corder import Network
from tests.neo4j import OWN_SERVER


def own_network(folder, settings=""):
    """A project that publishes to the `database` fixture."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "corder.toml").write_text(f"{settings}\n{OWN_SERVER}", encoding="utf-8")
    return Network(folder)


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def command(folder, *words):
    return [sys.executable, "-m", "corder", "-C", str(folder), *map(str, words)]


def corder(folder, *words, code=0):
    done = subprocess.run(command(folder, *words), capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def corder_json(folder, *words):
    return json.loads(corder(folder, *words, "--format", "json").stdout)


def graph_contents(connection):
    """Every node and relationship of the network, in an order that can be compared."""
    nodes = connection.read(
        "MATCH (n:Corder) WHERE NOT n:Network "
        "RETURN labels(n) AS labels, properties(n) AS p ORDER BY n.id"
    )
    links = connection.read(
        "MATCH (a:Corder)-[r]->(b:Corder) "
        "RETURN a.id AS a, type(r) AS type, b.id AS b, properties(r) AS p ORDER BY a, type, b"
    )
    fragments = connection.read("MATCH (n:Network) RETURN n.fragments AS fragments")
    return [(sorted(node["labels"]), node["p"]) for node in nodes], links, fragments
