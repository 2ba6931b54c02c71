"""How a site uses each phrase, summed over its spellings and the longer phrases that hold it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from corder.extract.keyphrases.phrase_stats import PhraseSignal
from corder.extract.resolution.keys import is_acronym, singular
from corder.extract.site_stats import SiteStats

_MOST_WORDS = 4


@dataclass(slots=True)
class PhraseUsage:
    forms: Counter[str] = field(default_factory=Counter)
    """Its spellings, with their uses."""
    pages: int = 0
    """A page counts again for each other spelling or longer phrase on it."""
    repeats: int = 0
    whole: int = 0
    """Uses in which it is a whole phrase, not part of one."""
    final: int = 0
    """Uses in which it ends a phrase."""
    headings: int = 0
    subjects: int = 0
    as_code: int = 0
    as_verb: int = 0

    @property
    def uses(self) -> int:
        return self.pages + self.repeats

    @property
    def plural_share(self) -> float:
        lasts = ((form.rpartition(" ")[2], uses) for form, uses in self.forms.items())
        plural = sum(uses for last, uses in lasts if _singular(last) != last.lower())
        return plural / max(self.forms.total(), 1)


def phrase_key(phrase: str) -> str:
    rest, space, last = phrase.replace("-", " ").rpartition(" ")
    return rest.lower() + space + _singular(last)


def gather_usage(site: SiteStats) -> dict[str, PhraseUsage]:
    # On a large site the phrases seen once are most of the rows, and too rare to matter.
    least = 1 + site.words // 400_000 if site.words < 800_000 else round(site.words**0.5 / 500)
    repeats = site.counts(PhraseSignal.REPEAT, 1)
    phrases = dict.fromkeys(site.counts(PhraseSignal.REPEAT, least), 1)
    phrases |= site.counts(PhraseSignal.PHRASE, least)
    usages: dict[str, PhraseUsage] = defaultdict(PhraseUsage)
    for phrase, pages in phrases.items():
        again = repeats.get(phrase, 0)
        for part in _parts(phrase):
            usage = usages[phrase_key(part)]
            usage.forms[part] += pages + again
            usage.pages += pages
            usage.repeats += again
            usage.whole += (pages + again) * (part == phrase)
            usage.final += (pages + again) * phrase.endswith(part)
    for phrase, pages in site.counts(PhraseSignal.HEADING, 1).items():
        usages[phrase_key(phrase)].headings += pages
    for phrase, pages in site.counts(PhraseSignal.SUBJECT, 1).items():
        usage = usages[phrase_key(phrase)]
        usage.subjects += pages
        usage.forms[phrase] += pages
    for word, pages in site.counts(PhraseSignal.CODE, 1).items():
        usages[phrase_key(word)].as_code += pages
    for word, pages in site.counts(PhraseSignal.VERB, 1).items():
        usages[phrase_key(word)].as_verb += pages
    return dict(usages)


def _parts(phrase: str) -> Iterator[str]:
    """Its runs of words. A hyphenated word is never cut."""
    words = phrase.split(" ")
    for start in range(len(words)):
        for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
            yield " ".join(words[start:end])


@lru_cache(maxsize=1 << 16)
def _singular(word: str) -> str:
    return word.removesuffix("s").lower() if is_acronym(word) else singular(word.lower())
