import pytest

from corder.graph.additions import tables
from tests.graph.networks import column, document, person, write
from tests.neo4j import empty, whole_graph

ADA, BEN = person("ada", {"ben": 2.0}), person("ben")
NOTES = "MATCH (n:Corder) WHERE n.note IS NOT NULL RETURN [n.name, n.note] ORDER BY n.name"
OWN_LINKS = """
    MATCH (a)-[r]->(b) WHERE r.corder IS NULL
    RETURN [a.name, type(r), properties(r), b.name] AS link ORDER BY a.name, type(r)
"""


@pytest.fixture
def annotated(database, publish):
    publish(ADA, BEN)
    write(
        database,
        """
        MATCH (ada {name: 'ada'})-[tie]->(ben)
        SET ada.note = 'call', ada:`Key person`, tie.checked = true
        CREATE (:Room {name: '101', floor: 1})-[:`HOUSES ``x`]->(ada),
               (ada)-[:RELATED_TO {weight: 9}]->(ben), (ada)-[:RELATED_TO {weight: 9}]->(ben)
        """,
    )


def assert_additions_are_on(database, name):
    assert column(database, NOTES) == [[name, "call"]]
    assert column(database, "MATCH (n:`Key person`) RETURN n.name") == [name]
    assert column(database, "MATCH (n)-[{corder: true, checked: true}]->() RETURN n.name") == [name]
    tie = [name, "RELATED_TO", {"weight": 9}, "ben"]
    assert column(database, OWN_LINKS) == [["101", "HOUSES `x", {}, name], tie, tie]


@pytest.mark.parametrize("lose_cache", [False, True])
def test_additions_stay_when_our_values_change(database, publish, annotated, lose_cache):
    if lose_cache:
        publish.lose_cache()
    publish(person("ada", {"ben": 5.0}, listed=True), BEN)
    assert_additions_are_on(database, "ada")


def test_additions_follow_a_node_to_its_new_id(database, publish, annotated):
    successors = {"person:ada": "person:a", "person:a": "person:lovelace"}
    publish(person("lovelace", {"ben": 2.0}), BEN, successors=successors)
    assert_additions_are_on(database, "lovelace")
    assert tables.read(publish.workspace, tables.SAVED) == []


def test_additions_return_with_their_nodes(database, publish, annotated):
    publish()
    assert column(database, "MATCH (n:!Network) RETURN n.name") == ["101"]
    publish(BEN)
    publish.lose_cache()
    publish(ADA, BEN)
    assert_additions_are_on(database, "ada")
    assert tables.read(publish.workspace, tables.SAVED) == []


def test_properties_return_with_a_relationship_that_arrives_at_its_owner(database, publish):
    publish(BEN, document("home", "ben"))
    write(database, "MATCH ()-[r]->() SET r.wrong = true")
    publish(BEN, document("home"))
    publish(BEN, document("home", "ben"))
    assert column(database, "MATCH ()-[r]->() RETURN r.wrong") == [True]


@pytest.mark.parametrize(
    ("meanwhile", "rooms"),
    [
        ("MATCH (r:Room) SET r.floor = 2, r.seats = 3", ["101"]),
        ("MATCH (r:Room) CREATE (copy:Room) SET copy = properties(r) DELETE r", ["101"]),
        ("MATCH (r:Room) SET r = {name: 'another', floor: 7}", []),
    ],
)
def test_a_users_own_node_is_recognised_again(database, publish, annotated, meanwhile, rooms):
    publish(BEN)
    write(database, meanwhile)
    publish(ADA, BEN)
    assert column(database, "MATCH (r:Room)-->() RETURN r.name") == rooms


ADA_IN_BEN = {"successors": {"person:ada": "person:ben"}, "merged": {"person:ada"}}


def test_a_merge_loses_neither_of_two_values(database, publish, annotated):
    write(database, "MATCH (n {name: 'ben'}) SET n.note = 'write'")
    publish(BEN, **ADA_IN_BEN)
    assert column(database, NOTES) == [["ben", "write"]]
    publish(ADA, BEN)
    assert column(database, NOTES) == [["ada", "call"], ["ben", "write"]]


@pytest.mark.parametrize("meanwhile", ["nothing", "the survivor leaves", "the store is lost"])
def test_undoing_a_merge_gives_each_addition_back(database, publish, annotated, meanwhile):
    write(database, "MATCH (n:Person) SET n:Staff, n.site = 'Norby' CREATE (n)-[:HOLDS]->(:Key)")
    before = whole_graph(database)
    publish(BEN, **ADA_IN_BEN)
    assert column(database, NOTES) == [["ben", "call"]]
    if meanwhile == "the survivor leaves":
        publish()
    elif meanwhile == "the store is lost":
        empty(database)
    publish(ADA, BEN)
    assert whole_graph(database) == before


def test_a_lent_property_goes_back_as_the_user_has_left_it(database, publish, annotated):
    write(database, "MATCH (n {name: 'ada'}) SET n.desk = 4")
    publish(BEN, **ADA_IN_BEN)
    write(database, "MATCH (n {name: 'ben'}) SET n.note = 'called', n.desk = null, n.new = true")
    publish(ADA, BEN)
    assert column(database, "MATCH (n:Person) RETURN [n.note, n.desk, n.new] ORDER BY n.name") == [
        ["called", None, None],
        [None, None, True],
    ]


def test_nothing_is_kept_of_a_forgotten_node(database, publish, annotated):
    publish(BEN)
    tables.erase(publish.workspace, "person:ada".__eq__)
    assert tables.read(publish.workspace, tables.SAVED) == []
    publish(ADA, BEN)
    assert column(database, NOTES) == column(database, OWN_LINKS) == []


def test_every_kind_of_value_comes_back_as_it_was(database, publish):
    publish(BEN)
    write(
        database,
        """
        MATCH (n:Person) SET n += {
            a: date('2024-02-29'), b: time('10:00:00.123456789+02:00'), c: localtime('23:59'),
            d: datetime('2024-07-01T10:00:00.000000001[Europe/Oslo]'), e: datetime('2024'),
            f: localdatetime('2024-07-01T10:00'), g: duration('P1Y2M3DT4.5S'), h: [date('1999')],
            i: point({x: 1, y: 2}), j: point({latitude: 1, longitude: 2, height: 3}), k: $bytes,
            l: [1.5, 2.0], m: [], n: datetime('2024-07-01T10:00-03:30'), o: duration('-PT0.5S')
        }
        CREATE (copy:Copy) SET copy = properties(n)
        """,
        bytes=b"\x00\xff",
    )
    publish()
    publish(BEN)
    differing = (
        "MATCH (n:Person), (c:Copy) RETURN [k IN keys(c) WHERE NOT coalesce(n[k] = c[k], false)]"
    )
    assert column(database, differing) == [[]]


def test_data_that_is_not_ours_is_never_touched(database, publish):
    write(database, "CREATE (:Person {id: 'person:ada'})-[:RELATED_TO]->(:Document {id: 1})")
    theirs = "MATCH p = (:!Corder)-->(:!Corder) RETURN p"
    before = database.run(theirs)
    publish(ADA, BEN)
    publish.lose_cache()
    publish()
    assert database.run(theirs) == before
    assert len(before.rows) == 1
