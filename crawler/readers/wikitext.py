"""MediaWiki's markup as HTML."""

import re
from html import escape

from mwparserfromhell import nodes, parse
from mwparserfromhell.wikicode import Wikicode

_TAGS = {"table", "tr", "td", "th", "ul", "ol", "li", "p", "div", "br", "code", "pre", "blockquote"}
_CODE = {"syntaxhighlight": "pre", "source": "pre", "tt": "code"}
_UNSEEN = {"math", "gallery", "ref", "references", "timeline", "includeonly", "templatedata"}
_LINKED_ELSEWHERE = re.compile(r"(?i:file|image|category):|[a-z]{2,3}:")


def as_html(wikitext: str) -> str:
    lines = _written(parse(wikitext, skip_style_tags=True)).split("\n")
    return re.sub("'{2,}|__[A-Z]+__", "", "".join(map(_line, lines)))


def _line(line: str) -> str:
    if line.startswith("\0"):
        return f"<li>{line.replace(chr(0), '')}</li>"
    return f"{line.replace(chr(0), ' ')}\n" if line.strip() else "<p>"


def _written(code: Wikicode | None) -> str:
    return "".join(map(_node, code.nodes)) if code else ""


def _node(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return escape(node.value, quote=False)
    if isinstance(node, nodes.Heading):
        return f"<h{node.level}>{_written(node.title)}</h{node.level}>"
    if isinstance(node, nodes.Wikilink):
        shown = _written(node.text or node.title).removeprefix("User:")
        return "" if _LINKED_ELSEWHERE.match(str(node.title)) else shown
    if isinstance(node, nodes.ExternalLink):
        return f'<a href="{escape(str(node.url))}">{_written(node.title)}</a>'
    if isinstance(node, nodes.Template):
        return _box(node)
    if isinstance(node, nodes.Tag):
        return _tag(node)
    return str(node) if isinstance(node, nodes.HTMLEntity) else ""


def _box(template: nodes.Template) -> str:
    """A template that is set out line by line, as an infobox is, with a line for each value."""
    if "\n" not in str(template):
        return ""
    rows = ((str(one.name).strip(), _written(one.value).strip()) for one in template.params)
    return "".join(f"<p>{escape(name)}: {value}</p>" for name, value in rows if value)


def _tag(node: nodes.Tag) -> str:
    name = str(node.tag).lower()
    if node.wiki_markup in tuple("*#;:"):
        return "\0"  # An item runs to the end of its line.
    name = _CODE.get(name, name)
    inside = "" if name in _UNSEEN else _written(node.contents)
    return f"<{name}>{inside}</{name}>" if name in _TAGS else inside
