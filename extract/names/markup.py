"""What a page's bylines, markup, links and address say about names."""

import re
from collections.abc import Iterator

from corder.extract.names.context import Clue
from corder.extract.names.shapes import author_name, bare_name, is_full_name, is_team
from corder.extract.names.signals import Signal, pair
from corder.extract.page import Page

_MARKED = {
    "person": Signal.MARKED_PERSON,
    "organization": Signal.MARKED_ORGANIZATION,
    "project": Signal.MARKED_PROJECT,
}
_PROFILE = re.compile(
    r"/(?:people|persons?|staff|members?|authors?|profiles?|users?|faculty|team)/(?!index\.)[^/#]+/?$"
    r"|/~[^/]+/?$|^mailto:|//scholar\.google\.|//dblp\.org/p"
)
_PROJECT_PAGE = re.compile(
    r"(?:^|/)(?:projects?|software|products)/(?!index\.)[^/]+(?:/|/index\.\w+)?$"
)
_SUBTITLE = re.compile(r": | [–—|-] | \(")
# "Project Heron 2", but not "the Project Director" or "Norby Project Goals".
_PROJECT_TITLE = re.compile(r"Project [A-Z][\w-]+(?: \d{1,2}\b(?![.,]\d))?(?! ?\w*[A-Z])")
_NO_TITLE_AFTER = re.compile(r"(?:\w|\b(?:the|an?|our|new|[A-Z]\w{3,}) )$")


def bylines(page: Page) -> Iterator[Clue]:
    for name in filter(None, map(author_name, page.authors)):
        yield Signal.TEAM_AUTHOR if is_team(name) else Signal.AUTHOR, name
    host = page.url.partition("://")[2].partition("/")[0]
    for name in {"", *map(author_name, page.metadata_authors)}:
        yield Signal.METADATA_AUTHOR, pair(host, name)


def marked_names(page: Page) -> Iterator[Clue]:
    for kind, name in page.declared:
        if kind in _MARKED:
            yield _MARKED[kind], bare_name(name)
    for span in page.spans:
        text = page.text[span.start : span.end]
        if span.kind in _MARKED:
            yield _MARKED[span.kind], bare_name(text)
        elif " " in text and _PROFILE.search(span.target) and is_full_name(bare_name(text)):
            yield Signal.PROFILE, bare_name(text)


def inline_code(page: Page) -> set[str]:
    return {page.text[s.start : s.end].strip("@()") for s in page.spans if s.kind == "code"}


def project_names(page: Page) -> Iterator[Clue]:
    """The heading of a page that is filed as a project's, and names such as "Project Heron 2"."""
    if _PROJECT_PAGE.search(page.url or page.key):
        headings = (page.text[block.start : block.end] for block in page.blocks if block.level == 1)
        name = bare_name(_SUBTITLE.split(next(headings, page.title))[0])
        if "projects" not in name.lower():
            yield Signal.OWN_PAGE, name
    for found in _PROJECT_TITLE.finditer(page.text):
        role = _NO_TITLE_AFTER.search(page.text[max(found.start() - 20, 0) : found.start()])
        yield Signal.COUNTABLE if role else Signal.PROJECT_TITLE, found[0]
