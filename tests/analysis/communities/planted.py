"""Networks whose communities are known, as the rows that a run would stage."""

import random

from corder.analysis.communities.discover import discover
from corder.analysis.communities.matrices import read_ties
from corder.base.settings import CommunitySettings
from corder.graph.rows import Links, Node


def person(key, colleagues=None, topics=None, member=True):
    """`colleagues` and `topics` give a weight by key."""
    weights = {f"person:{other}": weight for other, weight in (colleagues or {}).items()}
    together = [*weights.values()] + [0.0] * len(topics or {})
    weights |= {f"topic:{topic}": weight for topic, weight in (topics or {}).items()}
    columns = {
        "weight": tuple(weights.values()),
        "cooccurrences": (2,) * len(weights),
        "collaboration": tuple(together),
    }
    properties = {"name": key.title(), "listed": False, "member": member, "documents": 3}
    return Node(f"person:{key}", "Person", properties, (Links("RELATED_TO", (*weights,), columns),))


def topic(key, documents=3):
    return Node(f"topic:{key}", "Topic", {"name": key, "documents": documents})


def document(key, people, topics=()):
    ids = (*(f"person:{one}" for one in people), *(f"topic:{one}" for one in topics))
    columns = {"count": 1, "author": False, "subject": False}
    rows = {name: (value,) * len(ids) for name, value in columns.items()}
    links = Links("MENTIONED_IN", ids, rows)
    return Node(f"document:{key}", "Document", {"title": key, "url": key}, (links,))


def planted(teams, size, seed=0, strays=1):
    """Teams whose people mostly work with each other, on three topics of their own."""
    rng = random.Random(seed)
    nodes = [topic("everything", teams * size)]
    for team in range(teams):
        subjects = [f"{word}{team}" for word in ("alpha", "beta", "gamma")]
        nodes += (topic(subject, size) for subject in subjects)
        for number in range(size):
            key = f"t{team}p{number}"
            near = {
                f"t{team}p{n}": rng.uniform(2, 4) for n in rng.sample(range(size), min(size, 12))
            }
            far = {f"t{rng.randrange(teams)}p{rng.randrange(size)}": 0.3 for _ in range(strays)}
            colleagues = {other: weight for other, weight in (far | near).items() if other != key}
            interests = {subject: rng.uniform(1, 9) for subject in (*subjects, "everything")}
            nodes += [
                person(key, colleagues, interests),
                document(key, sorted({key, *near}), interests),
            ]
    return nodes


def ties_of(nodes):
    return read_ties(lambda label: [node for node in nodes if node.label == label])


def found_in(nodes, **settings):
    return discover(ties_of(nodes), CommunitySettings(**settings))


def members(communities, level=1):
    return {
        frozenset(member.id.removeprefix("person:") for member in community.members)
        for community in communities
        if community.level == level
    }
