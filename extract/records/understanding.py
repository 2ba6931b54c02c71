"""Understanding a site's records together: each field's kind, and what their ids stand for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from corder.base.settings import FieldRule, FieldUse
from corder.base.urls import matches
from corder.crawler.readers.fields import field_name, is_private, kind_by_name
from corder.extract.labels import Filing, is_filed_under
from corder.extract.records.outlines import Outline, id_key, names_in, site_names
from corder.extract.records.profiles import find_profiles, ids_of, is_short, namesakes, possible_ids
from corder.text.words import BLANK

PEOPLE = ("authors", "speakers", "people", "reviewers")
"""The kinds of field that hold people."""
_WORKERS = ("authors", "speakers", "people")
_BY_VALUES = ("", "handle", "id", "name", "speakers", "people", "reviewers")
"""The kinds, by a field's name, that its values can overrule."""
_SEPARATOR = re.compile(r"\s*[,;|\n]\s*")
_LEAST_SHARE = 0.5
"""Of a field's values, that must be people or ids for the field to hold those."""
_LEAST_NAMING = 0.2
"""Of a data file's records, that must name people for the file to count."""


class Understood(Struct, frozen=True, omit_defaults=True):
    """What the other documents tell about one. It is empty for most web pages."""

    kinds: dict[str, str] = {}
    """By field."""
    named: dict[str, tuple[str, ...]] = {}
    """The people or the titles that each value stands for."""
    owner: str = ""
    """The person whose profile it is."""
    handles: tuple[str, ...] = ()
    """Their ids."""
    has_namesake: bool = False
    title: str = ""
    """That of the record which it describes, if it has none."""
    participants: tuple[str, ...] = ()
    """Those whom other records give a part in it."""
    is_project: bool = False
    is_publication: bool = False


class Understanding(Struct, frozen=True):
    documents: dict[int, Understood]
    without_people: set[int]
    """The records of data files that name nobody, and so do not count."""
    fields: tuple[FieldUse, ...]
    site_names: tuple[str, ...]


def understand(outlines: Mapping[int, Outline], rules: Sequence[FieldRule]) -> Understanding:
    site = _Site(outlines, rules)
    with_fields = {
        id: site.understood(id) for id in outlines if outlines[id].fields or id in site.profiles
    }
    without_people = _without_people(outlines, with_fields)
    counted = {id: one for id, one in with_fields.items() if id not in without_people}
    documents = {**counted, **site.linked(counted)}
    uses = Counter((name, kind) for one in counted.values() for name, kind in one.kinds.items())
    fields = (
        FieldUse(name, kind, site.reason(name, kind), n) for (name, kind), n in sorted(uses.items())
    )
    return Understanding(
        documents, without_people, tuple(fields), site_names(list(outlines.values()))
    )


class _Site:
    def __init__(self, outlines: Mapping[int, Outline], rules: Sequence[FieldRule]) -> None:
        self._outlines = outlines
        self._rules = [
            replace(rule, field=".".join(map(field_name, rule.field.split(".")))) for rule in rules
        ]
        self.profiles = find_profiles(outlines)
        self._namesakes = namesakes(self.profiles)
        self._people = _unique(
            (id_key(text), self._called(id))
            for id, profile in self.profiles.items()
            for text in possible_ids(profile)
        )
        self._records: dict[str, list[int]] = defaultdict(list)
        for id, one in outlines.items() if any(one.fields for one in outlines.values()) else ():
            for key in {id_key(text) for text in ids_of(one)} if id not in self.profiles else ():
                self._records[key].append(id)
        self._kinds = self._learn_kinds()

    def understood(self, id: int) -> Understood:
        record = self._outlines[id]
        kinds = {field.name: self._kind(field.name, record) for field in record.fields}
        named = {
            value: names
            for field in record.fields
            for value in field.values
            if (names := self._meaning(value, kinds[field.name], record))
        }
        if id not in self.profiles:
            is_publication = "venue" in kinds.values() or _is_filed(record, "publications")
            is_project = _is_project(record)
            return Understood(kinds, named, is_project=is_project, is_publication=is_publication)
        handles = {
            text for text in ids_of(record) if _is_handle(text, record, id in self._namesakes)
        }
        return Understood(kinds, named, record.name, tuple(sorted(handles)), id in self._namesakes)

    def linked(self, documents: Mapping[int, Understood]) -> dict[int, Understood]:
        """The documents that gain people or a title from another record."""
        people: dict[int, set[str]] = defaultdict(set)
        described: dict[int, int] = {}
        for id, one in documents.items():
            record = self._outlines[id]
            if one.owner:
                for target in self._targets(record, one):
                    people[target].add(self._called(id))
            elif record.is_data and (workers := set(_named(record, one, _WORKERS))):
                for twin in self._twins(id):
                    people[twin] |= workers
                    described[twin] = id
        return {id: self._gaining(documents, id, people[id], described.get(id)) for id in people}

    def reason(self, name: str, kind: str) -> Literal["name", "values", "setting"]:
        if any(rule.field == name and rule.holds == kind for rule in self._rules):
            return "setting"
        return "name" if kind in (kind_by_name(name), "private") else "values"

    def _gaining(
        self, documents: Mapping[int, Understood], id: int, people: set[str], row: int | None
    ) -> Understood:
        own, described = documents.get(id, Understood()), self._outlines[id if row is None else row]
        return Understood(
            own.kinds,
            own.named,
            title=described.title * (row is not None),
            participants=tuple(sorted(people)),
            is_project=row is None or own.is_project or _is_project(described),
        )

    def _called(self, profile: int) -> str:
        """What finds a profile's person: their name, or beside a namesake their id."""
        record = self.profiles[profile]
        return f"@{next(ids_of(record))}" if profile in self._namesakes else record.name

    def _targets(self, profile: Outline, understood: Understood) -> Iterator[int]:
        """The projects that a profile lists."""
        for field in profile.fields:
            kind = understood.kinds[field.name]
            for part in _parts(field.values) if kind in ("projects", "links") else ():
                found = self._records.get(id_key(part), ())
                yield from (
                    id for id in found if kind == "projects" or _is_project(self._outlines[id])
                )

    def _twins(self, row: int) -> set[int]:
        """The pages that have a row's id, and so describe the same thing."""
        keys = (id_key(text) for text in ids_of(self._outlines[row]) if not text.isdecimal())
        pages = {id for key in keys for id in self._records[key] if not self._outlines[id].is_data}
        return pages if len({self._outlines[id].stem for id in pages}) == 1 else set()

    def _kind(self, name: str, record: Outline) -> str:
        if is_private(name):
            return "private"
        for rule in reversed(self._rules):
            if rule.field == name and matches(f"{record.collection}/{record.stem}", [rule.files]):
                return rule.holds
        return self._kinds[name]

    def _learn_kinds(self) -> dict[str, str]:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for record in self._outlines.values():
            own = set(map(id_key, ids_of(record))) if record.fields else set()
            for field in record.fields:
                # A forgotten person's name or id must not change how the others' are read.
                is_open = kind_by_name(field.name) in _BY_VALUES
                values = (v for v in field.values if is_open and id_key(v).strip(BLANK))
                votes[field.name].update(self._vote(value, record, own) for value in values)
        return {name: _elected(name, counts) for name, counts in votes.items()}

    def _vote(self, value: str, record: Outline, own_ids: set[str]) -> str:
        parts = [id_key(part) for part in _parts([value])]
        if value == record.title or id_key(value) in own_ids:
            return "ignored"
        words = [part for part in parts if not part.isdecimal()]
        people = [
            *filter(None, map(self._people.get, words)),
            *record.people.intersection(names_in(value)),
        ]
        if set(people) - {record.name}:
            return "people"
        return "links" if words and all(map(self._records.get, words)) else "text"

    def _meaning(self, value: str, kind: str, record: Outline) -> tuple[str, ...]:
        if kind in ("links", "projects"):
            found = (self._records.get(id_key(part), ()) for part in _parts([value]))
            return tuple(
                self._outlines[ids[0]].title
                for ids in found
                if ids and self._outlines[ids[0]].title
            )
        if kind not in PEOPLE:
            return ()
        known = self._people.keys()
        written = [
            name
            for name in names_in(value)
            if name not in record.things and not (is_short(name) and id_key(name) in known)
        ]
        ids = (self._people.get(id_key(part)) for part in _parts([value]) if is_short(part))
        if people := (*filter(None, ids), *written):
            return people
        # An author may be a body that has a page among the people's.
        bodies = (
            self._records.get(id_key(value), ()) if kind == "authors" and " " not in value else ()
        )
        return tuple(self._outlines[id].title for id in bodies[:1] if self._outlines[id].title)


def _elected(name: str, votes: Counter[str]) -> str:
    """A field's kind, from its name and from what its values look like."""
    kind = kind_by_name(name)
    least = max(_LEAST_SHARE * votes.total(), 1)
    winner = next((one for one in ("people", "links", "ignored") if votes[one] >= least), "text")
    if kind == "authors" and "." in name.removesuffix(".name"):
        return "reviewers"  # Of a part of the record, such as a testimonial.
    if kind in PEOPLE and kind != "authors" and not votes["people"]:
        return winner  # A `lead` may be a page's first paragraph.
    if kind in ("handle", "id", "name") and winner == "people":
        return "people" if kind != "name" or "." in name else kind
    return kind or winner


def _named(record: Outline, understood: Understood, kinds: Sequence[str]) -> Iterator[str]:
    fields = (field for field in record.fields if understood.kinds[field.name] in kinds)
    return (name for field in fields for v in field.values for name in understood.named.get(v, ()))


def _without_people(
    outlines: Mapping[int, Outline], documents: Mapping[int, Understood]
) -> set[int]:
    rows = {id: one for id, one in outlines.items() if one.is_data}
    sizes = Counter(one.collection for one in rows.values())
    naming = Counter(
        one.collection
        for id, one in rows.items()
        if id in documents and not one.site_name
        if documents[id].owner or any(_named(one, documents[id], PEOPLE)) or _lists_people(one)
    )
    return {
        id
        for id, one in rows.items()
        if naming[one.collection] < _LEAST_NAMING * sizes[one.collection]
    }


def _lists_people(record: Outline) -> bool:
    nested = (field for field in record.fields if field.entry)
    return any(value in record.people for field in nested for value in field.values)


def _is_project(record: Outline) -> bool:
    return _is_filed(record, "projects") and not _is_filed(record, "teams")


def _is_filed(record: Outline, kind: Filing) -> bool:
    return is_filed_under(kind, record.collection.rpartition("/")[2])


def _is_handle(id: str, profile: Outline, is_needed: bool) -> bool:
    """Whether an id tells more than the name does."""
    is_word = re.fullmatch(r"@?[\w.-]{2,40}", id) is not None
    return is_word and (is_needed or not (id.isdecimal() or id_key(id) == id_key(profile.name)))


def _parts(values: Iterable[str]) -> list[str]:
    return [part for value in values for part in _SEPARATOR.split(value) if part]


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each key that has only one value, with that."""
    values = defaultdict(set)
    for key, value in pairs:
        values[key].add(value)
    return {key: own.pop() for key, own in values.items() if key and len(own) == 1}
