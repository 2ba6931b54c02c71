import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corder.base.errors import CorderError
from corder.base.workspace import connect, transaction
from corder.graph.publish.publisher import Published, check_ownership
from corder.graph.publish.staging import Staging
from corder.graph.rows import Links, Node
from tests.graph.networks import (
    column,
    crowd,
    document,
    expected,
    held,
    person,
    publisher,
    write,
)

LAB = (person("ada", {"ben": 2.0}), person("ben", {"ada": 1.0}), document("home", "ada", "ben"))


@st.composite
def networks(draw):
    people = sorted(draw(st.sets(st.sampled_from([f"person:{n}" for n in "abcde"]), min_size=1)))

    def links(type, *names):
        others = tuple(draw(st.lists(st.sampled_from(people), unique=True)))
        values = st.tuples(*[st.sampled_from([0.5, 2, 3])] * len(others))
        return (Links(type, others, {n: draw(values) for n in names if draw(st.booleans())}),)

    def properties():
        values = st.sampled_from(["x", "Zoë `\"'", 7, (), ("a", "b")])
        return draw(st.dictionaries(st.sampled_from(["name", "aliases"]), values))

    entity = st.sampled_from(["Person", "Person", "Topic"])
    nodes = [Node(id, draw(entity), properties(), links("RELATED_TO", "w", "c")) for id in people]
    for label, type in (("Document", "MENTIONED_IN"), ("Community", "MEMBER_OF")):
        if draw(st.booleans()):
            nodes.append(Node(label.lower(), label, properties(), links(type, "count")))
    return nodes


@settings(max_examples=40)
@given(nodes=networks(), lose_cache=st.booleans())
def test_neo4j_holds_the_last_network_whatever_came_before(
    database, publish, small_transactions, nodes, lose_cache
):
    if lose_cache:
        publish.lose_cache()
    publish(*nodes)
    assert held(database) == expected(nodes)


def test_only_the_difference_is_written(database, publish):
    first = publish(*LAB)
    assert first == Published(first.stamp, nodes_written=3, relationships_written=4)
    assert publish(*LAB) == Published(first.stamp)
    second = publish(person("ada", {"ben": 3.0}), person("ben", listed=True))
    assert second == Published(second.stamp, 1, 1, 1, 3)
    assert second.stamp != first.stamp


def test_a_new_number_of_fragments_alone_moves_the_stamp(database, publish):
    assert publish(*LAB).stamp != publish(*LAB, fragments=11).stamp
    assert column(database, "MATCH (n:Network:Corder) RETURN n.fragments") == [11]


def test_a_lost_cache_rewrites_nothing(publish):
    publish(*LAB)
    publish.lose_cache()
    again = publish(*LAB)
    assert again == Published(again.stamp)


def test_an_empty_network_is_a_network(database, publish):
    publish(fragments=0)
    assert column(database, "MATCH (n:Corder) RETURN n.state") == ["complete"]


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Network) DELETE n",
        "MATCH (n:Network) SET n.fragments = 'many'",
        "MATCH (n {name: 'ada'}) DETACH DELETE n",
        "MATCH ()-[r:MENTIONED_IN]->() DELETE r",
        "MATCH (n:Network), (p:Person) SET n.stamp = 'other', p.name = date()",
    ],
)
def test_what_was_deleted_in_neo4j_comes_back(database, publish, damage):
    publish(*LAB)
    write(database, damage)
    publish(*LAB)
    assert held(database) == expected(LAB)


def test_another_projects_database_is_refused(database, publish, tmp_path):
    publish(*LAB)
    with publisher(database, tmp_path / "other") as other:
        with pytest.raises(CorderError, match="another corder project"):
            check_ownership(database, other.workspace)
        with pytest.raises(CorderError, match="another corder project"):
            other(person("cy"))
    assert held(database) == expected(LAB)


def test_the_schema_goes_by_our_label_alone(database, publish):
    write(database, "DROP CONSTRAINT corder_id")
    publish(*LAB)
    query = "SHOW INDEXES YIELD type, labelsOrTypes AS l, properties AS p WHERE type <> 'LOOKUP'"
    assert sorted(column(database, f"{query} RETURN l + p")) == [
        ["Corder", "id"],
        ["Corder", "name"],
    ]


def test_very_long_names_and_addresses_do_not_stop_the_run(database, publish):
    long = "𝒜" * 9000
    publish(
        Node("person:a", "Person", {"name": long}, (Links("RELATED_TO", (long, "d"), {}),)),
        Node(long, "Person", {}),
        Node("d", "Document", {"url": long}),
    )
    assert column(database, "MATCH (:Person)-->(d) RETURN size(d.url)") == [1000]


def test_a_hub_is_written_changed_and_removed_in_batches(database, publish, monkeypatch):
    monkeypatch.setattr(
        "corder.graph.publish.publisher.CHANGES_PER_HEAP_MB", 4000 / database.heap_mb
    )
    spokes = [person(f"p{number}") for number in range(5000)]
    for weight in (1.0, 2.0):
        publish(person("hub", {spoke.properties["name"]: weight for spoke in spokes}), *spokes)
        assert column(database, "MATCH ()-[r]->() RETURN sum(r.weight)") == [5000 * weight]
    assert publish(*spokes).relationships_removed == 5000
    assert column(database, "MATCH ()-[r]->() RETURN count(r)") == [0]


def test_other_readers_of_the_cache_see_the_last_published_rows(publish, tmp_path):
    nodes = crowd(3, 1)
    publish(*nodes)
    with transaction(publish.cache):
        Staging(publish.cache).remove("person:p0")
        reader = Staging(other := connect(tmp_path / "cache.sqlite"))
        assert list(reader.nodes("Person")) == nodes
        assert reader.get("person:p0") == nodes[0]
        other.close()


def test_every_value_fits_an_index_of_the_users(database, publish, define):
    define("CREATE INDEX both FOR (d:Document) ON (d.title, d.url)")
    define("CREATE INDEX aliases FOR (p:Person) ON (p.aliases)")
    define("CREATE INDEX topics FOR (p:Person) ON (p.topics)")
    define("CREATE INDEX roles FOR ()-[r:MENTIONED_IN]-() ON (r.role)")
    long, aliases = "é𝒜" * 4800, tuple(f"Ada {number}" for number in range(3000))
    links = (Links("MENTIONED_IN", ("person:ada",), {"role": (long,)}),)
    publish(
        person("ada", aliases=aliases, topics=(long, "short", long)),
        Node("document:a", "Document", {"title": long, "url": long}, links),
    )
    (ada,) = database.read("MATCH (p)-->(d) RETURN p.aliases AS a, p.topics AS t, d.title AS title")
    assert long.startswith(ada["title"]) and len(ada["title"]) > 1000
    assert tuple(ada["a"]) == aliases[: len(ada["a"])] and len(ada["a"]) > 100
    assert len(ada["t"]) == 3 and ada["t"][1] == "short"


def test_a_constraint_of_the_users_that_refuses_the_network_is_named(database, publish, define):
    publish(*LAB)
    define("CREATE CONSTRAINT titles FOR (d:Document) REQUIRE d.title IS UNIQUE")
    with pytest.raises(CorderError, match=r"(?s)title.*drop it"):
        publish(*LAB, Node("document:twin", "Document", {"title": "home"}))
    assert held(database) == expected(LAB)
