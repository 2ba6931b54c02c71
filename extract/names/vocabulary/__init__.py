"""The word lists of name recognition. Each file's first line says what it holds."""

from corder.extract.wordlists import word_lines, word_set


def word_list(name: str) -> frozenset[str]:
    return word_set(__name__, name)


def lines(name: str) -> list[str]:
    return [" ".join(words) for words in word_lines(__name__, name)]
