"""What each decision does to the network as it stands."""

from collections.abc import Sequence

from msgspec import Struct

from corder.extract.curation.decisions import (
    Curation,
    Decision,
    Forget,
    Ignore,
    Merge,
    Rename,
    Retype,
    Split,
    Term,
    Unlink,
)
from corder.extract.curation.resolver import Cluster, Resolver
from corder.store.corpus import Corpus

_NO_EFFECT = "It changes nothing now: what it names has gone, or is that way anyhow."
_SEALED = "A decision about someone who is forgotten"


class Effect(Struct, frozen=True):
    """A decision, with what it does. It never names a forgotten person."""

    number: int
    key: str
    """Unlike the number, it stays the same when others are undone."""
    made: str
    decision: str
    effect: str
    entity: str = ""
    """The id of the entity that shows the result."""


def effects(corpus: Corpus, curation: Curation) -> list[Effect]:
    resolver = Resolver(corpus.site_model())
    applied = [resolver.apply(decision) for decision in curation.decisions]
    return [
        _effect(number, decision, is_applied, corpus, resolver)
        for number, (decision, is_applied) in enumerate(
            zip(curation.decisions, applied, strict=True), 1
        )
    ]


def _effect(
    number: int, decision: Decision, is_applied: bool, corpus: Corpus, resolver: Resolver
) -> Effect:
    known = number, decision.key, decision.made
    if isinstance(decision, Forget):
        spellings = _counted(len(decision.spellings), "spelling")
        return Effect(*known, "Forget a person", f"They are gone from everything, in {spellings}.")
    if corpus.redact.alters(str(decision)):
        return Effect(*known, _SEALED, "It counts again if that is undone.")
    text = str(decision)[0].upper() + str(decision)[1:]
    if not is_applied:
        return Effect(*known, text, _NO_EFFECT)
    clusters = _results(decision, resolver)
    stored = corpus.entity(clusters[0].id) if clusters and not clusters[0].is_hidden else None
    if isinstance(decision, Ignore | Unlink | Term) or not stored:
        return Effect(*known, text, _absence(decision), stored.entity.id if stored else "")
    entity = stored.entity
    counts = f"{_counted(stored.mentions, 'mention')} in {_counted(stored.documents, 'document')}"
    apart = ", and stays apart" * isinstance(decision, Split)
    return Effect(*known, text, f"The {entity.type} {entity.name} has {counts}{apart}.", entity.id)


def _results(decision: Decision, resolver: Resolver) -> Sequence[Cluster]:
    if isinstance(decision, Merge):
        return resolver.find(decision.into, decision.other)
    if isinstance(decision, Split | Unlink | Rename | Retype):
        return resolver.find(decision.name, decision.entity)
    return ()


def _absence(decision: Decision) -> str:
    match decision:
        case Ignore():
            return "It has left the network. The text and all other entities are as they were."
        case Unlink():
            return "Each has left the other's ties and rankings."
        case Term():
            return "The related terms follow it."
    return "The entity that it concerns is not in the network now."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
