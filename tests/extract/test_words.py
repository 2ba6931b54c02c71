import sqlite3
from contextlib import closing

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corder.base.project import Project
from corder.crawler.documents import Block, Document
from corder.extract.indexing import AnalysedPage, find_phrase, index_entry, terms_of
from corder.extract.page import Words, make_page
from corder.store import pages
from corder.store.cache import SCHEMA, open_for_reading, open_for_writing
from corder.store.index import FullTextIndex
from corder.text.words import locate_words, name_key, split_words


def test_technical_words_stay_whole():
    assert split_words("C++, C#, .NET and I/O in __future__.") == [
        *("C++", "C#", ".NET", "and", "I/O", "in", "__future__")
    ]


def test_a_key_ignores_case_accents_and_punctuation():
    assert name_key("ZOË  Brändel-Øye") == name_key("zoe brandel oye")


@given(st.text())
def test_offsets_lead_back_to_the_words(text):
    words, starts, ends = locate_words(text)
    assert [text[a:b] for a, b in zip(starts, ends, strict=True)] == words == split_words(text)


@given(st.text(st.sampled_from("abC+#./ I_é½ﬁ\"'*-1")))
def test_the_index_finds_every_pair_of_words_where_it_stands(text):
    words = Words.of(make_page("a", Document((Block(text),))))
    entry = index_entry(words)
    with closing(sqlite3.connect(":memory:")) as cache:
        cache.executescript(SCHEMA)
        pages.add_pages(cache, [AnalysedPage.of(7, 0, words, entry, {})])
        for at in range(len(words.words) - 1):
            phrase = " ".join(words.words[at : at + 2])
            assert FullTextIndex(cache).holding(phrase) == [7]
            assert at in find_phrase(np.frombuffer(entry.codes, np.uint32), terms_of(phrase))


def test_a_damaged_cache_is_begun_anew(tmp_path):
    project = Project(tmp_path)
    (project.make_home() / "cache.sqlite").write_bytes(b"not a database" * 100)
    assert open_for_reading(project) is None
    with closing(open_for_writing(project)) as cache:
        assert list(pages.readings(cache)) == []
