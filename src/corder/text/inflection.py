"""English inflection: singulars, plurals and the regular forms of verbs."""

import re
from functools import lru_cache

from corder.text.acronyms import is_acronym

_SINGULAR_RULES = [
    (re.compile(ending + "$"), replacement)
    for ending, replacement in [
        (r"\b(topic|metric|heuristic|characteristic|clinic|mnemonic|fabric)s", r"\1"),
        (r"(ss|us|is|ics|series|species|news|bias|alias|lens|canvas|^\w\ws)", r"\1"),
        (r"(analy|synthe|hypothe|diagno|parenthe)ses", r"\1sis"),
        (r"(matr|append)ices", r"\1ix"),
        (r"(ind|vert)ices", r"\1ex"),
        (r"(cache|cookie|movie|niche)s", r"\1"),
        (r"(\w\w)ies", r"\1y"),
        (r"(ss|x|ch|sh|[^aeo]us|bias|alias|lens)es", r"\1"),
        (r"s", ""),
    ]
]

_UNCOUNTABLE = re.compile(r"(?:ing|s|ity|ogy|phy|try|opy|[ae]nc[ey]|ism|ware|data|[^a-z])$")


def singular(word: str) -> str:
    """The singular of a lower-case noun."""
    if word.endswith("s"):
        for ending, replacement in _SINGULAR_RULES:
            if ending.search(word):
                return ending.sub(replacement, word)
    return word


@lru_cache(maxsize=1 << 17)
def singular_phrase(phrase: str) -> str:
    """The phrase in lower case, with its last word in the singular."""
    rest, space, last = phrase.rpartition(" ")
    word = last.removesuffix("s").lower() if is_acronym(last) else singular(last.lower())
    return rest.lower() + space + word


def plural(noun: str) -> str:
    """The plural of a lower-case noun. One that looks uncountable stays as it is."""
    if _UNCOUNTABLE.search(noun):
        return noun
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("x", "ch", "sh")) else "s")


def verb_forms(verb: str) -> set[str]:
    """The regular forms of a verb. Some of them are not words, which does no harm."""
    stems = {verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"}
    return {verb, f"{verb}s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing")}
