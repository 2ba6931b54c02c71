"""The words that best show a person's tie to a topic."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import Quote
from corder.analysis.search.records import ROLES, Passage, Role
from corder.analysis.search.snippets import CONTEXT_WORDS, snippet
from corder.extract.fragments import TEXT, reach
from corder.store.index import PageText
from corder.text.sentences import sentence_spans
from corder.text.words import Offsets

_PAGES_TRIED = 4
_MENTIONS_TRIED = 50


def quote(
    context: ReportContext, pairs: Iterable[tuple[str, str]], direct: bool = True
) -> Quote | None:
    """Running text for one of these pairs of a person's and a topic's id, in order of preference.

    A passage that names both comes first, then one from the person's own page or pen. Unless it
    must be `direct`, any passage on the topic from a page that names the person will do.
    """
    best: tuple[int, Quote | None] = (0 if direct else -1, None)
    for person, topic in pairs:
        name = context.ties.people[context.rows[person]].name
        for passage in _passages(context, person, topic):
            names_them = any(mark.entity == person for mark in passage.marks)
            merit = 2 if names_them else int(passage.role != "named")
            if merit > best[0] and _is_prose(passage.text):
                best = merit, Quote(passage, name)
            if best[0] == 2:
                return best[1]
    return best[1]


def _passages(context: ReportContext, person: str, topic: str) -> Iterator[Passage]:
    numbers = context.corpus.numbers()
    if not numbers.keys() >= {person, topic}:
        return  # A run has reached Neo4j, and not yet the cache.
    entities = [(numbers[id], id) for id in (person, topic)]
    named_on, counts = (context.corpus.appearances(number) for number, _ in entities)
    pages = sorted(named_on.keys() & counts.keys(), key=lambda page: (-counts[page], page))
    for page in pages[:_PAGES_TRIED]:
        mentions = context.corpus.page_mentions(page).mentions
        theirs, its = (mentions[mentions["entity"] == number] for number, _ in entities)
        its = its[its["role"] == TEXT][:_MENTIONS_TRIED]
        its = its[reach(its[:, None], theirs).any(axis=1)]
        words, named = its["word"], theirs["word"][theirs["role"] == TEXT]
        nearest = words[_distances(words, named).argsort(kind="stable")[:3]]
        role = ROLES[theirs["role"].max()]
        text = context.corpus.index.text(page)
        yield from (_sentences(text, word, entities, role) for word in nearest.tolist())


def _sentences(
    text: PageText, word: int, entities: Sequence[tuple[int, str]], role: Role
) -> Passage:
    """The text around a word, less the scraps of other sentences at its ends."""
    passage = snippet(text, [word], entities=entities, role=role)
    if not passage.marks:
        return passage
    edges = [start for start, _ in sentence_spans(passage.text)]
    start = max((edge for edge in edges if edge <= passage.marks[0].start), default=0)
    end = min((edge for edge in edges if edge > passage.marks[-1].end), default=None)
    marks = tuple(replace(m, start=m.start - start, end=m.end - start) for m in passage.marks)
    return replace(passage, text=passage.text[start:end].rstrip(), marks=marks)


def _distances(words: Offsets, others: Offsets) -> Offsets:
    """From each word to the nearest of the others."""
    distances: Offsets = np.abs(words[:, None] - others).min(axis=1, initial=CONTEXT_WORDS)
    return distances


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 9 and sum(word.islower() for word in words) >= 0.6 * len(words)
