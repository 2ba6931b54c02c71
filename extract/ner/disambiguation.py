"""Which entity a shared form, a bare surname or a first name means on one page."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from corder.base.urls import page_key
from corder.extract.fragments import Mention
from corder.extract.ner.gazetteer import Homepage, ShortName
from corder.extract.ner.scanning import masked_characters
from corder.extract.ner.shapes import TITLES
from corder.extract.page import Page, Words
from corder.text.sentences import starts_sentence
from corder.text.wordlists import sentence_openers
from corder.text.words import name_key, split_words

Bearers = dict[str, list[int]]
"""Each bearer of a short name, with the characters at which the page names them in full."""

# On a page that names a crowd, as a changelog does, a lone first name may be anyone's.
_CROWD = 30
_FARTHEST_IN_A_CROWD = 3000
_OPENERS = sentence_openers()
_JOINED_AFTER = re.compile(r"[ -][A-ZÀ-Þ](?!\b)|\.\w")
_WORD_BEFORE = re.compile(r"(\w+)\.? $")


class Homepages:
    def __init__(self, homepages: Collection[Homepage]) -> None:
        self._groups = {home.entity: set(map(name_key, home.groups)) - {""} for home in homepages}
        self._owners: dict[str, list[str]] = defaultdict(list)
        for home in homepages:
            if home.homepage:
                self._owners[page_key(home.homepage)].append(home.entity)

    def groups(self, entity: str) -> set[str]:
        return self._groups.get(entity, set())

    def owners(self, page: Page) -> list[str]:
        """The entities whose homepage this page is, or lies under."""
        return self.owners_at(page.url) or self.owners_at(page.key.replace("#", "/"))

    def owners_at(self, address: str) -> list[str]:
        """The owners of the nearest homepage above an address: the member, not the institute."""
        path = page_key(address) if self._owners else ""
        while path and path not in self._owners:
            path = path[: max(path.rfind("/"), path.rfind("?"), 0)]
        return self._owners.get(path, [])


class Disambiguator:
    """Says which of several entities a form means on one page, or none where that is unclear."""

    def __init__(
        self, homepages: Homepages, page: Page, present: Collection[str], decided: Mapping[str, str]
    ) -> None:
        """`present` are the entities that the page names beyond doubt."""
        self._decided = decided
        self._homepages, self._page, self._present = homepages, page, present
        self._settled: dict[tuple[str, ...], list[str]] = {}

    def choose(self, entities: tuple[str, ...], at: int | None = None) -> str | None:
        """The entity meant, or None. A link that starts `at` the form outweighs the page."""
        if len(entities) < 2:
            return entities[0] if entities else None
        if entities not in self._settled:
            self._settled[entities] = next(filter(None, self._clues(entities)), [])
        linked = self._homepages.owners_at(self._links.get(at, "")) if at is not None else ()
        chosen = _among(entities, linked) or self._settled[entities]
        return _only(chosen or entities, self._decided)

    def _clues(self, entities: tuple[str, ...]) -> Iterator[list[str]]:
        """Who each clue points to, the strongest first."""
        identified = (self._homepages.owners_at(address) for _, address in self._page.identities)
        yield _among(entities, [owner for owners in identified for owner in owners])
        yield _among(entities, self._homepages.owners(self._page))
        yield _among(entities, self._present)
        groups = {entity: self._homepages.groups(entity) for entity in entities}
        yield [one for one in entities if any(f" {name} " in self._text for name in groups[one])]
        yield [one for one in entities if not self._company.isdisjoint(groups[one])]

    @cached_property
    def _links(self) -> dict[int, str]:
        return {span.start: span.target for span in self._page.spans if span.target}

    @cached_property
    def _text(self) -> str:
        return f" {name_key(self._page.title)} {name_key(self._page.text)} "

    @cached_property
    def _company(self) -> set[str]:
        return {group for other in self._present for group in self._homepages.groups(other)}


def _only(entities: Sequence[str], decided: Mapping[str, str]) -> str | None:
    """The first entity, if it is the only one or the user has merged them all."""
    return entities[0] if len({decided.get(one) or one for one in entities}) == 1 else None


def _among(entities: Iterable[str], others: Collection[str]) -> list[str]:
    return [entity for entity in entities if entity in others]


def resolve_short_names(
    words: Words,
    named: Sequence[Mention],
    short_names: Mapping[str, Sequence[ShortName]],
    decided: Mapping[str, str],
) -> Iterator[Mention]:
    """Mentions, in order, for the short names of those among the `named`."""
    bearers: dict[ShortName, Bearers] = defaultdict(lambda: defaultdict(list))
    for mention in named:
        for name in short_names.get(mention.entity, ()):
            bearers[name][mention.entity].append(mention.start)
    crowded = len({mention.entity for mention in named} & short_names.keys()) > _CROWD
    text = words.page.text
    for name, start, end in _occurrences(words, list(bearers)) if bearers else ():
        alone = _stands_alone(text, start, end, name.ordinary)
        if alone and (person := _only(_near(bearers[name], start, crowded), decided)):
            yield Mention(person, text[start:end], "text", start, end)


def _occurrences(words: Words, names: Sequence[ShortName]) -> Iterator[tuple[ShortName, int, int]]:
    """The places of the short names, the longest first: "van der Meulen" before "Meulen"."""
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


def _near(places: Bearers, start: int, crowded: bool) -> list[str]:
    """The bearers on the whole page or, in a crowd, in the passage."""
    return [person for person, starts in places.items() if not crowded or _any_near(starts, start)]


def _any_near(starts: Sequence[int], start: int) -> bool:
    first = bisect_left(starts, start - _FARTHEST_IN_A_CROWD)
    return first < len(starts) and starts[first] <= start + _FARTHEST_IN_A_CROWD
