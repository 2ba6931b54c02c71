"""reStructuredText, Sphinx's additions included, read by way of HTML."""

import re
from typing import Any

from docutils import nodes
from docutils.core import publish_string
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en
from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers import html_page
from corder.crawler.readers.formats import HTML
from corder.crawler.readers.plain import title_of
from corder.text.cleaning import decode

_LONGEST_LINE = 10_000
_SETTINGS = {
    # A document may not reach other files or addresses, nor take settings from the machine.
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "embed_stylesheet": False,
    "stylesheet_path": [],
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "line_length_limit": _LONGEST_LINE,
    "syntax_highlight": "none",
    "math_output": "MathJax about:blank",
    "output_encoding": "utf-8",
}
_DIRECTIVE = re.compile(r"^( *)\.\. ([\w:-]+):: *", re.MULTILINE)
_REPLACE = re.compile(r"(?<=\|)\s+replace ?::", re.IGNORECASE)
_ROLE = re.compile(r"(?<![\w`:]):([a-z][\w:-]{0,40}):`")
_CODE_DIRECTIVES = {"doctest", "testcode", "testoutput", "testsetup", "productionlist", "toctree"}
_PROSE_ROLES = {"abbr", "dfn", "doc", "guilabel", "menuselection", "ref", "term"}


class _AnyDirective(Directive):
    """Keeps the text of a directive that docutils does not know, and would drop."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        container = nodes.container()
        self.state.nested_parse(self.content, self.content_offset, container)
        return [container]


class _FlatReplacement(Directive):
    """A substitution that holds no others, so that a few lines cannot expand without end."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.Text(re.sub(r"`_*|[*|]|<.*?>", "", " ".join(self.content)[:300]))]


directives.register_directive("corder-any", _AnyDirective)
directives.register_directive("corder-replace", _FlatReplacement)


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    """Shows one of Sphinx's cross-references as Sphinx does, without its target."""
    shown = nodes.unescape(text).partition(" <")[0].lstrip("~!")
    return [(nodes.inline if name in _PROSE_ROLES else nodes.literal)(raw, shown)], []


def read_document(fetched: Fetched) -> Document:
    text = decode(fetched.body, fetched.media_type).replace("\0", "")
    # docutils would give an empty page for it.
    if max(map(len, text.splitlines()), default=0) > _LONGEST_LINE:
        raise UnreadableError("too large")
    for name in set(_ROLE.findall(text)) - en.roles.keys():
        roles.register_local_role(name, _any_role)
    source = _DIRECTIVE.sub(_known_directive, _REPLACE.sub(" corder-replace::", text))
    markup = publish_string(source, writer="html5", settings_overrides=_SETTINGS)
    page = html_page.read_document(replace(fetched, media_type=HTML, body=markup))
    # The author field is the writer's own, and shows in the text.
    authors = page.metadata_authors
    return replace(page, title=title_of(page.blocks), authors=authors, metadata_authors=())


def _known_directive(match: re.Match[str]) -> str:
    indent, name = match[1], match[2].lower()
    if name in _CODE_DIRECTIVES:
        return f"{indent}.. parsed-literal:: "
    if name in en.directives:
        return match[0]
    return f"{indent}.. corder-any:: {'Author: ' if name.endswith('author') else ''}"
