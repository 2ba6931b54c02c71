"""The passages and topics whose vectors are nearest to a question's.

Nearness ranks them. For that, the question's vector is first moved towards its nearest passages,
as in Rocchio's feedback, which puts it in the site's own words.

Closeness says whether a passage is about the question at all. It is the mean of two cosines: with
the question, and with the question less the word that helps most. So one word does not suffice.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from corder.store.corpus import Corpus
from corder.store.index import Places, Scores
from corder.store.vectors import EntityVectors, PassageVectors
from corder.text.inflection import singular
from corder.text.vectors import Vectors, unit, word_vectors
from corder.text.wordlists import word_set
from corder.text.words import fold, split_words

CANDIDATES = 10_000
HALF_LENGTH, HALF_LENGTH_FOR_CLOSENESS = 2, 5
"""A passage of so many words counts half, since a lone word may have any of its senses."""
FEEDBACK_PASSAGES, FEEDBACK_WEIGHT = 10, 0.7
FEEDBACK_SHARE = 0.5
"""Of the best cosine. A small site may have only one passage on a subject."""
BROAD = 0.7
"""What a word such as "research" or "system" counts."""
LEAST_REST = 0.4
"""Of the question's length, that must be left without a word. A mere "research" tests nothing."""
CLOSE = 0.28
"""The closeness from which a passage is about a question of two words, among 10,000 passages."""
WORDS_POWER, PASSAGES_POWER, FEWEST_PASSAGES = 0.25, 0.05, 200
"""Chance brings a passage that close more often with fewer words, and with more passages."""
HALF_CONTEXTS = 0.3
"""A topic that few passages name counts a little less."""
TOPIC_CANDIDATES, NAME_SHARE = 50, 0.3
_KEPT = 32


@dataclass(frozen=True, eq=False)
class Meaning:
    vector: Vectors
    """After feedback."""
    passages: Places
    """Rows of the site's passages, the nearest first."""
    nearness: Scores
    closeness: Scores
    """From 1, a passage is about the question."""
    topics: Places
    """Topics and projects by number, the nearest first."""
    topic_nearness: Scores
    language: str
    """The site's main one, in which its words are read."""


def find_meaning(corpus: Corpus, words: Iterable[str], language: str) -> Meaning | None:
    """None where the words or the site have no vectors. The last few are kept, for `interpret`."""
    passages, topics = corpus.passages, corpus.contexts("topic", "project")

    def find(asked: tuple[str, ...], language: str) -> Meaning | None:
        weights = [BROAD if singular(fold(w)) in word_set("broad-words") else 1 for w in asked]
        vectors = word_vectors(language).of(asked) * np.array(weights, np.float32)[:, None]
        vectors = vectors[vectors.any(axis=1)]
        if not (len(vectors) and len(passages.rows)):
            return None
        return _meaning(passages, topics, vectors, corpus.main_language)

    return corpus.memo("meanings", lambda: lru_cache(_KEPT)(find))(tuple(words), language)


def _meaning(
    passages: PassageVectors, topics: EntityVectors, words: Vectors, language: str
) -> Meaning:
    asked, lengths = words.sum(axis=0), passages.lengths
    first = passages.cosines(asked) * lengths / (lengths + HALF_LENGTH)
    rows = _highest(first, CANDIDATES)
    best, lengths = rows[:FEEDBACK_PASSAGES], lengths[rows]
    best = best[first[best] >= min(FEEDBACK_SHARE * first[best[0]], first[best[0]])]
    moved = unit(asked) + np.float32(FEEDBACK_WEIGHT) * passages.direction(best)
    less_one = asked - words
    is_telling = np.linalg.norm(less_one, axis=1) >= LEAST_REST * np.linalg.norm(asked)
    less_one = less_one[is_telling] if is_telling.any() else asked
    after, whole, *partial = passages.cosines(np.vstack((moved, asked, less_one)), rows).T
    nearness = after * lengths / (lengths + HALF_LENGTH)
    closeness = (whole + np.min(partial, 0)) / 2 * lengths / (lengths + HALF_LENGTH_FOR_CLOSENESS)
    closeness /= _close_enough(len(words), len(passages.rows))
    order = np.argsort(-nearness, kind="stable")
    return Meaning(
        unit(moved),
        rows[order],
        nearness[order],
        closeness[order],
        *_topics(topics, unit(asked), language),
        language,
    )


def _topics(topics: EntityVectors, asked: Vectors, language: str) -> tuple[Places, Scores]:
    """The nearest by their contexts, in an order that their names have a part in."""
    by_contexts = topics.cosines(asked) * topics.counts / (topics.counts + HALF_CONTEXTS)
    rows = _highest(by_contexts, TOPIC_CANDIDATES)
    names = [
        word_vectors(language).of(split_words(topics.names[row])).sum(axis=0)
        for row in rows.tolist()
    ]
    by_names = unit(np.reshape(names, (-1, len(asked)))) @ asked
    nearness = ((1 - NAME_SHARE) * by_contexts[rows] + NAME_SHARE * by_names).round(5)
    order = np.argsort(-nearness, kind="stable")
    return topics.numbers[rows[order]], nearness[order]


def _close_enough(words: int, passages: int) -> float:
    by_words = (max(words, 2) / 2) ** -WORDS_POWER
    return float(CLOSE * by_words * (max(passages, FEWEST_PASSAGES) / 10_000) ** PASSAGES_POWER)


def _highest(values: Scores, count: int) -> Places:
    """The rows of about so many of the highest values, in order. Equals stay or go together."""
    least = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    rows = np.flatnonzero(values >= least)
    return rows[np.argsort(-values[rows], kind="stable")]
