"""What a label, a heading or an address says of the people under it."""

import re
from functools import lru_cache
from typing import Literal

from corder.text.wordlists import ANY_LANGUAGE, words_of_kind

Label = Literal["team", "credit", "directory", "others", ""]
Filing = Literal["profiles", "projects", "teams", "publications", "reading", "digests", "others"]

_WORDS = re.compile(r"[^\W\d_]+")
_LONGEST_LABEL = 6


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label:
    """The kind of list that these words head. Empty if they say more, as a work's title does."""
    words = _WORDS.findall(text[:200].lower())
    if len(words) > _LONGEST_LABEL:
        return ""
    if not listed("others").isdisjoint(words):
        return "others"
    named = [word for word in words if word not in listed("filler")]
    rest = set(named)
    # "Physics faculty" and "Board members" are directories, and "Management policy" is not.
    if rest & listed("directory") and named[-1] in listed("directory") | listed("team"):
        return "directory"
    if rest and rest <= listed("credit"):
        return "credit"
    return "team" if rest and rest <= listed("team") else ""


def names_a_role(text: str) -> bool:
    """Whether a label gives people a part in some work, as "Lead for optics" does."""
    return label_of(text) != "others" and not listed("team").isdisjoint(
        _WORDS.findall(text.lower())
    )


def names_a_lead(text: str) -> bool:
    """Whether a label, a role or a field's name makes someone a lead, as "project_head" does."""
    words = _WORDS.findall(text[:200].lower())
    return len(words) <= _LONGEST_LABEL and not listed("lead").isdisjoint(words)


def is_filed_under(kind: Filing, address: str) -> bool:
    """Whether a word in a folder's or a file's name says that it holds such things."""
    return not listed(kind).isdisjoint(_WORDS.findall(address.lower()))


def listed(kind: str) -> frozenset[str]:
    return words_of_kind("list-labels", kind, ANY_LANGUAGE)
