"""Random decisions and undos change only the entities that they name, and leave no trace."""

import random
import shutil
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from corder import CorderError, Network
from corder.base.entities import ENTITY_TYPES
from tests.neo4j import empty
from tests.projects import graph_contents, own_network
from tests.random_site import RandomSite

# An index into whatever there is to choose from at that step.
choices = st.integers(0, 10_000)
OWNED = """
    MATCH (e:Entity)
    RETURN e.id AS id, e.owner AS owner, [key IN keys(e) WHERE key STARTS WITH 'of '] AS keys
"""


class Curating(RuleBasedStateMachine):
    def __init__(self, folder, site, database):
        super().__init__()
        empty(database)
        self.folder, self.database = Path(tempfile.mkdtemp(dir=folder)), database
        self.lab = own_network(self.folder / "lab")
        self.lab.build(site)
        self.lab.cypher("MATCH (e:Entity) SET e['of ' + e.id] = true, e.owner = e.id", write=True)
        self.at_first = self.entities()
        self.has_forgotten = False

    def entities(self):
        """Without membership, which like a community is inferred from the whole site."""
        return {entity.id: replace(entity, member=None) for entity in self.lab.entities()}

    def pick(self, choice, type=None):
        found = [entity for entity in self.entities().values() if type in (None, entity.type)]
        # The first few come up often, so that decisions pile up on them.
        return found[choice % (len(found) if choice % 2 else min(len(found), 5))]

    def decide(self, action, *named):
        """The entities that were there or came to be, if the decision was not refused."""
        before, recorded = self.entities(), self.lab.curate.decisions()
        try:
            action()
        except CorderError:
            assert (self.entities(), self.lab.curate.decisions()) == (before, recorded)
            return None
        after = self.entities()
        others = before.keys() - {entity.id for entity in named}
        assert {id: after.get(id) for id in others} == {id: before[id] for id in others}
        return [after[id] for id in after.keys() - others]

    @rule(first=choices, second=choices)
    def merge(self, first, second):
        source = self.pick(first)
        target = self.pick(second, source.type)
        if result := self.decide(
            lambda: self.lab.curate.merge(source.id, target.id), source, target
        ):
            [merged] = result
            assert (merged.id, merged.name) == (target.id, target.name)
            assert merged.mentions >= source.mentions + target.mentions

    @rule(which=choices, alias=choices)
    def split(self, which, alias):
        holders = [entity for entity in self.entities().values() if entity.aliases]
        holder = holders[which % len(holders)]
        name = holder.aliases[alias % len(holder.aliases)]
        if result := self.decide(lambda: self.lab.curate.split(holder.id, name), holder):
            assert all(name not in entity.aliases for entity in result)
            assert {entity.name for entity in result} <= {holder.name, name}

    @rule(which=choices, like=choices, is_new=st.booleans())
    def rename(self, which, like, is_new):
        entity, to = self.pick(which), f"Name {like % 3}" if is_new else self.pick(like).name
        if (
            result := self.decide(lambda: self.lab.curate.rename(entity.id, to), entity)
        ) is not None:
            assert [(e.name, e.type, e.mentions) for e in result] == [
                (to, entity.type, entity.mentions)
            ]

    @rule(which=choices, to=st.sampled_from(ENTITY_TYPES))
    def retype(self, which, to):
        entity = self.pick(which)
        if (
            result := self.decide(lambda: self.lab.curate.retype(entity.id, to), entity)
        ) is not None:
            assert [(e.name, e.type, e.mentions) for e in result] == [
                (entity.name, to, entity.mentions)
            ]

    @rule(first=choices, second=choices)
    def ignore(self, first, second):
        named = self.pick(first), self.pick(second)
        assert self.decide(lambda: self.lab.curate.ignore([one.id for one in named]), *named) == []

    @rule(first=choices, second=choices)
    def unlink(self, first, second):
        one, other = self.pick(first), self.pick(second)
        self.decide(lambda: self.lab.curate.unlink(one.id, other.id))
        assert other.id not in {tie.id for tie in self.lab.related(one.id, limit=0)}

    @precondition(lambda self: not self.has_forgotten)
    @rule(name=st.sampled_from(["Priya Raman", "Wen Okafor", "Karim El-Masri"]))
    def forget(self, name):
        person = self.entities().get(f"person:{name.lower().replace(' ', '-')}")
        if person and person == self.at_first.get(person.id):
            self.has_forgotten = True
            assert self.decide(lambda: self.lab.curate.forget(person.id), person) == []

    @precondition(lambda self: self.lab.curate.decisions())
    @rule(which=choices, times=st.integers(1, 2))
    def undo(self, which, times):
        for _ in range(times):
            if count := len(self.lab.curate.decisions()):
                self.lab.curate.undo(1 + which % count)

    def teardown(self):
        with self.lab as lab:
            shutil.copytree(
                lab.project.folder, self.folder / "clean", ignore=shutil.ignore_patterns(".corder")
            )
            curated = self.network(lab)
            while lab.curate.decisions():
                lab.curate.undo(1)
            assert self.entities() == self.at_first
            for row in lab.cypher(OWNED).rows:
                if row["keys"] or not self.has_forgotten:
                    assert (row["keys"], row["owner"]) == ([f"of {row['id']}"], row["id"])
        empty(self.database)
        with Network(self.folder / "clean") as clean:
            clean.build()
            assert self.network(clean) == curated

    def network(self, lab):
        nodes, links, fragments = graph_contents(self.database)
        ours = [
            (
                labels,
                {
                    key: value
                    for key, value in properties.items()
                    if not key.startswith(("of ", "owner"))
                },
            )
            for labels, properties in nodes
        ]
        return ours, links, fragments, lab.entities(), lab.mentions(), lab.curate.review(0)


def test_decisions_touch_nothing_else_and_equal_a_clean_build(tmp_path, database):
    site = RandomSite(tmp_path / "site", random.Random(1), pages=24).folder
    run_state_machine_as_test(
        lambda: Curating(tmp_path, site, database),
        settings=settings(
            max_examples=6,
            stateful_step_count=14,
            phases=[Phase.generate],
        ),
    )
