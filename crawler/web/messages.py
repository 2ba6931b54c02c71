"""What passes between a run and the process that crawls for it."""

from msgspec import Struct

from corder.base.settings.crawl import CrawlSettings
from corder.crawler.documents import Fetched
from corder.crawler.store import Origin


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


class Read(Struct, frozen=True):
    origin: Origin
    documents: tuple[Fetched, ...]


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


class Finished(Struct, frozen=True):
    notes: tuple[str, ...] = ()
    failure: str = ""


Outcome = Read | Unchanged | Gone | Missed
Message = Outcome | Finished
