import random

from hypothesis import given, settings
from hypothesis import strategies as st

from corder.base.entities import ENTITY_TYPES
from corder.extract.resolution.curation import Forget, Ignore, Merge, Rename, Retype, Split
from corder.extract.resolution.records import ListedName, TypedName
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
named = written.filter(lambda text: text.strip("- "))
decisions = st.one_of(
    *(st.builds(kind, named, named) for kind in (Merge, Split, Rename)),
    st.builds(Retype, named, types),
    st.builds(Ignore, named),
    st.builds(Forget, named, st.just(())),
)
inputs = (candidates, st.lists(rows, max_size=4), st.lists(decisions, max_size=5))
links = st.lists(st.tuples(written, written), max_size=5)


@settings(max_examples=150)
@given(*inputs, links)
def test_the_result_is_consistent(names, listed, decided, ties):
    joined = join(*names, listed=listed, decisions=decided, links=ties)
    assert {id for ids in joined.forms.values() for id in ids} == set(joined.entities)
    for id, entity in joined.entities.items():
        assert id == entity.id and id.startswith(f"{entity.type}:") and entity.name
        assert all(id in joined.forms[alias] for alias in entity.aliases)
        assert not {entity.name, *entity.aliases} & set(joined.forgotten)
    assert all(joined.forms[form] == () for form in joined.forgotten)
    assert all({d.first, d.second} <= set(joined.entities) for d in joined.merge_candidates)


@given(*inputs, links)
def test_order_changes_nothing(names, listed, decided, ties):
    backwards = [(second, first) for first, second in reversed(ties)]
    assert join(*names, listed=listed, decisions=decided, links=ties) == join(
        *reversed(names), listed=listed[::-1], decisions=decided, links=backwards
    )


def test_near_pairs_are_found_across_the_runs_of_a_large_block():
    rng = random.Random(1)
    words = {"".join(rng.choices("abcdefghij", k=12)) for _ in range(900)}
    assert set(near_pairs([*words, *(f"{word}s" for word in words)])) == {
        (word, f"{word}s") for word in words
    }
