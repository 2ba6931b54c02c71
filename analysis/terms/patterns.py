"""The patterns by which a sentence states a tie plainly. Each gives a source, a kind and a target.

A name is one token here, and its `ent_type_` says what it is.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Any

from spacy.matcher import Matcher
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from corder.analysis.terms.records import RelationKind
from corder.text.wordlists import word_lines

_RELATIVES = ("who", "which", "that")

Statement = tuple[Token, RelationKind, Token]

PERSON, BODY, PRODUCT, NAME, THINGS = "PERSON", "BODY", "PRODUCT", "NAME", "THINGS"
"""A body is an organization, a name is one of no known type, and things are a plural noun."""

_ENDS: dict[RelationKind, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "leads": ((PERSON,), (BODY,)),
    "worksFor": ((PERSON,), (BODY,)),
    "acquired": ((BODY, NAME), (BODY, NAME)),
    "makes": ((BODY,), (PRODUCT, NAME, THINGS)),
    "partnersWith": ((BODY, NAME), (BODY, NAME)),
}
VERBS_AND_TITLES = (
    *("acquire", "takeover", "lead", "led", "work", "hire", "make", "made", "launch"),
    *("partner", "partnership", "maker", "leader", "staff"),
)


@cache
def cues(*groups: str) -> frozenset[str]:
    lines = word_lines("relation-cues")
    return frozenset(word for group, *words in lines if group in groups for word in words)


def children(token: Token, *dependencies: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in dependencies]


def after(token: Token, *prepositions: str) -> list[Token]:
    """The objects of these prepositions: "Y" in "works for Y"."""
    links = (link for link in children(token, "prep", "agent") if link.lower_ in prepositions)
    return [noun for link in links for noun in children(link, "pobj")]


def subjects(verb: Token) -> list[Token]:
    """A verb's subjects, also in "X, which bought", "X said it bought" and "X grew and bought"."""
    if not (own := children(verb, "nsubj", "nsubjpass")):
        if verb.dep_ == "conj":
            return subjects(verb.head)
        return [verb.head] if verb.dep_ == "acl" else []
    if own[0].lower_ in _RELATIVES and verb.dep_ == "relcl":
        return [verb.head]
    if own[0].lower_ == "it" and verb.dep_ == "ccomp" and verb.head.lower_ in cues("say"):
        return subjects(verb.head)
    return own


def objects(verb: Token) -> list[Token]:
    """A verb's objects, also "Y" in "Y, which X bought"."""
    is_relative = verb.dep_ == "relcl"
    return [
        verb.head if is_relative and noun.lower_ in _RELATIVES else noun
        for noun in children(verb, "dobj")
    ]


def is_passive(verb: Token) -> bool:
    return bool(children(verb, "auxpass", "agent"))


def is_asserted(verb: Token) -> bool:
    """Whether it is not denied, planned, supposed or asked, here or in any clause above."""
    for word in (verb, *verb.ancestors):
        around = (word, *word.children)
        if any(
            w.lower_ in cues("doubt") or w.tag_ in ("MD", "TO") or w.text == "?" for w in around
        ):
            return False
        if (
            word.dep_ in ("ccomp", "acl")
            and word.tag_ != "VBN"
            and word.head.lower_ not in cues("say")
        ):
            return False
    return not any(w.lower_ in cues("doubt") for s in subjects(verb) for w in s.children)


def is_current(verb: Token) -> bool:
    return not any(
        word.lower_ in cues("past") or word.lower_ in ("was", "were", "had")
        for word in verb.children
    )


def is_present(title: Span) -> bool:
    """Whether a title is neither "former" nor denied."""
    words = (
        token.lower_.partition("-")[0] for token in title.doc[max(title.start - 2, 0) : title.end]
    )
    return cues("past", "doubt").isdisjoint(words)


def meant_by(noun: Token) -> Iterator[Token]:
    """The tokens that a noun stands for: each of "A and B", or "Lumo" in "the maker, Lumo"."""
    for each in (noun, *(other for other in noun.conjuncts if other.i > noun.i)):
        names = [] if each.tag_.startswith("NNP") else children(each, "appos")
        yield names[0] if names else each


def statements(doc: Doc, titles: Matcher) -> Iterator[Statement]:
    found = [*_by_titles(doc, titles), *(s for token in doc for s in _by_clause(token))]
    for source, kind, target in found:
        sources, targets = _ENDS[kind]
        if source.ent_type_ in sources and target.ent_type_ in targets:
            yield source, kind, target


def title_matcher(vocab: Vocab) -> Matcher:
    def word(*words: str, op: str = "{1}") -> dict[str, Any]:
        return {"LOWER": {"IN": list(words)}, "OP": op}

    person, body = {"ENT_TYPE": PERSON}, {"ENT_TYPE": BODY}
    qualifier = {"TAG": {"REGEX": "^(NN|JJ|VBG|CC)"}, "ENT_TYPE": {"NOT_IN": [PERSON, BODY]}}
    title = [{**qualifier, "OP": "{0,4}"}, word(*sorted(cues("leader", "staff")))]
    of = [word("of", "at", "for", "with"), word("the", op="?")]
    being = [
        word(",", "is"),
        word("who", op="?"),
        word("is", op="?"),
        word("the", "a", "an", op="?"),
    ]
    matcher = Matcher(vocab)
    patterns = [
        [body, word("'s", op="?"), *title, word(",", op="?"), person],
        [person, *being, body, word("'s", op="?"), *title],
        [person, *being, *title, *of, body],
        [word("the"), *title, *of, body, word(",", op="?"), person],
    ]
    matcher.add("title", patterns, greedy="LONGEST")
    return matcher


def _by_titles(doc: Doc, titles: Matcher) -> Iterator[Statement]:
    """The ties in "Lumo's chief executive Ada Vell" and "Ada Vell, an engineer at Lumo"."""
    for _, start, end in titles(doc):
        span = doc[start:end]
        person, body = (next(t for t in span if t.ent_type_ == type) for type in (PERSON, BODY))
        if _is_whole(span) and is_present(span):
            yield person, "leads" if _is_leading(span) else "worksFor", body


def _is_whole(span: Span) -> bool:
    """Whether a title's phrase is complete, unlike "the head of Lumo" before "'s lab"."""
    doc, last = span.doc, span[-1]
    following = doc[span.end] if span.end < len(doc) else last
    if last.ent_type_ == PERSON:
        return span[-2].text != "," or following.is_punct
    if following is not last and following.tag_.startswith(("NN", "POS")):
        return False
    return last.ent_type_ == BODY or following.is_punct or following.tag_.startswith("VB")


def _is_leading(span: Span) -> bool:
    """Whether a title leads the whole body, unlike "vice president" or "head of sales"."""
    title = [
        t.lower_
        for t in span
        if t.tag_.startswith(("NN", "JJ", "VBG")) and t.ent_type_ not in (PERSON, BODY)
    ]
    text = " ".join(title).removesuffix(" officer")
    if text.endswith(("chief executive", "managing director", "executive director")):
        return set(text.split()[:-1]) <= cues("rank", "leader")
    return bool(cues("leader") & {*title}) and set(title) <= cues("rank", "leader")


def _by_clause(token: Token) -> Iterator[Statement]:
    if token.tag_.startswith("VB") and is_asserted(token):
        yield from _passive(token) if is_passive(token) else _active(token)
    elif token.lower_ in cues("maker") and is_present(token.doc[token.i : token.i + 1]):
        yield from _as_maker(token)


def _active(verb: Token) -> Iterator[Statement]:
    word, doers, things = verb.lower_, subjects(verb), objects(verb)
    if word in cues("acquire"):
        yield from _each(doers, "acquired", [*things, *_bought_whole(things)])
    if word in cues("complete"):
        deals = (deal for deal in things if deal.lower_ in cues("takeover"))
        yield from _each(doers, "acquired", [noun for deal in deals for noun in after(deal, "of")])
    if word in cues("lead"):
        yield from _each(doers, "leads", things)
    if word in cues("work") and is_current(verb):
        yield from _each(doers, "worksFor", after(verb, "for", "at"))
    if word in cues("hire"):
        yield from _each(things, "worksFor", doers)
    if word in cues("make", "launch") and not children(verb, "ccomp", "oprd"):
        named = (s for s in _each(doers, "makes", things) if s[2].ent_type_ != THINGS)
        yield from _each(doers, "makes", things) if word in cues("make") else named
    if word in cues("partner"):
        yield from _each(doers, "partnersWith", after(verb, "with"))
    if word in cues("form"):
        for deal in (deal for deal in things if deal.lower_ in cues("partnership")):
            yield from _each(doers, "partnersWith", after(deal, "with") + after(verb, "with"))


def _bought_whole(things: Iterable[Token]) -> Iterator[Token]:
    """The company in "all the stock of Lumo" and "all of the shares of Lumo"."""
    for thing in things:
        if "all" in (thing.lower_, *(word.lower_ for word in thing.lefts)):
            for stock in (thing, *after(thing, "of")):
                yield from after(stock, "of") if stock.lower_ in cues("stock") else ()


def _passive(verb: Token) -> Iterator[Statement]:
    word, doers, things = verb.lower_, after(verb, "by"), subjects(verb)
    if word in cues("acquire"):
        yield from _each(doers, "acquired", things)
    if word in cues("led") and is_current(verb):
        yield from _each(doers, "leads", things)
    if word in cues("work") and is_current(verb):
        yield from _each(things, "worksFor", doers)
    if word in cues("made"):
        yield from (s for s in _each(doers, "makes", things) if s[2].ent_type_ != THINGS)


def _as_maker(noun: Token) -> Iterator[Statement]:
    """The ties in "Lumo, the maker of the Glint"."""
    if noun.dep_ == "appos":
        yield from _each([noun.head], "makes", after(noun, "of"))
    elif noun.dep_ == "attr" and is_asserted(noun.head):
        yield from _each(subjects(noun.head), "makes", after(noun, "of"))


def _each(
    sources: Iterable[Token], kind: RelationKind, targets: Iterable[Token]
) -> Iterator[Statement]:
    ends = ([meant for noun in nouns for meant in meant_by(noun)] for nouns in (sources, targets))
    return ((source, kind, target) for source, target in product(*ends))
