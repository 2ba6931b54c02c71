"""The organisation's own names, and which of the projects that it names are only its tools."""

import re
from collections.abc import Iterator

from corder.extract.ner.casing import is_coined
from corder.extract.ner.classifier import Predictions, TypePrediction
from corder.extract.ner.signals import Signal
from corder.extract.resolution.keys import organization_key, project_key
from corder.extract.site_stats import SiteStats
from corder.text.acronyms import initials
from corder.text.wordlists import word_set, zipf
from corder.text.words import name_key

_FEWEST_USES = 2
"""A site's name that its text uses less is a theme's, or a slogan."""
_FEWEST_RECORDS = 3
_ALL_PROJECTS = 10
"""A site with so many project pages has one for each, so even a rare name without one is a tool."""
_SUBJECT_USES = 5
"""For each page. A tool is named far less, even by those who teach it."""
_COLLECTIVES = frozenset(("team", "group", "laboratory", "community"))
_ADDED = _COLLECTIVES | {"university"}
_VERSION = re.compile(r" ?v?[\d.]+$")


def own_names(site: SiteStats, predictions: Predictions) -> list[str]:
    """The spellings of the organisation's name, the most used first. Empty if it is unclear."""
    for name in (*site.names, *_dominant(site, predictions)):
        spellings = list(_variants(name, predictions))
        if sum(predictions[text].occurrences for text in spellings) >= _FEWEST_USES:
            return sorted(spellings, key=lambda text: (-_plain_uses(text, name, predictions), text))
    return []


def _plain_uses(text: str, name: str, predictions: Predictions) -> int:
    """A spelling's uses. "The RSE team" says less than the name, and cannot replace it."""
    is_partial = not _words(text, name) >= _words(name, name) - _COLLECTIVES
    return 0 if is_partial else predictions[text].occurrences


def _dominant(site: SiteStats, predictions: Predictions) -> list[str]:
    """On a site with profiles, a name that is used at least once for every two pages."""
    if len(site.counts(Signal.OWN_PROFILE, 1)) < _FEWEST_RECORDS:
        return []
    uses = (
        (count, text)
        for text, (kind, count) in predictions.items()
        if 2 * count >= site.pages
        and (kind == "organization" or (" " not in text and is_coined(text)))
    )
    return [text for _, text in sorted(uses)[-1:]]


def _variants(name: str, predictions: Predictions) -> Iterator[str]:
    """The name in any order, with parts as acronyms, with a word such as "Team", or in full."""
    own = _words(name, name) - _COLLECTIVES
    for text, (kind, _) in predictions.items():
        if text.islower() or not own or (kind == "person" and text != name):
            continue
        words = _words(text, name)
        is_whole = own <= words <= own | _ADDED
        # A lab that is named after its head is not that person.
        is_name = " " in text or not _COLLECTIVES & _words(name, name) or text.isupper()
        is_part = len(words & own) > 1 and words - own and words - own <= _COLLECTIVES
        is_longer = " " in name and text.startswith((f"{name} of ", f"{name} for "))
        if (is_whole and is_name) or is_part or is_longer:
            yield text


def _words(text: str, name: str) -> set[str]:
    """A text's words, with each acronym for a part of the name spelt out."""
    whole, letters = organization_key(name).split(), initials(organization_key(name))
    words = set()
    for word in organization_key(text).split():
        at = letters.find(word) if len(word) > 2 and word.upper() in text else -1
        words.update(whole[at : at + len(word)] if at >= 0 else [word])
    return words


def tools(site: SiteStats, predictions: Predictions) -> Predictions:
    """A topic for each project that the organisation merely uses.

    That is a widely used one or, where projects have pages, a name that is mostly elsewhere.
    """
    pages = site.counts(Signal.OWN_PAGE, 1)
    own = set(map(project_key, pages))
    titles = f" {' | '.join(map(name_key, (*pages, *site.counts(Signal.PROJECT_TITLE, 1))))} "
    on_pages = site.counts(Signal.ON_PROJECT_PAGE, 1)

    def is_tool(text: str, uses: int) -> bool:
        if project_key(text) in own or _is_subject(text, uses, site):
            return False
        if {project_key(text), project_key(_VERSION.sub("", text))} & word_set("tools"):
            return True
        is_elsewhere = 2 * on_pages.get(text, 0) < uses and f" {name_key(text)} " not in titles
        is_known = " " not in text and zipf(text.lower()) > 0
        return is_elsewhere and len(pages) >= (_FEWEST_RECORDS if is_known else _ALL_PROJECTS)

    return {
        text: TypePrediction("topic", uses)
        for text, (kind, uses) in predictions.items()
        if kind == "project" and is_tool(text, uses)
    }


def _is_subject(text: str, uses: int, site: SiteStats) -> bool:
    """Whether the whole site is about something, as a product's manual is."""
    is_named = any(f"{name_key(name)} ".startswith(f"{name_key(text)} ") for name in site.names)
    return is_named or uses >= _SUBJECT_USES * max(site.pages, 20)
