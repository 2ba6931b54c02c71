"""How much the rest of the project's documents use each term."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from corder.analysis.terms.counting import PhraseFinder
from corder.analysis.terms.records import RelatedTerm
from corder.analysis.terms.subjects import Collection
from corder.analysis.terms.survey import is_known_name
from corder.extract.cache.corpus import Corpus, as_json

# Ids are hashes, so the first pages by id are a fair sample.
SAMPLE_PAGES = 600
_WORDS_A_PAGE = 5000


class Background(Struct, frozen=True):
    pages: int
    words: int
    uses: Counter[str]
    documents: Counter[str]


def background(corpus: Corpus, collection: Collection, terms: Sequence[RelatedTerm]) -> Background:
    statement = """SELECT id FROM pages WHERE id NOT IN (SELECT value FROM json_each(?))
        ORDER BY id LIMIT ?"""
    pages = [
        id for (id,) in corpus.db.execute(statement, (as_json(collection.pages), SAMPLE_PAGES))
    ]
    finder = PhraseFinder({term.id: term.term for term in terms if not is_known_name(term)})
    statement = "SELECT number, id FROM entities WHERE id IN (SELECT value FROM json_each(?))"
    ids = dict(corpus.db.execute(statement, [as_json([t.id for t in terms if is_known_name(t)])]))
    uses: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    words = 0
    for page in pages:
        codes = corpus.codes(page)[:_WORDS_A_PAGE]
        mentions = corpus.placement(page).placement().mentions
        numbers = mentions["entity"][mentions["word"] < _WORDS_A_PAGE].tolist()
        found = [*(id for id, _ in finder.find(codes)), *(ids[n] for n in numbers if n in ids)]
        uses.update(found)
        documents.update(set(found))
        words += len(codes)
    return Background(len(pages), words, uses, documents)
