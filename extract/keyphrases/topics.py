"""Choosing a site's topics from the phrases of all its pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

from msgspec import Struct

from corder.base.settings import TopicSettings
from corder.extract.keyphrases.grammar import is_noun_phrase
from corder.extract.keyphrases.other_languages import Term, best_terms
from corder.extract.keyphrases.phrase_stats import PhraseSignal, PhraseUsage, gather_usage
from corder.extract.keyphrases.phrases import phrase_key
from corder.extract.keyphrases.scoring import Scorer
from corder.extract.keyphrases.tagging import English, Tagger
from corder.extract.resolution.records import TypedName
from corder.extract.site_stats import WORDS_BY_LANGUAGE, SiteStats
from corder.text.inflection import plural, singular
from corder.text.wordlists import supported_languages, word_set, zipf

# How many of its uses the tagger reads, before a phrase is given up.
_CONTEXTS = 2
_FEWEST_ALLOWED = 50
_FEW_KEYWORDS = 500
_MAIN_SHARE = 0.1


_NOUN_ENDING = re.compile(r"...(?:[ts]ion|ity|[ae]nc[ey]|ism|sis|ics|ness|[gp]h?y|try|ure)$")


class Discovered(Struct, frozen=True):
    candidates: tuple[TypedName, ...] = ()
    """The written forms to match."""
    links: tuple[tuple[str, str], ...] = ()
    """Each acronym with the form that it stands for."""


def discover_topics(site: SiteStats, settings: TopicSettings, english: English) -> Discovered:
    if not settings.discover:
        return Discovered()
    with english.progress.task("Discovering topics"):
        others = dict(site.counts(WORDS_BY_LANGUAGE, 1))
        others.pop("en", None)
        words = max(site.words - sum(others.values()), 0)
        usages = gather_usage(site)
        scorer = Scorer(usages, words)
        foreign = _foreign_stop_words(others, site)
        english_keys = (key for key in usages if not foreign or foreign.isdisjoint(key.split()))
        ranked = sorted((-score, key) for key in english_keys if (score := scorer.score(key)))
        best = {key: scorer.spelling(key) for _, key in ranked[: _allowance(words, site, settings)]}
        confirmed = _noun_phrases(list(best.values()), site, Tagger(english, site.cached_tags))
        topics = {key: form for key, form in best.items() if form in confirmed}
        room = settings.most - len(topics) if settings.most else None
        keywords = [one for one in _keywords(site) if phrase_key(one.text) not in topics][:room]
        links = sorted(_acronyms(site, topics))
        candidates = [c for key, form in topics.items() for c in _forms(form, usages[key])]
        candidates += keywords
        candidates += [TypedName(acronym, "topic", _uses(acronym, usages)) for acronym, _ in links]
        for term in _terms(site, others, settings):
            candidates += [TypedName(text, "topic", uses) for text, uses in term.forms]
            links += [(text, term.forms[0][0]) for text, _ in term.forms[1:]]
    return Discovered(tuple(sorted(set(candidates), key=lambda c: c.text)), tuple(links))


def _foreign_stop_words(sizes: Mapping[str, int], site: SiteStats) -> set[str]:
    """Those of the site's main languages. A page too short to tell is taken for English."""
    main = {language for language, words in sizes.items() if words >= _MAIN_SHARE * site.words}
    return {word for one in main & supported_languages() for word in word_set("stop-words", one)}


def _terms(site: SiteStats, sizes: Mapping[str, int], settings: TopicSettings) -> Iterator[Term]:
    """The best topics of each other language that has a folder, given how many words it has."""
    for language, words in sizes.items():
        if language in supported_languages():
            yield from best_terms(site, language, words)[: _allowance(words, site, settings)]


def _keywords(site: SiteStats) -> list[TypedName]:
    """The keywords of publications, the most used first. Of very many, only those that recur."""
    counts = Counter(site.counts(PhraseSignal.KEYWORD, 1))
    least = 1 if len(counts) <= _FEW_KEYWORDS else 2
    return [TypedName(text, "topic", n) for text, n in counts.most_common() if n >= least]


def _allowance(words: int, site: SiteStats, settings: TopicSettings) -> int:
    """How many topics a language may have. By Heaps' law, that grows with the root of its words."""
    if settings.most:
        return settings.most * words // max(site.words, words, 1)
    return _FEWEST_ALLOWED + round(sqrt(words))


def _noun_phrases(phrases: Sequence[str], site: SiteStats, tagger: Tagger) -> set[str]:
    """Those that are plainly noun phrases, or that the tagger reads so in one of their samples."""
    confirmed = set(filter(_can_only_be_a_noun, phrases))
    for turn in range(_CONTEXTS):
        samples = site.samples([p for p in phrases if p not in confirmed], turn + 1)
        places = {p: _place(p, texts[turn]) for p, texts in samples.items() if len(texts) > turn}
        tags = tagger.tag(text for text, _, _ in places.values())
        confirmed.update(
            p for p, (text, a, b) in places.items() if is_noun_phrase(text, tags[text], a, b)
        )
    return confirmed


def _place(phrase: str, context: str) -> tuple[str, int, int]:
    """A text that holds the phrase, with its start and end there."""
    pattern = r"\b" + r"\W+".join(re.findall(r"\w+", phrase)) + r"\w*"
    found = re.search(pattern, context, re.IGNORECASE)
    # Samples are found by stem. With nothing before it, a phrase would be read as a command.
    return (context, *found.span()) if found else _place(phrase, f"about {phrase} .")


def _can_only_be_a_noun(phrase: str) -> bool:
    """Whether a phrase ends in a plain noun and opens with no verb, so needs no tagger."""
    *modifiers, head = phrase.lower().split()
    if head.endswith("ing") and not modifiers:
        # The tagger takes "checkpointing" for a verb. Its usage on the site says better.
        return True
    if modifiers and _may_be_verb(modifiers[0]):
        return False
    noun = singular(head)
    counted = not _may_be_verb(noun) and zipf(f"{noun}s") > max(zipf(noun) - 1, 2)
    return counted or bool(_NOUN_ENDING.search(noun))


def _may_be_verb(word: str) -> bool:
    base = singular(word)
    stems = (base, base.removesuffix("e"), base + base[-1])
    as_verb = max(zipf(f"{stem}ing") for stem in stems)
    return word.endswith(("ing", "ed")) or as_verb > max(zipf(base) - 1.3, 0)


def _forms(form: str, usage: PhraseUsage) -> Iterator[TypedName]:
    yield TypedName(form, "topic", max(usage.uses, 1))
    rest, space, last = form.rpartition(" ")
    other = singular(last) if last.islower() and singular(last) != last else plural(last)
    if other != last:
        yield TypedName(rest + space + other, "topic", usage.forms[rest + space + other])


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
