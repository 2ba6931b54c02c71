"""The words that best show a person's tie to a topic."""

from collections.abc import Iterable, Iterator

import numpy as np

from corder.analysis.report.records import Quote
from corder.analysis.report.scene import Scene
from corder.analysis.search.passages import CONTEXT_WORDS, PageText
from corder.analysis.search.records import Passage, Role
from corder.extract.fragments import AUTHOR, SUBJECT, TEXT
from corder.extract.words import Offsets

_PAGES_TRIED = 8
_MENTIONS_TRIED = 50
_ROLES: dict[int, Role] = {AUTHOR: "author", SUBJECT: "subject"}


def quote(scene: Scene, pairs: Iterable[tuple[str, str]]) -> Quote | None:
    """For pairs of a person's and a topic's id, in order of preference.

    A passage that names both comes before one that the person only wrote, and running text before
    a heading or an entry in a list.
    """
    best: tuple[int, Quote] | None = None
    for person, topic in pairs:
        for passage in _passages(scene, person, topic):
            merit = 2 * _is_prose(passage.text) + (passage.role == "named")
            found = Quote(passage, scene.ties.people[scene.rows[person]].name)
            if merit == 3:
                return found
            if not best or merit > best[0]:
                best = merit, found
    return best[1] if best and best[0] >= 2 else None


def _passages(scene: Scene, person: str, topic: str) -> Iterator[Passage]:
    entities = [(scene.numbers[id], id) for id in (person, topic)]
    counts = dict(scene.corpus.appearances(scene.numbers[topic]))
    pages = sorted(scene.pages(person) & counts.keys(), key=lambda page: (-counts[page], page))
    for page in pages[:_PAGES_TRIED]:
        mentions = scene.corpus.placement(page).placement().mentions
        theirs, its = (mentions[mentions["entity"] == number] for number, _ in entities)
        words, named = its["word"][its["role"] == TEXT], theirs["word"][theirs["role"] == TEXT]
        words = words[:_MENTIONS_TRIED]
        near = words[_distances(words, named) < CONTEXT_WORDS].tolist()
        role = _ROLES.get(int(theirs["role"].max()))
        text = PageText(scene.corpus, page)
        for word in near[:3]:
            passage = text.passage([word], entities=entities)
            if any(mark.entity == person for mark in passage.marks):
                yield passage
        if role:
            yield from (text.passage([w], entities=entities, role=role) for w in words[:3].tolist())


def _distances(words: Offsets, others: Offsets) -> Offsets:
    """From each word to the nearest of the others."""
    distances: Offsets = np.abs(words[:, None] - others).min(axis=1, initial=CONTEXT_WORDS)
    return distances


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) >= 12 and sum(word.islower() for word in words) >= 0.6 * len(words)
