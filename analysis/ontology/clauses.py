"""Who does what to whom in a parsed sentence."""

from collections.abc import Iterator
from functools import cache

from spacy.tokens import Span, Token

from corder.extract.wordlists import word_lines

_RELATIVES = ("who", "which", "that")


@cache
def cues(*groups: str) -> frozenset[str]:
    lines = word_lines(__package__, "cues")
    return frozenset(word for group, *words in lines if group in groups for word in words)


def children(token: Token, *dependencies: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in dependencies]


def after(token: Token, *prepositions: str) -> list[Token]:
    """The objects of these prepositions: "Y" in "works for Y"."""
    links = (link for link in children(token, "prep", "agent") if link.lower_ in prepositions)
    return [noun for link in links for noun in children(link, "pobj")]


def subjects(verb: Token) -> list[Token]:
    """Through "X, which bought", "X said it bought" and "X grew and bought"."""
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
    """With "Y" in "Y, which X bought"."""
    is_relative = verb.dep_ == "relcl"
    return [
        verb.head if is_relative and noun.lower_ in _RELATIVES else noun
        for noun in children(verb, "dobj")
    ]


def is_passive(verb: Token) -> bool:
    return bool(children(verb, "auxpass", "agent"))


def is_asserted(verb: Token) -> bool:
    """Not denied, planned, supposed or asked, here or in any clause above."""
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
    """Not a "former" title, or one that is denied."""
    words = (
        token.lower_.partition("-")[0] for token in title.doc[max(title.start - 2, 0) : title.end]
    )
    return cues("past", "doubt").isdisjoint(words)


def meant_by(noun: Token) -> Iterator[Token]:
    """Each of "A and B", and the name in "the sensor maker, Lumo"."""
    for each in (noun, *(other for other in noun.conjuncts if other.i > noun.i)):
        names = [] if each.tag_.startswith("NNP") else children(each, "appos")
        yield names[0] if names else each
