"""Acronyms, and the phrases that they stand for."""

import re

from corder.text.wordlists import word_set
from corder.text.words import name_key

_LONGEST = 8
_WORD_START = re.compile(r"(?<![^ -])[^ -]")


def is_acronym(text: str) -> bool:
    """Whether it is one short word, mostly in capitals, as are "GPUs", "PyPI" and "R&D"."""
    word = text.removesuffix("s")
    if not 1 < len(word) <= _LONGEST or " " in word:
        return False
    return 2 * sum(map(str.isupper, word)) > sum(map(str.isalpha, word))


def initials(name: str) -> str:
    """The first letters of a name's words, in lower case and without those of "of" and the like."""
    skipped = word_set("organization-connectors")
    return "".join(word[0] for word in name_key(name).split() if word not in skipped)


def spells(acronym: str, name: str) -> bool:
    """Whether the acronym's letters occur in order in the name, from its first."""
    letters, rest = name_key(acronym).replace(" ", ""), iter(name_key(name))
    return name_key(name)[:1] == letters[:1] and all(letter in rest for letter in letters)


def long_form(acronym: str, phrase: str) -> str:
    """The last words of a phrase that define the acronym, or nothing.

    Those with its initials come first, and then the fewest that spell it (Schwartz and Hearst).
    """
    endings = [phrase[word.start() :] for word in _WORD_START.finditer(phrase)][-2::-1]
    fitting = [ending for ending in endings[: len(acronym)] if spells(acronym, ending)]
    return max(fitting, key=lambda ending: initials(ending) == acronym.lower(), default="")
