"""Names, experts and communities on the seeded organisation, whose truth is known.

Each floor lies just under the present figure. Raise it when a change improves that figure.
"""

import re
from itertools import combinations
from statistics import mean

import pytest

from benchmarks.organisation import Organisation, person, topics_of
from corder import Network

TEAMS = [[person(8 * team + place) for place in range(8)] for team in range(11)]
TOPICS = sorted({topic for team in range(len(TEAMS)) for topic in topics_of(team)})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Organisation(seed=3).write(tmp_path_factory.mktemp("site"), pages=400)


@pytest.fixture(scope="module")
def text(site):
    return " ".join(page.read_text("utf-8") for page in site.iterdir())


@pytest.fixture(scope="module")
def network(site, tmp_path_factory):
    with Network(tmp_path_factory.mktemp("organisation")) as network:
        try:
            network.build(site)
            yield network
        finally:
            network.db.stop()


def f1(found, wanted):
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def average_precision(ranking, relevant):
    ranks = [rank for rank, name in enumerate(ranking, 1) if name in relevant]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(relevant)


def pairs(groups):
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


@pytest.mark.parametrize(
    ("type", "pattern", "floor"),
    [
        ("person", "|".join(name for team in TEAMS for name in team), 0.99),
        ("organization", r"University of \w+", 0.99),
        ("project", r"Project \w+", 0.99),
        ("topic", "|".join(TOPICS), 0.9),
    ],
    ids=["people", "organizations", "projects", "topics"],
)
def test_names(network, text, type, pattern, floor):
    found = {entity.name for entity in network.entities(type)}
    assert f1(found, set(re.findall(pattern, text))) >= floor


def test_experts(network, text):
    def precision(topic):
        teams = (team for number, team in enumerate(TEAMS) if topic in topics_of(number))
        # Someone who is named once counts as an outsider, and would come last for that alone.
        found = sorted(network.experts(topic, limit=0), key=lambda expert: -expert.score)
        ranking = [expert.name for expert in found]
        return average_precision(ranking, {name for team in teams for name in team if name in text})

    assert mean(precision(topic) for topic in TOPICS if topic in text) >= 0.92


def test_communities(network, text):
    found = pairs([member.name for member in one.everyone] for one in network.communities())
    assert f1(found, pairs([name for name in team if name in text] for team in TEAMS)) >= 0.98
