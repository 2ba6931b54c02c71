"""Profiles: the pages and records that are each about one person, and the ids that they go by."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from corder.crawler.readers.fields import kind_by_name, values_of
from corder.extract.labels import is_filed_under
from corder.extract.ner.casing import is_common
from corder.extract.records.outlines import Outline, id_key
from corder.extract.resolution.given_names import is_given_name
from corder.extract.resolution.person_names import name_parts, person_key
from corder.text.words import name_key

_FEWEST_IN_A_COLLECTION = 2
_MANY = 10
_USUAL_FILE = 4
"""A file's name that so many folders have, as they may have a charter, is no person's."""


def find_profiles(outlines: Mapping[int, Outline]) -> dict[int, Outline]:
    """The documents that are headed by a person's name, and are filed as a profile is."""
    sizes = Counter(one.collection for one in outlines.values())
    personal = Counter(one.collection for one in outlines.values() if one.name in one.people)

    def is_filed(one: Outline) -> bool:
        if values_of(one.fields, "family"):
            return True
        count = personal[one.collection]
        if count >= _FEWEST_IN_A_COLLECTION and 2 * count >= sizes[one.collection]:
            return one.name not in one.things
        folder = one.collection.rpartition("/")[2]
        return one.name in one.people and is_filed_under("profiles", folder)

    filed = {id: one for id, one in outlines.items() if one.name and is_filed(one)}
    stems = Counter(one.stem.lower() for one in outlines.values())
    known = {one.name for one in filed.values()}

    def is_homepage(one: Outline) -> bool:
        # Where profiles are filed together, a page elsewhere is rarely a further person's.
        is_person = one.name in (known if len(known) >= _MANY else one.people)
        is_usual_file = stems[one.stem.lower()] >= _USUAL_FILE
        return is_person and not (one.is_dated or is_usual_file) and _is_at_own_address(one)

    return {id: one for id, one in outlines.items() if id in filed or is_homepage(one)}


def _is_at_own_address(page: Outline) -> bool:
    """Whether a page is at /~norvell/ or ida-norvell.html, unlike an article about her."""
    stem, parts = id_key(page.stem), name_key(page.name).split()
    # Any page is at its own title, so this must be no phrase.
    if sum(is_common(part) and not is_given_name(part) for part in parts[1:]) > 1:
        return page.stem.startswith("~")
    return page.stem.startswith("~") or stem in ("".join(parts), parts[0] + parts[-1], *parts)


def namesakes(profiles: Mapping[int, Outline]) -> set[int]:
    """The profiles that share their name and their collection with another's, and not their id."""
    alike = defaultdict(list)
    for id, one in profiles.items():
        alike[one.collection, person_key(one.name)].append(id)
    return {id for same in alike.values() if _differ([profiles[id] for id in same]) for id in same}


def _differ(profiles: Sequence[Outline]) -> bool:
    """Whether they are different people's. One person may well have two rows, as in two roles."""
    if not profiles[0].is_data:
        return len({one.stem for one in profiles}) > 1
    marks = (
        {value for one in profiles for value in values_of(one.fields, kind)[:1]}
        for kind in ("email", "handle", "id")
    )
    return len(next(filter(None, marks), ())) > 1


def ids_of(record: Outline) -> Iterator[str]:
    """The ids that a record gives itself, and the name of its file."""
    for field in record.fields:
        if not field.entry and kind_by_name(field.name) in ("id", "handle"):
            yield from field.values[:1]
    yield record.stem


def is_short(name: str) -> bool:
    """Whether it is an id, a first name, or that with an initial, as "Ida N." is."""
    return len(name.partition(" ")[2].rstrip(".")) < 2


def possible_ids(profile: Outline) -> Iterator[str]:
    """Its ids, its person's short names, and whatever else in it is one word."""
    yield from ids_of(profile)
    given, family = name_parts(profile.name)
    yield from (profile.name, given, f"{given} {family[:1]}")
    for field in profile.fields:
        kind, is_single = kind_by_name(field.name), len(field.values) == 1 and not field.entry
        if is_single and kind in ("", "name", "email") and " " not in field.values[0]:
            yield field.values[0]
