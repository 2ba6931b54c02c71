"""Redaction: blanking out forgotten people, before anything is derived from a document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from corder.base.urls import page_key
from corder.crawler.documents import Block, Document
from corder.extract.curation.decisions import Forget
from corder.extract.curation.folded import FoldedText
from corder.extract.ner.signals import Signal, pair, unpair
from corder.text.words import BLANK, name_key

if TYPE_CHECKING:
    from corder.extract.curation.occurrences import PersonFinder
    from corder.extract.site_stats import Counts

_LETTERS = re.compile(r"[^\W_]+")
_BLANKS = re.compile(rf"[\W_]*{BLANK}[{BLANK}\W_]*")
_BETWEEN_TEXTS = "\n\n\n\n"
"""Too long to be a gap inside a name."""


@dataclass(frozen=True)
class Redactor:
    """Blanks out the people on a suppression list. It is false if that is empty, as most are."""

    people: tuple[Forget, ...]

    def __bool__(self) -> bool:
        return bool(self.people)

    def __call__(self, text: str) -> str:
        """The text with each letter of their names replaced, so that all offsets still hold."""
        return self._blanked(text, ())

    def alters(self, text: str) -> bool:
        return self(text) != text

    def may_mean(self, text: str) -> bool:
        """Whether the text would name one of them if it stood on their own page."""
        return self._blanked(text, self.people) != text

    def covers(self, text: str) -> bool:
        """Whether the text names one of them in full. A surname is not enough."""
        return self._named_in(text) is not None

    def document(self, key: str, document: Document) -> tuple[str, Document]:
        """A document's key and the document, redacted as one text."""
        if not self.people:
            return key, document
        text = whole_text(key, document)
        owners = [p for p in self.people if _lies_under(p.homepage, (key, document.url))]
        if (blanked := self._blanked(text, owners)) == text:
            return key, document
        take = _Cutter(blanked)
        return take(key), replace(
            document,
            url=take(document.url),
            title=take(document.title),
            authors=tuple(map(take, document.authors)),
            metadata_authors=tuple(map(take, document.metadata_authors)),
            reviewers=tuple(map(take, document.reviewers)),
            identities=tuple(one for one in document.identities if (*map(take, one),) == one),
            declared=tuple((type, take(name)) for type, name in document.declared),
            categories=tuple(map(take, document.categories)),
            site_name=take(document.site_name),
            data_file=take(document.data_file),
            fields=tuple(
                replace(f, name=take(f.name), values=tuple(map(take, f.values)))
                for f in document.fields
            ),
            blocks=tuple(_redacted_block(block, take) for block in document.blocks),
        )

    def statistics(self, stats: "Counts", written: str, shown: str) -> "Counts":
        """The statistics of a page as it was `written`, less the strings that would name them.

        What their names tell about their neighbours stays, so forgetting changes nobody else.
        """
        gone = set(name_key(written).split()) - set(name_key(shown).split())
        hints = {word for p in self.people for word in name_key(" ".join(p.spellings)).split()}

        def is_harmless(text: str) -> bool:
            words = name_key(text).split()
            return gone.isdisjoint(words) and (hints.isdisjoint(words) or not self.alters(text))

        kept = {
            signal: Counter({text: n for text, n in counts.items() if is_harmless(text)})
            for signal, counts in stats.items()
        }
        kept[Signal.FORGOTTEN_HANDLE.value] = Counter(self._new_handles(stats))
        return {signal: counts for signal, counts in kept.items() if counts}

    def _new_handles(self, stats: "Counts") -> Iterator[str]:
        """The handles that a page gives for them, and that the list lacks."""
        nicknames = map(unpair, stats.get(Signal.NICKNAMED, ()))
        marked = (tie for tie in nicknames if tie[0] in stats.get(Signal.HANDLE, ()))
        for handle, name in (*map(unpair, stats.get(Signal.ACCOUNT, ())), *marked):
            if (person := self._named_in(name)) and not self.alters(f"@{handle}"):
                yield pair(person.key, f"@{handle}")

    def _named_in(self, text: str) -> Forget | None:
        folded = FoldedText(text)
        for finder in self._finders:
            person = finder.person
            if (text in person.spellings and text not in person.namesakes) or finder.in_full(
                folded
            ):
                return person
        return None

    def _blanked(self, text: str, owners: Sequence[Forget]) -> str:
        if not self.people:
            return text
        folded = FoldedText(text)
        found = [span for f in self._finders for span in f.everywhere(folded, f.person in owners)]
        letters = list(text) if found else []
        for start, end in found:
            # The rest of a compound goes too, or it would be left as a new word.
            while folded.splits_word(start):
                start -= 1
            while folded.splits_word(end):
                end += 1
            for word in _LETTERS.finditer(folded.plain, start, end):
                first, last = folded.span(*word.span())
                letters[first:last] = BLANK * (last - first)
        return "".join(letters) or text

    @cached_property
    def _finders(self) -> list["PersonFinder"]:
        if not self.people:
            return []
        from corder.extract.curation.occurrences import PersonFinder

        return list(map(PersonFinder, self.people))


def whole_text(key: str, document: Document) -> str:
    """All of a document's texts as one, in the order in which `Redactor.document` takes them."""
    texts = [key, document.url, document.title, *document.authors, *document.metadata_authors]
    texts += [*document.reviewers, *(text for one in document.identities for text in one)]
    texts += [*(name for _, name in document.declared), *document.categories]
    texts += [document.site_name, document.data_file]
    texts += [text for field in document.fields for text in (field.name, *field.values)]
    for block in document.blocks:
        texts += [block.text, *(span.target for span in block.spans)]
    return _BETWEEN_TEXTS.join(texts)


class _Cutter:
    """Gives the redacted counterpart of each text of a `whole_text` in turn."""

    def __init__(self, whole: str) -> None:
        self._whole, self._at = whole, 0

    def __call__(self, text: str) -> str:
        start, self._at = self._at, self._at + len(text) + len(_BETWEEN_TEXTS)
        return self._whole[start : start + len(text)]


def _redacted_block(block: Block, take: _Cutter) -> Block:
    """The block, without the links from their names, which lead to their pages and accounts."""
    text = take(block.text)
    spans = [replace(span, target=take(span.target)) for span in block.spans]
    kept = (span for span in spans if not _BLANKS.fullmatch(text, span.start, span.end))
    return replace(block, text=text, spans=tuple(kept if text != block.text else spans))


def _lies_under(homepage: str, addresses: Iterable[str]) -> bool:
    home = f"{page_key(homepage)}/" if homepage else None
    return home is not None and any(f"{page_key(one)}/".startswith(home) for one in addresses)
