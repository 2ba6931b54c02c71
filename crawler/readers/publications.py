"""Bibliographies: BibTeX, RIS, CSL-JSON, and the tables of Zotero, Scopus, WoS and IEEE."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any, BinaryIO

from corder.base.errors import UnreadableError
from corder.base.tables import Columns
from corder.crawler.documents import Fetched, Field
from corder.crawler.readers.authors import ORCID, orcid_address, split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.formats import PROBLEM, whole_text
from corder.crawler.readers.records import Record, strings
from corder.text.cleaning import tidy
from corder.text.words import name_key, uncapitalised

if TYPE_CHECKING:
    from pylatexenc.latex2text import LatexNodes2Text

EXPORT = Columns(
    {
        "title": ("document title", "article title", "TI"),
        "authors": ("author", "AU"),
        "full names": ("author full names", "AF"),
        "year": ("publication year", "PY"),
        "abstract": ("abstract note", "AB"),
        "keywords": ("author keywords", "manual tags", "DE"),
        "venue": ("publication title", "source title", "journal", "SO"),
        "doi": ("DI",),
        "url": ("link", "pdf link"),
        "orcids": ("OI",),
        "sign": ("item type", "author affiliations", "EID", "document type", "UT", "cited by"),
    },
    required=("title",),
    may_overflow=True,
)
"""The columns of the four exports. Only a bibliography has a `sign`, a `venue` or a `doi`."""

_CSL_SIGNS = ("issued", "container-title", "DOI", "citation-key")
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_TAG = re.compile(r"</?(?:i|b|em|sub|sup|sc|span|jats:\w+|p)\b[^<>]*>")
_BARE_INITIALS = re.compile(r"(?<=, )[A-Z]{1,4}$")
_RIGHTS = re.compile(r"(?:\(c\)|©) ?(?:\d{4}|The Author).{0,200}$", re.IGNORECASE)
_LONGEST_TEX = 20_000


def publication(file: str, id: str, authors: Sequence[str], facts: Mapping[str, str]) -> Fetched:
    """One work. `facts` has the names of `EXPORT`'s columns, and lacks those that are unknown."""

    def text(name: str) -> str:
        return tidy(_TAG.sub("", unescape(facts.get(name, ""))))

    names = [_with_stops(tidy(name)) for name in authors if name.strip() not in ("", "others")]
    listed = uncapitalised(text("keywords"))  # In Title Case, a keyword looks like a name.
    keywords = listed.split(";" if ";" in listed else ",")
    fields = {"keywords": tuple(filter(None, map(tidy, keywords))), "journal": (text("venue"),)}
    year = _YEAR.search(re.sub(r"^(\d)\W(?=\d{3}$)", r"\1", text("year")))  # Even as "2,021".
    doi = re.search(r"10\.\d{4,}/\S+", text("doi"))
    url = text("url") if text("url").startswith("http") else ""
    return Record(
        f"{file}#{id or name_key(text('title'))[:100].replace(' ', '-')}",
        f"https://doi.org/{doi[0]}" if doi else url,
        text("title"),
        _RIGHTS.sub("", text("abstract")),
        date=sure_date(text("year")) or (f"{year[0]}-01-01" if year else ""),
        authors=tuple(f"{name};" for name in names),
        fields=tuple(Field(name, values) for name, values in fields.items() if any(values)),
        medium="publication",
        identities=tuple(_orcids(names, text("orcids"))),
    ).as_fetched()


def _with_stops(name: str) -> str:
    """A name with "IM" after its comma as "I. M.", and without Scopus's number."""
    name = re.sub(r" ?\(\d+\)$", "", name).replace(". -", ".-")
    return _BARE_INITIALS.sub(lambda found: ". ".join(found[0]) + ".", name)


def _orcids(authors: Sequence[str], listed: str) -> Iterator[tuple[str, str]]:
    """Each author with their address at ORCID, from a list such as "Norvell, Ida/0000-…; …"."""

    def key(name: str) -> tuple[str, str]:
        family, _, given = name.partition(",")
        return name_key(family), name_key(given)[:1]

    for entry in listed.split(";"):
        name, id = entry.partition("/")[0].strip(), ORCID.search(entry)
        meant = [one for one in authors if one == name] or [
            a for a in authors if key(a) == key(name)
        ]
        if id and len(meant) == 1:
            yield from ((one, orcid_address(id[0])) for one in split_authors([f"{meant[0]};"]))


def split_bibtex(stream: BinaryIO, media_type: str, key: str) -> Iterator[Fetched]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.middlewares.names import split_multiple_persons_names
    from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Its failures are listed below.
    library = parse_string(whole_text(stream, media_type))
    entries = list(library.entries)
    for block in library.failed_blocks:
        is_repeat = isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock)
        if is_repeat and isinstance(block.ignore_error_block, Entry):
            entries.append(block.ignore_error_block)
        elif not is_repeat:
            line = (block.start_line or 0) + 1
            reason = "not a valid BibTeX entry. Check its braces and commas."
            yield Fetched(f"{key}#line-{line}", PROBLEM, reason.encode())
    if not (entries or library.failed_blocks):
        raise UnreadableError("it has no BibTeX entries. Export it again.")
    for entry in entries:
        raw = {field.key.lower(): str(field.value) for field in entry.fields}
        people = split_multiple_persons_names(raw.get("author") or raw.get("editor", ""))
        facts = {
            **{name: _from_tex(raw.get(name, "")) for name in ("title", "abstract", "keywords")},
            **{name: raw.get(name, "").replace("\\", "").strip("{}") for name in ("doi", "url")},
            "year": _from_tex(raw.get("date") or raw.get("year", "")),
            "venue": _from_tex(_first(raw, "journal", "journaltitle", "booktitle")),
            "orcids": _from_tex(raw.get("orcid-numbers", "")).replace("\n", ";"),
        }
        yield publication(key, entry.key, list(map(_from_tex, people)), facts)


def _from_tex(tex: str) -> str:
    if "\\" not in tex and "$" not in tex:
        return re.sub("[{}]", "", tex).replace("~", " ").replace("--", "–")
    # In a bibliography a bare % or & is a slip, and starts no comment or column.
    escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", tex[:_LONGEST_TEX])
    try:
        return str(_tex().latex_to_text(escaped))
    except Exception:  # It fails in many ways on a macro that lacks its arguments.
        return re.sub(r"\\\w+|[\\{}]", "", tex)


@cache
def _tex() -> "LatexNodes2Text":
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def split_ris(stream: BinaryIO, media_type: str, key: str) -> Iterator[Fetched]:
    import rispy

    # Some programs write one space before the dash, and none after an empty tag.
    text = re.sub("\r\n?", "\n", whole_text(stream, media_type))
    text = re.sub(r"(?m)^([A-Z][A-Z\d]) +- ?", r"\1  - ", text)
    try:
        entries = rispy.loads(text, enforce_list_tags=False)
    except Exception as error:
        raise UnreadableError("not valid RIS. Export it again.") from error
    if len(entries) < max(len(re.findall("(?m)^TY  - ", text)), 1):
        raise UnreadableError('each RIS entry runs from "TY  -" to "ER  -". Export it again.')
    for entry in entries:
        facts = {
            "title": _first(entry, "title", "primary_title"),
            "abstract": _first(entry, "abstract", "notes_abstract"),
            "keywords": ";".join(strings(entry.get("keywords"))),
            "year": _first(entry, "year", "publication_year", "date"),
            "venue": _first(entry, "journal_name", "secondary_title", "alternate_title3"),
            "doi": _first(entry, "doi"),
            "url": _first(entry, "urls"),
        }
        authors = strings(entry.get("authors") or entry.get("first_authors"))
        yield publication(key, _first(entry, "id"), authors, facts)


def is_csl(items: object) -> bool:
    first = items[:5] if isinstance(items, list) else [items]
    return any(
        isinstance(item, dict) and "type" in item and not item.keys().isdisjoint(_CSL_SIGNS)
        for item in first
    )


def from_csl(key: str, items: Any) -> Iterator[Fetched]:
    for item in filter(
        lambda item: isinstance(item, dict), items if isinstance(items, list) else [items]
    ):
        listed = item.get("author") or item.get("editor")
        people = (
            [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
        )
        names = list(map(_csl_name, people))
        orcids = (_first(one, "ORCID", "orcid") for one in people)
        facts = {
            "title": _first(item, "title"),
            "abstract": _first(item, "abstract"),
            "keywords": _first(item, "keyword"),
            "year": str(item.get("issued", "")),
            "venue": _first(item, "container-title"),
            "doi": _first(item, "DOI"),
            "url": _first(item, "URL"),
            "orcids": ";".join(f"{name}/{id}" for name, id in zip(names, orcids, strict=True)),
        }
        yield publication(key, _first(item, "citation-key", "id"), names, facts)


def _csl_name(person: Mapping[str, object]) -> str:
    parts = (
        _first(person, part) for part in ("dropping-particle", "non-dropping-particle", "family")
    )
    name = ", ".join(filter(None, (tidy(" ".join(parts)), _first(person, "given"))))
    return name or _first(person, "literal", "name")


def is_export(row: Mapping[str, str]) -> bool:
    has_authors = not row.keys().isdisjoint(("authors", "full names"))
    return has_authors and not row.keys().isdisjoint(("sign", "venue", "doi"))


def from_export(key: str, rows: Iterable[Mapping[str, str]]) -> Iterator[Fetched]:
    for row in (row for row in rows if row.get("title")):
        listed = unescape(row.get("full names") or row.get("authors", ""))
        authors = listed.split(";") if ";" in listed else split_authors([listed])
        yield publication(key, "", [name for name in authors if "[No author" not in name], row)


def _first(fields: Mapping[str, object], *names: str) -> str:
    return next((text for name in names for text in strings(fields.get(name))), "")
