"""Keeping the related terms of tracked companies in the network."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.terms.records import RelatedTerm
from corder.base.errors import CorderError
from corder.base.history import Change
from corder.base.workspace import transaction
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.database import recall, remember
from corder.graph.rows import Links, Node
from corder.graph.staging import Staging
from corder.pipeline.context import Context


class Tracked(Struct, frozen=True):
    name: str
    terms: tuple[RelatedTerm, ...] = ()


Vectors = dict[str, Tracked]


def stage_terms(context: Context, staging: Staging) -> list[Change]:
    """A term that is an entity is that entity's node. Any other has a Term node."""
    corpus = Corpus(context.cache)
    _erase_forgotten(context, corpus)
    before = recall(context.cache, "terms", Vectors) or {}
    if not (before or context.settings.terms.track):
        return []
    now = _vectors(context, corpus)
    remember(context.cache, "terms", now)
    nodes = {node.id: node for node in _term_nodes(now)}
    for id in set(staging.ids("Term")) - nodes.keys():
        staging.remove(id)
    for id in sorted({*nodes, *before, *now}):
        if node := nodes.get(id) or staging.get(id):
            staging.put(_with_terms(node, now[id].terms if id in now else ()))
    changes = [*_lacking("added", now, before), *_lacking("removed", before, now)]
    return [change for change in changes if not _is_forgotten(corpus, change.name, change.other)]


def _vectors(context: Context, corpus: Corpus) -> Vectors:
    from corder.analysis.terms import store
    from corder.analysis.terms.categories import Directory
    from corder.analysis.terms.subjects import collect, find_subject
    from corder.analysis.terms.vectors import rank_terms
    from corder.analysis.terms.verdicts import Verdicts

    settings, vectors = context.settings.terms, {}
    directory = Directory(corpus, settings.categories)
    for query in sorted(set(settings.track)):
        try:
            subject = find_subject(corpus, query)
            collection = collect(corpus, directory, subject)
            ranked = rank_terms(corpus, collection, context.progress, keep=True)
        except CorderError as error:
            context.progress.note(corpus.mask(f"The tracked “{query}” has no terms. {error}"))
            continue
        terms = Verdicts(corpus, context.choices.curation, subject).vector(ranked, 0, settings.keep)
        vectors[subject.id] = Tracked(subject.name, tuple(replace(t, examples=()) for t in terms))
    store.keep_only(context.cache, vectors)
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


def _erase_forgotten(context: Context, corpus: Corpus) -> None:
    """A phrase in the history may hold a forgotten name without having been that person's id."""
    if corpus.mask.forms:
        rows = context.workspace.execute(
            "SELECT rowid, name, other FROM changes WHERE kind = 'term'"
        )
        doomed = [(row,) for row, *names in rows if _is_forgotten(corpus, *names)]
        with transaction(context.workspace):
            context.workspace.executemany("DELETE FROM changes WHERE rowid = ?", doomed)


def _is_forgotten(corpus: Corpus, *names: str) -> bool:
    return any(corpus.mask(name) != name for name in names)
