"""A bare surname or first name means the person whom its own page names in full."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from corder.extract.mentions import Mention
from corder.extract.names.lexicon import ShortName
from corder.extract.names.masks import masked_ranges
from corder.extract.names.shapes import TITLES, starts_sentence
from corder.extract.page import Words
from corder.extract.wordlists import word_set

# On a page that names a crowd, as a changelog does, a lone first name may be anyone's.
_FARTHEST_IN_A_CROWD = 3000
_CROWD = 30
_OPENERS = word_set("corder.extract.tagger", "openers")
_JOINED_AFTER = re.compile(r"[ -][A-ZÀ-Þ](?!\b)|\.\w")


def resolve_short_names(
    words: Words, named: Sequence[Mention], short_names: Mapping[str, Sequence[ShortName]]
) -> Iterator[Mention]:
    """Mentions for the words that are a short name of someone among the `named`."""
    bearers = _bearers(named, short_names)
    if not bearers:
        return
    crowded = len({mention.entity for mention in named} & short_names.keys()) > _CROWD
    for at in _unmasked(words, [at for at, word in enumerate(words.words) if word in bearers]):
        word, start = words.words[at], int(words.starts[at])
        if start and words.page.text[start - 1] in "@-./":
            continue
        ordinary, mentions = bearers[word]
        if _stands_alone(words, at, ordinary) and (person := _meant(mentions, start, crowded)):
            yield Mention(person, word, "text", start, start + len(word))


def _bearers(
    named: Sequence[Mention], short_names: Mapping[str, Sequence[ShortName]]
) -> dict[str, tuple[bool, dict[str, list[int]]]]:
    """Short name -> whether it is an everyday word, and where each bearer is named in full."""
    bearers: dict[str, tuple[bool, dict[str, list[int]]]] = {}
    for mention in named:
        for name in short_names.get(mention.entity, ()):
            _, places = bearers.setdefault(name.text, (name.ordinary, defaultdict(list)))
            places[mention.entity].append(mention.start)
    return bearers


def _unmasked(words: Words, positions: list[int]) -> list[int]:
    masked = {at for first, end in masked_ranges(words) for at in range(first, end)}
    return [at for at in positions if at not in masked]


def _stands_alone(words: Words, at: int, ordinary: bool) -> bool:
    """Whether the word is a name by itself, and not a part of "Page Table" or "Anna Norvell"."""
    text, start = words.page.text, int(words.starts[at])
    before = words.words[at - 1] if at else ""
    if _JOINED_AFTER.match(text, int(words.ends[at])):
        return False
    if before.lower() in TITLES:
        return True
    if starts_sentence(text, start):
        return not ordinary
    return not (before.istitle() and text[start - 2].isalpha()) or before in _OPENERS


def _meant(places: Mapping[str, Sequence[int]], start: int, crowded: bool) -> str | None:
    """The only bearer, of the whole page or, in a crowd, of the passage."""
    near = [person for person, starts in places.items() if not crowded or _any_near(starts, start)]
    return near[0] if len(near) == 1 else None


def _any_near(starts: Sequence[int], start: int) -> bool:
    first = bisect_left(starts, start - _FARTHEST_IN_A_CROWD)
    return first < len(starts) and starts[first] <= start + _FARTHEST_IN_A_CROWD
