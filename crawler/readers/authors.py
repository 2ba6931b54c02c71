"""A document's authors: its bylines, and one name each from the many ways of listing them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from corder.base.entities import LONGEST_NAME
from corder.base.packing import fingerprint
from corder.crawler.documents import Block, Document, Identity
from corder.crawler.readers.dates import WRITTEN_DATE, sure_date
from corder.text.cleaning import tidy
from corder.text.wordlists import ANY_LANGUAGE, conjunctions, word_set, words_of_kind, zipf

_JOB_TITLES = word_set("job-titles", ANY_LANGUAGE)
# Beyond the author list of the largest physics paper.
_LONGEST_LIST = 200_000

_ADDRESS = re.compile(r"<[^<>]*>|(?<![^\s(,;])(?:[^\s(),;@]+@[^\s(),;]+|https?://[^\s(),;]+)")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\bet al\b\.?|\band others\b")
_ON_BEHALF = re.compile(r",? (?:on behalf of|in partnership with|for the) .*")
_AND = re.compile(r",? (?:and|&|with) ")
# Only between whole names, since "Ortega y Gasset" and "Silva e Souza" are family names.
_OTHER_AND = re.compile(
    rf"(?<=\w )([^\s,]+) (?:{'|'.join(sorted(conjunctions()))}) (?=[^\W_a-z][^\s,]* \w)"
)
_OTHER_LABEL, _OTHER_BY, _OTHER_AFTER = (
    "|".join(sorted(words_of_kind("bylines", kind, ANY_LANGUAGE))).replace("_", " ")
    for kind in ("label", "by", "after")
)
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|Inc|Ltd|LLC|GmbH)\.?")
_DEGREE = re.compile(r"(?:Ph\.? ?D|MD|MSc|BSc|MBA|Esq)\.?")
_LETTERS = re.compile(r"(?:[A-Z]{2,}[A-Za-z]{0,4}(?:-[A-Z]+)?(?: |$))+")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+|[A-Z]{1,2}")
BODY_WORD = re.compile(r"\b(?:of|for|Team|Group|Department|Committee|Office|Lab|Institute)\b")
ORCID = re.compile(r"\b0\d{3}-\d{4}-\d{4}-\d{3}[\dXx]\b")
_ROBOT = re.compile(
    r"\[bot\]|(?<!\bde )(?:\b|_)(?:ro)?bot(?: <|$)|(?-i:[a-z]Bot\b)"
    r"|\b(?:dependabot|renovate|github[ -]actions|^jenkins <"
    r"|weblate|transifex|copilot|pre-commit-ci|automation|maintenance script|mediawiki default)"
    r"|noreply@anthropic\.com|cursoragent@",
    re.IGNORECASE,
)
_GITHUB_ADDRESS = re.compile(r"(?:\d+\+)?([\w-]+)@users\.noreply\.github\.com", re.IGNORECASE)
_SHARED_ADDRESS = re.compile(
    r"no-?reply|^(?:root|admin|info|user|you|git|none)@|@localhost|\(none\)"
)
_COMMON_WORD = 4.0
"""A Zipf frequency. "Annual Report" has two words above it, and most names at most one."""

LONGEST_BYLINE = 300
# With more bylines than this, a page lists other people's articles or comments.
_MOST_BYLINES = 2
_OPENING_BLOCKS, _CLOSING_BLOCKS = 20, 5

_LABEL = (
    r"(?:(?:[A-Z]\w+ )?[Aa]uthor(?:s|\(s\))?|AUTHORS?|[Ww]ritten by|Posted by|By"
    rf"|{_OTHER_LABEL}|{_OTHER_BY})"
)
_OPENING = re.compile(
    rf"{_LABEL}(?: ?:\s|\n)|(?:By|by|BY|{_OTHER_BY}) "
    r"|(?:Written|Posted|Published|Submitted)\b[^\n]{0,40}? by "
    rf"|{WRITTEN_DATE.pattern}\W{{1,3}}[Bb]y "
)
_LABEL_ALONE = re.compile(rf"{_LABEL} ?:|Authors?")
_BY = re.compile(r"(?:^|\s)(?:by|authors?):?\s", re.IGNORECASE)
_AFTER_NAMES = re.compile(
    rf"{WRITTEN_DATE.pattern}|\s(?:on|in|at|from|{_OTHER_AFTER}|[-–—/])\s|(?:\s[a-z]{{2}})?\s\d"
)
_NAME = re.compile(r"@[\w-]+|(?:[^\W\d_][\w.'’-]*,? ){1,5}[^\W\d_][\w.'’-]*")
_CALENDAR = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Last|Next|The Way)\b")


def split_authors(entries: Iterable[str]) -> tuple[str, ...]:
    """Single names, in order and once each, without addresses, job titles or remarks.

    "Norvell, Ida" is one name, and "Ida Norvell, Bo Lund" is two.
    """
    names = (name for entry in entries for name in _names_in(entry[:_LONGEST_LIST]))
    trimmed = (name.strip(" ,:*\"'") for name in names)
    return tuple(dict.fromkeys(filter(_could_be_name, trimmed)))


def people_in_line(line: str) -> tuple[str, ...]:
    """The names that a line opens with, unless their words are as common as a subtitle's."""

    def is_rare(name: str) -> bool:
        return (
            zipf(name.split()[-1].lower()) < _COMMON_WORD
            or zipf(name.split()[-2].lower()) < _COMMON_WORD
        )

    names = _names(_BY.split(line)[-1]) if len(line) <= LONGEST_BYLINE else ()
    return tuple(
        name for name in names if " " in name and is_rare(name) and not BODY_WORD.search(name)
    )


def is_robot(contact: str) -> bool:
    """Whether a name, with or without an address, is a program's."""
    return bool(_ROBOT.search(contact))


def identities_of(name: str, email: str) -> tuple[Identity, ...]:
    """What an address tells of who someone is. It is kept only as a hash, or as GitHub's handle."""
    if account := _GITHUB_ADDRESS.fullmatch(email):
        own = f"@{account[1]}"
    else:
        own = f"mail:{fingerprint(email.strip().lower()):x}"
    names = split_authors([name]) if "@" in email and not _SHARED_ADDRESS.search(email) else ()
    return tuple((one, own) for one in names[:1])


def orcid_address(id: str) -> str:
    return f"https://orcid.org/{id.upper()}"


def is_job_title(text: str) -> bool:
    """True of "Research Fellow" and "Head of Optics", but not of the person "Anthony Head"."""
    words = re.findall(r"\w+", text.lower())
    surname_like = len(words) == 2 and words[1] == "head"
    return not _JOB_TITLES.isdisjoint(words) and not surname_like


def _could_be_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalpha, text))


def _names_in(entry: str) -> list[str]:
    text = _without_extras(entry)
    pieces = [tidy(piece).removeprefix("and ") for piece in re.split(r"[;|\n·•]", text)]
    if len(pieces) > 1 and all(piece.count(",") == 1 for piece in pieces):
        return [", ".join(_between_commas(piece)) for piece in pieces]
    return [name for piece in pieces for name in _names_in_phrase(_ON_BEHALF.sub("", piece))]


def _without_extras(entry: str) -> str:
    text = _ADDRESS.sub("", entry)
    # Feeds and old mail write "ida@lab.example (Ida Norvell)".
    bracketed = re.fullmatch(r"\s*\(([^()]+)\)\s*", text)
    return bracketed[1] if bracketed else _REMARK.sub("", text)


def _names_in_phrase(phrase: str) -> list[str]:
    sides = _AND.split(_OTHER_AND.sub(r"\1 and ", phrase))
    if BODY_WORD.search(phrase) and any(" " not in side for side in sides):
        sides = [phrase]  # "Centre for Ecology and Hydrology"
    groups = [_between_commas(side) for side in sides]
    if all(map(_is_family_first, groups)):
        return [", ".join(g[at : at + 2]) for g in groups for at in range(0, len(g), 2)]
    return [name for group in groups for name in group]


def _between_commas(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f" {part}"
        elif not parts or not (_is_qualification(part, parts[-1]) or is_job_title(part)):
            parts.append(part)
    return parts


def _is_qualification(part: str, name: str) -> bool:
    """Whether it is the letters after a whole name. After a family name, capitals are initials."""
    if _DEGREE.fullmatch(part):
        return True
    if " " not in name or name[0].islower() or name.isupper():
        return False
    known = part.replace(".", "").lower() in word_set("credentials")
    return not part.istitle() and (known or (len(part) > 2 and bool(_LETTERS.fullmatch(part))))


def _is_family_first(parts: list[str]) -> bool:
    """Whether the parts pair off as "Family, Given"."""
    pairs = zip(parts[::2], parts[1::2], strict=False)
    return len(parts) % 2 == 0 and all(_is_one_name(*pair) for pair in pairs)


def _is_one_name(family: str, given: str) -> bool:
    if "@" in family + given or not given[0].isupper():
        return False
    particle = family[0].islower() and not family.islower()
    return " " not in family or " " not in given or particle or bool(_INITIALS.fullmatch(given))


def with_bylines(document: Document) -> Document:
    """Mark the bylines, and take from them the authors and the date that the document lacks."""
    found = dict(_find(document.blocks))
    blocks = tuple(_as_byline(block, at in found) for at, block in enumerate(document.blocks))
    separate = {names for at, names in found.items() if at - 1 not in found}
    own = _own(document.blocks, found) if 0 < len(separate) <= _MOST_BYLINES else []
    if not own:
        return replace(document, blocks=blocks)
    names = (name for at in own for name in found[at])
    written = WRITTEN_DATE.search(blocks[own[0]].text)
    return replace(
        document,
        blocks=blocks,
        authors=document.authors or tuple(dict.fromkeys(names)),
        date=document.date or (sure_date(written[0]) if written else ""),
    )


def _as_byline(block: Block, is_byline: bool) -> Block:
    if not is_byline and block.kind != "byline":
        return block
    spans = (
        s for s in block.spans if s.kind != "person" or _is_person(block.text[s.start : s.end])
    )
    return Block(
        block.text, "byline" if is_byline else "text", 0, block.margin, tuple(spans), block.entry
    )


def _is_person(text: str) -> bool:
    """Whether a marked author is one person, and not a team, a whole byline or a biography."""
    return (
        len(text) <= LONGEST_BYLINE
        and _names(text) == (text,)
        and not BODY_WORD.search(text)
        and not _BY.search(text)
    )


def _own(blocks: Sequence[Block], bylines: Iterable[int]) -> list[int]:
    """The bylines of the whole text, not of one section: the marked ones, and those near an end."""
    body = [at for at, block in enumerate(blocks) if not block.margin]
    edges = {*body[:_OPENING_BLOCKS], *body[-_CLOSING_BLOCKS:]}
    return [at for at in bylines if at in edges or blocks[at].kind == "byline"]


def _find(blocks: Sequence[Block]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The position of each byline, with its names. A reader may have marked some already."""
    previous = ""
    for at, block in enumerate(blocks):
        short = len(block.text) <= LONGEST_BYLINE and not block.margin and block.kind != "code"
        if short and (names := _authors_in(block, previous)):
            yield at, names
        previous = block.text


def _authors_in(block: Block, previous: str) -> tuple[str, ...]:
    text = block.text
    if block.kind == "byline":
        marked = [text[span.start : span.end] for span in block.spans if span.kind == "person"]
        names = [name for part in marked for name in _names(_BY.split(part, maxsplit=1)[-1])]
        return tuple(names) or _names(_BY.split(text, maxsplit=1)[-1])
    if opening := _OPENING.match(text):
        # "By Research Area" heads a list, and "Written by Ida Norvell." credits something else.
        other = block.kind == "heading" or (len(opening[0]) > 3 and text.endswith("."))
        return () if other and ":" not in opening[0] else _names(text[opening.end() :])
    return _names(text) if len(previous) < 25 and _LABEL_ALONE.fullmatch(previous) else ()


def _names(text: str) -> tuple[str, ...]:
    """The names that open a text, or none if it reads on as a sentence."""
    listed = _AFTER_NAMES.split(text, maxsplit=1)[0].partition("\n")[0]
    entries = split_authors([re.sub(r"(?<=\w{3})\.$", "", listed)])
    names = tuple(filter(_looks_like_name, entries))
    reads_on = any(word.islower() and len(word) > 3 for entry in entries for word in entry.split())
    return names if names[:1] == entries[:1] and not reads_on else ()


def _looks_like_name(text: str) -> bool:
    words = text.split()
    capitalised = words[0][0].isupper() and not words[-1].islower()
    shaped = bool(_NAME.fullmatch(text)) and (capitalised or text[0] == "@")
    return shaped and not is_job_title(text) and not _CALENDAR.search(text)
