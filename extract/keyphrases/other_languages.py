"""Topics in the languages other than English, found by the small words around them.

There is no part-of-speech tagger for these. An article shows that a word is a noun, and
punctuation or a closing word that a phrase is whole. Each language's `phrase-words.txt` has them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from math import log2
from typing import NamedTuple

from msgspec import Struct
from Stemmer import Stemmer

from corder.extract.keyphrases.phrases import keyness
from corder.extract.ner.scanning import address_ranges
from corder.extract.ner.signals import pair, unpair
from corder.extract.page import Words
from corder.extract.site_stats import Counts, SiteStats
from corder.text.wordlists import word_set, words_of_kind, zipf
from corder.text.words import fold

_MOST_WORDS, _MOST_LINKS, _MOST_REPEATS = 3, 2, 3
_SHORTEST_WORD, _LONGEST_WORD = 3, 40
_INFLECTION = re.compile(r"e?[mnr]?e?s?$")
_SPACES = frozenset(" '’")

# As for English, these were set by reading sites' best topics, since no labelled set exists.
_FEWEST_USES, _HEADING_WEIGHT = 3, 2
_WHOLE_SHARE = 0.25
"""The least share of its uses in which a phrase is seen to end."""
_NOUN_SHARE = 0.1
"""The least share of a word's uses at the start of a phrase in which it follows an article."""
# A single word must be rarer than this Zipf frequency, and this much commoner here than at large.
_RARE, _STRONG_KEYNESS = 4.0, 1.3
# Unless it has a heading, it must be as rare as jargon, or a compound of this many letters.
_JARGON, _SHORTEST_COMPOUND = 3.3, 14
_FAMILIAR = 4.6
"""A keyword that a record states may be this common."""
_SINGLE_WORD_WEIGHT, _LEAST_KEYNESS = 0.4, 0.1
_UNKNOWN = 2.0
"""A word that the language lacks counts as this common, as in English."""


class TermSignal(StrEnum):
    """A string is a language's code, a tab, and a phrase or a word."""

    USE = "term use"
    """A few on each page at most."""
    WHOLE = "term whole"
    HEADING = "term heading"
    NOUN = "term noun"
    """A word that follows an article."""


class Term(Struct, frozen=True):
    score: float
    forms: tuple[tuple[str, int], ...]
    """Its spellings with their uses, the commonest first."""


class _Word(NamedTuple):
    """A word, or several with hyphens between them."""

    text: str
    lower: str
    start: int
    end: int
    is_joined: bool
    """Whether only a space or an apostrophe parts it from the one before."""


class _Grammar:
    def __init__(self, language: str) -> None:
        self.articles, before, self.linking, self.closing, nouns = (
            words_of_kind("phrase-words", kind, language)
            for kind in ("article", "before", "linking", "closing", "nouns")
        )
        self.before = before | self.articles
        self.has_capitalised_nouns = "capitalised" in nouns
        self.stop_words = word_set("stop-words", language) | word_set("stop-words")
        self.endings = tuple(words_of_kind("phrase-words", "ending", language))
        self._stemmer = Stemmer(language)
        self.empty_heads = set(map(self.stem, word_set("empty-heads", language)))
        self._empty_adjectives = set(map(self.stem, word_set("empty-adjectives", language)))
        self.is_content = cache(self._is_content)

    def stem(self, word: str) -> str:
        return fold(self._stemmer.stemWord(word.lower()))

    def _is_content(self, lower: str) -> bool:
        return (
            _SHORTEST_WORD <= len(lower) <= _LONGEST_WORD
            and lower.replace("-", "").isalpha()
            and lower not in self.stop_words
            and self.stem(lower) not in self._empty_adjectives
        )


_grammar = cache(_Grammar)


def term_stats(words: Words) -> Counts:
    """The page's candidate phrases, with the evidence that each is a whole noun phrase."""
    page = words.page
    grammar, row = _grammar(page.language), list(_joined_words(words))
    headings = {block.start for block in page.blocks if block.kind == "heading"}
    found: dict[TermSignal, Counter[str]] = defaultdict(Counter)
    for first, word in enumerate(row):
        before = row[first - 1].lower if word.is_joined else ""
        if not grammar.is_content(word.lower) or (before and before not in grammar.before):
            continue
        if before in grammar.articles and word.text.islower() != grammar.has_capitalised_nouns:
            found[TermSignal.NOUN][word.lower] += 1
        for last in _ends(row, first, grammar):
            phrase = page.text[word.start : row[last].end]
            if not grammar.has_capitalised_nouns and not word.text.islower():
                # Elsewhere than at the start of a sentence, a capital is a name's.
                if before or not phrase[1:].islower():
                    break
                phrase = phrase.lower()
            following = row[last + 1]
            found[TermSignal.USE][phrase] += 1
            if not following.is_joined or following.lower in grammar.closing:
                found[TermSignal.WHOLE][phrase] += 1
            if word.start in headings and not following.is_joined:
                found[TermSignal.HEADING][phrase] = 1
    return {
        str(signal): Counter(
            {pair(page.language, text): min(n, _MOST_REPEATS) for text, n in counts.items()}
        )
        for signal, counts in found.items()
    }


def _joined_words(words: Words) -> Iterator[_Word]:
    """The words outside code and addresses, and then an empty one."""
    text, usable = words.page.text, ~words.in_code
    for first, stop in address_ranges(words):
        usable[first:stop] = False
    start = end = 0
    is_joined = False
    for at, stop in zip(words.starts[usable].tolist(), words.ends[usable].tolist(), strict=True):
        if end and text[end:at] == "-":
            end = stop
            continue
        if end:
            yield _Word(text[start:end], text[start:end].lower(), start, end, is_joined)
        start, end, is_joined = at, stop, bool(end) and text[end:at] in _SPACES
    yield _Word(text[start:end], text[start:end].lower(), start, end, is_joined)
    yield _Word("", "", end, end, is_joined=False)


def _ends(row: list[_Word], first: int, grammar: _Grammar) -> Iterator[int]:
    """Each word at which a noun phrase that starts here could end."""
    if grammar.has_capitalised_nouns:
        noun = first + row[first].text.islower()
        is_noun = row[noun].text[:1].isupper() and not row[noun].text.isupper()
        if is_noun and grammar.is_content(row[noun].lower):
            yield from [noun] * (noun == first or row[noun].is_joined)
        return
    yield first
    at = first
    for _ in range(_MOST_WORDS - 1):
        links = at = at + 1
        while row[at].is_joined and row[at].lower in grammar.linking and at - links < _MOST_LINKS:
            at += 1
        if not (row[at].is_joined and row[at].text.islower() and grammar.is_content(row[at].lower)):
            return
        yield at


@dataclass(slots=True)
class _Usage:
    forms: Counter[str] = field(default_factory=Counter)
    whole: int = 0
    headings: int = 0


def best_terms(site: SiteStats, language: str, words: int) -> list[Term]:
    """The topics of a site's pages in one language, which have so many words. The best first."""
    grammar = _grammar(language)

    def counts(signal: TermSignal) -> dict[str, int]:
        pairs = ((unpair(text), n) for text, n in site.counts(signal, 1).items())
        return {text: n for (code, text), n in pairs if code == language}

    whole, headings = counts(TermSignal.WHOLE), counts(TermSignal.HEADING)
    usages: dict[tuple[str, ...], _Usage] = defaultdict(_Usage)
    for phrase, uses in counts(TermSignal.USE).items():
        usage = usages[tuple(map(_inflected, _content(phrase, grammar)))]
        usage.forms[phrase] = uses
        usage.whole += whole.get(phrase, 0)
        usage.headings += headings.get(phrase, 0)
    nouns: Counter[str] = Counter()
    for word, uses in counts(TermSignal.NOUN).items():
        nouns[_inflected(word)] += uses
    rates = {key[0]: usage.forms.total() for key, usage in usages.items() if len(key) == 1}
    terms = []
    for key, usage in usages.items():
        uses, forms = usage.forms.total(), tuple(usage.forms.most_common())
        if uses < _FEWEST_USES or usage.whole < max(_WHOLE_SHARE * uses, 2):
            continue
        content = _content(forms[0][0], grammar)
        head = -grammar.has_capitalised_nouns
        is_noun = nouns[key[head]] >= max(_NOUN_SHARE * rates.get(key[head], 0), 1)
        if not is_noun or _is_empty(content, grammar):
            continue
        frequencies = [max(zipf(word, language), _UNKNOWN) for word in content]
        ratios = [
            keyness(max(rates.get(part, 0), uses) / words, frequency)
            for part, frequency in zip(key, frequencies, strict=True)
        ]
        weight = max((max(ratios) + sum(ratios) / len(ratios)) / 2, _LEAST_KEYNESS)
        if len(key) == 1:
            if weight < _STRONG_KEYNESS or not _stands_alone(content[0], usage, language):
                continue
            weight *= _SINGLE_WORD_WEIGHT
        terms.append(Term(weight * log2(usage.whole + _HEADING_WEIGHT * usage.headings), forms))
    return sorted(terms, key=lambda term: (-term.score, term.forms))


def is_telling(keyword: str, language: str) -> bool:
    """Whether a record's keyword names a subject, unlike "blog" or "événement"."""
    grammar, word = _grammar(language), keyword.lower()
    if " " in word:
        return True
    if zipf(word) > zipf(word, language):
        return zipf(word) <= _RARE
    return zipf(word, language) <= _FAMILIAR and not _is_empty([word], grammar)


def _stands_alone(word: str, usage: _Usage, language: str) -> bool:
    """Whether a single word will do: it is rare, no loan from English, and abstract or compound."""
    grammar = _grammar(language)
    if not zipf(word) <= zipf(word, language) <= _RARE:
        return False
    is_compound = grammar.has_capitalised_nouns and len(word) >= _SHORTEST_COMPOUND
    is_dwelt_on = usage.headings > 0 or zipf(word, language) < _JARGON
    return is_compound or (word.endswith(grammar.endings) and is_dwelt_on)


def _content(phrase: str, grammar: _Grammar) -> list[str]:
    words = phrase.lower().replace("'", " ").replace("’", " ").split()
    return [word for word in words if word not in grammar.linking]


def _inflected(word: str) -> str:
    """What a word's numbers and cases share. A stem would join "informe" to "información"."""
    return _INFLECTION.sub("", fold(word))


def _is_empty(content: list[str], grammar: _Grammar) -> bool:
    head = content[-grammar.has_capitalised_nouns]
    return grammar.stem(head) in grammar.empty_heads or len(set(content)) < len(content)
