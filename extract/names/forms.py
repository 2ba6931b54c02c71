"""Turn the joined names into a lexicon: every form to look for, and how strictly."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from corder.base.entities import Entity
from corder.extract.names.casing import Usage
from corder.extract.names.lexicon import Casing, Form, Home, Lexicon, Rank, ShortName
from corder.extract.names.shapes import is_acronym
from corder.extract.variants.join import Joined
from corder.extract.variants.people import name_parts
from corder.extract.words import name_key, split_words


def make_lexicon(
    joined: Joined, rejected: Iterable[str], usage: Usage, webmasters: Iterable[str]
) -> Lexicon:
    entities = joined.entities
    forms = [_form(text, ids, entities, usage) for text, ids in joined.forms.items()]
    parts = dict(_parts(entities.values()))
    forms += _rewritten(parts, entities, {name_key(form.text) for form in forms})
    forms += _shields(rejected, forms)
    return Lexicon(
        forms=tuple(sorted(forms)),
        short_names={id: _short_names(*parts[id], usage) for id in sorted(parts)},
        homes=tuple(
            Home(id, entity.homepage, entity.groups)
            for id, entity in sorted(entities.items())
            if entity.homepage or entity.groups
        ),
        webmasters=tuple(sorted(set(webmasters))),
    )


def _form(text: str, ids: tuple[str, ...], entities: Mapping[str, Entity], usage: Usage) -> Form:
    if not ids:
        return Form(text, ids, _name_casing(text, True, usage), Rank.DECIDED)
    kind, listed = entities[ids[0]].type, any(entities[id].listed for id in ids)
    if kind == "topic":
        return Form(text, ids, Casing.EXACT if is_acronym(text) else Casing.ANY, Rank.TOPIC)
    # A listed "Ida" must not take the first name out of "Ida Brekke".
    decided = listed and (kind != "person" or " " in text)
    return Form(
        text, ids, _name_casing(text, listed, usage), Rank.DECIDED if decided else Rank.NAME
    )


def _name_casing(text: str, listed: bool, usage: Usage) -> Casing:
    words = split_words(text)
    if text.startswith("@") or (text.islower() and not listed):
        return Casing.ANY if usage.is_coined(text.removeprefix("@")) else Casing.MARKED
    if len(words) > 1:
        return Casing.ANY if listed else Casing.CAPITALS
    if listed:
        return Casing.CAPITALS if usage.is_common(text) else Casing.ANY
    return Casing.CAPITALS if usage.is_coined(text) else Casing.EXACT


def _parts(entities: Iterable[Entity]) -> Iterator[tuple[str, tuple[str, str]]]:
    for entity in entities:
        if entity.type == "person" and " " in entity.name:
            parts = name_parts(entity.name)
            if parts.given and parts.family:
                yield entity.id, (parts.given, parts.family)


def _rewritten(
    parts: Mapping[str, tuple[str, str]], entities: Mapping[str, Entity], known: Collection[str]
) -> Iterator[Form]:
    """Each person's name in the other orders, and with an initial, even if no page was read so."""
    bearers: dict[str, list[str]] = defaultdict(list)
    for id, (given, family) in sorted(parts.items()):
        for text in {f"{family}, {given}", f"{given[0]}. {family}", f"{family}, {given[0]}."}:
            bearers[text].append(id)
    for text, ids in bearers.items():
        if name_key(text) not in known:
            listed = any(entities[id].listed for id in ids) and "." not in text
            casing, rank = (Casing.ANY, Rank.DECIDED) if listed else (Casing.CAPITALS, Rank.NAME)
            yield Form(text, tuple(ids), casing, rank)


def _shields(rejected: Iterable[str], forms: Sequence[Form]) -> list[Form]:
    """Longer names of other things, which keep "Kepler" from matching in "Kepler Crater"."""
    keys = {name_key(form.text) for form in forms}
    single = {form.text for form in forms if form.rank == Rank.NAME and form.entities}
    return [
        Form(text, (), Casing.EXACT, Rank.NAME)
        for text in rejected
        if " " in text and not single.isdisjoint(text.split()) and name_key(text) not in keys
    ]


def _short_names(given: str, family: str, usage: Usage) -> tuple[ShortName, ...]:
    names = sorted({given.split()[0], family.split()[-1]})
    return tuple(ShortName(name, usage.is_ordinary(name)) for name in names if _is_word(name))


def _is_word(name: str) -> bool:
    return len(name) > 1 and name.isalpha() and name[0].isupper()
