"""An entity's displayed name and its id."""

from collections import Counter
from collections.abc import Callable, Sequence

from corder.extract.resolution.clusters import Cluster, ClusterIndex
from corder.extract.resolution.keys import organization_key
from corder.extract.resolution.person_names import (
    PARTICLES,
    PersonName,
    is_handle,
    parse_person,
    turned,
)
from corder.text.acronyms import is_acronym
from corder.text.inflection import singular_phrase
from corder.text.words import name_key


def display_name(cluster: Cluster, index: ClusterIndex) -> str:
    if chosen := _chosen_name(cluster):
        return chosen
    forms = _naming_forms(cluster, index)
    if cluster.type == "person":
        return _person_name(forms, index)
    cased = _best(forms, lambda form: not (form.isupper() and " " in form))
    return _most_used(cased, index)


def assign_ids(clusters: Sequence[Cluster], index: ClusterIndex) -> dict[Cluster, str]:
    """Ids depend on which forms exist, not on their counts. A crowded short id gets longer."""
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


def _chosen_name(cluster: Cluster) -> str:
    return cluster.name or (cluster.listed.name if cluster.listed else "")


def _naming_forms(cluster: Cluster, index: ClusterIndex) -> Sequence[str]:
    if len(cluster.forms) == 1:
        return cluster.forms
    own = [form for form in cluster.forms if form not in cluster.absorbed] or cluster.forms
    if cluster.type == "organization":
        return _best(own, lambda form: len(organization_key(form).split()))
    if cluster.type != "person":
        return _best(own, lambda form: not is_acronym(form))
    own = _best(own, lambda form: parse_person(form).is_full + (" " in form))
    return _best(own, lambda form: form not in index.inverted)


def _best(forms: Sequence[str], merit: Callable[[str], int]) -> list[str]:
    most = max(map(merit, forms))
    return [form for form in forms if merit(form) == most]


def _reading(form: str, index: ClusterIndex) -> PersonName:
    return turned(parse_person(form)) if form in index.inverted else parse_person(form)


def _person_name(forms: Sequence[str], index: ClusterIndex) -> str:
    """The most used name, in its most careful spelling, with the given name first."""
    form = _usual_spelling(forms, index) if forms[1:] else forms[0]
    name = _reading(form, index)
    if is_handle(form) or (name.ordered and "," not in form and not name.is_full):
        return form
    words = [w.title() if w.isupper() and len(name.written) > 1 else w for w in name.written]
    generation = name.generation.upper().replace("JR", "Jr.").replace("SR", "Sr.")
    return " ".join([*words, generation]).strip()


def _usual_spelling(forms: Sequence[str], index: ClusterIndex) -> str:
    uses: Counter[str] = Counter()
    for form in forms:
        uses[parse_person(form).key] += index.counts.get(form, 0)
    used = _best(forms, lambda form: uses[parse_person(form).key])
    plainest = _best(used, lambda form: -len(parse_person(form).key))
    cased = _best(plainest, lambda form: not (form.isupper() or form.islower()))
    accented = _best(cased, lambda form: not form.replace("’", "").isascii())
    return _most_used(accented, index)


def _most_used(forms: Sequence[str], index: ClusterIndex) -> str:
    return min(forms, key=lambda form: (-index.counts.get(form, 0), form))


def _wished_ids(cluster: Cluster, index: ClusterIndex) -> tuple[str, str]:
    chosen = _chosen_name(cluster)
    forms = [chosen] if chosen else _naming_forms(cluster, index)
    if cluster.type == "person":
        names = [parse_person(chosen)] if chosen else [_reading(form, index) for form in forms]
        short, long = min(map(_person_slugs, names), key=lambda s: (len(s[1]), s))
    elif cluster.type == "topic":
        short = long = min(_slug(singular_phrase(form)) for form in forms)
    else:
        short = long = min(map(_slug, forms), key=lambda slug: (len(slug), slug))
    qualifier = f"~{_slug(cluster.qualifier)}" if cluster.qualifier else ""
    return f"{cluster.type}:{short}{qualifier}", f"{cluster.type}:{long}{qualifier}"


def _person_slugs(name: PersonName) -> tuple[str, str]:
    """Without middle names, so that meeting one later changes nothing, and with them."""
    words = name.written
    long = _slug(" ".join(words) + f" {name.generation}")
    if len(words) < 3 or not name.is_full:
        return long, long
    particles = [word for word in words[1:-1] if word.lower() in PARTICLES]
    return _slug(" ".join([words[0], *particles, words[-1]])), long


def _slug(text: str) -> str:
    return name_key(text).replace(" ", "-")
