"""From a site's summed signals to what can be said of each string, on a scale from 0 to 1."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log

from corder.extract.evidence import Site
from corder.extract.names.casing import Usage
from corder.extract.names.shapes import head, is_acronym, is_full_name
from corder.extract.names.signals import Signal

Signals = Mapping[Signal, int]
Features = dict[str, float]

# A string that has one of these signals is judged.
_NOMINATING = (
    Signal.SEEN,
    Signal.AUTHOR,
    Signal.TEAM_AUTHOR,
    Signal.MARKED_PERSON,
    Signal.MARKED_ORGANIZATION,
    Signal.MARKED_PROJECT,
    Signal.PROFILE,
    Signal.OWN_PAGE,
    Signal.PROJECT_TITLE,
)
_VOTES = (Signal.PERSON, Signal.ORGANIZATION, Signal.LOCATION, Signal.OTHER)
# These speak by their share of the sightings: one "at" among a hundred says little.
_CUES = (
    Signal.PERSON_CUE,
    Signal.ORGANIZATION_CUE,
    Signal.SOFTWARE_CUE,
    Signal.PROJECT_NOUN,
    Signal.COUNTABLE,
    Signal.TITLED,
    Signal.VERSIONED,
    Signal.AFFILIATED,
    Signal.AFFILIATION,
    Signal.AMONG_PEOPLE,
    Signal.CITED,
    Signal.CODE,
)
_TELLING_SHARE = 0.15


def gather(site: Site) -> dict[str, Signals]:
    """Each string that may be a name, in sorted order, with the sums of its signals."""
    strings: dict[str, dict[Signal, int]] = defaultdict(dict)
    for signal in (*_NOMINATING, *_VOTES, *_CUES):
        for text, count in site.counts(signal, 1).items():
            if signal in _NOMINATING or text in strings:
                strings[text][signal] = count
    return dict(sorted(strings.items()))


def sightings(signals: Signals) -> int:
    return max(signals.get(signal, 0) for signal in _NOMINATING)


def vote(signals: Signals, kind: Signal) -> float:
    """The recogniser's mean chance."""
    return signals.get(kind, 0) / (100 * signals.get(Signal.SEEN, 1))


def odds(chance: float) -> float:
    """Log odds, bounded so that the site's evidence can overrule any recogniser."""
    return log((chance + 0.02) / (1.02 - chance))


def describe(text: str, signals: Signals, usage: Usage) -> Features:
    seen = sightings(signals)
    features = {
        str(signal): min(1, count / (_TELLING_SHARE * seen)) if signal in _CUES else 1
        for signal, count in signals.items()
        if signal not in _VOTES
    }
    return features | dict(_spelling(text, seen, usage))


def _spelling(text: str, seen: int, usage: Usage) -> Iterator[tuple[str, float]]:
    words = text.split()
    if kind := head(text):
        yield f"{kind} word", 1
    elif is_full_name(text):
        yield "full name", 1
    elif len(words) > 1:
        yield "odd phrase", 1
    if len(words) == 1:
        yield "acronym" if is_acronym(text) else "one word", 1
        yield "inner capital", not is_acronym(text) and not text.istitle()
    if not text.replace(" ", "").isalpha():
        yield "digit", any(map(str.isdigit, text))
    if not kind and (pages := min(map(usage.ordinary_pages, words))):
        yield "ordinary word" if len(words) == 1 else "ordinary words", min(1, 2 * pages / seen)
