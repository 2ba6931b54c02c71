"""The first clusters: from the user's lists, the rules of each type, and ties in the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from corder.base.entities import ENTITY_TYPES, LONGEST_NAME, EntityType
from corder.extract.lists.records import ListedName
from corder.extract.variants.people import parse_person
from corder.extract.variants.records import Candidate, Grouping, Spellings
from corder.extract.variants.roster import KEYS, Cluster, Roster, combine
from corder.extract.variants.same_person import group_people
from corder.extract.variants.things import group_by_key, group_organizations, is_acronym
from corder.extract.words import fold, name_key

_RULES = {"person": group_people, "organization": group_organizations}
_WORD = re.compile(r"[^\W_]")
_DEFINED = re.compile(r".+ \(([A-Z]\w*[A-Z])\)")

Link = tuple[str, str]


def gather(
    names: Sequence[Candidate],
    listed: Sequence[ListedName],
    people: Iterable[str],
    links: Iterable[Link],
) -> Roster:
    """`people` are names that count as a person's, whether or not the site writes them."""
    names = [name for name in names if is_name(name.text)]
    counts: Counter[str] = Counter()
    for name in names:
        counts[name.text] += name.count
    roster = Roster(counts)
    _add_listed(roster, [entry for entry in listed if is_name(entry.name)])
    for form in sorted(filter(is_name, people)):
        roster.spell(form, "person")
    for form, kind in _settle_types(names, roster):
        roster.spell(form, kind)
    ties = _ties(roster, links)
    for kind in ENTITY_TYPES:
        _group(roster, kind, ties.keys())
    for short, longs in ties.items():
        _tie(roster, short, longs)
    return roster


def is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and _WORD.search(text) is not None


def _add_listed(roster: Roster, listed: Sequence[ListedName]) -> None:
    namesakes = defaultdict(list)
    for entry in sorted(listed, key=lambda e: (e.type, e.name, e.homepage, e.groups, e.aliases)):
        namesakes[entry.type, KEYS[entry.type](entry.name)].append(entry)
    for (kind, _), entries in namesakes.items():
        rows = defaultdict(list)
        for entry in entries:
            rows[_distinction(entry)].append(entry)
        for distinction, same in rows.items():
            row = reduce(lambda first, second: combine(first, second) or first, same)
            cluster = Cluster(kind, listed=row, qualifier=distinction * (len(rows) > 1))
            roster.add(cluster, filter(is_name, (row.name, *row.aliases)))
            for form in cluster.forms:
                roster.spell(form, kind)


def _distinction(entry: ListedName) -> str:
    """Rows with one name are one entity, unless they are people with different pages or groups."""
    if entry.type != "person":
        return ""
    return name_key(entry.homepage.rpartition("://")[2] or " ".join(sorted(entry.groups)))


def _settle_types(names: Sequence[Candidate], roster: Roster) -> list[tuple[str, EntityType]]:
    """Give each string one type: the one that a list gives it, or else its most frequent."""
    listed = [kind for kind in ENTITY_TYPES if roster.spellings[kind]]
    ballots = defaultdict(list)
    for name in names:
        if name.text not in roster.owners:
            ballots[name.text if is_acronym(name.text) else fold(name.text)].append(name)
    settled = set()
    for same in ballots.values():
        winner = _listed_type(same, listed, roster) or _most_frequent_type(same)
        # The lower-case word is not the name that outvoted it: shell is not Shell.
        settled |= {(n.text, winner) for n in same if n.type != "topic" or _stays(n.text, winner)}
    return sorted(settled)


def _listed_type(
    names: Sequence[Candidate], kinds: Sequence[EntityType], roster: Roster
) -> EntityType | None:
    for kind in kinds:
        if any(roster.alike(name.text, kind) for name in names):
            return kind
    return None


def _most_frequent_type(names: Sequence[Candidate]) -> EntityType:
    if len(names) == 1:
        return names[0].type
    return max(ENTITY_TYPES, key=lambda kind: sum(n.count + 1e-9 for n in names if n.type == kind))


def _stays(topic: str, winner: EntityType) -> bool:
    return winner == "topic" or not topic.islower()


def _ties(roster: Roster, links: Iterable[Link]) -> dict[str, list[str]]:
    """Each acronym or handle, with the names that the text gives for it."""
    known = {f for keys in roster.spellings.values() for forms in keys.values() for f in forms}
    defined = [(found[1], form) for form in known if (found := _DEFINED.fullmatch(form))]
    ties = defaultdict(set)
    for pair in (*links, *defined):
        short, long = sorted(pair, key=lambda form: (form[:1] != "@", " " in form, len(form), form))
        if short in known and long in known and short != long:
            ties[short].add(long)
    return {short: sorted(ties[short]) for short in sorted(ties)}


def _group(roster: Roster, kind: EntityType, tied: Iterable[str]) -> None:
    spellings = roster.spellings[kind]
    # What the user or the text has explained must not draw other names to it.
    explained = {KEYS[kind](form) for form in tied if is_acronym(form)}
    explained.update(_short_aliases(roster, kind))
    open_keys = {key: forms for key, forms in spellings.items() if key not in explained}
    grouping = _RULES.get(kind, group_by_key)(open_keys, roster.counts)
    grouping.groups += [[key] for key in spellings if key in explained]
    for keys in grouping.groups:
        _place(roster, kind, [spellings[key] for key in keys])
    _note(roster, kind, grouping, spellings)


def _short_aliases(roster: Roster, kind: EntityType) -> Iterator[str]:
    for key, forms in roster.spellings[kind].items():
        owners = roster.owners.get(forms[0])
        if owners and all(owner.listed and owner.listed.name not in forms for owner in owners):
            form = forms[0]
            if is_acronym(form) or (kind == "person" and not parse_person(form).is_full):
                yield key


def _place(roster: Roster, kind: EntityType, group: Sequence[list[str]]) -> None:
    """Make a group a cluster, or give it to the listed entities that it holds."""
    every = [form for forms in group for form in forms]
    listed = [] if roster.owners.keys().isdisjoint(every) else _listed_owners(roster, kind, every)
    if not listed:
        roster.add(Cluster(kind), every)
        return
    for forms in group:
        owners = _listed_owners(roster, kind, forms) or listed
        for form in [form for form in forms if form not in roster.owners]:
            if len(owners) == 1:
                roster.add(owners[0], [form])
            else:
                roster.share(form, owners)


def _listed_owners(roster: Roster, kind: EntityType, forms: Iterable[str]) -> list[Cluster]:
    owners = [c for form in forms for c in roster.owners.get(form, ()) if c.type == kind]
    return list(dict.fromkeys(owners))


def _note(roster: Roster, kind: EntityType, grouping: Grouping, spellings: Spellings) -> None:
    for key, others in grouping.shared.items():
        if _listed_owners(roster, kind, spellings[key]):
            _place(roster, kind, [spellings[key]])
            continue
        owners = _listed_owners(roster, kind, [spellings[other][0] for other in others])
        for form in spellings[key]:
            roster.share(form, owners)
    roster.inverted.update(form for key in grouping.inverted for form in spellings[key])
    roster.doubts += [(spellings[a][0], spellings[b][0], why) for a, b, why in grouping.doubts]


def _tie(roster: Roster, short: str, longs: Sequence[str]) -> None:
    """Join a short form to the one entity that the text gives for it, or share it among several."""
    meant = list(dict.fromkeys(cluster for long in longs for cluster in roster.owners[long]))
    if short[0] == "@":
        meant = [cluster for cluster in meant if cluster.type == "person"]
    owners = roster.owners[short]
    if not meant or len(owners) != 1 or owners[0] in meant:
        return
    own = owners[0]
    if own.listed:
        if len(meant) == 1 and not meant[0].listed:
            roster.merge(meant[0], own)
    elif len(meant) == 1:
        roster.merge(own, meant[0])
    elif not any(" " in form for form in own.forms):
        for form in list(own.forms):
            roster.share(form, meant)
