"""From a query to what it names, and to its collection of documents."""

from msgspec import Struct

from corder.analysis.lookup import LIST_ENTITIES, find_entity, likely_names
from corder.analysis.terms.categories import Directory
from corder.analysis.terms.records import RelatedTerm, TermType
from corder.base.entities import LONGEST_NAME, TYPES, Entity
from corder.base.errors import Advice, NotFoundError, UsageError
from corder.store.corpus import Corpus
from corder.text.wordlists import word_set
from corder.text.words import name_key

EVERY_CATEGORY = "*"


class Subject(Struct, frozen=True):
    """What a query names: an entity, or just its words."""

    id: str
    name: str
    type: TermType = "concept"
    aliases: tuple[str, ...] = ()
    number: int | None = None
    """The entity's number in the cache."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    def as_term(self) -> RelatedTerm:
        return RelatedTerm(self.id, self.name, self.type, 0.0, 0, self.aliases)


class Collection(Struct, frozen=True):
    subject: Subject
    pages: tuple[int, ...]
    category: str = ""


def find_subject(corpus: Corpus, query: str) -> Subject:
    if not name_key(query) or len(query) > LONGEST_NAME * 2:
        raise UsageError("A query is a name or a few words, such as a company's name.")
    try:
        stored = find_entity(corpus, query)
    except NotFoundError:
        return Subject(term_id(name_key(query)), " ".join(query.split()))
    entity = stored.entity
    return Subject(entity.id, entity.name, term_class(entity), entity.aliases, stored.number)


def collect(
    corpus: Corpus, directory: Directory, subject: Subject, category: str | None = None
) -> Collection:
    """The given category, or else the subject's own, or else the documents that mention it."""
    if not (mentioning := _mentioning(corpus, subject)):
        raise unmentioned(corpus, subject)
    if category is None:
        own = directory.called(subject.names)
        category, pages = ", ".join(own), set().union(*own.values())
        if mentioning.isdisjoint(pages):
            category = EVERY_CATEGORY
    elif category != EVERY_CATEGORY:
        pages = directory.pages(category)
    if category == EVERY_CATEGORY:
        return Collection(subject, tuple(sorted(mentioning)))
    if mentioning.isdisjoint(pages):
        raise NotFoundError(
            f"No document of the category “{category}” mentions “{subject.name}”.",
            Advice("Choose another category, or leave out {}.", option="category"),
        )
    return Collection(subject, tuple(sorted(pages)), category)


def unmentioned(corpus: Corpus, subject: Subject) -> NotFoundError:
    near = [name for name in likely_names(corpus, subject.name) if name != subject.name]
    return NotFoundError(f"No document's text mentions “{subject.name}”.", LIST_ENTITIES, near)


def term_id(key: str) -> str:
    return f"term:{key.replace(' ', '-')}"


def term_class(entity: Entity) -> TermType:
    """An organization is a company if the user listed it, or if a name of its says so."""
    if entity.type != "organization":
        return TYPES[entity.type].term_class
    endings = {name_key(name).rpartition(" ")[2] for name in (entity.name, *entity.aliases)}
    return "company" if entity.listed or endings & legal_forms() else "organization"


def legal_forms() -> frozenset[str]:
    return word_set("legal-forms")


def _mentioning(corpus: Corpus, subject: Subject) -> set[int]:
    pages = set()
    if subject.number is not None:
        pages = set(corpus.appearances(subject.number))
    if subject.type == "concept":
        pages.update(*(corpus.index.holding(name) for name in subject.names))
    return pages
