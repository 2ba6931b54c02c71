"""The evidence for typed ties: the records and sentences that state them."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from corder.analysis.network.records import Stated, TieType
from corder.analysis.search.records import ROLES, Passage, Role
from corder.analysis.search.snippets import snippet, whole_sentences
from corder.base.entities import EntityType
from corder.extract.fragments import AUTHOR, TEXT
from corder.extract.references import parse_reference
from corder.store.corpus import Corpus
from corder.store.facts import Statement, Statements
from corder.store.index import PageText
from corder.store.mentions import StoredEntity

KINDS: dict[EntityType, tuple[TieType, str]] = {
    "person": ("WORKED_WITH", "work"),
    "organization": ("AFFILIATED_WITH", "affiliation"),
    "project": ("WORKS_ON", "project"),
    "topic": ("KNOWS_ABOUT", "topic"),
}
"""By what a person is tied to, the type of the tie and the kind of fact that states it."""
_ROLES: dict[str, Role] = {"owner": "subject", "paper": "author"}
_SENTENCE_WORDS = 28


def statements(corpus: Corpus, person: int, type: EntityType) -> Statements:
    """What states a person's ties to the entities of one type."""
    facts = corpus.facts
    return facts.works(person) if type == "person" else facts.others(person, KINDS[type][1])


def stated_ties(corpus: Corpus, pair: Sequence[StoredEntity], limit: int) -> tuple[Stated, ...]:
    """What states a typed tie between two entities, in either direction. The newest come first."""
    person, other = sorted(pair, key=lambda one: one.entity.type != "person")
    if person.entity.type != "person":
        return ()
    found = statements(corpus, person.number, other.entity.type).get(other.number, [])
    newest = sorted(found, key=lambda one: -one.year)[: limit or None]
    type = KINDS[other.entity.type][0]
    return tuple(Stated(type, one.people, passage_of(corpus, one, pair)) for one in newest)


def authorship(corpus: Corpus, person: StoredEntity, page: int) -> tuple[Stated, ...]:
    """The page's opening, if the person wrote it."""
    rows = corpus.page_mentions(page).mentions
    authors = rows["entity"][rows["role"] == AUTHOR].tolist()
    if person.number not in authors:
        return ()
    marked = [(person.number, person.entity.id)]
    opening = snippet(corpus.index.text(page), [0], entities=marked, role="author")
    return (Stated("AUTHORED", len(authors), opening),)


def passage_of(corpus: Corpus, statement: Statement, pair: Sequence[StoredEntity]) -> Passage:
    """The words that state a tie. A record's fields have no text, so there its opening."""
    text = corpus.index.text(statement.page)
    passage = _words(corpus, text, statement, pair)
    block = text.block(statement.word).text if 0 < statement.word < text.info.words else ""
    reference = parse_reference(block)
    return replace(passage, work=block[slice(*reference.title)].strip()) if reference else passage


def _words(
    corpus: Corpus, text: PageText, statement: Statement, pair: Sequence[StoredEntity]
) -> Passage:
    marked = [(one.number, one.entity.id) for one in pair]
    if statement.part:
        part = _ROLES.get(statement.part) or cast(Role, statement.part)
        found = snippet(text, [statement.word], (), marked, part, _SENTENCE_WORDS)
        return found if statement.part == "paper" else whole_sentences(found)
    rows = corpus.page_mentions(statement.page).mentions
    rows = rows[(rows["entity"] == pair[0].number) | (rows["entity"] == pair[1].number)]

    def words() -> Iterator[int]:
        after = rows[(rows["role"] == TEXT) & (rows["word"] >= statement.word)]
        after = after[after["word"] < after["last"][:1].max(initial=0)]
        for one in pair:
            yield from after["word"][after["entity"] == one.number][:1].tolist()

    role: Role = "named" if statement.word else ROLES[rows["role"].max()]
    around = list(words()) if role == "named" else [0]
    return snippet(text, around, entities=marked, role=role, context=_SENTENCE_WORDS)
