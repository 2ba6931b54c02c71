"""The organisation's own names, and which of the projects that it names are only its tools."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from corder.extract.ner.candidates import CandidateMention
from corder.extract.ner.casing import is_coined
from corder.extract.ner.classifier import Predictions, TypePrediction
from corder.extract.ner.context import Observation
from corder.extract.ner.signals import Signal
from corder.extract.page import Page
from corder.extract.resolution.keys import organization_key, project_key
from corder.extract.site_stats import SiteStats
from corder.text.acronyms import initials
from corder.text.wordlists import word_set, zipf
from corder.text.words import name_key

_FEWEST_USES = 2
"""A site's name that its text uses less is a theme's, and one "using X" makes no tool."""
_FEWEST_RECORDS = 3
_ALL_PROJECTS = 10
"""A site with so many project pages has one for each, so even a rare name without one is a tool."""
_SUBJECT_USES = 5
"""For each page. A tool is named far less, even by those who teach it."""
_COLLECTIVES = frozenset(("team", "group", "laboratory", "community"))
_ADDED = _COLLECTIVES | {"university"}
_OWNED_BEFORE = re.compile(
    r"\b(?:[Ww]e (?:have )?(?:buil[dt]|developed|created|released|launched)) $"
)
_OWNED_AFTER = re.compile(r" (?i:team|customers|roadmap|strategy|pricing|maintainers|launch)\b")
_USED_BEFORE = re.compile(r"\b(?:[Uu]s(?:e|es|ing)|via|through|(?:log|sign) ?in ?to|access to) $")
_USED_AFTER = re.compile(r" (?:accounts?|login|licen[cs]es?|dashboards?|admins?|workspace)\b")
_OWNED_WEIGHT = 5
"""People write far more often of using their own product than of owning it."""
_VERSION = re.compile(r" ?v?[\d.]+$")


def ownership_signals(page: Page, candidates: Sequence[CandidateMention]) -> Iterator[Observation]:
    """Signals from the words around a name, and from a link to a site that has that name."""
    for one in (one for one in candidates if one.guess.person < 0.5):
        before = page.text[max(one.start - 24, 0) : one.start]
        if _OWNED_BEFORE.search(before) or _OWNED_AFTER.match(page.text, one.end):
            yield Signal.OWNED, one.text
        elif _USED_BEFORE.search(before) or _USED_AFTER.match(page.text, one.end):
            yield Signal.USED, one.text
    for span in page.spans:
        text = page.text[span.start : span.end]
        if (
            len(text) > 3
            and text.isalpha()
            and text.lower() in "".join(span.target.split("/")[2:3])
        ):
            yield Signal.USED, text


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
        is_closed_up = text == name.replace(" ", "")
        if (is_whole and is_name) or is_part or is_longer or is_closed_up:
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

    That is a widely used one, or one that the project pages hardly name, if the site writes of
    using it or gives its own projects such pages.
    """
    pages = site.counts(Signal.OWN_PAGE, 1)
    own = set(map(project_key, pages))
    titles = f" {' | '.join(map(name_key, (*pages, *site.counts(Signal.PROJECT_TITLE, 1))))} "
    on_pages, owned, used = (
        Counter(site.counts(kind, 1))
        for kind in (Signal.ON_PROJECT_PAGE, Signal.OWNED, Signal.USED)
    )

    def is_tool(text: str, uses: int) -> bool:
        if project_key(text) in own or _is_subject(text, uses, site):
            return False
        if {project_key(text), project_key(_VERSION.sub("", text))} & word_set("tools"):
            return True
        if 2 * on_pages[text] >= uses or f" {name_key(text)} " in titles:
            return False
        if used[text] >= _FEWEST_USES or owned[text]:
            return used[text] > _OWNED_WEIGHT * owned[text]
        is_known = " " not in text and zipf(text.lower()) > 0
        return len(pages) >= (_FEWEST_RECORDS if is_known else _ALL_PROJECTS)

    return {
        text: TypePrediction("topic", uses)
        for text, (kind, uses) in predictions.items()
        if kind == "project" and is_tool(text, uses)
    }


def _is_subject(text: str, uses: int, site: SiteStats) -> bool:
    """Whether the whole site is about something, as a product's manual is."""
    is_named = any(f"{name_key(name)} ".startswith(f"{name_key(text)} ") for name in site.names)
    return is_named or uses >= _SUBJECT_USES * max(site.pages, 20)
