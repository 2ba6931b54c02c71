"""Strings that pass for names one by one, and that the rest of the site shows to be none."""

import re
from collections import Counter
from collections.abc import Iterator

from corder.base.entities import EntityType
from corder.extract.ner.casing import CaseStats, is_coined, is_common
from corder.extract.ner.classifier import Predictions, TypePrediction
from corder.extract.ner.signals import Signal
from corder.extract.resolution.given_names import familiar_forms, is_given_name
from corder.extract.resolution.person_names import name_parts
from corder.extract.site_stats import SiteStats
from corder.text.wordlists import ANY_LANGUAGE, word_set

_MANY_BEARERS = 5
_MANY_PAGES = 3
_SURE = 95
"""Hundredths of the tagger's vote, which a name such as "Skip Norvell" can still reach."""
_OUTNUMBERED = 10
"""A word that names a thing this many times as often as it starts a person's name is the thing."""
_FILE = re.compile(r"(?:\.(?:md|txt|pdf|docx?|html?|png|jpe?g)|\breadme)$|/", re.IGNORECASE)
_RECORDED = (Signal.AUTHOR, Signal.MARKED_PERSON, Signal.ACCOUNT_LINK, Signal.TITLED)


def without_pairs(predictions: Predictions) -> Predictions:
    """The predictions, less strings that are two full names around a comma."""
    people = {text for text, (kind, _) in predictions.items() if kind == "person" and " " in text}

    def is_pair(text: str) -> bool:
        left, _, right = text.partition(", ")
        return left in people and right in people and f"{right} {left}" not in people

    return {text: prediction for text, prediction in predictions.items() if not is_pair(text)}


def vetoes(site: SiteStats, predictions: Predictions, usage: CaseStats) -> Predictions:
    """No type for each such string. A name in a byline or a record is never one."""
    recorded = {text for signal in _RECORDED for text in site.counts(signal, 1)}
    people = [text for text, prediction in predictions.items() if prediction.type == "person"]
    unrecorded = [text for text in people if text not in recorded]
    authors = site.counts(Signal.AUTHOR, 1)
    bodies = (text for text, prediction in predictions.items() if prediction.type == "organization")
    found = [
        *(text for text in _shared_parts(site, people) if text not in authors),
        *(text for text in unrecorded if _FILE.search(text) or _has_job_title(text)),
        *(text for text in unrecorded if _has_prefix(text, recorded)),
        *(text for text in unrecorded if text.lower() in word_set("tools") and is_coined(text)),
        *filter(_is_job, bodies),
    ]
    if _is_organisations(site):
        given = {text.partition(" ")[0] for text in recorded}
        votes, seen = site.counts(Signal.PERSON, 1), site.counts(Signal.SEEN, 1)
        doubtful = (
            t for t in unrecorded if " " not in t or votes.get(t, 0) < _SURE * seen.get(t, 1)
        )
        found += (text for text in doubtful if _is_phrase(text, given, predictions, usage))
    kinds: dict[str, EntityType | None] = dict.fromkeys(found)
    for language in usage.languages:
        if language != "en":
            kinds.update(_retyped(people, language))
    return {text: TypePrediction(kinds[text], predictions[text].occurrences) for text in kinds}


def _retyped(people: list[str], language: str) -> Iterator[tuple[str, EntityType | None]]:
    """The strings whose first word, which heads them in that language, is a job's or a body's."""
    for text in people:
        first, *rest = text.lower().split()
        if rest and first in word_set("job-titles", language):
            yield text, None
        elif len(rest) > 1 and first in word_set("organization-openers", language):
            yield text, "organization"


def _is_organisations(site: SiteStats) -> bool:
    """Whether it is one organisation's site, which names the same people again and in full."""
    return bool(site.names or site.counts(Signal.OWN_PROFILE, 1))


def _shared_parts(site: SiteStats, people: list[str]) -> Iterator[str]:
    """The short names that others bear, so that each page must say who is meant."""
    full = {(words[0], words[-1]) for text in people if len(words := text.split()) > 1}
    bearers = Counter(word for name in full for word in name)
    given = (name_parts(name).given for name in site.counts(Signal.OWN_PROFILE, 1))
    profiled = {
        form.title() for name in given for form in (name, *familiar_forms().get(name.lower(), ()))
    }
    bearers.update(f"{given} {family[0]}." for given, family in full if len(family) > 2)
    many = 1 if _is_organisations(site) else _MANY_BEARERS
    return (text for text in people if bearers[text] >= many or text in profiled)


def _has_job_title(name: str) -> bool:
    words = name.lower().split()
    return len(words) > 2 and not word_set("job-titles", ANY_LANGUAGE).isdisjoint(words[1:])


def _has_prefix(name: str, recorded: set[str]) -> bool:
    """Whether it is a recorded name after a word that is no name, as "Sales Ida Norvell" is."""
    *before, given, family = ["", "", *name.split()]
    word = before[-1].lower()
    return f"{given} {family}" in recorded and is_common(word) and not is_given_name(word)


def _is_job(name: str) -> bool:
    noun = name.lower().partition(" of ")[0].rpartition(" ")[2]
    return noun in word_set("job-titles", ANY_LANGUAGE)


def _is_phrase(text: str, given: set[str], predictions: Predictions, usage: CaseStats) -> bool:
    """Whether it is an acronym, or opens with a thing's name or an ordinary word."""
    first, *rest = text.split()
    if not rest:
        return text.isupper() or usage.ordinary_pages(text) >= _MANY_PAGES
    if first in given:
        return False
    kind, uses = predictions.get(first, (None, 0))
    if kind not in (None, "person") and uses >= _OUTNUMBERED * predictions[text].occurrences:
        return True
    word = rest[-1] if first.endswith(".") else first
    return usage.ordinary_pages(word) >= _MANY_PAGES and not is_given_name(word.lower())
