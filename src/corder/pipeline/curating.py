"""The decisions that a user's request comes to. One that would not do what was asked is refused."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import combinations

from msgspec.structs import replace

from corder.analysis.lookup import entity_to_decide_on
from corder.base.entities import EntityType
from corder.base.errors import Advice, CorderError, StaleError, UsageError
from corder.extract.curation.decisions import (
    Curation,
    Decision,
    Forget,
    Ignore,
    Merge,
    Rename,
    Retype,
    Split,
    Unlink,
)
from corder.extract.curation.file import checked
from corder.extract.curation.resolver import Cluster, Resolver
from corder.store.corpus import Corpus
from corder.text.cleaning import tidy


class Request:
    """One command's changes to the curation. They are applied together or not at all."""

    def __init__(self, corpus: Corpus, curation: Curation) -> None:
        self._corpus = corpus
        self._resolver = Resolver(corpus.site_model(), curation.decisions)
        self._made = datetime.now(UTC).isoformat(timespec="milliseconds")
        self.decisions = list(curation.decisions)
        self.changed: list[Decision] = []
        """Those that were added, or else taken back."""

    def merge(self, names: Sequence[str], into: str) -> None:
        target = self._cluster(into)
        other = self._resolver.reference(target)
        shared = [name for name in names if self._resolver.origins.sharing(name)]
        for cluster in self._clusters([name for name in names if name not in shared], shared):
            if (cluster.type == "person") != (target.type == "person"):
                raise CorderError(
                    f"{cluster.name} is {_a(cluster.type)}, and {target.name} is {_a(target.type)}."
                    " If they are one, retype the wrong one first."
                )
            entity = self._resolver.reference(cluster)
            decision = Merge(cluster.name, target.name, entity=entity, other=other)
            self.add(decision, f"“{names[0]}” and “{into}” are one entity already: {target.name}.")
        for name in shared:
            self.add(Merge(name, target.name, other=other))

    def split(self, names: Sequence[str]) -> None:
        """Take aliases out of their entities, or record that the entities are different."""
        if len(names) == 2 and (shared := [n for n in names if self._resolver.origins.sharing(n)]):
            holder = self._cluster(next(name for name in names[::-1] if name != shared[0]))
            decision = Split(shared[0], holder.name, other=self._resolver.reference(holder))
            self.add(decision, f"“{shared[0]}” never stands for {holder.name}.")
            return
        aliases = self._resolver.spellings(self._cluster(names[0]))[1:] if names else []
        clusters = self._clusters([*names[:1], *(n for n in names[1:] if n not in aliases)])
        if len(clusters) == 1:
            for alias in self._aliases(names, clusters[0]):
                self._split_off(alias, clusters[0])
        for one, other in combinations(clusters, 2):
            first, second = map(self._resolver.reference, (one, other))
            decision = Split(one.name, other.name, entity=first, other=second)
            self.add(decision, f"{one.name} and {other.name} are known to be different already.")

    def unlink(self, name: str, others: Sequence[str]) -> None:
        cluster = self._cluster(name)
        for other in self._clusters(others):
            first, second = map(self._resolver.reference, (cluster, other))
            decision = Unlink(cluster.name, other.name, entity=first, other=second)
            self.add(decision, f"{cluster.name} has no tie to {other.name} that could be wrong.")

    def mark_wrong(self, name: str, wrong: Sequence[str], right: Sequence[str]) -> None:
        """Unlink an entity from some others, and take back what unlinked it from the rest."""
        cluster = self._cluster(name)
        unlinks = {
            (one, other): decision
            for decision in self.decisions
            if isinstance(decision, Unlink)
            for first in self._resolver.find(decision.name, decision.entity)
            for second in self._resolver.find(decision.apart_from, decision.other)
            for one, other in ((first, second), (second, first))
        }
        taken_back = [unlinks.get((cluster, self._cluster(other))) for other in right]
        self.decisions = [one for one in self.decisions if one not in taken_back]
        if new := [other for other in wrong if (cluster, self._cluster(other)) not in unlinks]:
            self.unlink(name, new)

    def rename(self, name: str, to: str) -> None:
        cluster, to = self._cluster(name), tidy(to)
        decision = Rename(cluster.name, to, entity=self._resolver.reference(cluster))
        checked(decision)  # Only a name has an id.
        new_id = self._new_id(cluster, cluster.type, to)
        self.add(replace(decision, new_id=new_id), f"It is called {to} already.")

    def retype(self, names: Sequence[str], to: EntityType) -> None:
        for cluster in self._clusters(names):
            new_id = self._new_id(cluster, to, cluster.name)
            decision = Retype(cluster.name, to, new_id, entity=self._resolver.reference(cluster))
            self.add(decision, f"{cluster.name} is {_a(to)} already.")

    def ignore(self, names: Sequence[str]) -> None:
        for cluster in self._clusters(names, is_removal=True):
            self.add(Ignore(cluster.name, entity=self._resolver.reference(cluster)))

    def forget(self, names: Sequence[str]) -> None:
        from corder.extract.curation.suppression import filled_in

        clusters = self._clusters(names, is_removal=True)
        gone = {cluster.id for cluster in clusters}
        others = [one.entity for one in self._corpus.entities() if one.entity.id not in gone]
        for cluster in clusters:
            if cluster.type != "person":
                raise CorderError(
                    f"{cluster.name} is {_a(cluster.type)}, and only people are forgotten. Ignore "
                    "it, or retype it first."
                )
            self.add(filled_in(Forget(cluster.name), [cluster], self._resolver, others))

    def undo(self, which: Sequence[int | str]) -> None:
        """Take back decisions by number or by key. With none, those of the last request."""
        if not self.decisions:
            raise CorderError("There is nothing to undo: no decision has been made.")
        places = set(map(self._place, which)) or set(self._last_request())
        self.changed = [self.decisions[at] for at in sorted(places)]
        self.decisions = [one for at, one in enumerate(self.decisions) if at not in places]

    def add(self, decision: Decision, refusal: str = "That would change nothing.") -> None:
        decision = checked(replace(decision, made=self._made))
        if not self._resolver.apply(decision):
            raise CorderError(refusal)
        self.decisions.append(decision)
        self.changed.append(decision)

    def _clusters(
        self, names: Sequence[str], besides: Sequence[str] = (), is_removal: bool = False
    ) -> list[Cluster]:
        if not (names or besides):
            raise UsageError("Give at least one name.")
        return list(dict.fromkeys(self._cluster(name, is_removal) for name in names))

    def _cluster(self, name: str, is_removal: bool = False) -> Cluster:
        entity = entity_to_decide_on(self._corpus, name, is_removal)
        known = entity.origin in self._resolver.origins.entities
        if not known or (cluster := self._resolver.cluster(entity.origin)).id != entity.id:
            raise StaleError(
                f"An edit in curation.toml concerns {entity.name}, and is not in the network yet.",
                Advice("Run {} first.", "refresh"),
            )
        return cluster

    def _aliases(self, names: Sequence[str], cluster: Cluster) -> list[str]:
        _, *aliases = self._resolver.spellings(cluster)
        if named := [name for name in map(tidy, names) if name in aliases]:
            # Of two aliases, the second only says where the first is.
            return named[:1] if len(names) == 2 else named
        listed = "; ".join(aliases) or "none"
        raise CorderError(f"Name the alias to take out of {cluster.name}. Its aliases: {listed}.")

    def _split_off(self, alias: str, cluster: Cluster) -> None:
        resolver, refusal = self._resolver, f"{cluster.name} has no spelling left but “{alias}”."
        owners = [one for one in cluster.origins if resolver.origins.has_any(one, [alias])]
        if not owners:
            raise CorderError(f"No document writes “{alias}”. It is a name that a decision gave.")
        owner = resolver.reference(cluster, owners[0])
        if owners[0] != cluster.origins[0] and alias == owner.spellings[0]:
            # It was merged in, so all of it leaves.
            entity, other = replace(owner, shown=alias), resolver.reference(cluster)
            self.add(Split(alias, cluster.name, entity=entity, other=other), refusal)
        else:
            new_id = resolver.free_id(cluster.type, alias)
            self.add(Split(alias, cluster.name, new_id, other=owner), refusal)

    def _new_id(self, cluster: Cluster, type: EntityType, name: str) -> str:
        return self._resolver.free_id(type, name, cluster.origins[0])

    def _place(self, which: int | str) -> int:
        count = len(self.decisions)
        if isinstance(which, int):
            if not 1 <= which <= count:
                raise CorderError(f"There is no decision {which}. Choose from 1 to {count}.")
            return which - 1
        if not (places := [at for at, one in enumerate(self.decisions) if one.key == which]):
            raise StaleError("That decision is not there. It may have been undone already.")
        return places[-1]

    def _last_request(self) -> Iterator[int]:
        made = self.decisions[-1].made
        yield len(self.decisions) - 1
        yield from (at for at, one in enumerate(self.decisions) if made and one.made == made)


def _a(type: EntityType) -> str:
    return f"{'an' if type == 'organization' else 'a'} {type}"
