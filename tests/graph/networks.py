"""Small networks, a project to publish them from, and an independent reading of the result."""

from contextlib import ExitStack, closing, contextmanager

from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.workspace import connect, open_workspace, project_id, transaction
from corder.graph.additions.succession import Succession
from corder.graph.publish.publisher import publish
from corder.graph.publish.staging import Staging
from corder.graph.rows import Links, Node
from corder.store.cache import SCHEMA

LABELS = ("Person", "Organization", "Project", "Topic", "Document", "Community", "Term")


def person(name, ties=None, **properties):
    """`ties` maps other people's names to weights."""
    others = tuple(f"person:{other}" for other in ties or ())
    links = (Links("RELATED_TO", others, {"weight": tuple(ties.values())}),) if ties else ()
    return Node(f"person:{name}", "Person", {"name": name, **properties}, links)


def document(name, *people):
    others = tuple(f"person:{other}" for other in people)
    links = (Links("MENTIONED_IN", others, {"count": (1,) * len(others)}),)
    return Node(f"document:{name}", "Document", {"title": name}, links)


def crowd(size, ties, weight=1.0, shift=1):
    names = [f"p{number}" for number in range(size)]
    return [
        person(name, {names[(place + shift + step) % size]: weight for step in range(ties)})
        for place, name in enumerate(names)
    ]


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


class Publisher:
    """Does what the pipeline does around `publish`."""

    def __init__(self, connection, workspace, cache):
        self.connection, self.workspace, self.cache = connection, workspace, cache
        self.id = project_id(workspace)

    def __call__(self, *nodes, fragments=10, successors=None, merged=(), progress=None):
        with transaction(self.cache):
            staging = Staging(self.cache)
            for node in nodes:
                staging.put(node)
            staged = {id for label in LABELS for id in staging.rows.ids(label)}
            for id in staged - {node.id for node in nodes}:
                staging.remove(id)
            return publish(
                self.connection,
                staging,
                self.workspace,
                progress or Progress(),
                fragments=fragments,
                succession=Succession(successors or {}, set(merged)),
            )

    def lose_cache(self):
        for table in ("staged_nodes", "staged_changes", "state"):
            self.cache.execute(f"DELETE FROM {table}")


@contextmanager
def publisher(connection, folder):
    with ExitStack() as stack:
        workspace = stack.enter_context(open_workspace(Project(folder)))
        cache = stack.enter_context(closing(connect(folder / "cache.sqlite")))
        cache.executescript(SCHEMA)
        yield Publisher(connection, workspace, cache)


def write(connection, statement, **parameters):
    connection.run(statement, parameters, write=True)


def column(connection, statement):
    return [next(iter(row.values())) for row in connection.read(statement)]


def held(connection):
    nodes = connection.read(
        "MATCH (n:Corder&!Network) RETURN n.id AS id, labels(n) AS labels, properties(n) AS values"
    )
    links = connection.read(
        "MATCH (a)-[r {corder: true}]->(b) RETURN [a.id, type(r), b.id] AS key, properties(r) AS r"
    )
    return (
        {row["id"]: (set(row["labels"]), row["values"]) for row in nodes},
        sorted((*row["key"], sorted(row["r"].items())) for row in links),
    )


def expected(nodes):
    by_id, links = {}, []
    for node in nodes:
        labels = {"Corder", node.label} | ({"Entity"} if node.label in LABELS[:4] else set())
        values = {k: list(v) if isinstance(v, tuple) else v for k, v in node.properties.items()}
        by_id[node.id] = (labels, {"id": node.id, **values})
        for group in node.links:
            for place, other in enumerate(group.others):
                row = {name: values[place] for name, values in group.properties.items()}
                start, end = (node.id, other) if node.label in LABELS[:4] else (other, node.id)
                links.append((start, group.type, end, sorted({**row, "corder": True}.items())))
    return by_id, sorted(links)
