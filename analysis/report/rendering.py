"""Reports as HTML or Markdown. Whatever came from a document stays text in both."""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from corder.analysis.report.drawing import MOST_DOTS
from corder.analysis.report.records import PersonReport, Report
from corder.analysis.search.records import Passage
from corder.base.urls import DEMO_SITE

Format = Literal["html", "md"]
TEMPLATES = Path(__file__).with_name("templates")

_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~#$]|^[-+=]|(?<=\d)[.)](?= |$)|(?<=:)/(?=/)|(?<=www)\.")


def render(content: Report | PersonReport, format: Format) -> str:
    name = "report" if isinstance(content, Report) else "profile"
    style = (TEMPLATES / "report.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    template = environment(format).get_template(f"{name}.{format}.jinja")
    text = template.render(report=content, style=Markup(style), style_digest=digest)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n" if format == "md" else text


def environment(format: Format = "html") -> Environment:
    """The templates with their filters. Another page can import their macros through it."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_as_html if format == "html" else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {"counted": counted, "percent": percent, "pieces": pieces, "web": web}
    jinja.globals |= {"MOST_DOTS": MOST_DOTS, "source_link": _source_link}
    return jinja


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def pieces(passage: Passage) -> Iterator[tuple[str, bool]]:
    """A passage's text, cut at its marks. True goes with the marked pieces."""
    at = 0
    for mark in passage.marks:
        yield passage.text[at : mark.start], False
        yield passage.text[mark.start : mark.end], True
        at = mark.end
    yield passage.text[at:], False


def web(address: str) -> Markup:
    """An address that is safe to link to in both formats, or nothing.

    A file's path would mean nothing to the report's reader, and might tell them too much. The
    demo's site is served only during a run.
    """
    is_web = re.match(r"https?://", address, re.IGNORECASE) and not DEMO_SITE.match(address)
    return Markup.escape(quote(address, safe="/:?#=&%@+,;~", errors="replace") if is_web else "")


def _source_link(address: str, _document: str, _word: int = 0) -> Markup:
    """Where a document's title leads. The explorer can also show one that has no web address."""
    return web(address)


def _as_html(value: object) -> object:
    return _INVISIBLE.sub(" ", value) if type(value) is str else value


def _as_markdown(value: object) -> object:
    """What a macro gives has been through here already."""
    if type(value) is not str:
        return value
    return Markup(_MARKDOWN.sub(lambda found: f"\\{found[0]}", _INVISIBLE.sub(" ", value)))
