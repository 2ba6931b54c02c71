import random

from hypothesis import given, settings
from hypothesis import strategies as st

from corder.base.entities import ENTITY_TYPES
from corder.extract.resolution.records import Forgotten, ListedName, TypedName
from corder.extract.resolution.similarity import near_pairs
from tests.extract.resolution.joining import join

WORDS = "Maria Mario M. Velkor Velkor, Orr van Jr. Dr. KMC Kestel Labs @maria Müller Mueller - 2"
written = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=3).map(" ".join)
texts = written | st.text(max_size=12)
types = st.sampled_from(ENTITY_TYPES)
candidates = st.lists(st.builds(TypedName, texts, types, st.integers(0, 3)), max_size=25)
rows = st.builds(
    ListedName, types, written, st.tuples(written), st.just(""), st.tuples(st.sampled_from("AB"))
)
gone = st.builds(
    Forgotten, st.just("key"), st.frozensets(written, max_size=2), st.just(frozenset())
)
inputs = (candidates, st.lists(rows, max_size=4), st.lists(gone, max_size=1))
links = st.lists(st.tuples(written, written), max_size=5)


@settings(max_examples=150)
@given(*inputs, links)
def test_the_result_is_consistent(names, listed, forgotten, ties):
    joined = join(*names, listed=listed, forgotten=forgotten, links=ties)
    assert {id for ids in joined.forms.values() for id in ids} == set(joined.entities)
    for id, entity in joined.entities.items():
        assert id == entity.id and id.startswith(f"{entity.type}:") and entity.name
        assert all(id in joined.forms[alias] for alias in entity.aliases)
    assert all(person.spellings.isdisjoint(joined.forms) for person in forgotten)
    assert all({d.first, d.second} <= set(joined.entities) for d in joined.merge_candidates)


@given(*inputs, links)
def test_order_changes_nothing(names, listed, forgotten, ties):
    backwards = [(second, first) for first, second in reversed(ties)]
    assert join(*names, listed=listed, forgotten=forgotten, links=ties) == join(
        *reversed(names), listed=listed[::-1], forgotten=forgotten, links=backwards
    )


def test_near_pairs_are_found_across_the_runs_of_a_large_block():
    rng = random.Random(1)
    words = {"".join(rng.choices("abcdefghij", k=12)) for _ in range(900)}
    assert set(near_pairs([*words, *(f"{word}s" for word in words)])) == {
        (word, f"{word}s") for word in words
    }
