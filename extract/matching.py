"""Second pass: where one page mentions the entities that the whole site has taught us."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from corder.extract.fragments import Mention, Role
from corder.extract.ner.disambiguation import Disambiguator, Homepages, resolve_short_names
from corder.extract.ner.gazetteer import Form, Gazetteer, Rank
from corder.extract.ner.scanning import GazetteerMatcher, Match
from corder.extract.ner.shapes import author_name
from corder.extract.page import Page, Words
from corder.text.words import name_key

# What follows one of these in a title is usually the site's name.
_TITLE_BREAK = re.compile(r"\s(?:[|·•»–—-]|::)\s")


class Matcher:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._scanner = GazetteerMatcher(gazetteer.forms)
        self._short_names = gazetteer.short_names
        self._homepages = Homepages(gazetteer.homepages)
        self._webmasters = set(map(name_key, gazetteer.webmasters))
        self._decided = gazetteer.decided

    def find(self, words: Words) -> list[Mention]:
        """The mentions in the text, in order, then the page's authors and those in other roles."""
        page = words.page
        matches, bylines = self._scanner.scan(words), list(self._bylines(page))
        recorded = list(self._recorded(page))
        forms = (*bylines, *(form for form, _ in recorded), *(match.form for match in matches))
        meanings = {form.entities for form in forms}
        disambiguator = Disambiguator(
            self._homepages, page, {ids[0] for ids in meanings if len(ids) == 1}, self._decided
        )
        authors = _distinct(
            Mention(entity, form.text, "author")
            for form in bylines
            if (entity := disambiguator.choose(form.entities))
        )
        people = [
            *(
                Mention(owner, "", "owner")
                for owner in self._homepages.owners(page)
                if owner.startswith("person:")
            ),
            *(
                Mention(entity, form.text, role)
                for form, role in recorded
                if (entity := disambiguator.choose(form.entities))
            ),
        ]
        in_text = self._in_text(words, matches, [*authors, *people], disambiguator)
        subjects = _distinct(
            [*people, *self._subjects(page, disambiguator), *_in_main_heading(page, in_text)]
        )
        return [
            *self._as_decided(in_text),
            *_distinct(self._as_decided(authors)),
            *_distinct(self._as_decided(subjects)),
        ]

    def _as_decided(self, mentions: Iterable[Mention]) -> Iterator[Mention]:
        for mention in mentions:
            if (entity := self._decided.get(mention.entity)) != "":
                yield replace(mention, entity=entity) if entity else mention

    def _in_text(
        self,
        words: Words,
        matches: Sequence[Match],
        authors: Sequence[Mention],
        disambiguator: Disambiguator,
    ) -> list[Mention]:
        text = words.page.text
        mentions = [
            Mention(entity, text[start:end], "text", start, end)
            for start, end, form in matches
            if (entity := disambiguator.choose(form.entities, start))
        ]
        named = [*authors, *mentions]
        short = list(resolve_short_names(words, named, self._short_names, self._decided))
        return _with_short_names(mentions, short, matches, len(text)) if short else mentions

    def _bylines(self, page: Page) -> Iterator[Form]:
        """The forms of a page's authors. Names in metadata count only if the gazetteer has them."""
        unseen = map(author_name, page.metadata_authors)
        credible = [name for name in unseen if name_key(name) not in self._webmasters]
        for name in (*map(author_name, page.authors), *credible):
            form = self._scanner.look_up(name, marked=True)
            if form and all(id.startswith(("person:", "organization:")) for id in form.entities):
                yield form

    def _recorded(self, page: Page) -> Iterator[tuple[Form, Role]]:
        """The forms of those whom a record's fields name, each with their role."""
        named: list[tuple[str, Role]] = [(page.profile.name, "owner")] if page.profile else []
        named += [(n, "leader" if n in page.leaders else "participant") for n in page.participants]
        named += [(name, "reviewer") for name in page.reviewers]
        for name, role in named:
            if form := self._scanner.look_up(author_name(name), marked=True):
                yield form, role

    def _subjects(self, page: Page, disambiguator: Disambiguator) -> Iterator[Mention]:
        for owner in self._homepages.owners(page):
            yield Mention(owner, "", "subject")
        title = _TITLE_BREAK.split(page.title)[0]
        for start, end, form in self._scanner.scan(Words.of(Page("", title, ()))):
            if entity := disambiguator.choose(form.entities):
                yield Mention(entity, title[start:end], "subject")


def _in_main_heading(page: Page, mentions: Sequence[Mention]) -> list[Mention]:
    main = next((block for block in page.blocks if block.level == 1), None)
    inside = [one for one in mentions if main.start <= one.start < main.end] if main else []
    return [Mention(mention.entity, mention.text, "subject") for mention in inside]


def _with_short_names(
    mentions: Sequence[Mention], short: Sequence[Mention], matches: Sequence[Match], size: int
) -> list[Mention]:
    """The mentions with the short names added. One replaces only a learnt form of its words."""
    spans = {(mention.start, mention.end) for mention in short}
    held = bytearray(size)
    for start, end, form in matches:
        if form.rank == Rank.DECIDED or (start, end) not in spans:
            held[start:end] = b"\1" * (end - start)
    by_start = {mention.start: mention for mention in mentions}
    for mention in reversed(short):
        if held.find(1, mention.start, mention.end) < 0:
            held[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            by_start[mention.start] = mention
    return [by_start[start] for start in sorted(by_start)]


def _distinct(mentions: Iterable[Mention]) -> list[Mention]:
    first: dict[str, Mention] = {}
    for mention in mentions:
        first.setdefault(mention.entity, mention)
    return list(first.values())
