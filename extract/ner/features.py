"""From a site's summed signals to what can be said of each name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import log

from corder.extract.ner.casing import CaseStats, is_common
from corder.extract.ner.shapes import head, is_full_name
from corder.extract.ner.signals import CUES, NOMINATIONS, VOTES, Signal
from corder.extract.site_stats import SiteStats
from corder.text.words import fold, split_words

Features = dict[str, float]

_ADJECTIVE = re.compile(r"(?:[ei]an|ish|ese|ic|al)$")
_INNER_CAPITAL = re.compile(r"\w[A-Z]")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2,}e?s")
_PLURAL = re.compile(r" \w+[^\Wsiu]s$")
_RIVALS = (Signal.ORGANIZATION_CUE, Signal.SOFTWARE_CUE, Signal.PROJECT_NOUN, Signal.AMONG_PEOPLE)
_LONGEST_ACRONYM = 4
_SURE = 0.8
# The share of organizations among the one-word names of things in general prose, and a number of
# imagined ones that keeps a small site from looking technical by chance.
_USUAL_ORGANIZATIONS, _PRIOR_NAMES = 0.2, 5.0
# To be surely a thing is not yet to be a project: so are laws, formats and products.
_SUREST_THING = 0.93


@dataclass(slots=True)
class NameStats:
    """The spellings that differ only in case or accents, which share their evidence."""

    spellings: dict[str, int] = field(default_factory=dict)
    signals: dict[Signal, int] = field(default_factory=dict)


def name_stats(site: SiteStats) -> list[NameStats]:
    counts = {signal: site.counts(signal, 1) for signal in (*NOMINATIONS, *VOTES, *CUES)}
    occurrences: Counter[str] = Counter()
    for signal in NOMINATIONS:
        occurrences |= Counter(counts[signal])
    pools: dict[str, NameStats] = defaultdict(NameStats)
    names = {text: pools[_pool(text)] for text in sorted(occurrences)}
    for text, name in names.items():
        name.spellings[text] = occurrences[text]
    for signal, sums in counts.items():
        for text in sums.keys() & names.keys():
            signals = names[text].signals
            signals[signal] = signals.get(signal, 0) + sums[text]
    return list(pools.values())


def _pool(text: str) -> str:
    """The key under which spellings share evidence: INRIA is Inria, but CAT need not be Cat."""
    apart = " " not in text and (len(text) <= _LONGEST_ACRONYM or is_common(text))
    return f"={text}" if apart else fold(text)


@dataclass(frozen=True)
class SitePriors:
    """What the site's names, taken together, lead us to expect of each."""

    first_names: Counter[str]
    """How many names that the recogniser is sure are people's begin with each word."""
    technical: float
    """Near 1 where hardly any one-word name is an organization's, as in a software manual."""

    @classmethod
    def of(cls, names: Iterable[NameStats]) -> "SitePriors":
        first_names: Counter[str] = Counter()
        lone = organizations = _PRIOR_NAMES
        for name in names:
            first, space, _ = next(iter(name.spellings)).partition(" ")
            person, organization, _place, other = _chances(name.signals)
            if space:
                first_names[first] += person > _SURE
            else:
                lone, organizations = lone + organization + other, organizations + organization
        return cls(first_names, max(0, 1 - organizations / lone / _USUAL_ORGANIZATIONS))


def features_of(name: NameStats, usage: CaseStats, priors: SitePriors) -> Features:
    """A name's features: the tagger's votes as log odds, and all else from 0 to 1."""
    text = min(name.spellings, key=lambda one: (one.isupper(), -name.spellings[one]))
    seen = sum(name.spellings.values())
    saturation = _saturation(name.signals, seen)
    features: Features = {
        signal: min(1, count / saturation) if signal in CUES else 1
        for signal, count in name.signals.items()
    }
    features.update(_votes(name.signals), bias=1)
    if " " not in text:
        features.update(_word(text))
        features["rare on a technical site"] = priors.technical / seen**0.5
    features.update(_spelling(text))
    if "full name" in features:
        features["known first name"] = min(1, priors.first_names[text.partition(" ")[0]] / 2)
    features.update(_casing(text, seen - name.signals.get(Signal.OPENING, 0), usage))
    return features


def _saturation(signals: Mapping[Signal, int], seen: int) -> float:
    """The count at which a cue's feature reaches 1.

    One "at" in a hundred occurrences says little, and so does one among many other cues.
    """
    return max(0.25 * seen**0.75, 0.5 * max([signals.get(cue, 0) for cue in _RIVALS]))


def _chances(signals: Mapping[Signal, int]) -> list[float]:
    """The recogniser's mean chance of each kind."""
    most = 100 * signals.get(Signal.SEEN, 1)
    return [signals.get(kind, 0) / most for kind in VOTES]


def _votes(signals: Mapping[Signal, int]) -> Iterator[tuple[str, float]]:
    person, organization, place, other = _chances(signals)
    yield "tagged person", _odds(person)
    yield "tagged organization", _odds(organization)
    yield "tagged thing", _odds(min(organization + other, _SUREST_THING))
    yield "tagged place", place
    yield "tagged no person", organization + place + other


def _odds(chance: float) -> float:
    """Log odds, bounded so that the site's evidence can overrule any recogniser."""
    return log((chance + 0.02) / (1.02 - chance))


def _word(text: str) -> Iterator[tuple[str, float]]:
    plural = bool(_PLURAL_ACRONYM.fullmatch(text))
    acronym = plural or text.isupper()
    yield "acronym" if acronym else "one word", 1
    yield "plural acronym", plural
    yield "inner capital", not acronym and bool(_INNER_CAPITAL.search(text))
    yield "adjective", is_common(text) and bool(_ADJECTIVE.search(text))


def _spelling(text: str) -> Iterator[tuple[str, float]]:
    yield "all capitals", " " in text and text.isupper()
    if kind := head(text):
        yield f"{kind} word", 1
    elif " " in text:
        yield "full name" if is_full_name(text) else "odd phrase", 1
        yield "plural", bool(_PLURAL.search(text))
    if not text.replace(" ", "").isalpha() and any(map(str.isdigit, text)):
        yield "digit", 1
        yield "starts with a digit", text[0].isdigit()


def _casing(text: str, in_sentences: int, usage: CaseStats) -> Iterator[tuple[str, float]]:
    """How the site's lower-case uses of the words compare with the name's within sentences."""
    words = split_words(text)
    if pages := min(map(usage.ordinary_pages, words), default=0):
        yield "ordinary words" if " " in text else "ordinary word", pages / (pages + in_sentences)
    if in_sentences <= 0 and all(word.lower() in usage.lower_case for word in words):
        yield "capital only at the start", " " not in text
