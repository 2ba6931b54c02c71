"""A bare surname or first name means the person whom its own page names in full."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from corder.extract.mentions import Mention
from corder.extract.names.lexicon import ShortName
from corder.extract.names.masks import masked_characters
from corder.extract.names.shapes import TITLES, starts_sentence
from corder.extract.page import Words
from corder.extract.wordlists import word_set
from corder.extract.words import split_words

Places = dict[str, list[int]]
"""Each bearer of a short name, with the characters at which the page names them in full."""

# On a page that names a crowd, as a changelog does, a lone first name may be anyone's.
_CROWD = 30
_FARTHEST_IN_A_CROWD = 3000
_OPENERS = word_set("corder.extract.tagger", "openers")
_JOINED_AFTER = re.compile(r"[ -][A-ZÀ-Þ](?!\b)|\.\w")
_WORD_BEFORE = re.compile(r"(\w+)\.? $")


def resolve_short_names(
    words: Words, named: Sequence[Mention], short_names: Mapping[str, Sequence[ShortName]]
) -> Iterator[Mention]:
    """Mentions, in order, for the short names of those among the `named`."""
    bearers: dict[ShortName, Places] = defaultdict(lambda: defaultdict(list))
    for mention in named:
        for name in short_names.get(mention.entity, ()):
            bearers[name][mention.entity].append(mention.start)
    crowded = len({mention.entity for mention in named} & short_names.keys()) > _CROWD
    text = words.page.text
    for name, start, end in _occurrences(words, list(bearers)) if bearers else ():
        alone = _stands_alone(text, start, end, name.ordinary)
        if alone and (person := _meant(bearers[name], start, crowded)):
            yield Mention(person, text[start:end], "text", start, end)


def _occurrences(words: Words, names: Sequence[ShortName]) -> Iterator[tuple[ShortName, int, int]]:
    """Found by their last word, and the longest first: "van der Meulen" before "Meulen"."""
    endings = defaultdict(list)
    for name in sorted(names, key=lambda name: -len(name.text)):
        endings["".join(split_words(name.text)[-1:])].append(name)
    text, masked = words.page.text, masked_characters(words.page)
    for at in [at for at, word in enumerate(words.words) if word in endings]:
        end = int(words.ends[at])
        for name in endings[words.words[at]]:
            start = max(end - len(name.text), 0)
            if text[start:end].lower() == name.text.lower() and not masked[start]:
                yield name, start, end
                break


def _stands_alone(text: str, start: int, end: int, ordinary: bool) -> bool:
    """Whether it is a name by itself, and not a part of "Page Table" or "Anna Norvell"."""
    if _JOINED_AFTER.match(text, end) or (start and text[start - 1] in "@-./"):
        return False
    before = _WORD_BEFORE.search(text, max(start - 20, 0), start)
    if before and before[1].lower() in TITLES:
        return True
    if starts_sentence(text, start):
        return not ordinary
    return not (before and before[1].istitle()) or before[1] in _OPENERS


def _meant(places: Places, start: int, crowded: bool) -> str | None:
    """The only bearer, of the whole page or, in a crowd, of the passage."""
    near = [person for person, starts in places.items() if not crowded or _any_near(starts, start)]
    return near[0] if len(near) == 1 else None


def _any_near(starts: Sequence[int], start: int) -> bool:
    first = bisect_left(starts, start - _FARTHEST_IN_A_CROWD)
    return first < len(starts) and starts[first] <= start + _FARTHEST_IN_A_CROWD
