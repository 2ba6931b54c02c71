"""Choosing a site's topics from the phrases of all its pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from corder.base.settings import TopicSettings
from corder.extract.english import English
from corder.extract.keyphrases.grammar import noun_phrases
from corder.extract.keyphrases.phrase_stats import PhraseSignal
from corder.extract.keyphrases.scoring import Scorer
from corder.extract.keyphrases.usage import PhraseUsage, gather_usage, phrase_key
from corder.extract.resolution.keys import singular
from corder.extract.resolution.records import TypedName
from corder.extract.site_stats import SiteStats

_UNCOUNTABLE = re.compile(r"(?:ing|s|ity|ogy|phy|try|opy|[ae]nc[ey]|ism|ware|data|[^a-z])$")


class Discovered(Struct, frozen=True):
    candidates: tuple[TypedName, ...] = ()
    """The written forms to match."""
    links: tuple[tuple[str, str], ...] = ()
    """Each acronym with the form that it stands for."""


def discover_topics(site: SiteStats, settings: TopicSettings, english: English) -> Discovered:
    if not settings.discover:
        return Discovered()
    with english.progress.task("Discovering topics"):
        usages = gather_usage(site)
        scorer = Scorer(usages, site.words)
        ranked = sorted((-score, key) for key in usages if (score := scorer.score(key)))
        best = {key: scorer.spelling(key) for _, key in ranked[: _allowance(site, settings)]}
        confirmed = noun_phrases(list(best.values()), site, english) if best else set()
        topics = {key: form for key, form in best.items() if form in confirmed}
        links = sorted(_acronyms(site, topics))
        candidates = [c for key, form in topics.items() for c in _forms(form, usages[key])]
        candidates += [TypedName(acronym, "topic", _uses(acronym, usages)) for acronym, _ in links]
    return Discovered(tuple(sorted(set(candidates), key=lambda c: c.text)), tuple(links))


def _allowance(site: SiteStats, settings: TopicSettings) -> int:
    """A vocabulary grows with the square root of the text's length (Heaps' law)."""
    return settings.most or 50 + round(site.words**0.5)


def _forms(form: str, usage: PhraseUsage) -> Iterator[TypedName]:
    yield TypedName(form, "topic", max(usage.uses, 1))
    rest, space, last = form.rpartition(" ")
    other = singular(last) if last.islower() and singular(last) != last else _plural(last)
    if other != last:
        yield TypedName(rest + space + other, "topic", usage.forms[rest + space + other])


def _plural(noun: str) -> str:
    if _UNCOUNTABLE.search(noun):
        return noun
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("x", "ch", "sh")) else "s")


def _acronyms(site: SiteStats, topics: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each acronym that the site defines as a topic, and seldom as anything else."""
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for definition, pages in site.counts(PhraseSignal.ACRONYM, 1).items():
        acronym, phrase = definition.split("\t")
        meanings[acronym][phrase_key(phrase)] += pages
    for acronym, counts in meanings.items():
        key = max(counts, key=counts.__getitem__)
        rivals = sum(pages for other, pages in counts.items() if other[:4] != key[:4])
        if key in topics and 10 * rivals <= counts.total():
            yield acronym, topics[key]


def _uses(acronym: str, usages: Mapping[str, PhraseUsage]) -> int:
    usage = usages.get(acronym.lower())
    return usage.forms[acronym] if usage else 1
