"""The ties that the sentences about a subject state plainly."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from corder.analysis.terms import patterns
from corder.analysis.terms.articles import Article, Sentence
from corder.analysis.terms.patterns import cues
from corder.analysis.terms.records import Example, RelationKind, TermType
from corder.analysis.terms.subjects import Subject, term_class, term_id
from corder.extract.keyphrases.grammar import is_date, noun_phrases
from corder.extract.keyphrases.tagging import English, as_doc
from corder.text.words import TOKEN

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
    """They mislead the parser. Spaces take their place, so that offsets still hold."""
    text = _TICKER.sub(lambda ticker: " " * len(ticker[0]), sentence.text)
    return Sentence(text, [n for n in sentence.names if text[n.start] != " "], sentence.queries)


def _parties(
    doc: Doc, sentence: Sentence, subject: Subject, types: Mapping[str, TermType]
) -> Iterator[_Party]:
    """Where two have the same words, the first counts."""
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
