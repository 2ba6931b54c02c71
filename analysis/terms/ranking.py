"""Scoring a collection's terms: by the plain equations, or with their keyness against the rest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import log10

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.terms.equations import significance
from corder.analysis.terms.records import RelatedTerm
from corder.analysis.terms.subjects import Collection, Subject, legal_forms
from corder.analysis.terms.term_stats import PhraseFinder, TermCandidate, TermStats, is_known_name
from corder.extract.keyphrases.grammar import is_date
from corder.extract.keyphrases.phrases import keyness
from corder.store.corpus import Corpus
from corder.text.wordlists import word_set
from corder.text.words import name_key

_MOSTLY, _OFTEN = 0.75, 0.25
_RARE = 3.5
_FEWEST_FOR_A_HABIT = 3
_PHRASE_RARITY = 0.05

SAMPLE_PAGES = 600
_WORDS_A_PAGE = 5000


class Background(Struct, frozen=True):
    pages: int
    words: int
    uses: Counter[str]
    documents: Counter[str]


def background(corpus: Corpus, collection: Collection, terms: Sequence[RelatedTerm]) -> Background:
    pages = corpus.sample_pages(SAMPLE_PAGES, collection.pages)
    finder = PhraseFinder({term.id: term.term for term in terms if not is_known_name(term)})
    known = corpus.numbers()
    ids = {known[t.id]: t.id for t in terms if is_known_name(t) and t.id in known}
    uses: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    words = 0
    for page in pages:
        codes = corpus.index.codes(page)[:_WORDS_A_PAGE]
        mentions = corpus.page_mentions(page).mentions
        numbers = mentions["entity"][mentions["word"] < _WORDS_A_PAGE].tolist()
        found = [*(id for id, _ in finder.find(codes)), *(ids[n] for n in numbers if n in ids)]
        uses.update(found)
        documents.update(set(found))
        words += len(codes)
    return Background(len(pages), words, uses, documents)


def paper_scores(stats: TermStats) -> list[RelatedTerm]:
    return _scored(stats, {c.term.id: c.frequency for c in stats.candidates})


def keyness_scores(stats: TermStats, subject: Subject, rest: Background) -> list[RelatedTerm]:
    """Scores by the paper's equations, over a tf that is weighted by keyness.

    A term that is left out scores 0.
    """
    own = [set(name_key(name).split()) | legal_forms() for name in subject.names]
    frequencies = {
        candidate.term.id: candidate.spread * _trust(candidate, stats, rest)
        for candidate in stats.candidates
        if not (
            _is_own(candidate, subject, own)
            or _is_measure(candidate)
            or candidate.key in word_set("titles")
            or _is_habitual(candidate, stats, rest)
        )
    }
    return _scored(stats, {id: tf for id, tf in frequencies.items() if tf > 0})


def _scored(stats: TermStats, frequencies: Mapping[str, float]) -> list[RelatedTerm]:
    outside = {candidate.term.id: candidate.outside for candidate in stats.candidates}
    scores = significance(frequencies, outside, stats.sentences)
    terms = (replace(c.term, score=scores.get(c.term.id, 0.0)) for c in stats.candidates)
    return sorted(terms, key=lambda term: (-term.score, term.id))


def _is_own(candidate: TermCandidate, subject: Subject, names: Iterable[set[str]]) -> bool:
    """Whether a term is the subject itself, or a part of one of its names."""
    words = set(name_key(candidate.term.term).split())
    is_part = any(words <= name or set(candidate.key.split()) <= name for name in names)
    is_another = is_known_name(candidate.term) and len(words - legal_forms()) > 1
    return candidate.term.id == subject.id or (is_part and not is_another)


def _is_measure(candidate: TermCandidate) -> bool:
    """Whether a term is a date, or a unit: a word that mostly follows a number."""
    if is_known_name(candidate.term) and " " in candidate.key:
        return False
    is_abbreviation = len(candidate.key) <= 4 and candidate.english < _RARE and not candidate.proper
    return is_date(candidate.key) or candidate.counted >= (_OFTEN if is_abbreviation else _MOSTLY)


def _is_habitual(candidate: TermCandidate, stats: TermStats, rest: Background) -> bool:
    """Whether the source writes it whatever the story is about."""
    here, others = candidate.term.documents, rest.documents[candidate.term.id]
    share, elsewhere = here / stats.documents, others / (rest.pages or 1)
    # A ticker or a dateline is one at first sight.
    is_stamp = candidate.term.term.isupper() and not is_known_name(candidate.term)
    if candidate.apart >= _MOSTLY and (is_stamp or here + others >= _FEWEST_FOR_A_HABIT):
        return True
    # A name or a phrase may be in much of the news, and still be a rival or a shared market.
    least = 0.5 if candidate.proper or " " in candidate.key else 0.1
    return others >= _FEWEST_FOR_A_HABIT and elsewhere >= max(least, share / 2)


def _trust(candidate: TermCandidate, stats: TermStats, rest: Background) -> float:
    """The factor on a term's tf. It is low if one document alone has it, or all news does."""
    support = candidate.support / (candidate.support + 1)
    return (support * max(_keyness(candidate, stats, rest), 0)) ** 2 * support


def _keyness(candidate: TermCandidate, stats: TermStats, rest: Background) -> float:
    """The keyness of a term's uses near the query, against the other documents."""
    english = candidate.english + log10(_PHRASE_RARITY) * candidate.key.count(" ")
    elsewhere = rest.uses[candidate.term.id] + 1
    return keyness(candidate.frequency / stats.words, english, elsewhere, rest.words)
