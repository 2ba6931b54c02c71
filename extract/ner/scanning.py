"""Finding a gazetteer's forms among a page's words, outside inline code, addresses and venues."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from ahocorasick_rs import AhoCorasick

from corder.extract.ner.gazetteer import Casing, Form, Rank
from corder.extract.page import Page, Words
from corder.text.words import fold, name_key, split_words, word_cache

# Punctuation that parts two words, unless the form has it too. An initial's full stop does not.
_BREAK = re.compile(r"[^\w\s.'’‐‑–-]|\n|(?<=\w\w)\.|\s[–-]\s")
_INSIDE_NUMBER = re.compile(r"(?<=\d)\.\d")
_MASKED = " "
_FILLED, _BLOCKED = b"\1", b"\2"
_FIRST_SYMBOL, _SYMBOLS = 0xE000, 1_000_003

# The search starts at a rare character and looks back from there, which keeps it quick.
_ADDRESS_TAIL = re.compile(r"(?:://|@(?<=[\w}]@)[\w-]+\.\w|\.(?<=\bwww\.)\w)[^\s<>\"“”]*")
_HEAD_REVERSED = re.compile(r"[\w.+%}{-]*")
_LONGEST_HEAD = 64


class Match(NamedTuple):
    start: int
    end: int
    form: Form


class GazetteerMatcher:
    """Aho-Corasick over words: each is hashed to one character, so offsets are word numbers."""

    def __init__(self, forms: Iterable[Form]) -> None:
        self._forms: dict[str, list[Form]] = defaultdict(list)
        patterns = set()
        for form in forms:
            if words := split_words(form.text):
                self._forms[name_key(form.text)].append(form)
                patterns.add("".join(map(_symbol, words)))
        self._automaton = AhoCorasick(sorted(patterns))
        self._form_of = lru_cache(maxsize=1 << 17)(self.look_up)

    def look_up(self, written: str, marked: bool = False) -> Form | None:
        """The form that this text is a spelling of. It is `marked` when known to be a name."""
        forms = self._forms.get(name_key(written), ())
        fitting = [form for form in forms if _fits(form, written, marked)]
        return min(fitting, key=lambda form: _distance(form, written), default=None)

    def scan(self, words: Words) -> list[Match]:
        """Matches in order. Of two that overlap, the rank wins, then the left, then the longer."""
        taken = bytearray(len(words.words))
        matches = []
        for rank, first, negated_end, match in sorted(self._candidates(words)):
            covered = taken[first:-negated_end]
            if _FILLED not in covered and (rank >= Rank.TOPIC or _BLOCKED not in covered):
                mark = _FILLED if match.form.entities or rank == Rank.DECIDED else _BLOCKED
                taken[first:-negated_end] = mark * len(covered)
                matches.append(match)
        return sorted(matches)

    def _candidates(self, words: Words) -> Iterator[tuple[int, int, int, Match]]:
        text, starts, ends = words.page.text, words.starts.tolist(), words.ends.tolist()
        in_code = words.in_code.tobytes()
        for _, first, last in self._automaton.find_matches_as_indexes(_symbols(words), True):
            start, end = starts[first], ends[last - 1]
            marked = text[start - 1 : start] == "@"
            form = self._form_of(text[start:end], marked)
            if form and in_code.find(1, first, last) >= 0 and not _is_listed_in_full(form):
                continue
            if form and not _INSIDE_NUMBER.match(text, end):
                end += text[end : end + 1] == form.text[-1] == ")"
                yield form.rank, first, -last, Match(start - marked, end, form)


def _symbols(words: Words) -> str:
    symbols = list(map(_symbol, words.words))
    for first, end in (*address_ranges(words), *_word_ranges(words, _venues(words.page))):
        symbols[first:end] = _MASKED * (end - first)
    return "".join(symbols)


@word_cache
def _symbol(word: str) -> str:
    """A word's hash as one character. Two words may share one, so `look_up` compares them."""
    return chr(_FIRST_SYMBOL + crc32(fold(word).encode(errors="replace")) % _SYMBOLS)


def _is_listed_in_full(form: Form) -> bool:
    """Whether a form is a listed full name, which counts even when it is set as code."""
    return form.rank == Rank.DECIDED and " " in form.text and not form.text.islower()


def _fits(form: Form, written: str, marked: bool) -> bool:
    if marked or written == form.text:
        return marked or form.casing != Casing.MARKED
    if not set(_BREAK.findall(written)) <= set(_BREAK.findall(form.text)):
        return False
    if written.startswith(("A ", "I ")) and form.text[1:2] == ".":
        return False
    ours, theirs = split_words(form.text), split_words(written)
    if form.casing == Casing.CAPITALS:
        return all(theirs[at][0].isupper() for at in (0, -1) if ours[at][0].isupper())
    return form.casing == Casing.ANY or (form.casing == Casing.EXACT and ours == theirs)


def _distance(form: Form, written: str) -> tuple[bool, int, bool, Form]:
    """How far a form is from a spelling of its words. "Li, Wei" is not "Li Wei"."""
    return ("," in form.text) != ("," in written), form.rank, form.text != written, form


def masked_characters(page: Page) -> bytes:
    """For each character of the text, whether it is masked."""
    masked = bytearray(len(page.text) + 1)
    code = [(span.start, span.end) for span in page.spans if span.kind == "code"]
    for start, end in (*code, *_addresses(page.text), *_venues(page)):
        masked[start:end] = b"\1" * (end - start)
    return bytes(masked)


def address_ranges(words: Words) -> Iterator[tuple[int, int]]:
    """Each address's first word, and the word after its last."""
    return _word_ranges(words, _addresses(words.page.text))


def _venues(page: Page) -> Iterator[tuple[int, int]]:
    """Where each reference says where it was published, which tells nothing of its authors."""
    return ((b.start + b.reference.venue, b.end) for b in page.blocks if b.reference)


def _word_ranges(words: Words, characters: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    ranges = [(start, end) for start, end in characters if start < end]
    firsts = words.at([start for start, _ in ranges])
    ends = words.starts.searchsorted([end for _, end in ranges])
    return zip(firsts.tolist(), ends.tolist(), strict=True)


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    for tail in _ADDRESS_TAIL.finditer(text):
        before = text[max(tail.start() - _LONGEST_HEAD, 0) : tail.start()]
        head = _HEAD_REVERSED.match(before[::-1])
        yield tail.start() - (head.end() if head else 0), tail.end()
