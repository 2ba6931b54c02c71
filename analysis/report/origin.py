"""What a report says of its own making."""

from pathlib import PurePath
from urllib.parse import urlsplit

from corder.analysis.report.records import Origin
from corder.base.settings import Settings
from corder.extract.cache.corpus import Corpus


def origin(corpus: Corpus, settings: Settings, date: str) -> Origin:
    statement = "SELECT count(*), min(nullif(date, '')), max(date) FROM pages"
    documents, first, last = corpus.db.execute(statement).fetchone()
    return Origin(
        title=settings.report.title,
        sources=tuple(dict.fromkeys(corpus.mask(_short(source)) for source in settings.sources)),
        date=date,
        documents=documents,
        years=(first[:4], last[:4]) if first else (),
        algorithm=settings.communities.algorithm,
    )


def _short(source: str) -> str:
    """A host or a folder's name. A whole address may hold a password, and a path a user's name."""
    if "://" in source:
        return urlsplit(source).hostname or "a site"
    return PurePath(source).name or "the project’s folder"
