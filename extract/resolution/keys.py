"""Matching keys for organizations, projects and topics, and the clustering of organizations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from corder.extract.resolution.records import Grouping, Spellings
from corder.extract.resolution.similarity import is_misspelling, near_pairs
from corder.text.acronyms import initials, is_acronym
from corder.text.inflection import singular_phrase
from corder.text.wordlists import word_lines, word_set
from corder.text.words import fold, name_key, split_words

_LEGAL_FORMS = word_set("legal-forms")
_INSTITUTIONS = word_set("institution-words")
_EXPANDED = {short: line[0] for line in word_lines("organization-abbreviations") for short in line}
_CONNECTORS = word_set("organization-connectors")

_ASIDE = re.compile(r" \([A-Z]\w*[A-Z]\)$|['’]s$|['’](?=[sl]\b)")
_DOTTED = re.compile(r"\b(?:[^\W\d][./]){1,}[^\W\d]\b\.?")
_BETWEEN_WORDS = re.compile(r"(?<!\d) | (?!\d)")
_BRITISH = re.compile(r"(?<=\w\w\w[iy])s(?=ation|ing\b|e[dr]?\b)|(?<=\w\w\wo)u(?=r\b)")

Edge = tuple[str, str]


def organization_key(text: str) -> str:
    text = _DOTTED.sub(lambda found: re.sub("[./]", "", found[0]), _ASIDE.sub("", text))
    words = name_key(text).split()
    while len(words) > 1 and words[-1] in _LEGAL_FORMS and words[-2] != "the":
        words.pop()
    if len(words) > 1:
        words = [_EXPANDED.get(word, word) for word in words if word not in _CONNECTORS] or words
    return " ".join(words)


def project_key(text: str) -> str:
    words = name_key(_ASIDE.sub("", text)).split()
    named = [word for word in words if word not in ("the", "project")]
    return _closed_up(" ".join(named if any(map(str.isalpha, named)) else words))


def topic_key(text: str) -> str:
    words = fold(singular_phrase(" ".join(split_words(_ASIDE.sub("", text)))))
    return _closed_up(_BRITISH.sub(lambda m: "z" * (m[0] == "s"), words))


def group_by_key(spellings: Spellings) -> Grouping:
    """A group for each key: in projects and topics, one letter can make all the difference."""
    return Grouping([[key] for key in spellings])


def group_organizations(spellings: Spellings) -> Grouping:
    result = Grouping()
    leaders = dict(_closed_forms(spellings))
    for first, second, slip in _near_names(spellings):
        if slip:
            leaders.setdefault(second, first)
        else:
            result.merge_candidates.append((first, second, "similar spelling"))
    result.merge_candidates += [
        (*pair, "same words in another order") for pair in _reorderings(spellings)
    ]
    for short, longs, safe in (*_short_names(spellings), *_acronyms(spellings)):
        if safe and len({_leader(key, leaders) for key in longs}) == 1:
            if _leader(longs[0], leaders) != short:
                leaders.setdefault(short, longs[0])
        else:
            result.merge_candidates += [
                (short, long, "may be its short name") for long in longs[:5]
            ]
    groups = defaultdict(list)
    for key in spellings:
        groups[_leader(key, leaders)].append(key)
    result.groups = list(groups.values())
    return result


def _leader(key: str, leaders: Mapping[str, str]) -> str:
    while key in leaders:
        key = leaders[key]
    return key


def _closed_up(words: str) -> str:
    """A key without spaces, except between numbers: 3.1 is not 31."""
    return _BETWEEN_WORDS.sub("", words)


def _closed_forms(spellings: Spellings) -> Iterator[Edge]:
    """The pairs of keys that differ only in spaces, as RedKite and Red Kite do."""
    first: dict[str, str] = {}
    for key in sorted(spellings):
        if first.setdefault(closed := _closed_up(key), key) != key:
            yield key, first[closed]


def _near_names(spellings: Spellings) -> Iterator[tuple[str, str, bool]]:
    """Keys that differ by one edit in one word, and whether that is a mere slip."""
    blocks: dict[Edge, dict[str, str]] = defaultdict(dict)
    for key in spellings:
        for word in re.finditer(r"\b[a-z]{5,}\b", key):
            blocks[key[: word.start() + 1], key[word.end() :]][word[0]] = key
    for block in blocks.values():
        for first, second in near_pairs(block) if len(block) > 1 else ():
            # A name of one word has nothing else to vouch for it.
            slip = " " in block[first] and is_misspelling(first, second)
            yield block[first], block[second], slip


def _reorderings(spellings: Spellings) -> Iterator[Edge]:
    """Doubtful pairs with the same words in another order, as the two Washington universities."""
    first: dict[str, str] = {}
    for key in spellings:
        if (other := first.setdefault(" ".join(sorted(key.split())), key)) != key:
            yield other, key


def _short_names(spellings: Spellings) -> Iterator[tuple[str, list[str], bool]]:
    """Each short name, the names that begin with it, and whether they add only "Labs" or such."""
    longer = defaultdict(list)
    holders = Counter(word for key in spellings for word in set(key.split()))
    for key in spellings:
        words = key.split()
        for cut in range(1, min(len(words), 4)):
            if (short := " ".join(words[:cut])) in spellings:
                longer[short].append(key)
    for short, longs in longer.items():
        if _INSTITUTIONS.isdisjoint(short.split()):
            plain = [key for key in longs if _INSTITUTIONS.issuperset(key[len(short) :].split())]
            # Beside the University of Tokyo, "Tokyo" need not be Tokyo Institute of Technology.
            unrivalled = min(holders[word] for word in short.split()) == len(longs) + 1
            yield short, plain or longs, bool(plain) and unrivalled


def _acronyms(spellings: Spellings) -> Iterator[tuple[str, list[str], bool]]:
    """Each acronym, the names with its initials, and whether chance would rarely supply one."""
    named = defaultdict(list)
    for key, forms in spellings.items():
        if key.count(" ") > 1:
            for letters in {initials(key), initials(forms[0])}:
                named[letters].append(key)
    taken = Counter(map(len, named))
    for key, forms in spellings.items():
        if key in named and any(map(is_acronym, forms)):
            # Initials are uneven: about 15 letters' worth of choice for each.
            yield key, named[key], taken[len(key)] < 0.01 * 15 ** len(key)
