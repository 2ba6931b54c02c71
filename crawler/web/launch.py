"""Running a crawl in a child process, since Twisted's reactor starts only once in a process."""

import pickle
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from tempfile import TemporaryFile
from typing import IO

from corder.base.errors import CorderError
from corder.base.processes import start_child
from corder.base.progress import Advance
from corder.crawler.filters import is_url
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


class CrawlInterruptedError(CorderError):
    """The child died. What it had fetched is good, and the next run resumes from there."""


def stage_site(staging: Staging, plan: Plan, advance: Advance) -> Coverage | None:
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
