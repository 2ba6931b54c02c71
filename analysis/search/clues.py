"""From a query to the phrases that are looked for, each with its weight."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from corder.analysis.search.query import Phrase, Plain, Query, wanted
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity
from corder.extract.words import name_key, split_words

_MOST_ALIASES = 20


class Clue(Struct, frozen=True):
    """One thing to look for, in any of its spellings."""

    phrases: tuple[Phrase, ...]
    weight: float = 1.0
    entities: tuple[int, ...] = ()
    """Those whose mentions count as matches, however they are written."""


def clues(corpus: Corpus, query: Query) -> list[Clue]:
    found = (clue for part in wanted(query) for clue in _clues(corpus, part))
    return list(dict.fromkeys(found))


def whole(corpus: Corpus, part: Phrase | Plain) -> Clue:
    """A part's words in a row, or any other name of what they name."""
    named = entities_named(corpus, part)
    names = [name for stored in named for name in (stored.entity.name, *stored.entity.aliases)]
    spellings = (part.words, *(tuple(split_words(name)) for name in names[:_MOST_ALIASES]))
    distinct = {phrase.terms: phrase for phrase in map(Phrase, reversed(spellings)) if phrase.words}
    return Clue(tuple(distinct.values()), entities=tuple(stored.number for stored in named))


def entities_named(corpus: Corpus, part: Phrase | Plain) -> list[StoredEntity]:
    return corpus.named(name_key(" ".join(part.words))) if part.words else []


def _clues(corpus: Corpus, part: Phrase | Plain) -> Iterator[Clue]:
    if part.words:
        yield whole(corpus, part)
    if isinstance(part, Plain) and len(part.words) > 1:
        yield from (Clue((single,)) for single in part.singles())
        if len(part.words) > 2:
            yield from (Clue((Phrase(pair),)) for pair in pairwise(part.words))
