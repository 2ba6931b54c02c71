"""Clusters of written forms, which can merge, and the name and id that each gets."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from corder.base.entities import ENTITY_TYPES, EntityType
from corder.extract.resolution.keys import organization_key, project_key, topic_key
from corder.extract.resolution.person_names import (
    PARTICLES,
    PersonName,
    is_handle,
    parse_person,
    person_key,
    turned,
)
from corder.extract.resolution.records import ListedName, Spellings
from corder.text.acronyms import is_acronym
from corder.text.inflection import singular_phrase
from corder.text.words import name_key

KEYS: dict[EntityType, Callable[[str], str]] = {
    "person": person_key,
    "organization": organization_key,
    "project": project_key,
    "topic": topic_key,
}


@dataclass(eq=False, slots=True)
class Cluster:
    type: EntityType
    forms: list[str] = field(default_factory=list)
    """Its own forms. Those that it merely may be meant by are in `ClusterIndex.owners` alone."""
    listed: ListedName | None = None
    qualifier: str = ""
    """The end of its id, if it has a listed namesake."""
    absorbed: frozenset[str] = frozenset()
    """Forms that a link brought in, and that do not name it."""


class ClusterIndex:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.owners: dict[str, list[Cluster]] = {}
        self.spellings: dict[EntityType, Spellings] = {kind: {} for kind in ENTITY_TYPES}
        self.rosters: dict[str, set[str]] = defaultdict(set)
        """For each form, the lists of different people that it stands on."""
        self.inverted: set[str] = set()
        self.merge_candidates: list[tuple[str, str, str]] = []
        """Two forms and a reason."""
        self._shared: dict[Cluster, list[str]] = defaultdict(list)

    def clusters(self) -> list[Cluster]:
        return list(dict.fromkeys(c for owners in self.owners.values() for c in owners))

    def spell(self, form: str, kind: EntityType) -> None:
        forms = self.spellings[kind].setdefault(KEYS[kind](form), [])
        if form not in forms:
            forms.append(form)

    def alike(self, name: str, kind: EntityType) -> list[str]:
        """The known forms that differ from this name in nothing that matters."""
        return self.spellings[kind].get(KEYS[kind](name), [])

    def find(self, name: str) -> list[Cluster]:
        """What a name may stand for, even if the site now spells it a little differently."""
        if name in self.owners:
            return self.owners[name]
        forms = (form for kind in ENTITY_TYPES for form in self.alike(name, kind))
        return next((self.owners[form] for form in forms if form in self.owners), [])

    def add(self, cluster: Cluster, forms: Iterable[str]) -> None:
        for form in forms:
            owners = self.owners.setdefault(form, [])
            if cluster not in owners:
                owners.append(cluster)
                cluster.forms.append(form)

    def share(self, form: str, clusters: Iterable[Cluster]) -> None:
        """Let a form stand for any of these clusters, and belong to none."""
        for owner in self.owners.get(form, ()):
            if form in owner.forms:
                owner.forms.remove(form)
        self.owners[form] = list(dict.fromkeys(clusters))
        for cluster in self.owners[form]:
            self._shared[cluster].append(form)

    def merge(self, cluster: Cluster, into: Cluster) -> None:
        if cluster is into:
            return
        for form in (*cluster.forms, *self._shared.pop(cluster, ())):
            owners = (into if owner is cluster else owner for owner in self.owners[form])
            self.owners[form] = list(dict.fromkeys(owners))
            self._shared[into].append(form)
        brought = [form for form in cluster.forms if form not in into.forms]
        into.forms += brought
        into.absorbed = into.absorbed.union(brought)
        into.listed = combine(into.listed, cluster.listed)


def combine(first: ListedName | None, second: ListedName | None) -> ListedName | None:
    """Two rows of the user's lists as one, under the first one's name."""
    if first is None or second is None:
        return first or second
    return ListedName(
        type=first.type,
        name=first.name,
        aliases=tuple(dict.fromkeys((*first.aliases, second.name, *second.aliases))),
        homepage=first.homepage or second.homepage,
        groups=tuple(dict.fromkeys(first.groups + second.groups)),
        broader=tuple(dict.fromkeys(first.broader + second.broader)),
        title=first.title or second.title,
        email=first.email or second.email,
        is_inferred=first.is_inferred and second.is_inferred,
    )


def display_name(cluster: Cluster, index: ClusterIndex) -> str:
    if cluster.listed:
        return cluster.listed.name
    forms = _naming_forms(cluster, index)
    if cluster.type == "person":
        return _person_name(forms, cluster.forms, index)
    cased = _best(forms, lambda form: not (form.isupper() and " " in form))
    name = _most_used(cased, index)
    # Google is not called "Google Group" for one such mention.
    short = name.rpartition(" ")[0]
    is_usual = short in cluster.forms and index.counts.get(short, 0) > 2 * index.counts.get(name, 0)
    return short if is_usual else name


def assign_ids(clusters: Sequence[Cluster], index: ClusterIndex) -> dict[Cluster, str]:
    """Each cluster's id, from its forms and not their counts. A crowded short id gets longer."""
    wishes = {cluster: _wished_ids(cluster, index) for cluster in clusters}
    wanted = Counter(short for short, _ in wishes.values())
    ids = {c: short for c, (short, _) in wishes.items() if wanted[short] == 1}
    taken = set(ids.values())
    crowded = [cluster for cluster in clusters if cluster not in ids]
    for cluster in sorted(crowded, key=lambda c: (not c.listed, wishes[c], sorted(c.forms))):
        chosen, number = wishes[cluster][1], 1
        while chosen in taken:
            number += 1
            chosen = f"{wishes[cluster][1]}~{number}"
        ids[cluster] = chosen
        taken.add(chosen)
    return ids


def wished_ids(type: EntityType, name: str) -> tuple[str, str]:
    """The id for an entity with this name, and a longer one for when that is taken."""
    if type == "person":
        short, long = _person_slugs(parse_person(name))
    else:
        short = long = _slug(singular_phrase(name) if type == "topic" else name)
    return f"{type}:{short}", f"{type}:{long}"


def qualifier(homepage: str, groups: Iterable[str]) -> str:
    """What tells a listed person's id from a namesake's: their homepage, or else their groups."""
    slug = _slug(homepage.rpartition("://")[2] or " ".join(sorted(groups)))
    return slug and f"~{slug}"


def _naming_forms(cluster: Cluster, index: ClusterIndex) -> Sequence[str]:
    if len(cluster.forms) == 1:
        return cluster.forms
    own = [form for form in cluster.forms if form not in cluster.absorbed] or cluster.forms
    if cluster.type == "organization":
        return _best(own, lambda form: len(organization_key(form).split()))
    if cluster.type != "person":
        return _best(own, lambda form: not is_acronym(form))
    own = _best(cluster.forms, lambda form: parse_person(form).is_full + (" " in form))
    return _best(own, lambda form: form not in index.inverted)


def _best(forms: Sequence[str], merit: Callable[[str], int]) -> list[str]:
    most = max(map(merit, forms))
    return [form for form in forms if merit(form) == most]


def _reading(form: str, index: ClusterIndex) -> PersonName:
    return turned(parse_person(form)) if form in index.inverted else parse_person(form)


def _person_name(forms: Sequence[str], every: Sequence[str], index: ClusterIndex) -> str:
    """The most used name, in its most careful spelling, with the given name first."""
    form = _usual_spelling(forms, every, index) if forms[1:] else forms[0]
    name = _reading(form, index)
    # In South India a name may end in an initial, as "Kiran Kumar K" does.
    is_as_written = not name.is_full or (form[-2:-1] == " " and form[-1].isupper())
    if is_handle(form) or (name.ordered and "," not in form and is_as_written):
        return form
    words = [w.title() if w.isupper() and len(name.written) > 1 else w for w in name.written]
    generation = name.generation.upper().replace("JR", "Jr.").replace("SR", "Sr.")
    return " ".join([*words, generation]).strip()


def _usual_spelling(forms: Sequence[str], every: Sequence[str], index: ClusterIndex) -> str:
    """The one of `forms` whose words are used most among `every` form, in either order."""
    uses: Counter[str] = Counter()
    for form in every:
        uses[_reading(form, index).key] += index.counts.get(form, 0)
    used = _best(forms, lambda form: uses[_reading(form, index).key])
    plainest = _best(used, lambda form: -len(parse_person(form).key))
    cased = _best(plainest, lambda form: not (form.isupper() or form.islower()))
    accented = _best(cased, lambda form: not form.replace("’", "").isascii())
    return _most_used(accented, index)


def _most_used(forms: Sequence[str], index: ClusterIndex) -> str:
    return min(forms, key=lambda form: (-index.counts.get(form, 0), form))


def _wished_ids(cluster: Cluster, index: ClusterIndex) -> tuple[str, str]:
    kind = cluster.type
    if cluster.listed:
        short, long = wished_ids(kind, cluster.listed.name)
    elif kind == "person":
        names = (_reading(form, index) for form in _naming_forms(cluster, index))
        slugs = min(map(_person_slugs, names), key=lambda s: (len(s[1]), s))
        short, long = (f"person:{slug}" for slug in slugs)
    else:
        ids = (wished_ids(kind, form)[0] for form in _naming_forms(cluster, index))
        short = long = min(ids, key=lambda id: (kind != "topic" and len(id), id))
    return short + cluster.qualifier, long + cluster.qualifier


def _person_slugs(name: PersonName) -> tuple[str, str]:
    """A name's slug without middle names, so that meeting one changes nothing, and with them."""
    words = name.written
    long = _slug(" ".join(words) + f" {name.generation}")
    if len(words) < 3 or not name.is_full:
        return long, long
    particles = [word for word in words[1:-1] if word.lower() in PARTICLES]
    return _slug(" ".join([words[0], *particles, words[-1]])), long


def _slug(text: str) -> str:
    return name_key(text).replace(" ", "-")
