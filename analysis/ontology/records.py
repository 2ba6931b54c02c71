"""What goes into an ontology, and what writing one answers with. Importing them costs nothing."""

from typing import Literal

from msgspec import Struct

from corder.analysis.terms.records import Example, RelatedTerm

Kind = Literal["relatedTo", "leads", "worksFor", "acquired", "makes", "partnersWith"]


class Relation(Struct, frozen=True):
    """Between two terms' ids, one of which is the subject's."""

    source: str
    kind: Kind
    target: str
    weight: float
    """The score of the end that is not the subject."""
    evidence: tuple[Example, ...]

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


class Profile(Struct, frozen=True):
    """One subject's part of an ontology."""

    subject: RelatedTerm
    terms: tuple[RelatedTerm, ...]
    relations: tuple[Relation, ...]
    rejected: tuple[str, ...] = ()
    """The ids of the terms that the user rejected for this subject."""
    reclassified: tuple[str, ...] = ()
    """The ids of those whose type the user chose."""


class Ontology(Struct, frozen=True):
    path: str
    extended: bool
    """Whether it holds an earlier ontology too."""
    profiles: tuple[Profile, ...]
