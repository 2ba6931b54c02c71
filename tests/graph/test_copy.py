"""The workspace's copy of users' additions. Emptying the database stands for losing the store."""

from contextlib import closing

import pytest

from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.graph.additions import copying, tables
from corder.graph.additions.copying import update_copy
from corder.graph.server import Server
from corder.graph.state import last_transaction
from tests.graph.networks import Notes, column, person, publisher, write
from tests.neo4j import ADDITIONS, empty, whole_graph

LAB = (person("ada", {"ben": 2.0}), person("ben"))


@pytest.fixture
def annotated(database, publish):
    """The whole graph, after a run has copied its additions."""
    publish(*LAB)
    write(database, ADDITIONS)
    publish(*LAB)
    return whole_graph(database)


def kept(publish):
    return [*tables.read(publish.workspace, tables.SAVED), *copied(publish)]


def copied(publish):
    return tables.read(publish.workspace, tables.COPIED)


@pytest.mark.parametrize(
    "loss",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Corder) DETACH DELETE n",
        "MATCH (n:Network) DELETE n",
    ],
)
def test_additions_come_back_whole_and_once(database, publish, annotated, loss):
    for _ in range(2):
        write(database, loss)
        update_copy(database, publish.workspace)
        publish(*LAB)
        assert whole_graph(database) == annotated
    assert kept(publish) == copied(publish)


@pytest.mark.parametrize("lost_again", [False, True])
@pytest.mark.parametrize("step", ["begin_restoring", "save", "end_restoring", "replace_copy"])
def test_a_restore_may_be_killed_before_any_step(
    database, publish, annotated, monkeypatch, step, lost_again
):
    def kill(*_arguments, **_options):
        raise KeyboardInterrupt

    empty(database)
    update_copy(database, publish.workspace)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tables, step, kill)
        publish(*LAB)
    update_copy(database, publish.workspace)
    if lost_again:
        empty(database)
    publish(*LAB)
    assert whole_graph(database) == annotated


def test_what_the_user_deleted_stays_deleted(database, publish, annotated):
    write(database, "MATCH (n {name: 'ada'})-[r:MENTORS]->() DELETE r REMOVE n.note")
    write(database, "MATCH (n:Room) DETACH DELETE n")
    wanted = whole_graph(database)
    for _ in range(2):
        publish(*LAB)
        assert whole_graph(database) == wanted != annotated
        empty(database)


def test_additions_to_an_absent_node_outlast_a_loss(database, publish, annotated):
    publish(LAB[1])
    empty(database)
    publish(LAB[1])
    publish(*LAB)
    assert whole_graph(database) == annotated


@pytest.mark.parametrize(("gone", "survivor"), [("ada", "ben"), ("ben", "ada")])
def test_a_merge_during_a_restore_loses_neither_value(database, publish, gone, survivor):
    publish(*LAB)
    write(database, "MATCH (n:Person) SET n.note = n.name")
    publish(*LAB)
    empty(database)
    successors = {f"person:{gone}": f"person:{survivor}"}
    publish(person(survivor), successors=successors, merged=successors)
    publish(*LAB)
    assert column(database, "MATCH (n:Person) RETURN n.note ORDER BY n.name") == ["ada", "ben"]


@pytest.mark.parametrize("lost", [False, True])
def test_a_forgotten_person_is_erased_from_the_copy(database, publish, annotated, lost):
    if lost:
        empty(database)
    publish(LAB[1])
    tables.erase(publish.workspace, "person:ada".__eq__)
    assert "person:ben" in repr(kept(publish)) and "person:ada" not in repr(kept(publish))


def test_an_addition_that_neo4j_refuses_holds_up_nothing(database, publish, annotated, define):
    empty(database)
    define("CREATE CONSTRAINT rooms FOR (r:Room) REQUIRE r.name IS UNIQUE")
    write(database, "CREATE (:Room {name: '101', a: 1}), (:Room {name: '102'})")
    publish(*LAB, progress=(progress := Notes()))
    assert "stays saved" in progress.notes[0]
    assert column(database, "MATCH ()-->(k:Key) RETURN count(k)") == [2]
    write(database, "MATCH (r:Room) DELETE r")
    publish(*LAB)
    assert whole_graph(database) == annotated


def test_only_a_commit_of_someone_elses_leads_to_a_scan(database, publish, annotated, monkeypatch):
    scans, scan = [], copying.live_additions
    monkeypatch.setattr(copying, "live_additions", lambda *given: scans.append(1) or scan(*given))
    publish(*LAB)
    publish(person("ada", {"ben": 3.0}), person("ben"), person("cy"))
    assert scans == []
    write(database, "MATCH (n {name: 'cy'}) SET n.note = 'new'")
    update_copy(database, publish.workspace)
    assert scans == [1]
    assert "person:cy" in repr(copied(publish))


def test_transactions_are_counted_past_the_one_byte_numbers(database):
    before = last_transaction(database)
    write(database, "UNWIND range(1, 300) AS n CALL () { CREATE () } IN TRANSACTIONS OF 1 ROW")
    assert last_transaction(database) == before + 300


def test_a_users_own_server_gives_only_what_hangs_on_our_nodes(database, tmp_path):
    server = Server(Project(tmp_path), Neo4jSettings(server="own"), Progress())
    with closing(server.connect()) as connection, publisher(connection, tmp_path) as publish:
        publish(*LAB)
        write(database, ADDITIONS)
        wanted = whole_graph(database)
        write(database, "MATCH (r:Room) CREATE (r)-[:IN]->(:Building), (:Invoice)-[:TO]->(:Client)")
        publish(*LAB)
        empty(database)
        publish(*LAB)
    assert whole_graph(database) == wanted
