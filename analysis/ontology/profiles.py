"""One subject's part of the ontology: its terms, and how each is tied to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from corder.analysis.ontology.records import Kind, Profile, Relation
from corder.analysis.ontology.ties import Tie, stated_ties
from corder.analysis.terms.articles import read_articles
from corder.analysis.terms.records import Example, RelatedTerm, TermType
from corder.analysis.terms.subjects import Collection
from corder.analysis.terms.survey import EXAMPLES
from corder.analysis.terms.verdicts import Verdicts, find_term
from corder.base.progress import Progress
from corder.extract.cache.corpus import Corpus

_IMPLIED_TYPES: Mapping[Kind, TermType] = {
    "acquired": "company",
    "makes": "product",
    "partnersWith": "organization",
}


def make_profile(
    corpus: Corpus,
    collection: Collection,
    ranked: Sequence[RelatedTerm],
    verdicts: Verdicts,
    limit: int,
    progress: Progress,
) -> Profile:
    """It holds the vector, and any other of the ranked terms whose tie a sentence states."""
    subject, vector = collection.subject, verdicts.vector(ranked, 0, limit)
    own = subject.as_term()
    every = {term.id: term for term in (*ranked, *verdicts.unseen(ranked).values(), *vector, own)}
    chosen = {id: type for id, term in every.items() if (type := verdicts.type(*term.names))}
    rejected = [id for id, term in every.items() if id != own.id and verdicts.rejects(*term.names)]
    stated = stated_ties(read_articles(corpus, collection), subject, chosen, progress)
    typed = [
        r
        for r in _typed(stated, every, own.id, vector)
        if {r.source, r.target}.isdisjoint(rejected)
    ]
    tied = {id for relation in typed for id in (relation.source, relation.target)}
    plain = [
        Relation(own.id, "relatedTo", term.id, term.score, term.examples)
        for term in vector
        if term.id not in tied and term.id != own.id
    ]
    terms = {id: every[id] for id in sorted({own.id, *tied, *(term.id for term in vector)})}
    terms = {
        id: replace(t, type=chosen.get(id) or _implied(t, own, typed)) for id, t in terms.items()
    }
    reclassified = tuple(id for id in terms if id in chosen)
    return Profile(
        terms.pop(own.id), tuple(terms.values()), (*typed, *plain), tuple(rejected), reclassified
    )


def _typed(
    stated: Mapping[Tie, Sequence[Example]],
    terms: Mapping[str, RelatedTerm],
    own: str,
    vector: Iterable[RelatedTerm],
) -> Iterator[Relation]:
    leading = {term.id for term in vector}
    for tie, sentences in stated.items():
        first = sentences[0]
        written = first.text[first.start : first.end]
        other = terms.get(tie.target if tie.source == own else tie.source) or find_term(
            terms.values(), written
        )
        # "Makes mistakes" names no product, so plain nouns count only among the best terms.
        if not other or other.id == own or (written.islower() and other.id not in leading):
            continue
        if tie.kind == "worksFor" and replace(tie, kind="leads") in stated:
            continue
        source, target = (own, other.id) if tie.source == own else (other.id, own)
        evidence = tuple(
            sorted(set(sentences), key=lambda s: (len(s.text), s.document, s.text, s.start))
        )
        yield Relation(source, tie.kind, target, other.score, evidence[:EXAMPLES])


def _implied(term: RelatedTerm, own: RelatedTerm, relations: Iterable[Relation]) -> TermType:
    """What is bought is a company, and what is made is a product. So is a body that is asked about."""
    if term.type not in ("concept", "organization"):
        return term.type
    for relation in relations:
        is_maker = relation.kind == "makes" and relation.source == term.id
        if term.id in (relation.source, relation.target):
            implied = "company" if is_maker else _IMPLIED_TYPES.get(relation.kind)
            if implied and implied != "organization":
                return implied
            term = replace(term, type=implied or term.type)
    return "company" if term.id == own.id and term.type == "organization" else term.type
