"""The marks by which a document's author keeps it from the public.

They are found by patterns: no parser runs, and broken front matter still counts.
"""

import re
from collections.abc import Iterable, Iterator

from corder.crawler.documents import Fetched
from corder.crawler.readers import formats
from corder.text.cleaning import decode

NOINDEX = "marked noindex"
DRAFT_FOLDER = "_drafts"
DRAFTS = f"in a {DRAFT_FOLDER} folder"

_YES = {"true", "yes", "on", "1"}
_NO = {"false", "no", "off", "0"}
_NOT_PUBLIC = {"draft", "private", "hidden", "unlisted", "unpublished", "confidential"}
PRIVATE_VALUES = {
    **dict.fromkeys((*_NOT_PUBLIC, "noindex", "no_index"), _YES),
    **dict.fromkeys(("published", "publish", "public"), _NO),
    **dict.fromkeys(("status", "visibility"), _NOT_PUBLIC),
}
_MAY_HAVE_FIELDS = (formats.MARKDOWN, formats.HTML, formats.RESTRUCTURED)

_FENCED = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_JSON = re.compile(r"\s*\{[ \t]*\n(.*?)^\}", re.S | re.M)
# Pelican's and MultiMarkdown's fields have no fence, and end at the first empty line.
_UNFENCED = re.compile(r"(?:[\w-]+:.*\n)+")
_FIELD_LIST = re.compile(r"^:([\w-]+:.*)", re.M)
_FIELD = re.compile(r"""([ \t]*)["']?([\w.-]+)["']?[ \t]*[:=][ \t]*([^#]*)""")
_TOML_TABLE = re.compile(r"\s*\[+([\w.-]+)\]+")
# Hugo and Zola keep a page's own fields in these tables.
_OWN_TABLES = ("", "params", "extra")
# The field list of a reStructuredText document follows its title.
_FIELD_LIST_WITHIN = 2_000

_COMMENT_OR_META = re.compile(r"<!--.*?(?:-->|\Z)|<meta\s([^<>]*)>", re.S | re.I)
_ATTRIBUTE = re.compile(r"""\b(name|content)\s*=\s*("[^"]*"|'[^']*'|\S+)""", re.I)

AGENT = "corder"


_ADDRESSED = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", re.DOTALL)


def privacy_mark(fetched: Fetched) -> str:
    """The reason not to store a document, such as `marked draft: true`, or nothing."""
    if fetched.privacy_mark:
        return fetched.privacy_mark
    if f"/{DRAFT_FOLDER}/" in fetched.key:
        return DRAFTS
    kind = formats.essence(fetched.media_type)
    if kind not in _MAY_HAVE_FIELDS:
        return ""
    text = decode(fetched.body, fetched.media_type)
    if mark := mark_in_fields(_fields(_front_matter(text.replace("\r\n", "\n"), kind))):
        return mark
    return mark_in_directives(_robots_tags(text)) if kind == formats.HTML else ""


def mark_in_fields(fields: Iterable[tuple[str, str]]) -> str:
    """The first of these lower-case names and values that marks a document as private."""
    for name, value in fields:
        if value in PRIVATE_VALUES.get(name, ()):
            return f"marked {name}: {value}"
        if name == "robots" and mark_in_directives([value]):
            return NOINDEX
    return ""


def mark_in_directives(values: Iterable[str]) -> str:
    return NOINDEX if "noindex" in directives(values) else ""


def _front_matter(text: str, kind: str) -> str:
    if fenced := _FENCED.match(text):
        return fenced[2]
    if kind == formats.RESTRUCTURED:
        return "\n".join(_FIELD_LIST.findall(text, endpos=_FIELD_LIST_WITHIN))
    if braced := _JSON.match(text):
        return braced[1]
    return unfenced[0] if (unfenced := _UNFENCED.match(text)) else ""


def _fields(front_matter: str) -> Iterator[tuple[str, str]]:
    """The lower-case name and value of each field that describes the document itself."""
    toml_table = ""
    parents: list[tuple[int, str]] = []
    for line in front_matter.lower().splitlines():
        if table := _TOML_TABLE.match(line):
            toml_table, parents = table[1], []
        elif field := _FIELD.match(line):
            indent = len(field[1])
            parents = [parent for parent in parents if parent[0] < indent]
            path = ".".join(filter(None, (toml_table, *(name for _, name in parents), field[2])))
            within, _, name = path.rpartition(".")
            parents.append((indent, field[2]))
            if within in _OWN_TABLES:
                yield name, re.sub(r"""["'\[\]]""", "", field[3]).strip(", \t")


def _robots_tags(markup: str) -> Iterator[str]:
    """The content of each robots meta tag that is meant for us."""
    for tag in filter(None, _COMMENT_OR_META.findall(markup)):
        given = {name.lower(): value.strip("\"'/") for name, value in _ATTRIBUTE.findall(tag)}
        if given.get("name", "").lower() in ("robots", AGENT):
            yield given.get("content", "")


def directives(values: Iterable[str]) -> set[str]:
    """The words meant for us in X-Robots-Tag headers or robots meta tags."""
    found: set[str] = set()
    for value in values:
        ours = True
        for part in value.lower().split(","):
            if addressed := _ADDRESSED.match(part):
                ours, part = addressed[1] == AGENT, addressed[2]
            if ours and ":" not in part:
                found.update(part.split())
    return found | {"noindex", "nofollow"} if "none" in found else found
