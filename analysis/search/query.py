"""The query language: plain words, "phrases", AND, OR, NOT and brackets.

No text is an error. What does not parse is read as plain words, so `NOT NULL` finds those words.
"""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_, or_
from typing import Any

from msgspec import Struct

from corder.analysis.search.wording import is_content_word, without_fillers
from corder.base.errors import UsageError
from corder.text.words import split_words, stem

LONGEST_QUERY = 2000
MOST_WORDS = 64
_DEEPEST = 10
_TOKEN = re.compile(r'["“”„][^"“”„]*["“”]|[()]|[^\s()"“”„]+')
# "lib/eal/", "drivers/net/mlx5" or "src/main.c", but not "CI/CD".
_PATH = re.compile(r"(?:[\w.-]*/){2,}[\w.-]*|[\w.-]+/(?:[\w-]+\.\w+)?")
_QUOTES = '"“”„'


class Phrase(Struct, frozen=True):
    """Words that must stand in a row."""

    words: tuple[str, ...]
    is_quoted: bool = False
    """If so, no other form of a word matches, except its singular or plural."""

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(map(stem, self.words))


class Plain(Struct, frozen=True):
    """Words with no operator. Any of them matches, and more of them match better."""

    words: tuple[str, ...]
    language: str = "en"

    def whole(self) -> Phrase:
        """The words in a row, less those at either end that say nothing."""
        content = [at for at, word in enumerate(self.words) if is_content_word(word, self.language)]
        return Phrase(self.words[content[0] : content[-1] + 1] if content else self.words)

    def singles(self) -> list[Phrase]:
        """Each word that says something."""
        content = [word for word in self.words if is_content_word(word, self.language)]
        return [Phrase((word,)) for word in dict.fromkeys(content or self.words)]


class Or(Struct, frozen=True):
    parts: tuple["Query", ...]


class And(Struct, frozen=True):
    parts: tuple["Query", ...]
    without: tuple["Query", ...] = ()


Query = Phrase | Plain | Or | And


def parse(text: str, language: str = "en") -> Query:
    words = _words(text[:LONGEST_QUERY])
    if len(text) > LONGEST_QUERY or len(words) > MOST_WORDS:
        raise UsageError(
            f"A query can have {MOST_WORDS} words and {LONGEST_QUERY:,} characters. Shorten it."
        )
    if words and _PATH.fullmatch(text.strip()):
        return Phrase(words)
    try:
        return _Parser(text, language).whole()
    except _MalformedError:
        return Plain(without_fillers(words, language), language)


def positive_parts(query: Query) -> Iterator[Phrase | Plain]:
    """The parts that are asked for, and not ruled out."""
    if isinstance(query, Phrase | Plain):
        yield query
    else:
        for part in query.parts:
            yield from positive_parts(part)


def evaluate(query: Query, has: Callable[[Phrase | Plain], Any]) -> Any:
    """Where the wanted parts are there, given an array of truth values for each."""
    if isinstance(query, Phrase | Plain):
        return has(query)
    parts = [evaluate(part, has) for part in query.parts]
    if isinstance(query, Or):
        return reduce(or_, parts)
    return reduce(and_, parts)


def _words(text: str) -> tuple[str, ...]:
    """A query's words. "I/O" and ".NET" are recognised without their capitals too."""
    readings = ((split_words(chunk), split_words(chunk.upper())) for chunk in text.split())
    return tuple(
        word
        for typed, raised in readings
        for word in (raised if any("/" in word or "." in word for word in raised) else typed)
    )


class _MalformedError(Exception):
    pass


class _Parser:
    def __init__(self, text: str, language: str) -> None:
        self._language = language
        tokens = _TOKEN.findall(text.replace("()", " "))
        self._tokens = [token for token in reversed(tokens) if token in "()" or _words(token)]

    def whole(self) -> Query:
        query = self._or(0)
        if self._tokens:
            raise _MalformedError
        return query

    def _or(self, depth: int) -> Query:
        parts = [self._and(depth)]
        while self._take("OR"):
            parts.append(self._and(depth))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def _and(self, depth: int) -> Query:
        parts: list[Query] = []
        without: list[Query] = []
        while self._next() not in ("", "OR", ")"):
            if parts or without:
                self._take("AND")
            (without if self._take("NOT") else parts).append(self._operand(depth))
        if not parts:
            raise _MalformedError
        return And(tuple(parts), tuple(without)) if without or len(parts) > 1 else parts[0]

    def _operand(self, depth: int) -> Query:
        if depth < _DEEPEST and self._take("("):
            inner = self._or(depth + 1)
            if not self._take(")"):
                raise _MalformedError
            return inner
        if self._next().startswith(tuple(_QUOTES)):
            return Phrase(_words(self._tokens.pop()), is_quoted=True)
        return self._plain()

    def _plain(self) -> Plain:
        words: list[str] = []
        while (
            self._next() not in ("", "AND", "OR", "NOT") and self._next()[0] not in f"(){_QUOTES}"
        ):
            words += _words(self._tokens.pop())
        if not words:
            raise _MalformedError
        return Plain(without_fillers(words, self._language), self._language)

    def _next(self) -> str:
        return str(self._tokens[-1]) if self._tokens else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self._tokens.pop())
