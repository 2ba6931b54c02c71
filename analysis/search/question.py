"""What a user's text asks for, and whether the site has anything on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corder.analysis.search.meaning import Meaning, find_meaning
from corder.analysis.search.query import (
    LONGEST_QUERY,
    MOST_WORDS,
    And,
    Or,
    Phrase,
    Plain,
    Query,
    parse,
)
from corder.analysis.search.retrieval import ExpandedPhrase, entities_named
from corder.analysis.search.spelling import respelt
from corder.analysis.search.wording import is_content_word, is_sentence, with_operators
from corder.store.corpus import Corpus
from corder.text.vectors import word_vectors
from corder.text.wordlists import supported_languages
from corder.text.words import split_words

TOGETHER, IN_ONE_PHRASE = 30, 6
"""Words this far apart may still speak of one thing, and name one thing."""
_LONGEST_SUBJECT = 6


@dataclass(frozen=True)
class Question:
    query: Query
    corrections: tuple[tuple[str, str], ...] = ()
    """Each misspelt word, with what it was taken for."""
    is_verbatim: bool = True
    """Whether the site says it in the same words, or the query asks for nothing else."""
    is_reworded: bool = False
    """Whether it is not, and is a sentence or has a word that the site lacks."""
    is_known: bool = True
    """False if all that matches is a stray word."""
    meaning: Meaning | None = None
    """None for quotes, operators, paths and names, which are searched exactly."""


def understand(corpus: Corpus, text: str) -> Question:
    language = language_of(corpus, text)
    query = parse(text, language)
    if corpus.redact.covers(text):
        return Question(Phrase(()), is_known=False)
    if not (isinstance(query, Plain) and is_found(corpus, query.whole())):
        query = parse(with_operators(text), language)
    corrections: dict[str, str] = {}
    query = _corrected(corpus, query, corrections)
    if not isinstance(query, Plain) or _names_someone(corpus, query):
        return Question(query, tuple(corrections.items()))
    meaning = find_meaning(corpus, _telling_words(corpus, query), language)
    is_verbatim = is_found(corpus, query.whole())
    is_known = (
        is_verbatim
        or bool(meaning and meaning.closeness.max() >= 1)
        or _stand_together(corpus, query, TOGETHER)
        or bool(_subjects_in(corpus, query))
    )
    is_reworded = not is_verbatim and (
        is_sentence(text, language) or not all(is_found(corpus, one) for one in query.singles())
    )
    return Question(query, tuple(corrections.items()), is_verbatim, is_reworded, is_known, meaning)


def separate_subjects(corpus: Corpus, text: str) -> list[str]:
    """The subjects on one line: between commas, or known names that the site never has together."""
    language = language_of(corpus, text)
    query = parse(text, language)
    if is_sentence(text, language) or not isinstance(query, Plain):
        return [text]
    if entities_named(corpus, query.whole()):
        return [text]
    if len(listed := [part.strip() for part in re.split("[,;]", text) if part.strip()]) > 1:
        return listed
    subjects = [] if _stand_together(corpus, query, IN_ONE_PHRASE) else _subjects_in(corpus, query)
    return subjects or [text]


def language_of(corpus: Corpus, text: str) -> str:
    """The language that most of a question's words are in, or else English.

    Only a word that neither English nor the site has brings in languages other than the site's.
    """
    words = [word for word in split_words(text[:LONGEST_QUERY])[:MOST_WORDS] if word.isalpha()]
    unknown = (word for word in words if not word_vectors("en").knows(word))
    languages = [one for one in corpus.languages() if one in supported_languages()]
    if not all(is_found(corpus, Phrase((word,))) for word in unknown):
        languages += sorted(supported_languages())
    own = {one: sum(map(word_vectors(one).is_own, words)) for one in languages}
    best = max(own, key=own.__getitem__, default="en")
    return best if 2 * own.get(best, 0) + (best == corpus.main_language) > len(words) else "en"


def is_found(corpus: Corpus, phrase: Phrase) -> bool:
    return corpus.index.count(ExpandedPhrase.of(corpus, phrase).indexed) > 0


def _stand_together(corpus: Corpus, plain: Plain, reach: int) -> bool:
    """Whether some passage has all of the words that say something."""
    return corpus.index.has_together([single.terms[0] for single in plain.singles()], reach)


def _subjects_in(corpus: Corpus, plain: Plain) -> list[str]:
    """The subjects in a row such as "sea ice gliders": two known names or more, and known words."""
    words, subjects, names = plain.words, [], 0
    while words:
        sizes = range(min(len(words), _LONGEST_SUBJECT), 0, -1)
        size = next((n for n in sizes if entities_named(corpus, Phrase(words[:n]))), 0)
        if size or is_content_word(words[0], plain.language):
            if not (size or is_found(corpus, Phrase(words[:1]))):
                return []
            subjects.append(" ".join(words[: size or 1]))
        words, names = words[size or 1 :], names + bool(size)
    return subjects if names > 1 else []


def _names_someone(corpus: Corpus, plain: Plain) -> bool:
    return any(one.entity.type == "person" for one in entities_named(corpus, plain.whole())[:1])


def _telling_words(corpus: Corpus, plain: Plain) -> Iterator[str]:
    """The words less those that neither the language nor the site knows, whose pieces mislead."""
    for single in plain.singles():
        if word_vectors(plain.language).knows(single.words[0]) or is_found(corpus, single):
            yield single.words[0]


def _corrected(corpus: Corpus, query: Query, corrections: dict[str, str]) -> Query:
    """The query with its plain words respelt. `corrections` gains each change."""

    def each(parts: Sequence[Query]) -> tuple[Query, ...]:
        return tuple(_corrected(corpus, part, corrections) for part in parts)

    if isinstance(query, Or):
        return Or(each(query.parts))
    if isinstance(query, And):
        return And(each(query.parts), query.without)
    if isinstance(query, Phrase) or is_found(corpus, query.whole()):
        return query
    missing = [single.words[0] for single in query.singles() if not is_found(corpus, single)]
    corrections |= {
        word: meant for word in missing if (meant := respelt(corpus, word, query.language))
    }
    return Plain(tuple(corrections.get(word, word) for word in query.words), query.language)
