"""First pass: what one page tells about the strings on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import asdict

from corder.base.settings import NamePatterns, NameSettings
from corder.extract.keyphrases.phrase_stats import phrase_stats
from corder.extract.ner import context
from corder.extract.ner.candidates import CandidateMention, candidate_mentions, guess_names
from corder.extract.ner.context import (
    Observation,
    bylines,
    inline_code,
    marked_names,
    project_names,
)
from corder.extract.ner.handles import handle_signals
from corder.extract.ner.identities import identity_signals
from corder.extract.ner.ownership import ownership_signals
from corder.extract.ner.rosters import roster_signals
from corder.extract.ner.scanning import masked_characters
from corder.extract.ner.shapes import may_be_name
from corder.extract.ner.signals import VOTES, Signal, pair
from corder.extract.page import Page, Words
from corder.extract.site_stats import WORDS_BY_LANGUAGE, Counts


def page_stats(words: Words, names: NameSettings) -> Counts:
    page, masked = words.page, masked_characters(words.page)
    candidates = candidate_mentions(page, guess_names(words, names.recogniser), masked)
    stats = _votes(candidates)
    found = chain(
        _observations(page, candidates, names.patterns),
        handle_signals(page, candidates, masked),
        identity_signals(page),
        roster_signals(page, candidates),
        ownership_signals(page, candidates),
    )
    for signal, text in found:
        if text:
            stats[signal][text] += 1
    stats[Signal.LOWER_CASE].update(word for word in set(words.words) if _is_lower_case(word))
    about_names = {str(signal): counts for signal, counts in stats.items() if counts}
    size = {WORDS_BY_LANGUAGE: Counter({page.language: len(words.words)})} if words.words else {}
    return about_names | phrase_stats(words) | size


def _votes(candidates: Sequence[CandidateMention]) -> dict[Signal, Counter[str]]:
    stats: dict[Signal, Counter[str]] = defaultdict(Counter)
    for candidate in candidates:
        guess = candidate.guess
        chances = (guess.person, guess.organization, guess.location, guess.other)
        stats[Signal.SEEN][candidate.text] += 1
        for kind, chance in zip(VOTES, chances, strict=True):
            if vote := round(100 * chance):
                stats[kind][candidate.text] += vote
    return stats


def _observations(
    page: Page, candidates: Sequence[CandidateMention], patterns: NamePatterns
) -> Iterator[Observation]:
    for candidate in candidates:
        yield from ((signal, candidate.text) for signal in context.cue_signals(page, candidate))
        yield from context.event_signals(page.text, candidate)
    yield from context.neighbour_signals(page, candidates)
    yield from bylines(page)
    yield from marked_names(page)
    yield from project_names(page, candidates)
    yield from context.reference_names(page, candidates)
    yield from _pattern_matches(page.text, patterns)
    code = inline_code(page)
    yield from ((Signal.CODE, text) for text in code & {one.text for one in candidates})


def _pattern_matches(text: str, patterns: NamePatterns) -> Iterator[Observation]:
    for kind, expressions in asdict(patterns).items():
        for expression in expressions:
            for found in re.finditer(expression, text):
                if may_be_name(name := (found[min(found.re.groups, 1)] or "").strip()):
                    yield Signal.PATTERN, pair(kind, name)


def _is_lower_case(word: str) -> bool:
    return word.islower() and word.isalpha() and 1 < len(word) < 20
