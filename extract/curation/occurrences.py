"""Where a text names one forgotten person, as against a namesake or an ordinary word.

A full name is theirs in any case and order, and inside a slug or a compound. A short form (a first
name, a surname, or initials with it) belongs to whoever the text last named in full that it fits.
If the text names nobody like that, it is theirs only if it is distinctive.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from corder.extract.curation.decisions import Forget
from corder.extract.curation.folded import FoldedText
from corder.extract.ner.casing import is_coined, is_common
from corder.extract.resolution.given_names import familiar_forms, is_given_name
from corder.extract.resolution.person_names import PARTICLES, is_handle, name_parts, parse_person
from corder.extract.resolution.similarity import is_rare
from corder.text.sentences import starts_sentence
from corder.text.wordlists import ANY_LANGUAGE, sentence_openers, word_set, zipf
from corder.text.words import fold

Span = tuple[int, int]

_LETTERS = re.compile(r"[^\W_]+")
_UMLAUTS = {"a": "ae?", "o": "oe?", "u": "ue?"}
_GAP = r"(?:[\s_+/-]{1,2}|\.(?!\s)|)"
_COMMA = r",\s?"
_INITIAL = r"[^\W\d_](?:\.\s?-?|[\s_-])"
_NAMED_AFTER = "|".join(sorted(word_set("eponym-heads"), key=len, reverse=True))
_JOINED_HEAD = re.compile(rf"(?:{_NAMED_AFTER})(?![^\W\d_])")
_HEAD = re.compile(rf"(?:['’]s)?[ _-]?{_JOINED_HEAD.pattern}")
_NEXT_WORD = re.compile(r"[ -](?=[^\W\d_]{2})")
_LAST_WORD = re.compile(r"([^\W\d_]+)[ -]$")
_PREDICATE = re.compile(r"['’]s|[,\n]|$| (?:\w+ed|is|was|has|had|said|says|works|wrote|and|et)\b")
_ANY_PREDICATE = re.compile(rf"{_PREDICATE.pattern}| \w+s\b")
_IN_ADDRESS = re.compile(r"[/~@]|\.(?:pdf|html?|md|docx?|jpe?g|png)\b")
_SEGMENT_END = re.compile(r"[/@.?#\s]|$")
_NO_NAMES = (
    PARTICLES
    | word_set("titles", ANY_LANGUAGE)
    | word_set("job-titles")
    | set(map(str.lower, sentence_openers()))
)
_REACH = 80


class _Bearer(NamedTuple):
    start: int
    end: int
    name: str
    """Folded. Empty for the forgotten person."""


class PersonFinder:
    def __init__(self, person: Forget) -> None:
        self.person = person
        names = {text: parse_person(text) for text in person.spellings if _LETTERS.search(text)}
        self._full = [text for text, name in names.items() if name.is_full]
        several = [name_parts(text) for text, name in names.items() if name.written[1:]]
        self._handles = {fold(text).removeprefix("@") for text in names if is_handle(text)}
        lone = [n.written[0] for t, n in names.items() if not (n.written[1:] or is_handle(t))]
        # In "Norvell Ida" beside "Ida Norvell", the first word is no given name.
        several = [one for one in several if fold(one.given) != fold(several[0].family)] or several
        self._givens = {one.given for one in several if len(one.given.rstrip(".")) > 1}
        self._families = {parts.family.rpartition(" ")[2] for parts in several}
        self._initials = {fold(parts.given)[:1] for parts in several}
        self._words = self._givens | self._families | set(lone)
        self._lone = lone
        self._hint = _either([*map(_spelt, {*self._families, *lone, *self._handles})])

    def in_full(self, text: FoldedText, is_own_page: bool = False) -> list[Span]:
        """The places of their full name."""
        if not self._hint.search(text.plain):
            return []
        return [(b.start, b.end) for b in self._bearers(text, is_own_page) if not b.name]

    def everywhere(self, text: FoldedText, is_own_page: bool = False) -> Iterator[Span]:
        """The places of every form of their name."""
        if not (is_own_page or self._hint.search(text.plain)):
            return
        bearers = self._bearers(text, is_own_page)
        yield from ((one.start, one.end) for one in bearers if not one.name)
        taken = bytearray(len(text.plain))
        for start, end, _ in (*bearers, *_names(self._unrelated, text)):
            taken[start:end] = b"\1" * (end - start)
        context = _Context([_Bearer(-1, -1, "")] * is_own_page + bearers)
        for start, end in (*self._with_initials(text, context), *self._alone(text, context)):
            if taken.find(1, start, end) < 0:
                yield start, end
        yield from self._as_handle(text)

    def _bearers(self, text: FoldedText, is_own_page: bool) -> list[_Bearer]:
        """Each full name of theirs or of a namesake, in order."""
        own = {*self._full} - (set() if is_own_page else {*self.person.namesakes})
        others = [
            found
            for found in _names(self._namesakes, text)
            if text.as_written(found.start, found.end) not in own
            and not (is_own_page and found.name in map(fold, own))
        ]
        ends = [other.end for other in others]
        theirs = [
            _Bearer(start, end, "")
            for start, end in _matches(self._full_names, text)
            if _ends_name(text, end, joined=" " not in text.plain[start:end])
            and not _is_phrase(text, start, end)
            and not ("," in text.plain[start:end] and _follows_name(text, start, is_unique=True))
            if (at := bisect_right(ends, start)) == len(others) or others[at].start >= end
        ]
        return sorted([*theirs, *others])

    def _with_initials(self, text: FoldedText, context: "_Context") -> Iterator[Span]:
        for start, end in _matches(self._abbreviations, text):
            written, plain = text.as_written(start, end), text.plain[start:end]
            words = _LETTERS.findall(plain)
            family = max(words, key=len)
            initial = next((word for word in words if len(word) == 1), plain[0])
            is_plain = (words[1:] and "." in plain and not written.islower()) or _is_only_a_name(
                family
            )
            if not (is_plain and text.is_edge(end)) or text.splits_word(start):
                continue
            fitting = rf"\b{re.escape(initial)}.*{re.escape(family[1:])}"
            if written in self.person.spellings or context.is_theirs(start, fitting, True):
                yield start, end

    def _alone(self, text: FoldedText, context: "_Context") -> Iterator[Span]:
        for word in self._words:
            plain, is_family = fold(word), word not in self._givens
            for start, end in _matches(_either([_spelt(word)]), text):
                if _stands_for_person(text, start, end, is_family):
                    is_eponym = is_family and _HEAD.match(text.plain, end) is not None
                    otherwise = plain in self._distinctive or is_eponym
                    if context.is_theirs(start, rf"\b{re.escape(plain)}\b", otherwise):
                        yield start, end

    def _as_handle(self, text: FoldedText) -> Iterator[Span]:
        for start, end in _matches(_either(map(re.escape, self._handles)), text):
            is_marked = text.plain[start - 1 : start] == "@" or _is_segment(text, start, end)
            # As the whole value of a field, it is their id.
            is_marked |= text.plain[start - 1 : start] + text.plain[end : end + 1] == "\n\n"
            is_whole = not (text.splits_word(start) or text.splits_word(end))
            if is_whole and (is_marked or is_coined(text.plain[start:end])):
                yield start, end

    @cached_property
    def _distinctive(self) -> set[str]:
        """The words that mean them even where nothing else says so."""
        rare = (family for family in self._families if is_rare(fold(family)))
        return set(map(fold, (*self._lone, *rare))) - set(map(fold, self.person.namesakes))

    @cached_property
    def _full_names(self) -> re.Pattern[str]:
        return _either(shape for text in self._full for shape in _full_shapes(text))

    @cached_property
    def _abbreviations(self) -> re.Pattern[str]:
        initial = _either(map(re.escape, self._initials)).pattern
        family = _either(map(_spelt, self._families)).pattern
        before = rf"{initial}(?:(?:\.\s?-?|[\s_-])(?:{_INITIAL}){{0,2}})?{family}"
        after = rf"{family}(?:{_COMMA}|\s){initial}\b(?:\.\s?-?[^\W\d_](?=\.))*\.?"
        return _either([before, after])

    @cached_property
    def _namesakes(self) -> re.Pattern[str]:
        several = [text for text in self.person.namesakes if parse_person(text).written[1:]]
        inverted = (f"{parts.family}, {parts.given}" for parts in map(name_parts, several))
        return _either(map(_as_spelt, (*several, *inverted)))

    @cached_property
    def _unrelated(self) -> re.Pattern[str]:
        return _either(map(_as_spelt, self.person.unrelated))


class _Context:
    """Whom a text names in full, and where."""

    def __init__(self, bearers: Sequence[_Bearer]) -> None:
        self._bearers = bearers
        self._fitting: dict[str, list[_Bearer]] = {}

    def is_theirs(self, at: int, fitting: str, otherwise: bool) -> bool:
        """Whether a short form is the forgotten person's, given the namesakes that it fits."""
        if fitting not in self._fitting:
            self._fitting[fitting] = [
                one for one in self._bearers if not one.name or re.search(fitting, one.name)
            ]
        if not (bearers := self._fitting[fitting]):
            return otherwise
        return not bearers[max(bisect_right(bearers, at, key=lambda one: one.start) - 1, 0)].name


def _stands_for_person(text: FoldedText, start: int, end: int, is_family: bool) -> bool:
    """Whether one word is a name by itself, and no ordinary word or part of another name."""
    word = text.plain[start:end]
    if not word.islower():
        return True  # Its script has no capitals to go by.
    is_unique = is_family and _is_only_a_name(word)
    # A surname may stand in a compound, such as the citation key FischerEtAl2022.
    may_join = is_family and not _is_inflected(word)
    if (text.splits_word(start) and not may_join) or _follows_name(text, start, is_unique):
        return False
    is_lower = text.as_written(start, end).islower()
    if is_family and _HEAD.match(text.plain, end):
        return is_unique or not is_lower or _is_segment(text, start, start)
    if is_unique:
        return text.is_edge(end)
    if text.splits_word(end):
        return may_join and text.is_edge(end)
    if is_lower:
        return _is_only_a_name(word) or _is_segment(text, start, end)
    if (following := _NEXT_WORD.match(text.plain, end)) and text.is_capital(following.end()):
        return False
    # At the start of a sentence, the capital of an ordinary word says nothing.
    may_be_word = (
        _is_inflected(word) or word in word_set("stop-words") or (is_family and is_common(word))
    )
    if may_be_word and starts_sentence(text.written, text.span(start, end)[0]):
        return (_PREDICATE if is_family else _ANY_PREDICATE).match(text.plain, end) is not None
    return True


def _is_only_a_name(word: str) -> bool:
    """Whether a word is rare and, unlike "tern", no noun."""
    return is_coined(word) or (len(word) > 3 and is_rare(word) and not _is_inflected(word))


def _is_inflected(word: str) -> bool:
    return max(zipf(word + ending) for ending in ("s", "ed", "ing")) > max(zipf(word) - 1.2, 0)


def _follows_name(text: FoldedText, start: int, is_unique: bool) -> bool:
    """Whether the word before makes this one a part of another name, as Tom does Norvell."""
    before = _LAST_WORD.search(text.plain, max(start - _REACH, 0), start)
    if not before or before[1] in _NO_NAMES or len(before[1]) < 2:
        return False
    is_hyphened = before[0].endswith("-")
    if is_given_name(before[1]):
        return text.is_capital(before.start()) or is_hyphened
    if is_hyphened or not text.is_capital(before.start()):
        return False
    opens = starts_sentence(text.written, text.span(*before.span())[0])
    return not is_common(before[1]) or not (is_unique or opens)


def _ends_name(text: FoldedText, end: int, joined: bool) -> bool:
    return text.is_edge(end) or (joined and _JOINED_HEAD.match(text.plain, end) is not None)


def _is_phrase(text: FoldedText, start: int, end: int) -> bool:
    """Whether the words of a name are only words here, as in "will power"."""
    written = text.as_written(start, end)
    return written.islower() and not word_set("stop-words").isdisjoint(written.split(" ")[:1])


def _is_segment(text: FoldedText, start: int, end: int) -> bool:
    """Whether it is a whole part of an address, as in /people/green/ or green@lab.example."""
    head = text.plain[max(start - _REACH, 0) : start].rpartition("\n")[2].rpartition(" ")[2]
    tail = "".join(text.plain[start : end + _REACH].split()[:1])
    is_whole = head[-1:] in "/~:" and (start == end or _SEGMENT_END.match(text.plain, end))
    return bool(is_whole and _IN_ADDRESS.search(head + tail))


def _matches(pattern: re.Pattern[str], text: FoldedText) -> Iterator[Span]:
    """The matches that start at the edge of a word."""
    at = 0
    while found := pattern.search(text.plain, at):
        starts_well = text.is_edge(found.start())
        if starts_well:
            yield found.span()
        at = max(found.end() * starts_well, found.start() + 1)


def _names(pattern: re.Pattern[str], text: FoldedText) -> list[_Bearer]:
    """The whole matches, each with its given name first."""
    return [
        _Bearer(start, end, " ".join(reversed(text.plain[start:end].split(", "))))
        for start, end in _matches(pattern, text)
        if text.is_edge(end)
    ]


def _full_shapes(spelling: str) -> Iterator[str]:
    """The ways to write one full name, as patterns over folded text."""
    words = [word for word in parse_person(spelling).written if _LETTERS.search(word)]
    *givens, family = [_spelt(word) + r"\.?" * word.endswith(".") for word in words]
    yield _as_spelt(spelling)
    yield _GAP.join([*givens, family])
    for given in {*givens[:1], _GAP.join(givens), *familiar_forms().get(fold(words[0]), ())}:
        yield rf"{given}{_GAP}{family}"
        yield rf"{given}[\s._-](?:{_INITIAL}){{1,3}}{family}"
        yield rf"{family}(?:{_COMMA}|{_GAP}){given}"


def _as_spelt(spelling: str) -> str:
    """A name's words in their order, with a comma or a full stop only where it has one."""
    words, marks = _LETTERS.findall(spelling), _LETTERS.split(spelling)[1:-1]
    gaps = (
        rf"\.?{_COMMA}" if "," in mark else r"[\W_]{0,3}" if mark.strip() else _GAP
        for mark in marks
    )
    return "".join(_spelt(word) + next(gaps, "") for word in words)


def _spelt(word: str) -> str:
    """A word as a pattern that also takes "ue" for "ü", and any or no mark for a hyphen."""
    return r"[\W_]?".join(
        "".join(
            letter.lower() if letter.isascii() else _UMLAUTS.get(fold(letter), _escaped(letter))
            for letter in piece
        )
        for piece in _LETTERS.findall(word)
    )


def _escaped(letter: str) -> str:
    return re.escape(fold(letter).lower())


def _either(shapes: Iterable[str]) -> re.Pattern[str]:
    """A pattern for any of the shapes, which tries the longest first."""
    ordered = sorted(set(filter(None, shapes)), key=lambda shape: (-len(shape), shape))
    return re.compile(f"(?:{'|'.join(ordered) or '(?!)'})")
