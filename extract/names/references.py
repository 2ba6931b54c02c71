"""Authors in a list of references, family name first, where a tagger sees two names."""

import re
from collections.abc import Iterator, Sequence

from corder.extract.names.shapes import is_full_name
from corder.extract.page import Page
from corder.extract.tagger.tag import Guess

_WORD = r"[^\W\d_a-z][^\W\d_]*(?:['’-][^\W\d_]+)*"
_FAMILY = rf"(?:(?:[a-z]{{2,3}} ){{0,2}}{_WORD} )?(?:[a-z]{{2,3}} ){{0,2}}{_WORD}"
_INITIALS = r"[^\W\d_a-z]\.(?:[ -]?[^\W\d_a-z]\.){0,2}"
# "Norvell, Ida M., Tomas Brekke, and ..." at the start of a reference.
_FIRST_AUTHOR = re.compile(
    rf"({_FAMILY}, {_WORD}(?:(?<=\b\w)\.)?(?: {_WORD}(?:(?<=\b\w)\.)?){{0,2}}?)"
    r"(?=, (?:and |et al|[^\W\d_a-z][\w.-]* )|\.? \(?(?:19|20)\d\d\b|; | and |(?P<alone>\n|$))"
)
# "Norvell, I. M., Brekke, T., & ..." anywhere in it. The search starts from the comma.
_AFTER_FAMILY = re.compile(rf", {_INITIALS}(?=[,;]| and | & | et al| \(?\d|\n|$)")
_BEFORE_INITIALS = re.compile(rf"(?:^|[,;&(\n] ?|\band |\] |\. )({_FAMILY})$")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_LONGEST_FAMILY = 40
_LONGEST_AUTHORS = 200


def cited_authors(page: Page, guesses: Sequence[Guess]) -> list[tuple[int, int]]:
    """Their characters. The tagger has a say, since "Lyon, France" has the same shape."""
    people = (g for g in guesses if g.person > max(g.organization, g.location, g.other))
    personal = {edge for guess in people for edge in (guess.start, guess.end)}
    impersonal = {guess.start for guess in guesses if guess.location + guess.organization > 0.5}
    spans = [span for span in _first_authors(page) if not personal.isdisjoint(span)]
    spans += [
        (start, end)
        for start, end in _with_initials(page.text)
        if start in personal
        or (start not in impersonal and _YEAR.search(page.text, end, end + _LONGEST_AUTHORS))
    ]
    return [(start, end) for start, end in sorted(spans) if is_full_name(page.text[start:end])]


def _first_authors(page: Page) -> Iterator[tuple[int, int]]:
    """At the start of a dated reference, or alone in an item or a cell, as in a staff list."""
    text = page.text
    for start, end in ((block.start, block.end) for block in page.blocks):
        if text.find(", ", start, start + _LONGEST_FAMILY) > 0:
            author = _FIRST_AUTHOR.match(text, start, end)
            if author and (author["alone"] is not None or _YEAR.search(text, start, end)):
                yield author.span(1)


def _with_initials(text: str) -> Iterator[tuple[int, int]]:
    for initials in _AFTER_FAMILY.finditer(text):
        comma = initials.start()
        if family := _BEFORE_INITIALS.search(text, max(comma - _LONGEST_FAMILY, 0), comma):
            yield family.start(1), initials.end()
