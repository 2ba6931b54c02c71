"""From the settings to a plan for each source, with all that can be checked beforehand."""

import os
from collections.abc import Sequence

from corder.base.errors import CorderError
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.settings.crawl import CrawlSettings
from corder.crawler.filters import is_url
from corder.crawler.web.addresses import address_of, folder_of, key_of, site_of
from corder.crawler.web.authorities import write_authorities
from corder.crawler.web.messages import Plan
from corder.crawler.web.scope import is_named


def plan_crawls(project: Project, settings: Settings, homepages: Sequence[str]) -> dict[str, Plan]:
    crawl = settings.crawl
    starts = {source: _start(source) if is_url(source) else "" for source in settings.sources}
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


def _start(source: str) -> str:
    if "@" in source.split("/")[2]:
        raise CorderError(
            "A source's address holds a user name or password, which would be stored with it. "
            "Remove it, and name environment variables under [[crawl.logins]] instead."
        )
    start = address_of(source)
    if start is None:
        raise CorderError(f"{source} is not a valid address. Write it as https://lab.example/.")
    return start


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
