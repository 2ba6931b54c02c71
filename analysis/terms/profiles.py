"""One subject's part of the ontology: its terms, and how each is tied to it."""

from collections.abc import Collection as Many
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from corder.analysis.terms.articles import read_articles
from corder.analysis.terms.patterns import cues
from corder.analysis.terms.records import Example, RelatedTerm, Relation, SubjectProfile, TermType
from corder.analysis.terms.stated_ties import StatedTie, stated_ties
from corder.analysis.terms.subjects import Collection
from corder.analysis.terms.term_stats import EXAMPLES
from corder.analysis.terms.verdicts import Verdicts, find_term
from corder.extract.keyphrases.tagging import English
from corder.store.corpus import Corpus
from corder.text.words import name_key


def make_profile(
    corpus: Corpus,
    collection: Collection,
    ranked: Sequence[RelatedTerm],
    verdicts: Verdicts,
    limit: int,
    english: English,
) -> SubjectProfile:
    """It holds the vector, and any other of the ranked terms whose tie a sentence states."""
    own = _as_company(collection.subject.as_term())
    vector = {term.id: term for term in verdicts.vector(ranked, 0, limit) if term.id != own.id}
    every = {term.id: term for term in ranked} | verdicts.unseen(ranked) | vector | {own.id: own}
    chosen = {id: type for id, term in every.items() if (type := verdicts.type(*term.names))}
    rejected = {id for id, term in every.items() if verdicts.rejects(*term.names)} - {own.id}
    stated = stated_ties(read_articles(corpus, collection), collection.subject, chosen, english)
    typed = [r for r in _typed(stated, every, own.id, vector) if rejected.isdisjoint(r.ends)]
    tied = {id for relation in typed for id in relation.ends}
    terms = {
        id: replace(every[id], type=chosen.get(id) or _implied(every[id], typed))
        for id in sorted({own.id, *tied, *vector})
    }
    return SubjectProfile(
        reclassified=tuple(sorted(terms.keys() & chosen.keys())),
        subject=terms.pop(own.id),
        terms=tuple(terms.values()),
        relations=(*typed, *(_related(own, t) for t in vector.values() if t.id not in tied)),
        rejected=tuple(sorted(rejected)),
    )


def _as_company(subject: RelatedTerm) -> RelatedTerm:
    """An organization that is asked about is a company, unless a name of its says otherwise."""
    words = name_key(" ".join(subject.names)).split()
    is_company = subject.type == "organization" and cues("public").isdisjoint(words)
    return replace(subject, type="company") if is_company else subject


def _related(subject: RelatedTerm, term: RelatedTerm) -> Relation:
    return Relation(subject.id, "relatedTo", term.id, term.score, term.examples)


def _typed(
    stated: Mapping[StatedTie, Sequence[Example]],
    terms: Mapping[str, RelatedTerm],
    own: str,
    vector: Many[str],
) -> Iterator[Relation]:
    for tie, sentences in stated.items():
        written = sentences[0].text[sentences[0].start : sentences[0].end]
        other = terms.get(tie.other) or find_term(terms.values(), written)
        # "Makes mistakes" names no product, so plain nouns count only among the best terms.
        if not other or other.id == own or (written.islower() and other.id not in vector):
            continue
        if tie.kind != "worksFor" or replace(tie, kind="leads") not in stated:
            ends = (own, other.id) if tie.outward else (other.id, own)
            source, target = sorted(ends) if tie.kind == "partnersWith" else ends
            yield Relation(source, tie.kind, target, other.score, _shortest(sentences))


def _shortest(sentences: Iterable[Example]) -> tuple[Example, ...]:
    ordered = sorted(set(sentences), key=lambda s: (len(s.text), s.document, s.text, s.start))
    return tuple(ordered[:EXAMPLES])


def _implied(term: RelatedTerm, relations: Sequence[Relation]) -> TermType:
    """Ties tell what the recogniser could not: what is made is a product, and so on."""
    outward = {relation.kind for relation in relations if relation.source == term.id}
    inward = {relation.kind for relation in relations if relation.target == term.id}
    if term.type in ("concept", "organization") and "acquired" in outward | inward:
        return "company"
    if term.type != "concept":
        return term.type
    if "makes" in inward:
        return "product"
    return "organization" if outward | inward else "concept"
