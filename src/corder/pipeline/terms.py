"""Keeping the related terms of tracked companies in the network."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.terms.records import RelatedTerm
from corder.base.downloads import spacy_model
from corder.base.errors import CorderError
from corder.base.history import Change
from corder.graph.publish.staging import Staging
from corder.graph.rows import Links, Node
from corder.pipeline.context import Context
from corder.store.cache import get_state, set_state
from corder.store.corpus import Corpus
from corder.store.site import keep_term_stats


class Tracked(Struct, frozen=True):
    name: str
    terms: tuple[RelatedTerm, ...] = ()


Vectors = dict[str, Tracked]


def stage_terms(context: Context, staging: Staging) -> list[Change]:
    """Stage the tracked subjects' terms, and give the changes. An entity needs no Term node."""
    corpus = context.corpus()
    before = get_state(context.cache, "terms", Vectors) or {}
    if not (before or context.settings.terms.track):
        return []
    now = _vectors(context, corpus)
    set_state(context.cache, "terms", now)
    nodes = {node.id: node for node in _term_nodes(now)}
    staging.keep_only("Term", nodes)
    for id in sorted({*nodes, *before, *now}):
        if node := nodes.get(id) or staging.get(id):
            staging.put(_with_terms(node, now[id].terms if id in now else ()))
    changes = [*_lacking("added", now, before), *_lacking("removed", before, now)]
    return [c for c in changes if not any(map(corpus.redact.alters, (c.name, c.other)))]


def _vectors(context: Context, corpus: Corpus) -> Vectors:
    from corder.analysis.terms.finder import TermFinder

    settings, vectors = context.settings.terms, {}
    # A failed download must fail the run, and not pass for a subject without terms.
    spacy_model(context.progress, context.project)
    finder = TermFinder(
        corpus, context.project, settings, context.choices.curation, context.progress
    )
    for query in sorted(set(settings.track)):
        try:
            subject, terms = finder.tracked_terms(query)
        except CorderError as error:
            context.progress.note(
                corpus.redact(f"The tracked “{query}” has no terms. {error.message}")
            )
        else:
            vectors[subject.id] = Tracked(
                subject.name, tuple(replace(t, examples=()) for t in terms)
            )
    keep_term_stats(context.cache, vectors)
    return vectors


def _term_nodes(vectors: Vectors) -> Iterator[Node]:
    names = {term.id: term.term for _, vector in sorted(vectors.items()) for term in vector.terms}
    names |= {id: vector.name for id, vector in vectors.items()}
    return (
        Node(id, "Term", {"name": name}) for id, name in names.items() if id.startswith("term:")
    )


def _with_terms(node: Node, terms: Sequence[RelatedTerm]) -> Node:
    links = [links for links in node.links if links.type != "HAS_TERM"]
    if terms := [term for term in terms if term.id != node.id]:
        columns = zip(*((t.score, t.type, t.documents, t.accepted) for t in terms), strict=True)
        properties = dict(zip(("weight", "type", "documents", "accepted"), columns, strict=True))
        links.append(Links("HAS_TERM", tuple(term.id for term in terms), properties))
    return replace(node, links=tuple(links))


def _lacking(
    change: Literal["added", "removed"], these: Mapping[str, Tracked], those: Mapping[str, Tracked]
) -> Iterator[Change]:
    """A change for each of these terms that those lack, under its id and under its name."""
    for id, vector in these.items():
        held = those[id].terms if id in those else ()
        known = {name for term in held for name in (term.id, term.term)}
        for term in vector.terms:
            if known.isdisjoint((term.id, term.term)):
                yield Change(change, "term", id, vector.name, term.id, term.term, term.score)
