"""Removing the pages that a complete crawl no longer reaches."""

from corder.base.urls import is_url
from corder.crawler.staging import Staging
from corder.crawler.store import Routes
from corder.crawler.web.messages import Coverage

UNREACHED = "no link or sitemap leads to it any more"


def drop_unreached(staging: Staging, coverage: Coverage) -> None:
    """Drop them, unless the crawl was partial or something failed that may lead to them."""
    before = staging.routes or Routes()
    failed = staging.failed & coverage.reached
    unreached = {name for name in staging.names() if is_url(name)} - coverage.reached
    staging.routes = _routes(staging, before, coverage, failed)
    if coverage.partial:
        return
    if not failed <= before.broken:
        _warn(staging, unreached, min(failed - before.broken))
        return
    for name in unreached:
        staging.drop(name)
        if name in staging.stored.origins:
            staging.skip(name, UNREACHED)


def _routes(staging: Staging, before: Routes, coverage: Coverage, failed: set[str]) -> Routes:
    leading = coverage.leading | (before.leading - (coverage.reached - failed))
    return Routes(
        leading=leading,
        broken=frozenset(failed - leading - staging.stored.origins.keys()),
        from_feeds=frozenset(filter(staging.holds, before.from_feeds | coverage.from_feeds)),
    )


def _warn(staging: Staging, unreached: set[str], obstacle: str) -> None:
    if stored := unreached & staging.stored.origins.keys():
        staging.warnings.append(
            f"The crawl did not reach {len(stored):,} of the stored pages, such as {min(stored)}. "
            f"They stay, because {obstacle} could not be read and may lead to them. "
            "If it goes on failing, mend it or exclude it."
        )
