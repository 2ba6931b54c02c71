"""A record as a page: its fields as text, and its people in their roles."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from corder.base.entities import EntityType
from corder.crawler.documents import Block, Document, EntryPath, Field
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.plain import paragraphs, under_title
from corder.extract.labels import names_a_lead
from corder.extract.ner.shapes import is_full_name
from corder.extract.page import Page, Profile, make_page
from corder.extract.records.profiles import is_short
from corder.extract.records.understanding import PEOPLE, Understood
from corder.text.cleaning import tidy

# These are what topic discovery and the finder of teams look for.
_LABELS = {
    **dict.fromkeys(("authors", "people"), "People"),
    **{kind: kind.capitalize() for kind in ("speakers", "reviewers", "projects")},
    "topics": "Keywords",
    "organizations": "Affiliation",
}
_NO_TEXT = re.compile(r"[^\s]*[/@_#=][^\s]*|[\W\d]*|[a-z\d.-]+|\d{4}-\d\d-\d\d.*")
_MARKUP = re.compile(r"<[^<>]*>|\{[{%].*?[%}]\}|(?<=\])\([^()\s]*\)|[\[\]*]")
_OWN_ENTRIES = 1 << 30
"""The entries of fields are numbered from here, apart from those of the prose."""


def record_page(
    key: str, document: Document, boilerplate: Collection[int], understood: Understood
) -> Page:
    if not (understood.kinds or understood.owner or understood.participants):
        return make_page(key, document, boilerplate)
    record = _Record(document.fields, understood)
    title = understood.title if understood.title and not record.values("title") else document.title
    prose = tuple(block for at, block in enumerate(document.blocks) if at not in boilerplate)
    prose = under_title(title, prose) if understood.title else prose
    # The fields are about the whole record, so they stand under its title and in no section.
    top = next((at + 1 for at, block in enumerate(prose[:2]) if block.level == 1), 0)
    blocks = (*prose[:top], *record.blocks(title), *prose[top:])
    authors = record.authors(document.authors)
    speakers = tuple(name for name in record.people("speakers") if name not in authors)
    participants = (*record.people("people"), *understood.participants) * (not understood.owner)
    declared: list[tuple[EntityType, str]] = [*document.declared]
    if understood.owner:
        declared += [("organization", name) for name in record.values("organizations")]
    elif understood.is_project and (participants or authors):
        declared.append(("project", title.partition(": ")[0]))
    return replace(
        make_page(key, replace(document, blocks=blocks, title=title)),
        authors=(*authors, *speakers),
        speakers=speakers,
        participants=participants,
        leaders=record.leaders(),
        profile=record.profile() if understood.owner else None,
        is_project=understood.is_project,
        medium=document.medium or ("publication" if understood.is_publication else ""),
        declared=tuple(declared),
    )


class _Record:
    def __init__(self, fields: Sequence[Field], understood: Understood) -> None:
        self._fields, self._understood = fields, understood
        self._kinds, self._named = understood.kinds, understood.named

    def values(self, kind: str) -> list[str]:
        own = (field for field in self._fields if self._is_own(field))
        return [value for field in own if self._kinds[field.name] == kind for value in field.values]

    def people(self, kind: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._meant(self.values(kind))))

    def leaders(self) -> tuple[str, ...]:
        own = (f for f in self._fields if self._is_own(f) and self._kinds[f.name] == "people")
        return tuple(self._meant(v for f in own if names_a_lead(f.name) for v in f.values))

    def authors(self, bylines: Sequence[str]) -> tuple[str, ...]:
        """Those of the byline, with names in the place of ids, and those of other fields."""
        if self._understood.owner:
            return ()
        # A field that the reader took for a byline may hold something else by the user's rule.
        overruled = split_authors(
            value
            for field in self._fields
            if self._kinds[field.name] != "authors" and field.name in ("author", "authors")
            for value in field.values
        )
        ids = (value for value in self.values("authors") if value in self._named)
        replaced = {*overruled, *filter(is_short, split_authors(ids))}
        kept = (name for name in bylines if name not in replaced)
        return tuple(dict.fromkeys([*kept, *self.people("authors")]))

    def profile(self) -> Profile:
        understood = self._understood
        links = [value for field in self._fields for value in field.values if "://" in value]
        emails = [value.removeprefix("mailto:") for value in self.values("email") if "@" in value]
        titles = self.values("job") or [
            t for t in self.values("title") if understood.owner not in t
        ]
        return Profile(
            understood.owner,
            handles=understood.handles,
            aliases=tuple(filter(is_full_name, self.values("aliases"))),
            links=tuple(links),
            title=_job_title(titles),
            email="".join(emails[:1]),
            has_namesake=understood.has_namesake,
        )

    def blocks(self, title: str) -> Iterator[Block]:
        """The fields that are worth reading. Each table in a list is an entry."""
        for entry, fields in groupby(
            sorted(self._fields, key=lambda f: f.entry), lambda f: f.entry
        ):
            path: EntryPath = tuple(_OWN_ENTRIES + number for number in entry)
            own = list(fields)
            details = list(self._details(own)) if entry else []
            told = ("organizations", *PEOPLE) if details else ()
            rest = (field for field in own if self._kinds[field.name] not in told)
            for block in (*details, *(b for field in rest for b in self._blocks_of(field, title))):
                yield replace(block, entry=path)

    def _details(self, fields: Sequence[Field]) -> Iterator[Block]:
        """For an entry about one person, their name with their handle and their organization."""

        def values(*kinds: str) -> list[str]:
            return [v for field in fields if self._kinds[field.name] in kinds for v in field.values]

        people = set(self._meant(values(*PEOPLE)))
        handles = [f"@{handle.removeprefix('@')}" for handle in values("handle")[:1]]
        for person in people if len(people) == 1 else ():
            asides = (*(one for one in handles if "/" not in one), *values("organizations"))
            yield from (Block(tidy(f"{person} ({aside})")) for aside in asides)

    def _blocks_of(self, field: Field, title: str) -> Iterable[Block]:
        kind, values = self._kinds[field.name], [value for value in field.values if value != title]
        if kind in PEOPLE:
            if self._is_own(field) and kind != "reviewers" and not self._understood.owner:
                return ()
            values = list(self._meant(values))
        elif kind in ("projects", "links"):
            values = [
                name for v in values for name in self._named.get(v, [v] * (kind == "projects"))
            ]
        elif kind == "topics":
            values = [re.sub(r"(?<=[a-z]{3})[-_](?=[a-z]{2})", " ", value) for value in values]
        elif kind in ("text", "job", "title", "organizations") or (kind == "name" and field.entry):
            values = [value for value in values if not _NO_TEXT.fullmatch(value)]
        else:
            return ()
        if kind in _LABELS and values:
            return [Block(tidy(f"{_LABELS[kind]}: {', '.join(values)}"))]
        return (block for value in values for block in paragraphs(_MARKUP.sub(" ", value)))

    def _is_own(self, field: Field) -> bool:
        """Whether a field is the record's. So are the names in its list of members or authors."""
        is_named_item = len(field.entry) == 1 and field.name.endswith((".name", ".id"))
        return not field.entry or is_named_item

    def _meant(self, values: Iterable[str]) -> Iterator[str]:
        return (name for value in values for name in self._named.get(value, ()))


def _job_title(values: Sequence[str]) -> str:
    """The first that is written for people to read, or else a slug as words."""
    title = min(values, key=str.islower, default="")
    title = re.sub(r"[-_]", " ", title).capitalize() if title.islower() else title
    return tidy(_MARKUP.sub(" ", title)).replace(" ,", ",")
