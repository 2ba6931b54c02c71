from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Block, Document, Span
from corder.extract.keyphrases.phrase_stats import PhraseSignal, phrase_stats
from corder.extract.page import Words, make_page


def survey(*blocks):
    blocks = tuple(Block(block) if isinstance(block, str) else block for block in blocks)
    return phrase_stats(Words.of(make_page("page", Document(blocks))))


def test_grammar_words_and_punctuation_cut_phrases():
    tally = survey("We use lossy compression, and out-of-core solvers for in situ analysis\nmesh")
    assert set(tally[PhraseSignal.PHRASE]) == {
        "lossy compression",
        "out-of-core solvers",
        "in situ analysis",
        "mesh",
    }


def test_code_and_addresses_are_no_phrases():
    block = Block("the event loop at lab.example/optics in max_size", spans=(Span(4, 14, "code"),))
    assert not survey(block).get(PhraseSignal.PHRASE)


def test_repeats_count_only_a_few_times():
    tally = survey("sea ice, " * 50)
    assert (tally[PhraseSignal.PHRASE], tally[PhraseSignal.REPEAT]) == (
        {"sea ice": 1},
        {"sea ice": 4},
    )


def test_subjects_follow_cues_and_labels():
    tally = survey(
        "She works on optics, sea ice and glaciers in winter.",
        "Keywords: Fault Tolerance; GPU Programming",
        Block("Research interests", "heading", 2),
        Block("Marine Biology", "item"),
        Block("Kelp", "item"),
        "Parking",
    )
    assert set(tally[PhraseSignal.SUBJECT]) == {
        "optics",
        "sea ice",
        "glaciers",
        "fault tolerance",
        "GPU programming",
        "marine biology",
        "kelp",
    }


def test_an_acronym_must_match_its_words():
    tally = survey("We like modern high-performance computing (HPC) and sea ice (NIMB).")
    assert tally[PhraseSignal.ACRONYM] == {"HPC\thigh-performance computing": 1}


@given(st.lists(st.text() | st.sampled_from(["Keywords:", "İ works on ice", "a (AB)"]), max_size=4))
def test_any_text_gives_positive_counts(texts):
    assert all(n > 0 for counts in survey(*texts).values() for n in counts.values())
