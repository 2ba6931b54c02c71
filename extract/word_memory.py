"""Remembering a function's value for each word, which hot loops ask for millions of times."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def by_word(function: Callable[[str], Value], most: int = 1 << 19) -> Callable[[str], Value]:
    """Like `lru_cache`, at half the cost of a hit: when it is full, it starts again."""

    class Memory(dict[str, Value]):
        def __missing__(self, word: str) -> Value:
            if len(self) >= most:
                self.clear()
            value = self[word] = function(word)
            return value

    return Memory().__getitem__
