"""One subject's part of the ontology: its terms, and the ties that sentences state plainly."""

import re
from collections import defaultdict
from collections.abc import Collection as Many
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from corder.analysis.terms import patterns
from corder.analysis.terms.articles import Article, Sentence, read_articles
from corder.analysis.terms.patterns import cues
from corder.analysis.terms.records import (
    Example,
    RelatedTerm,
    Relation,
    RelationKind,
    SubjectProfile,
    TermType,
)
from corder.analysis.terms.subjects import Collection, Subject, term_class, term_id
from corder.analysis.terms.term_stats import EXAMPLES
from corder.analysis.terms.verdicts import Verdicts, find_term
from corder.extract.keyphrases.grammar import is_date, noun_phrases
from corder.extract.keyphrases.tagging import English, as_doc
from corder.store.corpus import Corpus
from corder.text.words import TOKEN, name_key

_PARSER = ("tok2vec", "tagger", "parser")
_TICKER = re.compile(r"[(<](?:\w+: ?)?[A-Z][A-Z\d.]{0,9}[)>]|[<>]")
_LABELS: Mapping[TermType, str] = {
    "person": patterns.PERSON,
    "company": patterns.BODY,
    "organization": patterns.BODY,
    "product": patterns.PRODUCT,
    "concept": patterns.NAME,
}


class StatedTie(Struct, frozen=True, order=True):
    kind: RelationKind
    other: str
    outward: bool
    """Whether it leads from the subject to the other. A partnership always does."""


class _Party(Struct, frozen=True):
    start: int
    end: int
    id: str
    label: str


def make_profile(
    corpus: Corpus,
    collection: Collection,
    ranked: Sequence[RelatedTerm],
    verdicts: Verdicts,
    limit: int,
    english: English,
) -> SubjectProfile:
    """A subject's profile: its term vector, and any ranked term whose tie a sentence states."""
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
    """The subject, typed as a company if it is an organization whose names allow that."""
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
    """The class that a term's ties imply: what is made is a product, and so on."""
    outward = {relation.kind for relation in relations if relation.source == term.id}
    inward = {relation.kind for relation in relations if relation.target == term.id}
    if term.type in ("concept", "organization") and "acquired" in outward | inward:
        return "company"
    if term.type != "concept":
        return term.type
    if "makes" in inward:
        return "product"
    return "organization" if outward | inward else "concept"


def stated_ties(
    articles: Sequence[Article], subject: Subject, types: Mapping[str, TermType], model: English
) -> dict[StatedTie, list[Example]]:
    """Each tie of the subject, with the sentences that state it. `types` overrides, by id."""
    places = [(a, sentence) for a in articles for sentence in a.sentences if _may_state(sentence)]
    if not places:
        return {}
    english = model.load(_PARSER)
    titles, ties = patterns.title_matcher(english.vocab), defaultdict(list)
    with model.progress.task("Reading ties", len(places)) as advance:
        for (article, sentence), (plain, doc) in zip(places, _parse(english, places), strict=True):
            for tie, other in _ties(doc, plain, subject, types, titles):
                ties[tie].append(article.example(sentence, other.start, other.end))
            advance(1)
    return dict(sorted(ties.items()))


def _ties(
    doc: Doc, sentence: Sentence, subject: Subject, types: Mapping[str, TermType], titles: Matcher
) -> Iterator[tuple[StatedTie, _Party]]:
    parties = list(_parties(doc, sentence, subject, types))
    _mark(doc, sentence, parties)
    for first, kind, second in patterns.statements(doc, titles):
        source, target = parties[int(first.ent_kb_id_)], parties[int(second.ent_kb_id_)]
        if (outward := source.id == subject.id) != (target.id == subject.id):
            other = target if outward else source
            yield StatedTie(kind, other.id, outward or kind == "partnersWith"), other


def _may_state(sentence: Sentence) -> bool:
    words = TOKEN.findall(sentence.text.lower()) if sentence.queries else ()
    return not cues(*patterns.VERBS_AND_TITLES).isdisjoint(words)


def _parse(
    english: Language, places: Iterable[tuple[Article, Sentence]]
) -> Iterator[tuple[Sentence, Doc]]:
    plain = [_without_tickers(sentence) for _, sentence in places]
    docs = (as_doc(english, TOKEN.findall(sentence.text)) for sentence in plain)
    return zip(plain, english.pipe(docs, batch_size=32), strict=True)


def _without_tickers(sentence: Sentence) -> Sentence:
    """The sentence with spaces in place of ticker symbols, which mislead the parser."""
    text = _TICKER.sub(lambda ticker: " " * len(ticker[0]), sentence.text)
    return Sentence(text, [n for n in sentence.names if text[n.start] != " "], sentence.queries)


def _parties(
    doc: Doc, sentence: Sentence, subject: Subject, types: Mapping[str, TermType]
) -> Iterator[_Party]:
    """The phrases that may be an end of a tie. Of two with the same words, the first counts."""
    own = types.get(subject.id, subject.type)
    for start, end in sentence.queries:
        is_body = own == "concept" and sentence.text[start].isupper()
        yield _Party(start, end, subject.id, patterns.BODY if is_body else _LABELS[own])
    for name in sentence.names:
        if (entity := name.entity).type != "topic":
            label = _LABELS[types.get(entity.id) or term_class(entity)]
            yield _Party(name.start, name.end, entity.id, label)
    for phrase in noun_phrases(sentence.text, [token.tag_ for token in doc], sentence.names):
        written = sentence.text[phrase.start : phrase.end].lower()
        if is_date(phrase.key) or not cues("leader", "staff").isdisjoint(written.split()):
            continue
        id = phrase.entity.id if phrase.entity else term_id(phrase.key)
        if phrase.proper:
            type = types.get(id) or (term_class(phrase.entity) if phrase.entity else "concept")
            yield _Party(phrase.start, phrase.end, id, _LABELS[type])
        elif written.endswith("s"):
            yield _Party(phrase.start, phrase.end, id, patterns.THINGS)


def _mark(doc: Doc, sentence: Sentence, parties: Sequence[_Party]) -> None:
    """Make each party one token, whose `ent_kb_id_` is its place in the list."""
    tokens = list(TOKEN.finditer(sentence.text))
    firsts = {token.start(): at for at, token in enumerate(tokens)}
    lasts = {token.end(): at + 1 for at, token in enumerate(tokens)}
    spans = filter_spans(
        Span(doc, firsts[party.start], lasts[party.end], party.label, kb_id=str(number))
        for number, party in enumerate(parties)
        if party.start in firsts and party.end in lasts
    )
    doc.set_ents(spans)
    with doc.retokenize() as retokenizer:
        for span in spans:
            tag = "NNS" if span.label_ == patterns.THINGS else "NNP"
            retokenizer.merge(span, {"TAG": tag})
