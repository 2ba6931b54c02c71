"""Scoring a survey's terms: by the plain equations, or without what says nothing of the subject."""

from collections.abc import Iterable, Mapping
from math import log

from msgspec.structs import replace

from corder.analysis.terms.background import Background
from corder.analysis.terms.equations import significance
from corder.analysis.terms.phrases import is_date
from corder.analysis.terms.records import RelatedTerm
from corder.analysis.terms.subjects import Subject, legal_forms
from corder.analysis.terms.survey import Candidate, Survey, is_known_name
from corder.extract.wordlists import word_set
from corder.extract.words import name_key

_MOSTLY, _OFTEN = 0.75, 0.25
_RARE = 3.5
_FEWEST_FOR_A_HABIT = 3
# English at large counts as this many words of background, which matters where there are few.
_ENGLISH_WORDS = 50_000
_PHRASE_RARITY = 0.05


def by_the_paper(survey: Survey) -> list[RelatedTerm]:
    return _scored(survey, {c.term.id: c.frequency for c in survey.candidates})


def at_best(survey: Survey, subject: Subject, rest: Background) -> list[RelatedTerm]:
    """The same equations, over a tf that favours what is particular to the subject.

    A term that is left out scores 0.
    """
    own = [set(name_key(name).split()) | legal_forms() for name in subject.names]
    frequencies = {
        candidate.term.id: candidate.spread * _trust(candidate, survey, rest)
        for candidate in survey.candidates
        if not (
            _is_own(candidate, subject, own)
            or _is_measure(candidate)
            or candidate.key in word_set("corder.extract.names.vocabulary", "titles")
            or _is_habitual(candidate, survey, rest)
        )
    }
    return _scored(survey, {id: tf for id, tf in frequencies.items() if tf > 0})


def _scored(survey: Survey, frequencies: Mapping[str, float]) -> list[RelatedTerm]:
    outside = {candidate.term.id: candidate.outside for candidate in survey.candidates}
    scores = significance(frequencies, outside, survey.sentences)
    terms = (replace(c.term, score=scores.get(c.term.id, 0.0)) for c in survey.candidates)
    return sorted(terms, key=lambda term: (-term.score, term.id))


def _is_own(candidate: Candidate, subject: Subject, names: Iterable[set[str]]) -> bool:
    """The subject itself, or a part of one of its names."""
    words = set(name_key(candidate.term.term).split())
    is_part = any(words <= name or set(candidate.key.split()) <= name for name in names)
    is_another = is_known_name(candidate.term) and len(words - legal_forms()) > 1
    return candidate.term.id == subject.id or (is_part and not is_another)


def _is_measure(candidate: Candidate) -> bool:
    """A date, or a unit: a word that mostly follows a number."""
    if is_known_name(candidate.term) and " " in candidate.key:
        return False
    is_abbreviation = len(candidate.key) <= 4 and candidate.english < _RARE and not candidate.proper
    return is_date(candidate.key) or candidate.counted >= (_OFTEN if is_abbreviation else _MOSTLY)


def _is_habitual(candidate: Candidate, survey: Survey, rest: Background) -> bool:
    """Whether the source writes it whatever the story is about."""
    here, others = candidate.term.documents, rest.documents[candidate.term.id]
    share, elsewhere = here / survey.documents, others / (rest.pages or 1)
    # A ticker or a dateline is one at first sight.
    is_stamp = candidate.term.term.isupper() and not is_known_name(candidate.term)
    if candidate.apart >= _MOSTLY and (is_stamp or here + others >= _FEWEST_FOR_A_HABIT):
        return True
    # A name or a phrase may be in much of the news, and still be a rival or a shared market.
    least = 0.5 if candidate.proper or " " in candidate.key else 0.1
    return others >= _FEWEST_FOR_A_HABIT and elsewhere >= max(least, share / 2)


def _trust(candidate: Candidate, survey: Survey, rest: Background) -> float:
    """What one document alone says, or what all news says, may be chance."""
    support = candidate.support / (candidate.support + 1)
    return (support * max(_keyness(candidate, survey, rest), 0)) ** 2 * support


def _keyness(candidate: Candidate, survey: Survey, rest: Background) -> float:
    """The logarithm of how many times more it is used near the query than elsewhere."""
    in_english = 10 ** (candidate.english - 9) * _PHRASE_RARITY ** candidate.key.count(" ")
    expected = rest.uses[candidate.term.id] + _ENGLISH_WORDS * in_english + 1
    return log(candidate.frequency / survey.words * (rest.words + _ENGLISH_WORDS) / expected)
