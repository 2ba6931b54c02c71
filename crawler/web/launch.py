"""Planning each crawl, and running it in a process, as Twisted's reactor starts only once."""

import os
import pickle
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from tempfile import TemporaryFile
from typing import IO

from corder.base.errors import CorderError
from corder.base.processes import start_child
from corder.base.progress import Advance
from corder.base.project import Project
from corder.base.settings import CrawlSettings
from corder.base.tls import write_authorities
from corder.base.urls import address_of, folder_of, is_url, key_of, site_of
from corder.crawler.staging import Staging
from corder.crawler.store import Routes
from corder.crawler.web.messages import (
    Coverage,
    Finished,
    Gone,
    Job,
    Message,
    Missed,
    Plan,
    Read,
    Unchanged,
)
from corder.crawler.web.scope import is_named


def plan_crawls(
    project: Project, crawl: CrawlSettings, starts: dict[str, str], homepages: Sequence[str]
) -> dict[str, Plan]:
    """A plan for each source, given the address at which its crawl starts, if any."""
    homes: dict[str | None, list[str]] = {}
    for homepage in sorted(set(filter(None, map(_homepage, homepages)))):
        homes.setdefault(_owner(homepage, starts, crawl), []).append(homepage)
    _check_logins(crawl)
    authorities = write_authorities(project, crawl.ca_file) if any(starts.values()) or homes else ""
    return {
        source: Plan(start, tuple(homes.get(source, ())), crawl, authorities)
        for source, start in starts.items()
    }


def is_homepage(name: str, plan: Plan) -> bool:
    """Whether a stored page belongs to its source only by way of someone's homepage."""
    in_source = plan.start and name.startswith(folder_of(plan.start))
    return not in_source and name.startswith(tuple(map(key_of, plan.homepages)))


def _homepage(written: str) -> str | None:
    return address_of(written if "://" in written else f"https://{written.strip()}")


def _owner(homepage: str, starts: dict[str, str], settings: CrawlSettings) -> str | None:
    """The source that a homepage is stored with, if it may be fetched at all."""
    for source, start in starts.items():
        if start and site_of(start) == site_of(homepage):
            return source
    return next(iter(starts), None) if is_named(homepage, settings.hosts) else None


def _check_logins(settings: CrawlSettings) -> None:
    for login in settings.logins:
        for variable in login.variables:
            value = os.environ.get(variable, "").strip()
            if not value or not value.isprintable():
                raise CorderError(
                    f"The login for {login.host} needs the environment variable {variable}. "
                    "Set it to one line of text and run again."
                )


class CrawlInterruptedError(CorderError):
    """The child died. What it had fetched is good, and the next run resumes from there."""


def crawl_into(staging: Staging, plan: Plan, advance: Advance) -> Coverage | None:
    """Crawl into `staging`, and return how far the crawl got, if there was one."""
    known = {name: origin for name, origin in staging.known().items() if is_url(name)}
    if not plan.start and not plan.homepages:
        for url in known:
            staging.drop(url)
        return None
    job = Job(plan, known, staging.just_fetched(), staging.routes or Routes())
    with closing(_crawl(job)) as messages:
        for message in messages:
            _stage(staging, message)
            advance(isinstance(message, Read | Unchanged))
    assert isinstance(message, Finished)
    return message.coverage


def _stage(staging: Staging, message: Message) -> None:
    match message:
        case Read(origin, documents, may_be_cut):
            staging.put_durably(origin, documents, may_be_cut)
        case Unchanged(url, depth):
            staging.confirm(url, depth)
        case Gone(url, reason):
            staging.drop(url)
            if reason:
                staging.skip(url, reason)
        case Missed(url, reason, lasting):
            staging.fail(url, reason, lasting)
        case Finished(_, notes, failure):
            if failure:
                raise CorderError(failure)
            staging.notes += notes


def _crawl(job: Job) -> Generator[Message, None, None]:
    """The child's messages. It lives only as long as they are being read."""
    with TemporaryFile() as errors, start_child("corder.crawler.web.child", errors) as child:
        assert child.stdin and child.stdout
        try:
            pickle.dump(job, child.stdin)
            child.stdin.flush()
            yield from _until_finished(child.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            raise CrawlInterruptedError(
                f"The crawl stopped early: {_last_line(errors) or 'its process was killed'}. "
                "Run again to resume it."
            ) from error
        finally:
            child.kill()
            with suppress(BrokenPipeError):
                child.stdin.close()


def _until_finished(stream: IO[bytes]) -> Iterator[Message]:
    while not isinstance(message := pickle.load(stream), Finished):
        yield message
    yield message


def _last_line(errors: IO[bytes]) -> str:
    errors.seek(0)
    return errors.read().decode(errors="replace").strip().rpartition("\n")[2]
