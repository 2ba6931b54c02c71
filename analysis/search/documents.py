"""The documents about something."""

from corder.analysis.search.matches import densest, page_scores
from corder.analysis.search.records import Hit
from corder.analysis.search.retrieval import MOST_PAGES
from corder.analysis.search.searching import Search
from corder.extract.cache.corpus import Corpus


def find_documents(corpus: Corpus, text: str, since: str, limit: int) -> list[Hit]:
    search = Search.of(corpus, text, since, limit and max(limit, MOST_PAGES))
    if not search:
        return []
    scores = page_scores(search.scroll, search.matches) * search.scroll.factors
    places = densest(search.scroll, search.matches)
    pages = [page for page in (-scores).argsort(kind="stable").tolist() if scores[page] > 0]
    return [
        _hit(search, page, int(places[page]), float(scores[page]))
        for page in pages[: limit or None]
    ]


def _hit(search: Search, page: int, place: int, score: float) -> Hit:
    passage = search.passage(page, [place])
    return Hit(passage.document, passage.title, passage.address, passage.date, score, passage)
