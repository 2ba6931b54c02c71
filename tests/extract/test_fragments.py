import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Block, Document
from corder.extract.fragments import MENTION, MOST_MENTIONS, SECTION_WORDS, fragment_starts
from corder.extract.page import Words, make_page

NONE = np.zeros(0, MENTION)


def words(*blocks):
    return Words.of(make_page("a", Document(tuple(Block("w " * n, kind) for kind, n in blocks))))


def test_a_section_runs_from_its_headings_to_the_next():
    page = words(
        ("heading", 2), ("heading", 3), ("text", 10), ("text", 5), ("heading", 1), ("text", 4)
    )
    assert fragment_starts(page, NONE, "section").tolist() == [0, 20]
    assert fragment_starts(page, NONE, "block").tolist() == [0, 2, 5, 15, 20, 21]
    assert fragment_starts(page, NONE, "document").tolist() == [0]


@given(st.lists(st.tuples(st.sampled_from(["text", "heading"]), st.integers(0, 1300)), max_size=6))
def test_no_section_is_longer_than_its_limit(blocks):
    page = words(*blocks)
    lengths = np.diff([*fragment_starts(page, NONE, "section"), len(page.words)])
    assert lengths.max() <= SECTION_WORDS
    assert lengths.sum() == len(page.words)


def test_even_a_whole_document_is_cut_when_it_lists_thousands_of_names():
    mentions = np.zeros(2 * MOST_MENTIONS + 1, MENTION)
    mentions["word"] = np.arange(len(mentions))
    starts = fragment_starts(words(("text", len(mentions))), mentions, "document")
    assert starts.tolist() == [0, MOST_MENTIONS, 2 * MOST_MENTIONS]
