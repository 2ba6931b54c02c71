"""The entries of the suppression list: making one, and adding what the site later writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from corder.base.entities import Entity
from corder.extract.curation.decisions import Curation, Decision, Forget
from corder.extract.curation.model import curated_model
from corder.extract.curation.redaction import Redactor
from corder.extract.curation.resolver import Cluster, Resolver
from corder.extract.ner.casing import is_coined
from corder.extract.resolution.clusters import wished_ids
from corder.extract.resolution.person_names import parse_person
from corder.extract.resolution.records import ListedName
from corder.extract.site_model import SiteModel
from corder.text.wordlists import word_set
from corder.text.words import name_key


def filled_in(
    decision: Forget,
    clusters: Sequence[Cluster],
    resolver: Resolver,
    others: Iterable[Entity],
) -> Forget:
    """The decision, with all spellings of these clusters, and those of the others to spare."""
    origins = [origin for cluster in clusters for origin in cluster.origins]
    ids = (*(cluster.id for cluster in clusters), *origins)
    written = (text for cluster in clusters for text in resolver.spellings(cluster))
    spellings = dict.fromkeys([*decision.spellings, *written])
    homepages = (resolver.origins.entities[origin].homepage for origin in origins)
    entry = replace(
        decision,
        aliases=tuple(text for text in spellings if text != decision.name),
        ids=tuple(dict.fromkeys(ids)) or wished_ids("person", decision.name)[:1],
        homepage=next(filter(None, homepages), ""),
    )
    words = _words(spellings)
    alike = [one for one in others if not words.isdisjoint(_words((one.name, *one.aliases)))]
    people = [text for one in alike if one.type == "person" for text in (one.name, *one.aliases)]
    things = [text for one in alike if one.type != "person" for text in (one.name, *one.aliases)]
    unrelated = _unrelated(things, entry, words - _words(people), words)
    return replace(entry, namesakes=tuple(sorted(set(people))), unrelated=tuple(sorted(unrelated)))


def _unrelated(names: Iterable[str], person: Forget, own: set[str], words: set[str]) -> set[str]:
    """The names that share a word with a person and are not named after them.

    `own` are those of the person's `words` that nobody else bears.
    """
    redact, heads = Redactor((person,)), word_set("eponym-heads")

    def is_named_after(name: str) -> bool:
        parts = name_key(name).split()
        is_eponym = not heads.isdisjoint(parts) or any(map(is_coined, own.intersection(parts)))
        return redact.covers(name) or (is_eponym and bool(own & {*parts}) and redact.alters(name))

    return {name for name in names if words & _words([name]) and not is_named_after(name)}


def _words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in name_key(name).split() if len(word) > 1}


def completed(
    curation: Curation, model: SiteModel, variants: Mapping[str, Iterable[str]]
) -> Curation:
    """The curation, with hand-written entries filled in and new `variants` added to their keys."""
    decisions = list(curation.decisions)
    for at, one in enumerate(decisions):
        if isinstance(one, Forget) and not one.ids:
            decisions[at] = _filled_in_by_name(one, model, decisions[:at])
        elif isinstance(one, Forget) and one.key in variants:
            new = sorted(set(variants[one.key]) - set(one.spellings))
            decisions[at] = replace(one, aliases=(*one.aliases, *new))
    return Curation(tuple(decisions))


def _filled_in_by_name(decision: Forget, model: SiteModel, earlier: Sequence[Decision]) -> Forget:
    resolver = Resolver(model, earlier)
    # An initial may since have come to fit somebody else, who is not to be forgotten.
    names = [decision.name, *(text for text in decision.aliases if parse_person(text).is_full)]
    found = [cluster for name in names for cluster in resolver.find(name)]
    found += [c for c in resolver.clusters.values() if decision.name in c.chosen_names]
    found = found or resolver.find(wished_ids("person", decision.name)[0])
    clusters = list(dict.fromkeys(found))
    gone, given = {cluster.id for cluster in clusters}, set(decision.spellings)
    others = (
        entity
        for id, entity in curated_model(model, resolver).entities.items()
        if id not in gone and (entity.name not in given or decision.name.startswith("person:"))
    )
    return filled_in(decision, clusters, resolver, others)


def redacted_rows(listed: Iterable[ListedName], redact: Redactor) -> Iterator[ListedName]:
    """The user's lists, less what is named after forgotten people. Resolution drops their rows."""
    for row in listed:
        if row.type != "person":
            if redact.alters(row.name):
                continue
            row = replace(row, aliases=tuple(a for a in row.aliases if not redact.alters(a)))
        yield replace(row, groups=tuple(map(redact, row.groups)), homepage=redact(row.homepage))
