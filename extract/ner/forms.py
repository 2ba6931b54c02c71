"""The gazetteer of the resolved entities: every form to look for, and how strictly."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from corder.base.entities import Entity
from corder.extract.ner.casing import CaseStats, casing_of
from corder.extract.ner.gazetteer import Casing, Form, Gazetteer, Homepage, Rank, ShortName
from corder.extract.resolution.keys import topic_key
from corder.extract.resolution.person_names import NameParts, name_parts
from corder.extract.resolution.records import Resolution
from corder.text.inflection import plural, singular
from corder.text.words import fold


def make_gazetteer(
    joined: Resolution, rejected: Iterable[str], usage: CaseStats, webmasters: Iterable[str]
) -> Gazetteer:
    entities = joined.entities
    forms = [make_form(text, [entities[id] for id in ids]) for text, ids in joined.forms.items()]
    known = set(map(fold, joined.forms))
    people = _full_names(entities.values())
    forms += _inflected(entities.values(), known)
    forms += [*_rewritten(people, entities, known), *_blockers(rejected, forms, known)]
    others = {form.text for form in forms if not _is_personal(form)} | usage.impersonal
    return Gazetteer(
        forms=tuple(sorted(forms, key=lambda form: (form.text, form.entities))),
        short_names={id: _short_names(parts, others, usage) for id, parts in people.items()},
        homepages=_homepages(entities.values()),
        webmasters=tuple(sorted(set(webmasters))),
    )


def make_form(text: str, meanings: Sequence[Entity]) -> Form:
    ids = tuple([entity.id for entity in meanings])
    kind = meanings[0].type if meanings else None
    decided = not meanings or any(entity.listed for entity in meanings)
    if kind == "topic":
        rank = Rank.TOPIC
    else:
        # A listed "Ida" must not take the first name out of "Ida Brekke".
        rank = Rank.DECIDED if decided and (kind != "person" or " " in text) else Rank.NAME
    if text[0] == "@" and any(fold(text[1:]) in fold(one.name).split() for one in meanings):
        return Form(text, ids, Casing.MARKED, rank)  # Without the "@", it is anyone's name.
    return Form(text, ids, casing_of(text, kind, decided), rank)


def _full_names(entities: Iterable[Entity]) -> dict[str, NameParts]:
    people = {entity.id: name_parts(entity.name) for entity in entities if entity.type == "person"}
    return {id: people[id] for id in sorted(people) if people[id].given}


def _rewritten(
    people: Mapping[str, NameParts], entities: Mapping[str, Entity], known: Collection[str]
) -> Iterator[Form]:
    """Each person's name in the other order, and with an initial, even if no page was read so."""
    bearers: dict[str, list[str]] = defaultdict(list)
    for id, (given, family) in people.items():
        texts = {f"{given[0]}. {family}", f"{family}, {given[0]}.", f"{family}, {given}"}
        for text in texts | {f"{given} {family}"} if entities[id].listed else texts:
            bearers[text].append(id)
    for text, ids in bearers.items():
        if fold(text) in known:
            continue
        if "." not in text and any(entities[id].listed for id in ids):
            yield Form(text, tuple(ids), Casing.ANY, Rank.DECIDED)
        else:
            yield Form(text, tuple(ids), Casing.CAPITALS, Rank.NAME)


def _inflected(entities: Iterable[Entity], known: Collection[str]) -> Iterator[Form]:
    """The singular or plural of each listed topic."""
    for topic in (entity for entity in entities if entity.type == "topic" and entity.listed):
        for name in (topic.name, *topic.aliases):
            for text in {f"{name}s", f"{name}es", plural(name), singular(name)}:
                if fold(text) not in known and topic_key(text) == topic_key(name):
                    yield make_form(text, [topic])


def _blockers(rejected: Iterable[str], forms: Sequence[Form], known: Collection[str]) -> list[Form]:
    """Longer names of other things, which keep "Kepler" from matching in "Kepler Crater"."""
    learnt = (form for form in forms if form.rank == Rank.NAME)
    exposed = {form.text for form in learnt if " " not in form.text or not _is_personal(form)}
    return [
        Form(text, (), Casing.EXACT, Rank.NAME)
        for text in rejected
        if " " in text and not exposed.isdisjoint(_runs(text.split())) and fold(text) not in known
    ]


def _runs(words: Sequence[str]) -> Iterator[str]:
    return (" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2))


def _is_personal(form: Form) -> bool:
    return not form.entities or form.entities[0].startswith("person:")


def _short_names(
    parts: NameParts, others: Collection[str], usage: CaseStats
) -> tuple[ShortName, ...]:
    """The surnames and first names that may stand alone, less those that name something else."""
    return tuple(
        ShortName(name, usage.is_ordinary(name))
        for name in sorted({parts.given, parts.family, parts.family.rpartition(" ")[2]})
        if len(name) > 1 and name[-1].isalpha() and not name.islower() and name not in others
    )


def _homepages(entities: Iterable[Entity]) -> tuple[Homepage, ...]:
    homepages = [Homepage(e.id, e.homepage, e.groups) for e in entities if e.homepage or e.groups]
    return tuple(sorted(homepages, key=lambda home: home.entity))
