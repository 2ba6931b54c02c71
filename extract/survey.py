"""First pass: what one page tells about the strings on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import asdict

from corder.base.settings.names import NamePatterns, NameSettings
from corder.extract.evidence import Tally
from corder.extract.names import context, markup
from corder.extract.names.accounts import handle_clues
from corder.extract.names.context import Clue
from corder.extract.names.masks import masked_characters
from corder.extract.names.recogniser import guess_names
from corder.extract.names.shapes import may_be_name
from corder.extract.names.sightings import Sighting, sight
from corder.extract.names.signals import VOTES, Signal, pair
from corder.extract.page import Page, Words
from corder.extract.topics.survey import survey_topics


def survey(words: Words, names: NameSettings) -> Tally:
    page, masked = words.page, masked_characters(words.page)
    sightings = sight(page, guess_names(words, names.recogniser), masked)
    tally = _votes(sightings)
    clues = chain(_clues(page, sightings, names.patterns), handle_clues(page, sightings, masked))
    for signal, text in clues:
        if text:
            tally[signal][text] += 1
    tally[Signal.LOWER_CASE].update(word for word in set(words.words) if _is_lower_case(word))
    about_names = {str(signal): counts for signal, counts in tally.items() if counts}
    return about_names | survey_topics(words)


def _votes(sightings: Sequence[Sighting]) -> dict[Signal, Counter[str]]:
    tally: dict[Signal, Counter[str]] = defaultdict(Counter)
    for sighting in sightings:
        guess = sighting.guess
        chances = (guess.person, guess.organization, guess.location, guess.other)
        tally[Signal.SEEN][sighting.text] += 1
        for kind, chance in zip(VOTES, chances, strict=True):
            if vote := round(100 * chance):
                tally[kind][sighting.text] += vote
    return tally


def _clues(page: Page, sightings: Sequence[Sighting], patterns: NamePatterns) -> Iterator[Clue]:
    for sighting in sightings:
        yield from ((signal, sighting.text) for signal in context.cues(page.text, sighting))
        yield from context.editions(page.text, sighting)
    yield from context.company(page.text, sightings)
    yield from markup.bylines(page)
    yield from markup.marked_names(page)
    yield from markup.project_names(page)
    yield from _pattern_matches(page.text, patterns)
    code = markup.inline_code(page)
    yield from ((Signal.CODE, text) for text in code & {one.text for one in sightings})


def _pattern_matches(text: str, patterns: NamePatterns) -> Iterator[Clue]:
    for kind, expressions in asdict(patterns).items():
        for expression in expressions:
            for found in re.finditer(expression, text):
                if may_be_name(name := (found[min(found.re.groups, 1)] or "").strip()):
                    yield Signal.PATTERN, pair(kind, name)


def _is_lower_case(word: str) -> bool:
    return word.islower() and word.isalpha() and 1 < len(word) < 20
