"""Brokers, sole experts and strangers, on networks small enough to work out by hand."""

from itertools import permutations

import pytest

from corder.cypher import statement
from corder.cypher.library import queries

PEOPLE = """
UNWIND [['a', 1], ['b', 1], ['x', 2], ['y', 2]] AS row
MERGE (home:Corder:Community {id: 'c' + row[1], label: 'c' + row[1], rank: row[1]})
CREATE (:Corder:Entity:Person {id: row[0], name: row[0], member: true})
       -[:MEMBER_OF {level: 1, home: true}]->(home)
"""
TIE = """
MATCH (a {id: $a}), (b {id: $b})
CREATE (a)-[:RELATED_TO {corder: true, weight: $w, collaboration: $w, cooccurrences: $n}]->(b),
       (b)-[:RELATED_TO {corder: true, weight: $w, collaboration: $w, cooccurrences: $n}]->(a)
"""
WORK = """
MATCH (a {id: $a}), (b {id: $b})
CREATE (a)-[:WORKED_WITH {corder: true, weight: $w, documents: $documents, source: $a + $b}]->(b)
"""
KNOWS = """
MATCH (person {id: $person})
MERGE (topic:Corder:Entity:Topic {id: $topic, name: $topic, aliases: [], documents: 4})
CREATE (person)-[tie:KNOWS_ABOUT {corder: true, source: $person}]->(topic) SET tie += $tie
"""
PAGE = """
CREATE (page:Corder:Document {people: $people})
WITH page MATCH (n) WHERE n.id IN $ids CREATE (n)-[:MENTIONED_IN {corder: true}]->(page)
"""


class Lab:
    """Two communities of two people, and one topic."""

    def __init__(self, database):
        self.database = database
        self.write(PEOPLE)
        self.write("CREATE (:Corder:Entity:Topic {id: 't', name: 't', aliases: [], documents: 4})")

    def write(self, text, **parameters):
        self.database.run(text, parameters, write=True)

    def tie(self, a, b, weight, passages=3):
        self.write(TIE, a=a, b=b, w=weight, n=passages)

    def work(self, a, b, weight, documents=2):
        self.write(WORK, a=a, b=b, w=weight, documents=documents)

    def knows(self, person, works, topic="t", **more):
        counts = dict.fromkeys(("works", "documents", "weight", "main"), works)
        self.write(KNOWS, person=person, topic=topic, tie=counts | {"named": 0, "latest": 0} | more)

    def page(self, ids, people=2):
        self.write(PAGE, ids=list(ids), people=people)

    def ask(self, name, *columns):
        query = queries()[name]
        rows = self.database.run(query.text, query.parameters).rows
        return [tuple(row[column] for column in columns) for row in rows]


@pytest.fixture
def lab(database):
    return Lab(database)


def test_a_broker_works_both_at_home_and_abroad(lab):
    lab.work("a", "b", 3.0)
    lab.work("a", "x", 1.0)
    lab.tie("b", "y", 9.0)
    assert lab.ask("brokers", "person", "share", "visits") == [("a", 0.25, ["c2"])]
    lab.work("x", "y", 1.0)
    assert lab.ask("brokers", "person", "share") == [("x", 0.5), ("a", 0.25)]
    lab.write("MATCH (x {id: 'x'}) SET x.member = false")
    assert lab.ask("brokers", "person") == []


def test_one_document_makes_no_broker(lab):
    lab.work("a", "b", 3.0)
    lab.work("a", "x", 1.0, documents=1)
    assert lab.ask("brokers", "person") == []
    lab.work("a", "y", 1.0, documents=1)
    assert lab.ask("brokers", "person") == [("a",)]


def test_a_sole_expert_has_most_of_the_works_and_half_of_the_documents(lab):
    lab.knows("a", 3)
    lab.knows("b", 1)
    lab.page("ta")
    assert lab.ask("sole-experts", "person") == []
    lab.page("ta")
    assert lab.ask("sole-experts", "person", "share", "next") == [("a", 0.75, "b")]
    lab.knows("x", 2)
    assert lab.ask("sole-experts", "person") == []


@pytest.mark.parametrize(
    ("tie", "anothers_topic", "is_sole"),
    [
        ({}, "sonar", True),
        ({"documents": 1}, "sonar", False),
        ({"main": 0}, "sonar", False),
        ({"named": 2}, "sonar", False),
        ({}, "kelp", False),
        ({}, "northern kelp forests", False),
        ({}, "kelp forestry", False),
    ],
)
def test_no_topic_rests_on_one_page_or_on_another_name_for_it(lab, tie, anothers_topic, is_sole):
    lab.knows("a", 3, "kelp forests", **tie)
    lab.knows("x", 1, anothers_topic)
    for _ in range(2):
        lab.page(["kelp forests", "a"])
    assert lab.ask("sole-experts", "topic") == [("kelp forests",)] * is_sole


@pytest.mark.parametrize(
    ("meet", "have_met"),
    [
        (lambda lab: None, False),
        (lambda lab: lab.work("x", "a", 0.03), True),
        (lambda lab: lab.tie("a", "x", 0.04), False),
        (lambda lab: lab.tie("a", "x", 0.05), True),
        (lambda lab: lab.page("ax", people=13), False),
        (lambda lab: lab.page("ax", people=12), True),
        (lambda lab: [lab.page("ax", people=99) for _ in range(3)], False),
        (lambda lab: [lab.page("ax", people=99) for _ in range(4)], True),
    ],
)
def test_strangers_are_those_whom_every_other_answer_takes_not_to_have_met(lab, meet, have_met):
    lab.knows("a", 2)
    lab.knows("x", 2)
    meet(lab)
    assert lab.ask("strangers", "first", "second") == ([] if have_met else [("a", "x")])
    for one, other in permutations("ax"):
        rows = lab.database.read(statement("acquaintances"), ids=[one])
        assert any(other in row["others"] for row in rows) == have_met
