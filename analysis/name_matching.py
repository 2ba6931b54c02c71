"""Whether what a user typed fits a name: as a part of it, in initials, or in another spelling."""

import re
from collections.abc import Sequence

from corder.base.entities import EntityType
from corder.text.wordlists import ANY_LANGUAGE, word_set
from corder.text.words import name_key, stem

_UMLAUT = re.compile(r"(?<=[aou])e|(?<=a)a")
_SHORT_NAME = 3
"""The fewest letters of a given name, such as Rob, that stand for a longer one."""


def spelling(key: str) -> str:
    """A `name_key` in which Hückelheim and Hueckelheim are the same, as are Åse and Aase."""
    return _UMLAUT.sub("", key)


def typed_words(text: str) -> list[str]:
    """The words that a name must fit, less titles, and in order although typed "Norvell, Ida"."""
    family, _, given = text.partition(",")
    words = name_key(f"{given} {family}").split()
    while len(words) > 1 and words[0] in word_set("titles", ANY_LANGUAGE) | {"the"}:
        del words[0]
    return words


def fits(typed: Sequence[str], key: str, type: EntityType) -> bool:
    """Whether these words can mean the name with this `name_key`."""
    words, name = [spelling(word) for word in typed], spelling(key).split()
    if not words or "".join(words) == "".join(name):
        return bool(words)
    if type == "person":
        return _fits_person(words, name)
    return set(map(stem, typed)) <= set(map(stem, key.split())) or set(words) <= set(name)


def is_initials_of(text: str, key: str) -> bool:
    """Whether a text in capitals, such as "ANL" or "F.C.", has the first letters of a name."""
    letters = name_key(text).replace(" ", "")
    words = [word for word in key.split() if word not in word_set("stop-words")]
    return text.isupper() and len(letters) > 1 and letters == "".join(word[0] for word in words)


def _fits_person(typed: Sequence[str], name: Sequence[str]) -> bool:
    """Each typed word is one of the name's, or shortens a given name. One is there in full."""
    rest = [word for word in name if word not in typed or len(word) == 1]
    unmatched = [word for word in typed if word not in name or len(word) == 1]
    if len(unmatched) == len(typed):
        return False
    for word in unmatched:
        is_short = len(word) == 1 or (len(word) >= _SHORT_NAME and word != typed[-1])
        longer = next((other for other in rest if is_short and other.startswith(word)), "")
        if longer:
            rest.remove(longer)
        elif len(word) > 1 or word in (typed[0], typed[-1]) or rest:
            return False  # Only a middle initial may be missing from the name.
    return True
