"""The kinds of decision.

One that corder records holds a `Reference` to each entity. One that a user wrote has only names.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from corder.base.entities import LONGEST_NAME, EntityType
from corder.base.packing import fingerprint

Name = Annotated[str, Meta(pattern=r"\w", max_length=LONGEST_NAME * 2)]
Id = Annotated[str, Meta(pattern=r"^$|^(?:person|organization|project|topic):\S")]


class Reference(Struct, frozen=True, forbid_unknown_fields=True):
    """An entity as it is without any decision, so that undoing others cannot lose it."""

    id: Id
    spellings: Annotated[tuple[Name, ...], Meta(min_length=1)]
    shown: str
    """What the decision calls it. If the user has edited that name, they mean another entity."""


class _Decision(
    Struct,
    frozen=True,
    kw_only=True,
    tag_field="action",
    tag=str.lower,
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    made: str = ""
    """When, in UTC. Decisions that were made together share it."""

    @property
    def key(self) -> str:
        """What identifies it, wherever it stands in the file."""
        return f"{fingerprint(f'{self.made}{self}'):016x}"


class _AboutEntity(_Decision, frozen=True, kw_only=True):
    entity: Reference | None = None


class _AboutPair(_AboutEntity, frozen=True, kw_only=True):
    """Where only `other` is given, `name` is a spelling and no entity."""

    other: Reference | None = None


class Merge(_AboutPair, frozen=True):
    """Both are one entity, which keeps the id, name and type of `into`."""

    name: Name
    into: Name

    def __str__(self) -> str:
        return f'merge "{self.name}" into "{self.into}"'


class Split(_AboutPair, frozen=True, rename={"apart_from": "from"}):
    """`name` is not the entity `apart_from`: it leaves it, or is never proposed for it."""

    name: Name
    apart_from: Name
    new_id: Id = ""

    def __str__(self) -> str:
        return f'split "{self.name}" from "{self.apart_from}"'


class Unlink(_AboutPair, frozen=True, rename={"apart_from": "from"}):
    """The tie between two entities is wrong."""

    name: Name
    apart_from: Name

    def __str__(self) -> str:
        return f'unlink "{self.name}" from "{self.apart_from}"'


class Rename(_AboutEntity, frozen=True):
    name: Name
    to: Name
    new_id: Id = ""
    """Fixed when the decision is made, so that an id never passes from one entity to another."""

    def __str__(self) -> str:
        return f'rename "{self.name}" to "{self.to}"'


class Retype(_AboutEntity, frozen=True):
    name: Name
    to: EntityType
    new_id: Id = ""

    def __str__(self) -> str:
        return f'retype "{self.name}" as {self.to}'


class Ignore(_AboutEntity, frozen=True):
    """This is no entity. The text that holds it stays as it is."""

    name: Name

    def __str__(self) -> str:
        return f'ignore "{self.name}"'


class Forget(_Decision, frozen=True):
    """This person appears nowhere. A run fills in the rest of one that has no `ids`."""

    name: Name
    aliases: tuple[Name, ...] = ()
    ids: tuple[str, ...] = ()
    homepage: str = ""
    namesakes: tuple[str, ...] = ()
    """The spellings of other people who share a part of the name."""
    unrelated: tuple[str, ...] = ()
    """Those of other things that do, as "green hydrogen" does with Alice Green."""

    @property
    def spellings(self) -> tuple[str, ...]:
        # The name of someone who shares it is given as an id.
        return self.aliases if self.name.startswith("person:") else (self.name, *self.aliases)

    def __str__(self) -> str:
        return f'forget "{self.name}"'


class Term(_Decision, frozen=True):
    """A verdict on one related term of a subject. `kind` files an accepted term under a class."""

    subject: Name
    term: Name
    verdict: Literal["accept", "reject"]
    kind: str = ""

    def __str__(self) -> str:
        kind = f" as {self.kind}" if self.kind else ""
        return f'{self.verdict} "{self.term}"{kind} for "{self.subject}"'


Decision = Merge | Split | Unlink | Rename | Retype | Ignore | Forget | Term


class Curation(Struct, frozen=True):
    """Decisions in the order they were made. A later one overrides an earlier one."""

    decisions: tuple[Decision, ...] = ()

    @property
    def forgotten(self) -> tuple[Forget, ...]:
        """The suppression list."""
        return tuple(one for one in self.decisions if isinstance(one, Forget) and one.ids)
