"""Statistics of candidate phrases: on one page, and summed over the site and over spellings."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from corder.extract.keyphrases.other_languages import is_telling, term_stats
from corder.extract.keyphrases.phrases import candidate_phrases, phrase_key
from corder.extract.page import BlockExtent, Page, Words
from corder.extract.site_stats import Counts, SiteStats
from corder.text.acronyms import long_form
from corder.text.inflection import singular_phrase
from corder.text.wordlists import supported_languages, word_lines
from corder.text.words import uncapitalised

_LONGEST_PHRASE = 60
_LONGEST_LIST = 400
_MOST_REPEATS = 4

_CUES = {" ".join(line) for line in word_lines("topic-cues")}
_CUE_ENDINGS = tuple(f" {cue} " for cue in sorted(_CUES))
_LABEL = re.compile(
    r"(?:research )?(?:keywords?|topics|tags|interests|expertise|skills|areas|subjects)\W*", re.I
)
_LIST_GAP = re.compile(r"[,;] (?:and |or )?| and | or | & | [·•|/] |\n")
_OBJECT = re.compile(
    r" (?:an?|the|them|these|this|its?|their|y?our|all|any|some|each|new|\w+_\w+)\b"
)
_ACRONYM = re.compile(r" \(([A-Z]{2,6})s?\)")

_MOST_WORDS = 4
_KEYWORD = re.compile(r"(?=.*[^\W\d]{2})\w[\w+#-]{0,40}(?: \w[\w-]{0,40}){0,4}")


class PhraseSignal(StrEnum):
    """Each counts pages, except where it says otherwise."""

    PHRASE = "topic phrase"
    """As written, outside headings."""
    REPEAT = "topic repeat"
    """Further uses on the same page, a few at most."""
    HEADING = "topic heading"
    """In lower case."""
    SUBJECT = "topic subject"
    """As written after "works on" or the like; in lower case after a label such as "Keywords:"."""
    KEYWORD = "topic keyword"
    """One that a publication, or a record that is not in English, gives for itself."""
    CODE = "topic code"
    """A lower-case word that is set as inline code."""
    VERB = "topic verb"
    """A word in -ing, in lower case, that an object follows."""
    ACRONYM = "topic acronym"
    """An acronym, a tab, and the words that it is defined as."""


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
        plural = sum(n for form, n in self.forms.items() if singular_phrase(form) != form.lower())
        return plural / max(self.forms.total(), 1)


def phrase_stats(words: Words) -> Counts:
    """The evidence for topics. Of a language without a folder, only a publication's keywords."""
    page = words.page
    if page.language == "en":
        return _english_stats(words)
    stats: Counts = {}
    keywords = [one for one in _keywords(page) if len(one) <= _LONGEST_PHRASE]
    if page.language in supported_languages():
        stats = term_stats(words)
        keywords = [one for one in keywords if is_telling(one, page.language)]
    elif page.medium != "publication":
        keywords = []
    if keywords:
        stats[str(PhraseSignal.KEYWORD)] = Counter(dict.fromkeys(keywords, 1))
    return stats


def _english_stats(words: Words) -> Counts:
    text = words.page.text
    starts, ends = (offsets.tolist() for offsets in candidate_phrases(words))
    phrases = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    headings = [
        phrase
        for block in words.page.blocks
        if block.kind == "heading"
        for phrase in phrases[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
    ]
    uses = Counter(phrases)
    uses.subtract(headings)
    subjects = {*_cued(text, starts, ends), *_labelled(words, starts, ends)}
    counts = {
        PhraseSignal.PHRASE: {phrase: 1 for phrase, n in uses.items() if n},
        PhraseSignal.REPEAT: {
            phrase: min(n - 1, _MOST_REPEATS) for phrase, n in uses.items() if n > 1
        },
        PhraseSignal.HEADING: dict.fromkeys(map(str.lower, headings), 1),
        PhraseSignal.SUBJECT: dict.fromkeys(sorted(subjects), 1),
        PhraseSignal.KEYWORD: dict.fromkeys(_keywords(words.page), 1),
        PhraseSignal.CODE: dict.fromkeys(_code_words(words), 1),
        PhraseSignal.VERB: dict.fromkeys(_verbs(text, phrases, ends), 1),
        PhraseSignal.ACRONYM: dict.fromkeys(_definitions(text, starts, ends), 1),
    }
    return {
        str(signal): Counter({key: n for key, n in found.items() if len(key) <= _LONGEST_PHRASE})
        for signal, found in counts.items()
        if found
    }


def _code_words(words: Words) -> Iterator[str]:
    page = words.page
    code = (page.text[span.start : span.end] for span in page.spans if span.kind == "code")
    return (word for word in code if word.isalpha() and word.islower())


def _verbs(text: str, phrases: list[str], ends: list[int]) -> Iterator[str]:
    for phrase, end in zip(phrases, ends, strict=True):
        if phrase.endswith("ing") and " " not in phrase and _OBJECT.match(text, end):
            yield phrase.lower()


def _cued(text: str, starts: list[int], ends: list[int]) -> Iterator[str]:
    # Only this letter grows in lower case, which would shift every offset.
    lower = " " + text.replace("İ", "I").lower().replace("\n", " ")
    for cue in _CUE_ENDINGS:
        at = lower.find(cue)
        while at >= 0:
            line_end = at + len(text[at : at + _LONGEST_LIST].partition("\n")[0])
            yield from _listed_in((at + len(cue) - 1, line_end), text, starts, ends)
            at = lower.find(cue, at + 1)


def _labelled(words: Words, starts: list[int], ends: list[int]) -> Iterator[str]:
    """The list that follows "Keywords:", or that stands under such a heading."""
    text, blocks = words.page.text, words.page.blocks
    for number, block in enumerate(blocks):
        label = _LABEL.match(text, block.start, block.end)
        if label and label.end() == block.end:
            span = (block.end + 1, _end_of_list(blocks, number + 1))
        elif label and set(label[0]) & set(":\n"):
            span = (label.end(), block.end)
        else:
            continue
        yield from map(uncapitalised, _listed_in(span, text, starts, ends))


def _keywords(page: Page) -> Iterator[str]:
    for block in page.blocks if page.medium == "publication" or page.language != "en" else ():
        label, _, listed = page.text[block.start : block.end].partition(": ")
        phrases = listed.split(", ") if label == "Keywords" else ()
        yield from (uncapitalised(one) for one in phrases if _KEYWORD.fullmatch(one))


def _end_of_list(blocks: Sequence[BlockExtent], first: int) -> int:
    last = min(first, len(blocks) - 1)
    while last + 1 < len(blocks) and blocks[last].kind == blocks[last + 1].kind == "item":
        last += 1
    return blocks[last].end


def _listed_in(
    span: tuple[int, int], text: str, starts: list[int], ends: list[int]
) -> Iterator[str]:
    """The phrase that opens this span, and those listed with it."""
    at, end = span
    for index in range(bisect_left(starts, at), bisect_left(starts, end)):
        gap = text[at : starts[index]]
        if not (_LIST_GAP.fullmatch(gap) if at > span[0] else not gap):
            return
        yield text[starts[index] : ends[index]]
        at = ends[index]


def _definitions(text: str, starts: list[int], ends: list[int]) -> Iterator[str]:
    for found in _ACRONYM.finditer(text):
        acronym, index = found[1], bisect_left(ends, found.start())
        follows_phrase = index < len(ends) and ends[index] == found.start()
        if follows_phrase and (phrase := long_form(acronym, text[starts[index] : ends[index]])):
            yield f"{acronym}\t{phrase}"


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
