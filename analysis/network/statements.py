"""The evidence for typed ties: the records and sentences that state them."""

from collections.abc import Iterator, Sequence

from corder.analysis.network.records import Stated, TieType
from corder.analysis.search.records import ROLES, Passage, Role
from corder.analysis.search.snippets import snippet
from corder.extract.fragments import AUTHOR, TEXT
from corder.store.corpus import Corpus
from corder.store.facts import Statement
from corder.store.mentions import StoredEntity

_KINDS: dict[str, tuple[TieType, str]] = {
    "organization": ("AFFILIATED_WITH", "affiliation"),
    "project": ("WORKS_ON", "project"),
}


def stated_ties(corpus: Corpus, pair: Sequence[StoredEntity], limit: int) -> tuple[Stated, ...]:
    """What states a typed tie between two entities, in either direction. The newest come first."""
    person, other = sorted(pair, key=lambda one: one.entity.type != "person")
    if person.entity.type != "person" or other.entity.type == "topic":
        return ()
    type, kind = _KINDS.get(other.entity.type, ("WORKED_WITH", ""))
    found = corpus.facts.others(person.number, kind) if kind else corpus.facts.works(person.number)
    stated = [
        Stated(type, one.people, _passage(corpus, one, pair)) for one in found.get(other.number, ())
    ]
    stated.sort(key=lambda one: one.passage.date, reverse=True)
    return tuple(stated[: limit or None])


def authorship(corpus: Corpus, person: StoredEntity, page: int) -> tuple[Stated, ...]:
    """The page's opening, if the person wrote it."""
    rows = corpus.page_mentions(page).mentions
    authors = rows["entity"][rows["role"] == AUTHOR].tolist()
    if person.number not in authors:
        return ()
    marked = [(person.number, person.entity.id)]
    opening = snippet(corpus.index.text(page), [0], entities=marked, role="author")
    return (Stated("AUTHORED", len(authors), opening),)


def _passage(corpus: Corpus, statement: Statement, pair: Sequence[StoredEntity]) -> Passage:
    """The names that the statement holds. A record's fields have no text, so there its opening."""
    rows = corpus.page_mentions(statement.page).mentions
    rows = rows[(rows["entity"] == pair[0].number) | (rows["entity"] == pair[1].number)]

    def words() -> Iterator[int]:
        after = rows[(rows["role"] == TEXT) & (rows["word"] >= statement.word)]
        after = after[after["word"] < after["last"][:1].max(initial=0)]
        for one in pair:
            yield from after["word"][after["entity"] == one.number][:1].tolist()

    role: Role = "named" if statement.word else ROLES[rows["role"].max()]
    around = list(words()) if role == "named" else [0]
    marked = [(one.number, one.entity.id) for one in pair]
    return snippet(corpus.index.text(statement.page), around, entities=marked, role=role)
