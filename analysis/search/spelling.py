"""The site's word that a misspelt one stands for."""

from corder.store.corpus import Corpus
from corder.text.vectors import english_table, word_vectors
from corder.text.words import fold, stem

# In a shorter word, one slip mostly makes another word.
SHORTEST, SHORTEST_WITH_TWO_SLIPS = 5, 9


def respelt(corpus: Corpus, word: str, language: str) -> str:
    """The nearest word that the site has, and of equals its commonest. Empty for a real word."""
    if len(word) < SHORTEST or not word.isalpha() or word_vectors(language).knows(word):
        return ""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < SHORTEST_WITH_TWO_SLIPS else 2
    own = corpus.memo("name words", lambda: {w for n in corpus.names() for w in n.key.split()})
    known = corpus.memo("spellings", lambda: sorted(own | english_table().pieces.keys()))
    near = process.extract(fold(word), known, scorer=OSA.distance, score_cutoff=slips, limit=None)
    ranked = sorted(
        (distance, -pages, other)
        for other, distance, _ in near
        if distance and other[0] == fold(word)[0]
        if (pages := corpus.index.count([[stem(other)]]) + (other in own))
    )
    return ranked[0][2] if ranked else ""
