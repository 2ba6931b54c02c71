"""Second pass: where one page mentions the entities that the whole site has taught us."""

import re
from collections.abc import Iterator, Sequence

from corder.extract.mentions import Mention
from corder.extract.names.homes import Homes
from corder.extract.names.lexicon import Lexicon, Rank, changed_phrases
from corder.extract.names.scanning import Match, Scanner
from corder.extract.names.shapes import author_name
from corder.extract.names.short_names import resolve_short_names
from corder.extract.page import Page, Words
from corder.extract.words import name_key

__all__ = ["Matcher", "changed_phrases"]

# What follows one of these in a title is usually the site's name.
_TITLE_BREAK = re.compile(r"\s(?:[|·•»–—-]|::)\s")


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._scanner = Scanner(lexicon.forms)
        self._short_names = lexicon.short_names
        self._homes = Homes(lexicon.homes)
        self._webmasters = set(map(name_key, lexicon.webmasters))

    def find(self, words: Words) -> list[Mention]:
        """The mentions in the text, in order, then the page's authors and its subjects."""
        page = words.page
        matches, bylines = self._scanner.scan(words), list(self._bylines(page))
        sure = (match.form.entities for match in (*matches, *bylines))
        chooser = _Chooser(self._homes, page, {ids[0] for ids in sure if len(ids) == 1})
        authors = _distinct(
            Mention(entity, match.form.text, "author")
            for match in bylines
            if (entity := chooser.choose(match, linkable=False))
        )
        in_text = self._in_text(words, matches, authors, chooser)
        return [*in_text, *authors, *_distinct(self._subjects(page, in_text, chooser))]

    def _in_text(
        self, words: Words, matches: list[Match], authors: list[Mention], chooser: "_Chooser"
    ) -> list[Mention]:
        text = words.page.text
        mentions = [
            Mention(entity, text[match.start : match.end], "text", match.start, match.end)
            for match in matches
            if (entity := chooser.choose(match))
        ]
        short = list(resolve_short_names(words, [*authors, *mentions], self._short_names))
        return _with_short_names(mentions, short, matches) if short else mentions

    def _bylines(self, page: Page) -> Iterator[Match]:
        """Only what the site names elsewhere is in the lexicon, so metadata alone adds no one."""
        unseen = map(author_name, page.metadata_authors)
        credible = [name for name in unseen if name_key(name) not in self._webmasters]
        for name in (*map(author_name, page.authors), *credible):
            form = self._scanner.look_up(name, marked=True)
            if form and form.entities and form.entities[0].startswith(("person", "organization")):
                yield Match(0, 0, form)

    def _subjects(
        self, page: Page, in_text: Sequence[Mention], chooser: "_Chooser"
    ) -> Iterator[Mention]:
        for owner in self._homes.owners(page):
            yield Mention(owner, page.title, "subject")
        title = _TITLE_BREAK.split(page.title)[0]
        for match in self._scanner.scan(Words.of(Page("", title, ()))):
            if entity := chooser.choose(match, linkable=False):
                yield Mention(entity, title[match.start : match.end], "subject")
        main = next((block for block in page.blocks if block.level == 1), None)
        for mention in in_text if main else ():
            if main and main.start <= mention.start < main.end:
                yield Mention(mention.entity, mention.text, "subject")


class _Chooser:
    """Says which entity a match stands for on one page, or none where that stays unclear."""

    def __init__(self, homes: Homes, page: Page, present: set[str]) -> None:
        self._homes, self._page, self._present = homes, page, present
        self._settled: dict[tuple[str, ...], set[str]] = {}

    def choose(self, match: Match, linkable: bool = True) -> str | None:
        entities = match.form.entities
        if len(entities) < 2:
            return entities[0] if entities else None
        if entities not in self._settled:
            self._settled[entities] = self._homes.settle(self._page, entities, self._present)
        linked = self._homes.linked(self._page, match.start) if linkable else []
        chosen = set(entities).intersection(linked) or self._settled[entities]
        return min(chosen) if len(chosen) == 1 else None


def _with_short_names(
    mentions: list[Mention], short: list[Mention], matches: list[Match]
) -> list[Mention]:
    """A short name takes the place of a learnt form of just that word, and of nothing else."""
    held = {
        at
        for start, end, form in matches
        if form.rank == Rank.DECIDED or len(form.text.split()) > 1 or not form.text.isalpha()
        for at in range(start, end)
    }
    by_start = {mention.start: mention for mention in mentions}
    by_start |= {mention.start: mention for mention in short if mention.start not in held}
    return [by_start[start] for start in sorted(by_start)]


def _distinct(mentions: Iterator[Mention]) -> list[Mention]:
    first: dict[str, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.entity, mention)
    return list(first.values())
