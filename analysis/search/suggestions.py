"""What to try when a query finds nothing."""

from corder.analysis.lookup import likely_names
from corder.analysis.search.query import Plain, parse, wanted
from corder.extract.cache.corpus import Corpus
from corder.extract.words import name_key

_MOST = 5
_LEAST_LIKENESS = 75


def near_terms(corpus: Corpus, text: str) -> list[str]:
    """Names in the network that are like the query, or that have a word like one of its words."""
    if corpus.mask.covers(text):
        return []
    words = tuple(word for part in wanted(parse(text)) for word in part.words)
    near = likely_names(corpus, " ".join(words))
    for single in Plain(words).singles()[:_MOST]:
        near += likely_names(corpus, _respelt(corpus, single.words[0]))
    return [name for name in dict.fromkeys(near) if name_key(name) != name_key(text)][:_MOST]


def _respelt(corpus: Corpus, word: str) -> str:
    from rapidfuzz import fuzz, process

    def read() -> list[str]:
        keys = corpus.db.execute(
            "SELECT key FROM names JOIN entities ON entity = number WHERE shown"
        )
        return sorted({word for (key,) in keys for word in key.split()})

    known = corpus.memo("words of names", read)
    found = process.extractOne(
        name_key(word), known, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS
    )
    return found[0] if found else word
