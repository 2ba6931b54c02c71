"""All that matching knows of a site. It holds no counts, so most edits leave it as it was."""

from enum import IntEnum

from msgspec import Struct


class Casing(IntEnum):
    """How closely a page must follow a form's letters."""

    EXACT = 0
    """Letter for letter: "CAT", "Go"."""
    CAPITALS = 1
    """With a capital wherever the first and the last word have one."""
    ANY = 2
    MARKED = 3
    """Only after an "@" or as an author, since it is an ordinary word too."""


class Rank(IntEnum):
    """A form's priority. Where two matches overlap, the lower rank wins."""

    DECIDED = 0
    """By the user, who listed it or ruled it out."""
    NAME = 1
    TOPIC = 2
    CHOSEN = 3
    """A name that the user gave an entity, and that the site was not known to write."""


class Form(Struct, frozen=True, array_like=True, gc=False, order=True):
    """One way to write a name."""

    text: str
    entities: tuple[str, ...]
    """The ids that it may stand for. With none, it only keeps other forms from matching in it:
    all of them if the user decided so, and otherwise only names.
    """
    casing: Casing
    rank: Rank


class ShortName(Struct, frozen=True, array_like=True, gc=False):
    """A surname or first name, which stands for its bearer on a page that has the full name."""

    text: str
    ordinary: bool
    """Whether it is an everyday word too, so that a capital at a sentence's start says nothing."""


class Homepage(Struct, frozen=True, array_like=True, gc=False):
    """Where a listed entity belongs, which also tells namesakes apart."""

    entity: str
    homepage: str
    groups: tuple[str, ...]


class Gazetteer(Struct, frozen=True):
    forms: tuple[Form, ...] = ()
    short_names: dict[str, tuple[ShortName, ...]] = {}
    """By a person's id."""
    homepages: tuple[Homepage, ...] = ()
    webmasters: tuple[str, ...] = ()
    """Names in the metadata of most of a source's pages, which are no authors there."""
    decided: dict[str, str] = {}
    """The id that an entity's mentions get after matching, if a decision changed it. Empty drops
    them. An ignored entity is still matched, so that its words do not pass to another.
    """


def changed_phrases(old: Gazetteer, new: Gazetteer) -> set[str] | None:
    """The phrases that a page must hold to have other mentions under the new gazetteer.

    A page holds a phrase in its text, title, authors or metadata authors. One that lies under one
    of the `decided_homepages` may differ too. None means that any page may.
    """
    if old.homepages != new.homepages:
        return None
    changed = {person for person, _ in old.short_names.items() ^ new.short_names.items()}
    changed |= _decided_anew(old, new)
    forms = set(old.forms) ^ set(new.forms) if old.forms != new.forms else set()
    forms.update(form for form in new.forms if not changed.isdisjoint(form.entities))
    return {form.text for form in forms} | (set(old.webmasters) ^ set(new.webmasters))


def decided_homepages(old: Gazetteer, new: Gazetteer) -> list[Homepage]:
    decided = _decided_anew(old, new)
    return [home for home in new.homepages if home.homepage and home.entity in decided]


def _decided_anew(old: Gazetteer, new: Gazetteer) -> set[str]:
    return {entity for entity, _ in old.decided.items() ^ new.decided.items()}
