"""The `[crawl]` table."""

from corder.base.settings.section import Count, Positive, Section


class CrawlSettings(Section, frozen=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: Positive = 200_000
    max_depth: Count = 50
    hosts: tuple[str, ...] = ()
