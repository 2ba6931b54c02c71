"""What the whole site needs to know of one document, to understand its fields and its links."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from posixpath import commonpath, split

from msgspec import Struct

from corder.crawler.documents import Document, Field
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.fields import values_of
from corder.crawler.readers.formats import path_of
from corder.extract.ner.shapes import bare_name, head, is_full_name
from corder.extract.page import Page, Words
from corder.extract.resolution.given_names import is_given_name
from corder.extract.tagger.tag import tag
from corder.text.words import name_key

_LONGEST_VALUE = 1000
"""A longer one is prose, and no list of names."""
_INDEX = re.compile(r"_?index|readme", re.IGNORECASE)
_SUBTITLE = re.compile(
    r"[,:] |\s[|·•»–—-]\s| \([^()]*\)$|(?:['’]s)? (?:home ?page|page|readme)$", re.I
)
_ASIDE = re.compile(r" [(“\"][^()]{1,20}[)”\"](?= )")
_SITE_SETTINGS = re.compile(r"(?:^|/)(?:_config|mkdocs|hugo|config|_quarto|site)\.(?:ya?ml|json)$")
_TITLE_PARTS = re.compile(r": |\s[|·•»–—-]\s")
_AROUND_SITE_NAME = re.compile(
    r"^(?:welcome to )?(?:the )?|(?:['’]s)? (?:(?:employee|team|staff|company|engineering) )?"
    r"(?:handbook|playbook|engineering|wiki|intranet|website|home ?page|blog)$",
    re.IGNORECASE,
)
_NO_SITE_NAMES = {
    "home",
    "index",
    "readme",
    "about",
    "welcome",
    "introduction",
    "overview",
    "handbook",
}
_SURE = 0.5


class Outline(Struct, frozen=True, array_like=True, gc=False):
    collection: str
    """Its folder, or the data file that it is a record of."""
    stem: str
    """The name of its file, or of the folder whose index it is."""
    title: str
    name: str
    """The title, less what follows a name in it, if it is spelt as a person's name is."""
    fields: tuple[Field, ...]
    people: frozenset[str]
    """The names in its title and fields that the tagger takes for people's."""
    things: frozenset[str]
    """Those that it takes for something else."""
    is_dated: bool
    is_data: bool
    site_name: str


def outline(key: str, document: Document) -> Outline:
    fields = tuple(
        Field(
            one.name, tuple(v if len(v) <= _LONGEST_VALUE else "…" for v in one.values), one.entry
        )
        for one in document.fields
    )
    heading = next(
        (block.text for block in document.blocks if block.level == 1 and not block.margin), ""
    )
    name = name_in(heading) or name_in(document.title)
    written = (name for field in fields for value in field.values for name in names_in(value))
    people, things = _judged({name, *written} - {""})
    is_settings = bool(_SITE_SETTINGS.search(document.data_file))
    titles = (
        *values_of(fields, "title"),
        *(f.values[0] for f in fields if f.name == "site_name" and f.values),
    )
    return Outline(
        *_place(key, document),
        title=document.title,
        name=name,
        fields=fields,
        people=people,
        things=things,
        is_dated=bool(document.date),
        is_data=bool(document.data_file),
        site_name="".join(titles[:1]) if is_settings else document.site_name,
    )


def name_in(title: str) -> str:
    """The full name that a title is, or opens with before a comma or a dash. Otherwise empty."""
    text = _ASIDE.sub("", title.partition("\n")[0])
    first = bare_name(_SUBTITLE.split(text)[0])
    # "Norvell, Ida" is one name.
    name = bare_name(text) if " " not in first and text.count(" ") < 4 else first
    return name if is_full_name(name) and not head(name) else ""


def names_in(value: str) -> list[str]:
    """The parts of a field's value that are spelt as people's names are."""
    parts = split_authors([value]) if " " in value and not value.islower() else ()
    return [name for name in map(bare_name, parts) if is_full_name(name) and not head(name)]


@lru_cache(maxsize=1 << 16)
def id_key(id: str) -> str:
    """What the spellings of an id share, be it a handle, a slug or a link to a file."""
    return (
        name_key(_stem(path_of(id).rstrip("/"))[1] if "/" in id else id)
        .replace(" ", "")
        .replace("_", "")
    )


def site_names(outlines: Sequence[Outline]) -> tuple[str, ...]:
    """The name in the site's settings, that on a third of its pages, and its home page's title."""
    configured = sorted(one.site_name for one in outlines if one.is_data and one.site_name)
    counts = Counter(sorted(one.site_name for one in outlines if one.site_name))
    usual = [name for name, n in counts.most_common(1) if 3 * n >= len(outlines) and n > 1]
    homes = [one.title for one in _homes(outlines)]
    parts = (part for name in (*configured, *usual, *homes) for part in _TITLE_PARTS.split(name))
    names = (_AROUND_SITE_NAME.sub("", part) for part in parts)
    return tuple(
        dict.fromkeys(name for name in names if name and name.lower() not in _NO_SITE_NAMES)
    )


def _homes(outlines: Sequence[Outline]) -> list[Outline]:
    """The index of the topmost folder."""
    pages = [one for one in outlines if not one.is_data]
    top = commonpath([f"/{one.collection}/{one.stem}".replace("//", "/") for one in pages] or ["/"])
    return [
        one
        for one in pages
        if f"{one.collection}/{_INDEX.sub('', one.stem)}".strip("/") == top.strip("/")
    ]


def _place(key: str, document: Document) -> tuple[str, str]:
    if document.data_file:
        return document.data_file, key.rpartition("#")[2]
    return _stem(path_of(key).rstrip("/"))


def _stem(path: str) -> tuple[str, str]:
    folder, file = split(path)
    stem = re.sub(r"(?:\.[a-z]{2})?\.\w{2,8}$", "", file)
    is_index = _INDEX.fullmatch(stem) or folder.endswith(f"/{stem}")
    return split(folder) if is_index and folder else (folder, stem)


def _judged(names: Iterable[str]) -> tuple[frozenset[str], frozenset[str]]:
    """The names that are people's, and those that are surely not."""
    if not (text := "\n".join(sorted(names))):
        return frozenset(), frozenset()
    guesses = {text[one.start : one.end]: one for one in tag(Words.of(Page("", text, ())))}
    things = {
        name
        for name, guess in guesses.items()
        if guess.organization + guess.location + guess.other > _SURE > guess.person
    }
    people = {name for name, guess in guesses.items() if guess.person > _SURE}
    people.update(
        name
        for name in text.split("\n")
        if is_given_name(name.split()[0].lower()) and name not in things
    )
    return frozenset(people), frozenset(things)
