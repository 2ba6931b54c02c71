"""The first clusters: from the user's lists, the rules of each type, and ties in the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from corder.base.entities import ENTITY_TYPES, LONGEST_NAME, EntityType
from corder.extract.resolution.clusters import KEYS, Cluster, ClusterIndex, combine, qualifier
from corder.extract.resolution.keys import group_by_key, group_organizations
from corder.extract.resolution.people import group_people
from corder.extract.resolution.person_names import parse_person
from corder.extract.resolution.records import Grouping, ListedName, Spellings, TypedName
from corder.text.acronyms import is_acronym
from corder.text.words import fold

_USERS_LIST = "listed"
_WORD = re.compile(r"[^\W_]")
_DEFINED = re.compile(r".+ \(([A-Z]\w*[A-Z])\)")

Link = tuple[str, str]


def cluster_names(
    names: Sequence[TypedName],
    listed: Sequence[ListedName],
    people: Iterable[str],
    links: Iterable[Link],
) -> ClusterIndex:
    """The first clusters. `people` count as people's names, whether or not the site has them."""
    names = [name for name in names if is_name(name.text)]
    counts: Counter[str] = Counter()
    for name in names:
        counts[name.text] += name.count
    index = ClusterIndex(counts)
    for name in names:
        index.rosters[name.text].update(name.rosters)
    _add_listed(index, [entry for entry in listed if is_name(entry.name)])
    for form in sorted(filter(is_name, people)):
        index.spell(form, "person")
    for form, kind in _settle_types(names, index):
        index.spell(form, kind)
    ties = _ties(index, links)
    for kind in ENTITY_TYPES:
        _group(index, kind, ties.keys())
    for short, longs in ties.items():
        _tie(index, short, longs)
    return index


def is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and _WORD.search(text) is not None


def _add_listed(index: ClusterIndex, listed: Sequence[ListedName]) -> None:
    namesakes = defaultdict(list)
    for entry in sorted(listed, key=lambda e: (e.type, e.name, e.homepage, e.groups, e.aliases)):
        namesakes[entry.type, KEYS[entry.type](entry.name)].append(entry)
    for (kind, _), entries in namesakes.items():
        rows = defaultdict(list)
        for entry in entries:
            rows[qualifier(entry.homepage, entry.groups) * (kind == "person")].append(entry)
        for distinction, same in rows.items():
            row = reduce(lambda first, second: combine(first, second) or first, same)
            cluster = Cluster(kind, listed=row, qualifier=distinction * (len(rows) > 1))
            index.add(cluster, filter(is_name, (row.name, *row.aliases)))
            index.rosters[row.name].add(_USERS_LIST)
            for form in cluster.forms:
                index.spell(form, kind)


def _settle_types(names: Sequence[TypedName], index: ClusterIndex) -> list[tuple[str, EntityType]]:
    """Give each string one type: the one that a list gives it, or else its most frequent."""
    listed = [kind for kind in ENTITY_TYPES if index.spellings[kind]]
    ballots = defaultdict(list)
    for name in names:
        if name.text not in index.owners:
            ballots[name.text if is_acronym(name.text) else fold(name.text)].append(name)
    settled = set()
    for same in ballots.values():
        winner = _listed_type(same, listed, index) or _most_frequent_type(same)
        # The lower-case word is not the name that outvoted it: shell is not Shell.
        settled |= {(n.text, winner) for n in same if n.type != "topic" or _stays(n.text, winner)}
    return sorted(settled)


def _listed_type(
    names: Sequence[TypedName], kinds: Sequence[EntityType], index: ClusterIndex
) -> EntityType | None:
    for kind in kinds:
        if any(index.alike(name.text, kind) for name in names):
            return kind
    return None


def _most_frequent_type(names: Sequence[TypedName]) -> EntityType:
    if len(names) == 1:
        return names[0].type
    return max(ENTITY_TYPES, key=lambda kind: sum(n.count + 1e-9 for n in names if n.type == kind))


def _stays(topic: str, winner: EntityType) -> bool:
    return winner == "topic" or not topic.islower()


def _ties(index: ClusterIndex, links: Iterable[Link]) -> dict[str, list[str]]:
    """Each acronym or handle, with the names that the text gives for it."""
    known = {f for keys in index.spellings.values() for forms in keys.values() for f in forms}
    defined = [(found[1], form) for form in known if (found := _DEFINED.fullmatch(form))]
    ties = defaultdict(set)
    for pair in (*links, *defined):
        short, long = sorted(pair, key=lambda form: (form[:1] != "@", " " in form, len(form), form))
        if short in known and long in known and short != long:
            ties[short].add(long)
    return {short: sorted(ties[short]) for short in sorted(ties)}


def _group(index: ClusterIndex, kind: EntityType, tied: Iterable[str]) -> None:
    spellings = index.spellings[kind]
    # What the user or the text has explained must not draw other names to it.
    explained = {KEYS[kind](form) for form in tied if is_acronym(form)}
    explained.update(_short_aliases(index, kind))
    open_keys = {key: forms for key, forms in spellings.items() if key not in explained}
    if kind == "person":
        grouping = group_people(open_keys, index.counts, index.rosters)
    else:
        grouping = (group_organizations if kind == "organization" else group_by_key)(open_keys)
    grouping.groups += [[key] for key in spellings if key in explained]
    for keys in grouping.groups:
        _place(index, kind, [spellings[key] for key in keys])
    _note(index, kind, grouping, spellings)


def _short_aliases(index: ClusterIndex, kind: EntityType) -> Iterator[str]:
    for key, forms in index.spellings[kind].items():
        owners = index.owners.get(forms[0])
        if owners and all(owner.listed and owner.listed.name not in forms for owner in owners):
            form = forms[0]
            if is_acronym(form) or (kind == "person" and not parse_person(form).is_full):
                yield key


def _place(index: ClusterIndex, kind: EntityType, group: Sequence[list[str]]) -> None:
    """Make a group a cluster, or give it to the listed entities that it holds."""
    every = [form for forms in group for form in forms]
    listed = [] if index.owners.keys().isdisjoint(every) else _listed_owners(index, kind, every)
    if not listed:
        index.add(Cluster(kind), every)
        return
    for forms in group:
        owners = _listed_owners(index, kind, forms) or listed
        for form in [form for form in forms if form not in index.owners]:
            if len(owners) == 1:
                index.add(owners[0], [form])
            else:
                index.share(form, owners)


def _listed_owners(index: ClusterIndex, kind: EntityType, forms: Iterable[str]) -> list[Cluster]:
    owners = [c for form in forms for c in index.owners.get(form, ()) if c.type == kind]
    return list(dict.fromkeys(owners))


def _note(index: ClusterIndex, kind: EntityType, grouping: Grouping, spellings: Spellings) -> None:
    for key, others in grouping.shared.items():
        if _listed_owners(index, kind, spellings[key]):
            _place(index, kind, [spellings[key]])
            continue
        owners = _listed_owners(index, kind, [spellings[other][0] for other in others])
        for form in spellings[key]:
            index.share(form, owners)
    index.inverted.update(form for key in grouping.inverted for form in spellings[key])
    index.merge_candidates += [
        (spellings[a][0], spellings[b][0], why) for a, b, why in grouping.merge_candidates
    ]


def _tie(index: ClusterIndex, short: str, longs: Sequence[str]) -> None:
    """Join a short form to the one entity that the text gives for it, or share it among several."""
    meant = list(dict.fromkeys(cluster for long in longs for cluster in index.owners[long]))
    if short[0] == "@":
        meant = [cluster for cluster in meant if cluster.type == "person"]
    owners = index.owners[short]
    if not meant or len(owners) != 1 or owners[0] in meant:
        return
    own = owners[0]
    if own.listed:
        if len(meant) == 1 and not meant[0].listed:
            index.merge(meant[0], own)
    elif len(meant) == 1:
        index.merge(own, meant[0])
    elif not any(" " in form for form in own.forms):
        for form in list(own.forms):
            index.share(form, meant)
