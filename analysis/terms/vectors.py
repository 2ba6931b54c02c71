"""From a collection to its subject's ranked terms."""

from corder.analysis.terms import store
from corder.analysis.terms.articles import read_articles
from corder.analysis.terms.background import background
from corder.analysis.terms.ranking import at_best, by_the_paper
from corder.analysis.terms.records import Method, RelatedTerm, Window
from corder.analysis.terms.subjects import Collection, unmentioned
from corder.analysis.terms.survey import Survey, survey
from corder.analysis.terms.tagging import SAMPLE_WORDS, Tagger
from corder.base.progress import Progress
from corder.extract.cache.corpus import Corpus


def rank_terms(
    corpus: Corpus,
    collection: Collection,
    progress: Progress,
    window: Window = Window(),  # noqa: B008
    method: Method = "best",
    keep: bool = False,
) -> list[RelatedTerm]:
    """Every term of the windows, the best first. With `keep`, the slow work is stored."""
    if method == "paper":
        tagger = Tagger(progress, store.stored_tags(corpus.db, collection.subject.id))
        return by_the_paper(_survey(corpus, collection, window, tagger))
    id, inputs = collection.subject.id, store.survey_inputs(corpus, collection, window)
    if not (surveyed := store.stored_survey(corpus.db, id, inputs)):
        tagger = Tagger(progress, store.stored_tags(corpus.db, id), SAMPLE_WORDS)
        surveyed = _survey(corpus, collection, window, tagger)
        if keep:
            store.save_survey(corpus.db, id, inputs, surveyed, tagger.kept)
    rest = background(corpus, collection, [candidate.term for candidate in surveyed.candidates])
    return at_best(surveyed, collection.subject, rest)


def _survey(corpus: Corpus, collection: Collection, window: Window, tagger: Tagger) -> Survey:
    surveyed = survey(read_articles(corpus, collection), window, tagger)
    if not surveyed.documents:
        raise unmentioned(corpus, collection.subject)
    return surveyed
