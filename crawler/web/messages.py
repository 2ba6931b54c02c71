"""What passes between a run and the process that crawls for it."""

from msgspec import Struct

from corder.base.settings import CrawlSettings
from corder.crawler.documents import Fetched
from corder.crawler.store import Origin, Routes


class Plan(Struct, frozen=True):
    """What to crawl for one source."""

    start: str
    """Empty for a folder, which may still have homepages."""
    homepages: tuple[str, ...]
    settings: CrawlSettings
    authorities: str = ""
    """The path of the certificates to trust, if the public ones are not enough."""


class Job(Struct, frozen=True):
    plan: Plan
    known: dict[str, Origin]
    just_fetched: frozenset[str]
    routes: Routes


class Read(Struct, frozen=True):
    origin: Origin
    documents: tuple[Fetched, ...]
    may_be_cut: bool = False


class Unchanged(Struct, frozen=True):
    url: str
    depth: int


class Gone(Struct, frozen=True):
    """There is evidence that the address holds no document."""

    url: str
    reason: str = ""


class Missed(Struct, frozen=True):
    """The address could not be read, which says nothing about its document."""

    url: str
    reason: str
    lasting: bool = False
    """Whether the site may mean it, as with a refusal, and unlike a timeout or a server error."""


class Coverage(Struct, frozen=True):
    """How far a crawl got before it turned to the pages that it merely knew from earlier."""

    reached: frozenset[str] = frozenset()
    leading: frozenset[str] = frozenset()
    from_feeds: frozenset[str] = frozenset()
    partial: bool = True
    """Whether it met a limit, or began at a feed, which shows only the latest pages."""


class Finished(Struct, frozen=True):
    coverage: Coverage = Coverage()
    notes: tuple[str, ...] = ()
    failure: str = ""


Outcome = Read | Unchanged | Gone | Missed
Message = Outcome | Finished
