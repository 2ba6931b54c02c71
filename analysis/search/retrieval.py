"""The first stage: a query's phrases with their aliases, and the pages that match them."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import chain

from msgspec import Struct

from corder.analysis.search.query import Or, Phrase, Plain, Query
from corder.analysis.search.records import Since
from corder.base.errors import UsageError
from corder.extract.indexing import any_of, capitals_term
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity
from corder.text.inflection import plural, singular_phrase
from corder.text.wordlists import word_set
from corder.text.words import fold, name_key, split_words

_MOST_ALIASES = 20
_LONGEST_COMPOUND = 30

MOST_PAGES = 1000


class ExpandedPhrase(Struct, frozen=True):
    """A phrase of the query, with the aliases of the entities that it names."""

    typed: Phrase
    aliases: tuple[Phrase, ...] = ()
    entities: tuple[int, ...] = ()
    """Those whose mentions count as matches, however they are written."""

    @classmethod
    def of(cls, corpus: Corpus, phrase: Phrase) -> "ExpandedPhrase":
        named = entities_named(corpus, phrase)
        names = [name for stored in named for name in (stored.entity.name, *stored.entity.aliases)]
        spellings: Iterable[Phrase] = (
            Phrase(tuple(split_words(name))) for name in names[:_MOST_ALIASES]
        )
        spellings = chain(spellings, _closed_or_open(corpus, phrase))
        others = {one.terms: one for one in spellings if one.terms not in ((), phrase.terms)}
        return cls(phrase, tuple(others.values()), tuple(stored.number for stored in named))

    @property
    def terms(self) -> list[tuple[str, ...]]:
        """The terms of the typed phrase, and then of each alias."""
        return [phrase.terms for phrase in (self.typed, *self.aliases)]

    @property
    def capitals(self) -> str:
        """The term of a lone word that counts only in capitals. Otherwise empty."""
        word = "".join(self.typed.words[:1]) * (len(self.typed.words) == 1)
        return capitals_term(word.upper() if len(word) == 1 else word)

    @property
    def indexed(self) -> list[tuple[str, ...]]:
        """What to ask the index for."""
        typed, *aliases = self.terms
        return [(self.capitals,) if self.capitals else typed, *aliases]


def _closed_or_open(corpus: Corpus, phrase: Phrase) -> Iterator[Phrase]:
    """The site's spellings with a hyphen or a space more or less, as "Wi-Fi" is for "wifi"."""
    words = phrase.words
    if len(words) == 1 and len(word := words[0]) <= _LONGEST_COMPOUND:
        halves = ((word[:cut], word[cut:]) for cut in range(1, len(word) - 1))
        tries = [two for two in halves if word_set("stop-words").isdisjoint(map(fold, two))]
        others = list(map(Phrase, tries))
    else:
        others = [Phrase(("".join(words),))] * (len(words) in (2, 3))
    found = corpus.index.count(one.terms for one in others)
    return (one for one in others if found and corpus.index.count([one.terms]))


def entities_named(corpus: Corpus, phrase: Phrase) -> list[StoredEntity]:
    """The entities that a phrase names, in the singular or the plural."""
    key = name_key(" ".join(phrase.words))
    others = (
        stored for form in (singular_phrase(key), plural(key)) for stored in corpus.named(form)
    )
    return corpus.named(key) or [stored for stored in others if stored.entity.type == "topic"]


def phrases_of(part: Phrase | Plain) -> list[Phrase]:
    """The part as a whole, and then its single words if they count too."""
    if isinstance(part, Phrase):
        return [part]
    return list(dict.fromkeys([part.whole(), *part.singles()]))


def retrieve(
    corpus: Corpus,
    query: Query,
    since: str = "",
    most: int = MOST_PAGES,
    naming: Collection[int] | None = None,
) -> list[int]:
    """The pages that match a query, as `FullTextIndex.matching` chooses them."""
    return corpus.index.matching(expression(corpus, query), since, most, naming)


def expression(corpus: Corpus, query: Query) -> str:
    """The query as an FTS5 expression. The user's words reach it only as quoted terms."""
    if isinstance(query, Phrase | Plain):
        expanded = (ExpandedPhrase.of(corpus, phrase) for phrase in phrases_of(query))
        return any_of(terms for phrase in expanded for terms in phrase.indexed)
    parts = [expression(corpus, part) for part in query.parts]
    if isinstance(query, Or):
        return f"({' OR '.join(parts)})"
    without = "".join(f" NOT {expression(corpus, _strict(part))}" for part in query.without)
    return f"(({' AND '.join(parts)}){without})"


def _strict(query: Query) -> Query:
    """Plain words as a phrase, so that `NOT machine learning` spares pages with "machine"."""
    if isinstance(query, Or):
        return Or(tuple(map(_strict, query.parts)))
    return Phrase(query.words) if isinstance(query, Plain) else query


def first_day(since: Since) -> str:
    """A date, a month or a year as an ISO date. Empty for none."""
    if since is None:
        return ""
    parts = re.split(r"[-/.]", str(since).strip()[:10])
    with suppress(ValueError):
        if len(parts[0]) == 4:
            year, month, day = map(int, [*parts, "1", "1"][:3])
            return date(year, month, day).isoformat()
    raise UsageError(f"“{since}” is not a date. Give it as 2024, 2024-06 or 2024-06-30.")
