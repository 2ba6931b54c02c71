"""From a query to what it names, and to its collection: a category, or all that mention it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from msgspec import Struct

from corder.analysis.lookup import LIST_ENTITIES, exact_entity, likely_names
from corder.analysis.terms.records import Category, RelatedTerm, TermType
from corder.base.entities import LONGEST_NAME, TYPES, Entity
from corder.base.errors import Advice, NotFoundError, UsageError
from corder.base.settings import CategoryRule
from corder.base.urls import matches
from corder.store.corpus import Corpus
from corder.text.wordlists import word_set
from corder.text.words import name_key

EVERY_CATEGORY = "*"


class Directory:
    """The categories and their pages. Names compare without case, accents or punctuation."""

    def __init__(self, corpus: Corpus, rules: Sequence[CategoryRule]) -> None:
        self._corpus, self._rules = corpus, rules
        by_name = defaultdict(set)
        for name, page in self._filings():
            by_name[name].add(page)
        self._names: dict[str, str] = {}
        self._pages: defaultdict[str, set[int]] = defaultdict(set)
        for name in sorted({*by_name, *(rule.name for rule in rules)}):
            key = name_key(shown := corpus.redact(name))
            self._names.setdefault(key, shown)
            self._pages[key] |= by_name[name]

    def categories(self) -> list[Category]:
        """All categories, the largest first."""
        rows = (Category(name, len(self._pages[key])) for key, name in self._names.items())
        return sorted(rows, key=lambda row: (-row.documents, row.name))

    def called(self, names: Sequence[str]) -> dict[str, set[int]]:
        """The categories that have one of these names, with their pages."""
        keys = sorted({*map(name_key, names)} & self._names.keys())
        return {self._names[key]: self._pages[key] for key in keys}

    def pages(self, category: str) -> set[int]:
        """The pages of a category, or else those linked from the page of this title or address."""
        filed = self.called([category])
        if not (filed or (listings := self._listings(category))):
            near = get_close_matches(name_key(category)[:200], self._names, 3)
            advice = Advice("{} lists them.", "categories")
            none = Advice("This project has none: leave out {}.", option="category")
            raise NotFoundError(
                f"There is no category “{category}”.",
                advice if self._names else none,
                [self._names[key] for key in near],
            )
        if pages := set().union(*(filed.values() or map(self._corpus.linked_pages, listings))):
            return pages
        raise NotFoundError(
            f"The category “{category}” holds no documents. Check that its pattern or its links "
            "lead to documents of this project.",
            Advice("{} counts each category's.", "categories"),
        )

    def _filings(self) -> Iterator[tuple[str, int]]:
        yield from self._corpus.categories()
        for page, key, url in self._corpus.addresses():
            # A folder's own path is no part of its files' addresses.
            if in_folder := url.startswith("file:"):
                yield from ((folder, page) for folder in key.split("/")[:-1])
            for rule in self._rules:
                if _fits(rule.pattern, key, "" if in_folder else url):
                    yield rule.name, page
                if _fits(rule.listed_on, key, "" if in_folder else url):
                    yield from ((rule.name, linked) for linked in self._corpus.linked_pages(page))

    def _listings(self, name: str) -> list[int]:
        wanted = name_key(name)
        return [
            page.id
            for page in self._corpus.infos().values()
            if name in (page.key, page.url) or (wanted and name_key(page.title) == wanted)
        ]


def _fits(pattern: str, *addresses: str) -> bool:
    return bool(pattern) and any(matches(address, [pattern]) for address in addresses)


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
    if not (stored := exact_entity(corpus, query)):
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
    """An entity's class. An organization is a company if it is listed, or a name says so."""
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
