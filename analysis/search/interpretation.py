"""How a query was read, for the person who asked it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from corder.analysis.lookup import likely_names
from corder.analysis.search.near_matches import nearest_topics
from corder.analysis.search.query import And, Or, Phrase, Plain, Query, positive_parts
from corder.analysis.search.question import Question, is_found, language_of, understand
from corder.analysis.search.records import Correction, Interpretation, Since, Subject
from corder.analysis.search.retrieval import entities_named, expression, first_day
from corder.analysis.search.votes import everyone
from corder.extract import strength
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity
from corder.text.vectors import word_vectors
from corder.text.words import name_key

MOST_SUBJECTS = 5


def interpret(corpus: Corpus, text: str, start: Since) -> Interpretation:
    question, since = understand(corpus, text), first_day(start)
    parts = list(positive_parts(question.query))
    searched = dict.fromkeys(
        phrase
        for part in parts
        for phrase in (part.singles() if isinstance(part, Plain) else [part])
        if phrase.words
    )
    older, undated = _left_out(corpus, question, since) if since and question.is_known else (0, 0)
    return Interpretation(
        words=tuple(map(_written, searched)),
        excluded=tuple(_excluded(question.query)),
        corrections=tuple(Correction(*pair) for pair in question.corrections),
        unmatched=tuple(_written(phrase) for phrase in searched if not is_found(corpus, phrase)),
        is_known=question.is_known,
        topics=_subjects(_meant(corpus, question, parts)) if question.is_known else (),
        nearest=_subjects(_known_nearby(corpus, question)),
        older=older,
        undated=undated,
    )


def near_terms(corpus: Corpus, text: str) -> list[str]:
    """Names that are spelt like the query, and then subjects that mean something like it."""
    if corpus.redact.covers(text):
        return []
    reading = interpret(corpus, text, None)
    vectors = word_vectors(language_of(corpus, text))
    is_misspelt = reading.corrections or not all(map(vectors.knows, reading.unmatched))
    spelt = likely_names(corpus, " ".join(reading.words)) if is_misspelt else []
    near = [*spelt, *(subject.name for subject in reading.nearest)]
    others = (name for name in dict.fromkeys(near) if name_key(name) != name_key(text))
    return list(islice(others, MOST_SUBJECTS))


def _meant(
    corpus: Corpus, question: Question, parts: Iterable[Phrase | Plain]
) -> list[StoredEntity]:
    """What the query names, and for other words than the site's the topics that stood in."""
    wholes = (part.whole() if isinstance(part, Plain) else part for part in parts)
    named = [stored for whole in wholes for stored in entities_named(corpus, whole)]
    if question.meaning and not question.is_verbatim:
        named += _in_order(corpus, nearest_topics(question.meaning)[0].tolist())
    return [stored for stored in named if stored.entity.type in ("topic", "project")]


def _known_nearby(corpus: Corpus, question: Question) -> Iterator[StoredEntity]:
    """The nearest topics and projects to which a member is tied."""
    numbers = question.meaning.topics.tolist() if question.meaning else []
    people = everyone(corpus)
    for stored in _in_order(corpus, numbers):
        tied = strength.others(corpus.sums(stored.number)).tolist()
        if any(number in people and not people[number].outsider for number in tied):
            yield stored


def _left_out(corpus: Corpus, question: Question, since: str) -> tuple[int, int]:
    """How many documents that would have counted are older, and how many have no date."""
    meaning = question.meaning
    close = corpus.passages.pages[meaning.passages[meaning.closeness >= 1]] if meaning else ()
    query = question.query
    asked = query.whole() if isinstance(query, Plain) and meaning else query
    return corpus.index.left_out(expression(corpus, asked), set(map(int, close)), since)


def _excluded(query: Query) -> Iterator[str]:
    if isinstance(query, And):
        yield from (_written(part) for one in query.without for part in positive_parts(one))
    for part in query.parts if isinstance(query, And | Or) else ():
        yield from _excluded(part)


def _in_order(corpus: Corpus, numbers: list[int]) -> list[StoredEntity]:
    return list(map(corpus.numbered(numbers).__getitem__, numbers))


def _subjects(entities: Iterable[StoredEntity]) -> tuple[Subject, ...]:
    first = islice(entities, MOST_SUBJECTS)
    return tuple(dict.fromkeys(Subject(one.entity.id, one.entity.name) for one in first))


def _written(part: Phrase | Plain) -> str:
    return " ".join(part.words)
