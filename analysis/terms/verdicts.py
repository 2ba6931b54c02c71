"""A person has the last word on a subject's terms."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from corder.analysis.terms.records import TERM_TYPES, RelatedTerm, TermType
from corder.analysis.terms.subjects import Subject, term_class, term_id
from corder.base.entities import TYPES, parse_type
from corder.base.errors import UsageError
from corder.extract.curation.decisions import Curation, Term
from corder.extract.keyphrases.phrases import phrase_key
from corder.store.corpus import Corpus
from corder.text.words import name_key


class Verdicts:
    """The decisions about one subject. They go by names, so they outlast a change of id."""

    def __init__(self, corpus: Corpus, curation: Curation, subject: Subject) -> None:
        own = _keys(subject.id, *subject.names)
        self._corpus, self._subject = corpus, subject
        self._decisions = [
            (_key(decision.term), decision)
            for decision in curation.decisions
            if isinstance(decision, Term) and _key(decision.subject) in own
        ]

    def rejects(self, *names: str) -> bool:
        about = self._about(names)
        return bool(about) and about[-1].verdict == "reject"

    def type(self, *names: str) -> TermType | None:
        kinds = [decision.kind for decision in self._about(names) if decision.kind]
        return term_type(kinds[-1], " in curation.toml") if kinds else None

    def vector(self, ranked: Sequence[RelatedTerm], zeta: float, limit: int) -> list[RelatedTerm]:
        """The best terms above zeta (equation 13), and every accepted one whatever its score."""
        terms = list(self._judged([*ranked, *self.unseen(ranked).values()]))
        above = [term for term in terms if term.score > zeta and not term.accepted]
        accepted = [term for term in terms if term.accepted]
        room = max(limit - len(accepted), 0) if limit else None
        return sorted([*accepted, *above[:room]], key=lambda term: (-term.score, term.id))

    def find(self, ranked: Sequence[RelatedTerm], name: str) -> RelatedTerm | None:
        """What a verdict may be about: a term, the subject itself, or a name in any document."""
        known = (*ranked, self._subject.as_term(), *self.unseen(ranked).values())
        if not name_key(name) or self._corpus.redact.covers(name):
            return None
        return find_term(known, name) or (
            self._as_term(name) if self._corpus.index.holding(name, 1) else None
        )

    def _judged(self, terms: Iterable[RelatedTerm]) -> Iterator[RelatedTerm]:
        for term in terms:
            names = term.names
            if term.id == self._subject.id or not self._about(names):
                yield term
            elif not self.rejects(*names):
                yield replace(term, type=self.type(*names) or term.type, accepted=True)

    def unseen(self, ranked: Iterable[RelatedTerm]) -> dict[str, RelatedTerm]:
        """Terms that have a verdict, and that no window holds now."""
        if not self._decisions:
            return {}
        seen = {key for term in ranked for key in _keys(*term.names)}
        seen |= _keys(self._subject.id, *self._subject.names)
        names = [decision.term for key, decision in self._decisions if key not in seen]
        shown = (self._as_term(name) for name in names if not self._corpus.redact.alters(name))
        return {term.id: term for term in shown}

    def _as_term(self, name: str) -> RelatedTerm:
        if known := self._corpus.named(name_key(name)):
            entity = known[0].entity
            return RelatedTerm(entity.id, entity.name, term_class(entity), 0.0, 0, entity.aliases)
        return RelatedTerm(term_id(name_key(name)), name, "concept", 0.0, 0)

    def _about(self, names: Iterable[str]) -> list[Term]:
        keys = _keys(*names) if self._decisions else ()
        return [decision for key, decision in self._decisions if key in keys]


def term_type(written: str, where: str = "") -> TermType:
    """The class that a user wrote. The name of an entity type will do."""
    type = parse_type(written)
    word = TYPES[type].term_class if type else written.strip().lower()
    if word in TERM_TYPES:
        return word
    known = ", ".join(TERM_TYPES)
    raise UsageError(f"“{written}”{where} is not a class of terms. Choose from {known}.")


def find_term(terms: Iterable[RelatedTerm], name: str) -> RelatedTerm | None:
    key = _key(name)
    return next((t for t in terms if key in _keys(*t.names)), None)


def _keys(*names: str) -> set[str]:
    return set(map(_key, names))


def _key(name: str) -> str:
    return phrase_key(name_key(name))
