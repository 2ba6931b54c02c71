"""Related terms and ontologies, as they are returned."""

from typing import Literal, get_args

from msgspec import Struct

from corder.base.errors import UsageError

TermType = Literal["company", "organization", "person", "product", "concept"]
TERM_TYPES: tuple[TermType, ...] = get_args(TermType)
Method = Literal["best", "paper"]

RelationKind = Literal["relatedTo", "leads", "worksFor", "acquired", "makes", "partnersWith"]


class Window(Struct, frozen=True):
    """A sentence weighs `tau` times the one before it, and counts while that reaches `epsilon`."""

    tau: float = 0.5
    epsilon: float = 0.2

    def __post_init__(self) -> None:
        if not 0 <= self.tau <= 1:
            raise UsageError(f"tau is {self.tau}. Give a number from 0 to 1, such as 0.5.")
        if not 0 < self.epsilon <= 1:
            raise UsageError(f"epsilon is {self.epsilon}. Give a number above 0 and up to 1.")


class Example(Struct, frozen=True):
    """A sentence, with the characters at which the term starts and ends in it."""

    text: str
    start: int
    end: int
    document: str
    """A URL, a path within the source or a record's id."""
    document_id: str


class RelatedTerm(Struct, frozen=True):
    id: str
    """An entity's id, or else `term:` and a folded key."""
    term: str
    type: TermType
    score: float
    documents: int
    """How many hold it near the query."""
    aliases: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    accepted: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """All that a user may call it."""
        return self.id, self.term, *self.aliases


class Category(Struct, frozen=True):
    name: str
    documents: int


class Relation(Struct, frozen=True):
    """Between two terms' ids, one of which is the subject's."""

    source: str
    kind: RelationKind
    target: str
    weight: float
    """The score of the end that is not the subject."""
    evidence: tuple[Example, ...]

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


class SubjectProfile(Struct, frozen=True):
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
    profiles: tuple[SubjectProfile, ...]
