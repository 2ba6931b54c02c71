"""The graph algorithms on made-up ties, against NetworkX."""

import math
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.analysis.network.paths import EACH_STEP, strongest_path
from corder.analysis.network.related import RESTART, pagerank
from corder.analysis.network.team import choose
from corder.analysis.search.votes import Candidate
from corder.base.entities import Entity
from corder.graph.reader import Tie

IDS = [f"person:{letter}" for letter in "abcdefgh"]
pairs = st.tuples(st.sampled_from(IDS), st.sampled_from(IDS)).filter(
    lambda pair: pair[0] != pair[1]
)
edges = st.dictionaries(pairs, st.floats(0.01, 50), max_size=20)


def graph_of(weights, kind):
    graph = kind()
    graph.add_nodes_from(IDS)
    graph.add_weighted_edges_from((a, b, weight) for (a, b), weight in weights.items())
    return graph


def ties_of(graph, ids):
    return {
        id: [Tie(to, to, e["weight"], 1, e["weight"]) for to, e in graph[id].items()] for id in ids
    }


@given(edges)
def test_the_path_is_the_likeliest_chain(weights):
    graph = graph_of(weights, nx.Graph)
    first, last = (Entity(id, id, "person") for id in IDS[:2])
    steps = strongest_path(lambda ids: ties_of(graph, ids), first, last)
    if not nx.has_path(graph, first.id, last.id):
        assert steps == []
        return
    least = nx.dijkstra_path_length(
        graph,
        first.id,
        last.id,
        lambda _, __, e: -math.log(EACH_STEP / (1 + (0.25 / e["weight"]) ** 2)),
    )
    assert (steps[0].id, steps[-1].id) == (first.id, last.id)
    assert all(graph.has_edge(a.id, b.id) for a, b in pairwise(steps))
    assert -sum(math.log(EACH_STEP * step.closeness) for step in steps[1:]) == pytest.approx(least)


def test_a_path_reaches_a_topic_from_someone_who_knows_nobody():
    person, topic = Entity("person:a", "A", "person"), Entity("topic:t", "t", "topic")
    ties = {person.id: [], topic.id: [Tie(person.id, "A", 0.5, 2, None)]}
    steps = strongest_path(lambda ids: {id: ties[id] for id in ids}, person, topic)
    assert [(step.name, step.closeness) for step in steps] == [("A", None), ("t", 0.5)]


@given(edges)
def test_pagerank(weights):
    graph = graph_of(weights, nx.DiGraph)
    expected = nx.pagerank(graph, 1 - RESTART, dict.fromkeys(IDS[:2], 1), tol=1e-10)
    assert pagerank(ties_of(graph, IDS), IDS[:2]) == pytest.approx(expected, abs=1e-7)


A, B, C = (Candidate(n, id, id, (), False, False, 1, 0) for n, id in enumerate(IDS[:3]))


def test_a_team_takes_a_colleague_over_a_slightly_better_stranger():
    knows = {A.id: {C.id}, B.id: set(), C.id: {A.id}}
    assert choose({"x": {A: 1}, "y": {B: 1, C: 0.9}}, knows) == {A, C}
    assert choose({"x": {A: 1}, "y": {B: 1, C: 0.5}}, knows) == {A, B}


def test_a_team_takes_one_person_who_covers_two_topics_well():
    assert choose({"x": {A: 1, C: 0.9}, "y": {B: 1, C: 0.9}}, {id: set() for id in IDS}) == {C}
