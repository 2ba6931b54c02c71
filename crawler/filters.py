"""What sites and folders have in common in choosing what to read."""

from corder.base.patterns import matches
from corder.base.settings.crawl import CrawlSettings
from corder.crawler.readers.formats import LARGEST_FILE

NO_READER = "not a kind of file that corder reads"
TOO_LARGE = f"larger than {LARGEST_FILE // 1_000_000} MB"


def is_url(source: str) -> bool:
    return source[:8].lower().startswith(("http://", "https://"))


def wanted(settings: CrawlSettings, *spellings: str) -> bool:
    """Whether the include and exclude patterns let a URL or a path through."""
    if settings.exclude and any(matches(address, settings.exclude) for address in spellings):
        return False
    return not settings.include or any(matches(address, settings.include) for address in spellings)
