"""What one answer from a server means for the stored documents."""

from io import BytesIO
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from scrapy.http import Response

from corder.base.errors import UnreadableError
from corder.base.packing import fingerprint, pack, unpack
from corder.base.urls import address_of
from corder.crawler.documents import Fetched
from corder.crawler.readers import formats
from corder.crawler.readers.containers import is_container, parse_within_budget, split
from corder.crawler.readers.formats import NO_READER
from corder.crawler.readers.privacy import NOINDEX, directives
from corder.crawler.store import Origin
from corder.crawler.truncation import ends_mid_line, has_closing
from corder.crawler.web.fetcher import header, is_refusal, redirect_target, status_of
from corder.crawler.web.markup import ERROR_PAGE, Markup, is_sitemap, read_markup
from corder.crawler.web.messages import Gone, Missed, Outcome, Read, Unchanged

_NEEDS_LOGIN = "; name its credentials under [[crawl.logins]]"


class Answer(Struct, frozen=True):
    outcome: Outcome
    links: tuple[str, ...] = ()
    text_fingerprint: int = 0
    listing: Literal["", "feed", "sitemap"] = ""
    """Set if it leads to documents without being one."""
    entries: tuple[Fetched, ...] = ()
    """A feed's own summaries of those documents."""


class Redirect(Struct, frozen=True):
    target: str
    permanent: bool


def conditions(known: Origin | None) -> dict[str, str]:
    """The headers that let a server answer that nothing has changed."""
    asked = {"If-None-Match": known.etag, "If-Modified-Since": known.stamp} if known else {}
    return {name: value for name, value in asked.items() if value}


def as_before(known: Origin, depth: int) -> Answer:
    links = unpack(known.links, tuple[str, ...]) if known.links else ()
    return Answer(Unchanged(known.name, depth), links, known.text_fingerprint)


def interpret(url: str, depth: int, response: Response, known: Origin | None) -> Answer | Redirect:
    if target := redirect_target(response):
        return Redirect(target, permanent=response.status in (301, 308))
    if response.status in (404, 410):
        return Answer(Gone(url, status_of(response)))
    tags = response.headers.getlist("X-Robots-Tag")
    asked = directives(tag.decode(errors="replace") for tag in tags)
    if response.status == 304 and known:
        return _obeying(asked, url, as_before(known, depth))
    if response.status not in (200, 203):
        reason = status_of(response) + _NEEDS_LOGIN * (response.status == 401)
        return Answer(Missed(url, reason, is_refusal(response)))
    try:
        return _content(url, depth, response, asked, known)
    except UnreadableError as error:
        return Answer(Missed(url, str(error), lasting=True))


def _content(
    url: str, depth: int, response: Response, asked: set[str], known: Origin | None
) -> Answer | Redirect:
    served_as = header(response.headers, "Content-Type")
    media_type = formats.media_type_of(url, served_as) or (None if served_as else formats.HTML)
    may_be_sitemap = not depth or formats.essence(media_type or "") == formats.FEED
    if may_be_sitemap and is_sitemap(response.body):
        return Answer(Gone(url), listing="sitemap")
    if media_type is None:
        return Answer(Missed(url, NO_READER, lasting=True) if known else Gone(url, NO_READER))
    if not response.body:
        raise UnreadableError("an empty answer")
    if is_container(media_type):
        return _container(url, depth, response, media_type)
    page = _markup(response, media_type)
    if page.moved_to:
        return Redirect(page.moved_to, permanent=False)
    if page.is_login:
        raise UnreadableError(f"a login page{_NEEDS_LOGIN}")
    if page.is_error and known and known.text_fingerprint != page.text_fingerprint:
        raise UnreadableError(ERROR_PAGE)
    return _page(Fetched(url, media_type, response.body, url), depth, response, page, asked)


def _markup(response: Response, media_type: str) -> Markup:
    if formats.essence(media_type) == formats.HTML:
        return parse_within_budget(read_markup, response.body, media_type, response.url)
    return Markup(text_fingerprint=fingerprint(response.body))


def _page(
    fetched: Fetched, depth: int, response: Response, page: Markup, asked: set[str]
) -> Answer:
    asked = asked | page.directives
    links = () if "nofollow" in asked else page.links
    may_be_cut = _is_unframed(response) and not has_closing(fetched.body, fetched.media_type)
    # Under the whole page's validators, a cut copy would never be replaced.
    validators = ("", "") if may_be_cut else _validators(response)
    origin = Origin(fetched.key, *validators, pack(links), page.text_fingerprint, depth)
    return _obeying(
        asked,
        fetched.key,
        Answer(Read(origin, (fetched,), may_be_cut), links, page.text_fingerprint),
    )


def _is_unframed(response: Response) -> bool:
    """Whether only the closing of the connection marked its end, as HTTP/1.0 allows."""
    return "partial" in response.flags


def _obeying(asked: set[str], url: str, answer: Answer) -> Answer:
    if "nofollow" in asked:
        answer = replace(answer, links=())
    return replace(answer, outcome=Gone(url, NOINDEX)) if "noindex" in asked else answer


def _validators(response: Response) -> tuple[str, str]:
    modified = header(response.headers, "Last-Modified")
    # A page changed within the second of its fetch could change again under the same date.
    settled = modified != header(response.headers, "Date")
    return modified if settled else "", header(response.headers, "ETag")


def _container(url: str, depth: int, response: Response, media_type: str) -> Answer:
    is_feed = formats.essence(media_type) == formats.FEED
    if depth and not is_feed:
        return Answer(Gone(url, "a file of records, which is read only if named as a source"))
    records = tuple(split(url, media_type, BytesIO(response.body)))
    if is_feed:
        links = tuple(filter(None, (address_of(record.url) for record in records)))
        return Answer(Gone(url), links, listing="feed", entries=records)
    records = tuple(replace(record, url=record.url or url) for record in records)
    validators = ("", "") if _is_unframed(response) else _validators(response)
    return Answer(Read(Origin(url, *validators), records, ends_mid_line(response.body, media_type)))
