"""Statistics of each term in a collection's windows. They depend on no other document."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import fsum, log2

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from msgspec import Struct

from corder.analysis.terms.articles import Article, Sentence
from corder.analysis.terms.equations import sentence_weights
from corder.analysis.terms.records import Example, RelatedTerm, Window
from corder.analysis.terms.subjects import term_class, term_id
from corder.base.entities import Entity
from corder.extract.indexing import TermCodes, term_code, terms_of
from corder.extract.keyphrases.grammar import NounPhrase, noun_phrases
from corder.extract.keyphrases.phrases import phrase_key
from corder.extract.keyphrases.tagging import Tagger
from corder.text.wordlists import zipf
from corder.text.words import name_key, split_words

_CODE_BYTES = np.dtype(np.uint32).itemsize

EXAMPLES = 3
_EXAMPLE_LENGTH = 140
_CONTEXT_LENGTH = 15
_IN_PROSE = re.compile(r"[a-z],? [\"“‘']?$")
_PROSE_FOLLOWS = re.compile(r"(?:['’]s|[,\"”’']{0,2}) [a-z]")


class PhraseFinder:
    """Finds many phrases at once, given each one's text by its id."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        owners = defaultdict(list)
        for id, text in phrases.items():
            owners[np.fromiter(map(term_code, terms_of(text)), np.uint32).tobytes()].append(id)
        owners.pop(b"", None)
        self._owners, self._automaton = list(owners.values()), BytesAhoCorasick(list(owners))

    def find(self, codes: TermCodes) -> Iterator[tuple[str, int]]:
        """Each id with the word at which it starts."""
        found = self._automaton.find_matches_as_indexes(codes.tobytes(), overlapping=True)
        for pattern, start, _ in found:
            if start % _CODE_BYTES == 0:
                yield from ((id, start // _CODE_BYTES) for id in self._owners[pattern])


class TermCandidate(Struct, frozen=True, array_like=True):
    term: RelatedTerm
    """Not yet scored."""
    key: str
    proper: bool
    uses: int
    frequency: float
    """tf: its uses, each times its sentence's weight."""
    spread: float
    """tf with less from repeats in a document, from stock sentences and from passing mentions."""
    support: int
    """The documents that hold it, or its different contexts if those are fewer."""
    outside: int
    """n: the sentences outside every window that hold it."""
    counted: float
    """The share of its uses that follow a number."""
    apart: float
    """The share of its uses that stand outside running prose, as in a dateline."""
    english: float
    """The Zipf frequency of its rarest word in English at large."""


class TermStats(Struct, frozen=True):
    sentences: int
    """N."""
    documents: int
    """Those that hold the query."""
    words: float
    """Those of the windows, each times its sentence's weight."""
    candidates: tuple[TermCandidate, ...]


class _Use(Struct, frozen=True, gc=False):
    article: Article
    sentence: Sentence
    weight: float
    phrase: NounPhrase

    @property
    def written(self) -> str:
        return self.sentence.text[self.phrase.start : self.phrase.end]


Weighed = tuple[Article, list[float]]


def term_stats(articles: Sequence[Article], window: Window, tagger: Tagger) -> TermStats:
    weighed = [
        (article, sentence_weights((bool(s.queries) for s in article.sentences), window))
        for article in articles
    ]
    windows = [
        (article, sentence, weight)
        for article, weights in weighed
        for sentence, weight in zip(article.sentences, weights, strict=True)
        if weight
    ]
    tags = tagger.tag(sentence.text for _, sentence, _ in windows)
    uses, entities = _by_term(
        [
            _Use(*place, p)
            for place in windows
            for p in noun_phrases(place[1].text, tags[place[1].text], place[1].names)
        ],
        _topics(articles),
    )
    terms = {id: _term(id, uses[id], entities.get(id)) for id in sorted(uses)}
    outside = Counter(id for id, _, _ in set(_outside(weighed, terms.values())))
    return TermStats(
        sentences=sum(len(article.sentences) for article in articles),
        documents=sum(any(weights) for _, weights in weighed),
        words=fsum(weight * (sentence.text.count(" ") + 1) for _, sentence, weight in windows),
        candidates=tuple(_candidate(term, uses[id], outside[id]) for id, term in terms.items()),
    )


def is_known_name(term: RelatedTerm) -> bool:
    """Whether a term is counted by its mentions, and not by its words."""
    return not term.id.startswith(("term:", "topic:"))


def _topics(articles: Iterable[Article]) -> dict[str, Entity]:
    named = (name.entity for a in articles for sentence in a.sentences for name in sentence.names)
    topics = {entity.id: entity for entity in named if entity.type == "topic"}
    return {
        phrase_key(name_key(name)): topic
        for _, topic in sorted(topics.items())
        for name in (topic.name, *topic.aliases)
    }


def _by_term(
    uses: Sequence[_Use], topics: Mapping[str, Entity]
) -> tuple[dict[str, list[_Use]], dict[str, Entity]]:
    grouped, entities = defaultdict(list), {}
    for use in uses:
        if entity := use.phrase.entity or topics.get(use.phrase.key):
            entities[entity.id] = entity
        grouped[entity.id if entity else term_id(use.phrase.key)].append(use)
    return grouped, entities


def _outside(
    weighed: Iterable[Weighed], terms: Iterable[RelatedTerm]
) -> Iterator[tuple[str, int, int]]:
    """The id, page and sentence of each use outside the windows. These are never tagged."""
    finder = PhraseFinder({term.id: term.term for term in terms if not is_known_name(term)})
    for article, weights in weighed:
        first_words = article.first_words.tolist()
        places = [(id, bisect_right(first_words, at) - 1) for id, at in finder.find(article.codes)]
        places += [(n.entity.id, at) for at, s in enumerate(article.sentences) for n in s.names]
        yield from ((id, article.page, at) for id, at in places if not weights[at])


def _term(id: str, uses: Sequence[_Use], entity: Entity | None) -> RelatedTerm:
    documents, examples = len({use.article.page for use in uses}), _examples(uses)
    if entity:
        return RelatedTerm(
            id, entity.name, term_class(entity), 0, documents, entity.aliases, examples
        )
    counts = Counter(use.written for use in uses)
    name, *others = sorted(counts, key=lambda text: (-counts[text], not text.islower(), text))
    aliases = tuple(sorted(text for text in others if text.lower() != name.lower()))
    return RelatedTerm(id, name, "concept", 0, documents, aliases, examples)


def _examples(uses: Iterable[_Use]) -> tuple[Example, ...]:
    """Example sentences from different documents: near the query, and of a readable length."""
    best: dict[str, _Use] = {}
    for use in sorted(uses, key=_merit):
        best.setdefault(use.article.address, use)
        if len(best) == EXAMPLES:
            break
    return tuple(u.article.example(u.sentence, u.phrase.start, u.phrase.end) for u in best.values())


def _merit(use: _Use) -> tuple[float, int, str]:
    return -use.weight, abs(len(use.sentence.text) - _EXAMPLE_LENGTH), use.article.address


def _candidate(term: RelatedTerm, uses: Sequence[_Use], outside: int) -> TermCandidate:
    by_page: defaultdict[int, float] = defaultdict(float)
    contexts = [_context(use) for use in uses]
    copies = Counter(contexts)
    for use, context in zip(uses, contexts, strict=True):
        by_page[use.article.page] += use.weight * use.article.focus / copies[context]
    return TermCandidate(
        term=term,
        key=uses[0].phrase.key,
        proper=2 * sum(use.phrase.proper for use in uses) > len(uses),
        uses=len(uses),
        frequency=fsum(use.weight for use in uses),
        spread=fsum(log2(1 + weight) for weight in by_page.values()),
        support=min(term.documents, len(copies)),
        outside=outside,
        counted=sum(use.phrase.counted for use in uses) / len(uses),
        apart=sum(map(_stands_apart, uses)) / len(uses),
        english=min(zipf(word.lower()) for word in split_words(term.term) or [""]),
    )


def _context(use: _Use) -> str:
    """The text around a use, less its figures, so that stock sentences compare equal."""
    start, end = max(use.phrase.start - _CONTEXT_LENGTH, 0), use.phrase.end + _CONTEXT_LENGTH
    return re.sub(r"\d+", "", use.sentence.text[start:end])


def _stands_apart(use: _Use) -> bool:
    text, start, end = use.sentence.text, use.phrase.start, use.phrase.end
    return not (_IN_PROSE.search(text, max(start - 4, 0), start) or _PROSE_FOLLOWS.match(text, end))
