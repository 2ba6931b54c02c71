"""What to look for in the text for one part of a query."""

from msgspec import Struct

from corder.analysis.search.query import Phrase, Plain
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity
from corder.extract.words import name_key, split_words

_MOST_ALIASES = 20


class Clue(Struct, frozen=True):
    """Some words in a row, or any other name of what they name."""

    typed: Phrase
    aliases: tuple[Phrase, ...] = ()
    entities: tuple[int, ...] = ()
    """Those whose mentions count as matches, however they are written."""

    @classmethod
    def of(cls, corpus: Corpus, phrase: Phrase) -> "Clue":
        named = entities_named(corpus, phrase)
        names = [name for stored in named for name in (stored.entity.name, *stored.entity.aliases)]
        spellings = (Phrase(tuple(split_words(name))) for name in names[:_MOST_ALIASES])
        others = {one.terms: one for one in spellings if one.terms not in ((), phrase.terms)}
        return cls(phrase, tuple(others.values()), tuple(stored.number for stored in named))

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.typed, *self.aliases)


def entities_named(corpus: Corpus, phrase: Phrase) -> list[StoredEntity]:
    """In the singular or the plural."""
    key = name_key(" ".join(phrase.words))
    other = key.removesuffix("s") if key.endswith("s") else f"{key}s"
    return corpus.named(key) or [
        stored for stored in corpus.named(other) if stored.entity.type == "topic"
    ]


def phrases_of(part: Phrase | Plain) -> list[Phrase]:
    """The part as a whole, and then its single words if they count too."""
    if isinstance(part, Phrase):
        return [part]
    return list(dict.fromkeys([part.whole(), *part.singles()]))
