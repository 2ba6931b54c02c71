"""A document of the collection, as sentences that know their names and where the query stands."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.terms.records import Example
from corder.analysis.terms.subjects import Collection, Subject
from corder.base.entities import Entity
from corder.extract.fragments import TEXT
from corder.extract.indexing import TermCodes, find_phrase, terms_of
from corder.extract.keyphrases.grammar import Name
from corder.extract.page import Words
from corder.store.corpus import Corpus, document_id
from corder.text.sentences import sentence_spans
from corder.text.words import Offsets, split_words

_FOCUSED = 3


class Sentence(Struct, frozen=True):
    text: str
    names: list[Name]
    queries: list[tuple[int, int]]
    """The characters at which it holds the query."""


@dataclass(frozen=True)
class Article:
    page: int
    address: str
    sentences: list[Sentence]
    codes: TermCodes
    """One for each word, the same for all its inflections."""
    first_words: Offsets
    """Where each sentence starts among the codes."""

    @cached_property
    def focus(self) -> float:
        """From 0 to 1: how much it is about the query, rather than naming it in passing."""
        holding = sum(bool(sentence.queries) for sentence in self.sentences)
        return min(holding / _FOCUSED, 1.0)

    def example(self, sentence: Sentence, start: int, end: int) -> Example:
        return Example(sentence.text, start, end, self.address, document_id(self.page))


def named_in(corpus: Corpus, collection: Collection) -> dict[int, Entity]:
    """The entities that the collection mentions, by number."""
    numbers: set[int] = set()
    for page in collection.pages:
        numbers.update(corpus.page_mentions(page).mentions["entity"].tolist())
    return {number: stored.entity for number, stored in corpus.numbered(numbers).items()}


def read_articles(corpus: Corpus, collection: Collection) -> list[Article]:
    entities = named_in(corpus, collection)
    return [_read(corpus, page, collection.subject, entities) for page in collection.pages]


def _read(corpus: Corpus, id: int, subject: Subject, entities: Mapping[int, Entity]) -> Article:
    page = corpus.page(id)
    words = Words.of(page)
    codes = corpus.index.codes(id)
    mentions = corpus.page_mentions(id).mentions
    rows = sorted(mentions[mentions["role"] == TEXT][["start", "end", "entity"]].tolist())
    names = [Name(start, end, entities[number]) for start, end, number in rows]
    names, as_found = _with_surnames(names), names
    queries = {(n.start, n.end) for n in (*names, *as_found) if n.entity.id == subject.id}
    spans = _whole(list(sentence_spans(page.text)), names)
    starts = [start for start, _ in spans]
    sentences = [Sentence(page.text[start:end], [], []) for start, end in spans]
    for name in names:
        at = bisect_right(starts, name.start) - 1
        moved = Name(name.start - starts[at], name.end - starts[at], name.entity)
        sentences[at].names.append(moved)
    for start, end in sorted({*queries, *_as_words(subject, words, codes)}):
        at = bisect_right(starts, start) - 1
        if end <= spans[at][1]:
            sentences[at].queries.append((start - starts[at], end - starts[at]))
    address = page.key if page.url.startswith("file:") else page.url or page.key
    return Article(id, address, sentences, codes, words.at(starts))


def _whole(spans: list[tuple[int, int]], names: list[Name]) -> list[tuple[int, int]]:
    """The sentences, joined again where a name such as "Yahoo! Japan" was cut."""
    starts = [name.start for name in names]
    joined: list[tuple[int, int]] = []
    for start, end in spans:
        before = bisect_right(starts, start - 1) - 1
        cuts_name = joined and before >= 0 and names[before].end > start
        joined.append((joined.pop()[0] if cuts_name else start, end))
    return joined


def _with_surnames(names: list[Name]) -> list[Name]:
    """The names, with each bare surname given to its most mentioned bearer in the article."""
    people = Counter(name.entity for name in names if name.entity.type == "person")
    full = [person for person, _ in reversed(people.most_common()) if " " in person.name]
    owners = {person.name.rpartition(" ")[2]: person for person in full}
    return [
        replace(name, entity=owners.get(name.entity.name, name.entity))
        if name.entity in people
        else name
        for name in names
    ]


def _as_words(subject: Subject, words: Words, codes: TermCodes) -> Iterator[tuple[int, int]]:
    """The places of a query that is no name: in any case and inflection, but "US" is not "us"."""
    for name in subject.names if subject.type == "concept" else ():
        length, is_acronym = len(split_words(name)), name.isupper() and len(name) < 5
        for at in find_phrase(codes, terms_of(name)).tolist():
            if not is_acronym or words.words[at].isupper():
                yield words.starts.item(at), words.ends.item(at + length - 1)
