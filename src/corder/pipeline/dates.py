"""Letting a document's future date count once that day has come, as a clean build would."""

from msgspec import Struct

from corder.base.packing import unpack
from corder.base.workspace import transaction
from corder.crawler import store
from corder.extract.cache import database, pages
from corder.pipeline.context import Context


class _Dated(Struct, frozen=True):
    """The one field of a `Document` that is worth decoding here."""

    due: str = ""


def admit_due_dates(context: Context) -> bool:
    """Take each document whose date has come as first fetched today. Tells if there were any."""
    today = store.today()
    arrived = [digest for digest, due in _due_dates(context, today).items() if "" < due <= today]
    with transaction(context.workspace):
        for digest in arrived:
            store.set_first_fetched(context.workspace, digest, today)
    return bool(arrived)


def _due_dates(context: Context, today: str) -> dict[int, str]:
    """By digest, the date that each document fetched before today waits for, or nothing."""
    cache, readers = context.cache, database.code_version("corder.crawler.readers")
    remembered = database.recall(cache, "due dates", tuple[int, dict[int, str]])
    known = remembered[1] if remembered and remembered[0] == readers else {}
    dates = {
        digest: known[digest] if digest in known else _due(pages.packed_document(cache, id))
        for id, digest in store.fetched_before(context.workspace, context.settings.sources, today)
    }
    database.remember(cache, "due dates", (readers, dates))
    return dates


def _due(packed_document: bytes) -> str:
    return unpack(packed_document, _Dated).due if packed_document else ""
