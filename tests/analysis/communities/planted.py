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
    joint = {id: w for id, w in weights.items() if id.startswith("person:")}
    known = {id: w for id, w in weights.items() if id.startswith("topic:") and member}
    works = {"works": (1,) * len(known), "source": (f"document:{key}",) * len(known)}
    links = (
        Links("RELATED_TO", (*weights,), columns),
        Links("WORKED_WITH", (*joint,), {"weight": (*joint.values(),), "works": (1,) * len(joint)}),
        Links("KNOWS_ABOUT", (*known,), {"weight": (*known.values(),), **works}),
    )
    return Node(f"person:{key}", "Person", properties, links)


def topic(key, documents=3):
    return Node(f"topic:{key}", "Topic", {"name": key, "documents": documents})


def document(key, people, topics=()):
    ids = (*(f"person:{one}" for one in people), *(f"topic:{one}" for one in topics))
    columns = {"count": 1, "author": False, "subject": False}
    rows = {name: (value,) * len(ids) for name, value in columns.items()}
    links = Links("MENTIONED_IN", ids, rows)
    return Node(f"document:{key}", "Document", {"title": key, "url": key}, (links,))


def with_pages(nodes):
    """The nodes, and a page for each person that names them with their colleagues."""
    people = [node for node in nodes if node.label == "Person"]
    named = ([node.id, *node.links[1].others] for node in people)
    keys = ([id.removeprefix("person:") for id in ids] for ids in named)
    return [
        *nodes,
        *(
            document(own[0], own, [t[6:] for t in one.links[2].others])
            for one, own in zip(people, keys, strict=True)
        ),
    ]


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
