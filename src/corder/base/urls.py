"""URL normalisation, and the one kind of address pattern that settings use."""

import re
import string
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import quote, unquote, urljoin, urlsplit

from corder.base.settings import CrawlSettings

LONGEST_ADDRESS = 2048
DEMO_ROOT = "/corder-demo/"
DEMO_SITE = re.compile(rf"http://127\.0\.0\.1:(\d+){DEMO_ROOT}")

_DEFAULT_PORTS = {"http": 80, "https": 443}
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_ALREADY_NORMAL = re.compile(
    r"https?://[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*(:[1-5]\d{3,4})?"
    r"/([\w-][\w.-]*+/?)*+",
    re.ASCII,
)
_SESSION = re.compile(r";jsessionid=[^/]*$")
_INDEX = re.compile(r"(?<=/)index\.html?$")
_ANY_INDEX = re.compile(r"/index\.(?:html?|php|md)$")
_LISTING_ORDER = re.compile(r"C=[NMSD][;&]O=[AD]")
_TRACKING_NAMES = files(__package__).joinpath("tracking.txt").read_text("utf-8").splitlines()[1:]
_TRACKING = re.compile(f"({'|'.join(_TRACKING_NAMES)})(=|$)", re.IGNORECASE)


def matches(address: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern occurs anywhere in a URL or path.

    `*` stands for any text and a final `$` for the end, as in robots.txt.
    """
    return any(_compiled(pattern).search(address) for pattern in patterns)


def document_matches(key: str, url: str, patterns: Collection[str]) -> bool:
    """Whether a pattern occurs in a document's key or URL. A folder's own path does not count."""
    return matches(key, patterns) or (not url.startswith("file:") and matches(url, patterns))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    parts = map(re.escape, pattern.removesuffix("$").strip("*").split("*"))
    anchored = pattern.endswith("$") and not pattern.endswith("*$")
    return re.compile(".*".join(parts) + ("$" if anchored else ""))


def normalise(url: str) -> str | None:
    """The key that a page is stored under, or None for anything but a web address."""
    address = address_of(url)
    return address and key_of(address)


def key_of(address: str) -> str:
    """A normal address without any final `index.html`, which names the same page as its folder."""
    if "/index.htm" not in address:
        return address
    path, mark, query = address.partition("?")
    root = root_of(path)
    return root + _INDEX.sub("", path.removeprefix(root)) + mark + query


def page_key(address: str) -> str:
    """What all links to one page share, be it on the web or on disk. It cannot be requested."""
    path = unquote(address.partition("#")[0]).split("://")[-1].lower().removeprefix("www.")
    return _ANY_INDEX.sub("", path).strip("/")


def address_of(url: str) -> str | None:
    """The normal address, which is the one to request, or None for anything but a web address.

    It has no fragment, user name, default port or tracking parameter.
    """
    if len(url) <= LONGEST_ADDRESS and _ALREADY_NORMAL.fullmatch(url):
        return url
    from w3lib.url import safe_url_string  # Slow to import, and questions never get here.

    try:
        parts = urlsplit(safe_url_string(url.strip()))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or len(url) > LONGEST_ADDRESS:
        return None
    host = f"[{host}]" if ":" in host else host
    host = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    return f"{parts.scheme}://{host}{_plain_path(parts.path)}{_plain_query(parts.query)}"


def resolve(base: str, link: str) -> str | None:
    """The normal address of a link on the page at `base`."""
    link = link.partition("#")[0].strip()
    # Pages of one folder share most of their links, so those are resolved once.
    if link and link[0] not in "?;":
        base = folder_of(base)
    return _resolve(base, link)


def host_of(url: str) -> str:
    """A normal address's host, with any port."""
    return url.split("/", 3)[2]


def root_of(url: str) -> str:
    """A normal address's scheme and host, with no final slash."""
    return url[: url.index("/", len("https://"))]


def folder_of(url: str) -> str:
    return url[: url.partition("?")[0].rindex("/") + 1]


def site_of(url: str) -> str:
    """What `http`, `https`, and the names with and without `www.` have in common."""
    return host_of(url).removeprefix("www.")


def without_port(host: str) -> str:
    return host if host.endswith("]") else host.rsplit(":", 1)[0]


def same_site(url: str, target: str) -> bool:
    """Whether a redirect stays on the site. The move to `https` may change the port."""
    if url.startswith("http:") and target.startswith("https:"):
        return without_port(site_of(url)) == without_port(site_of(target))
    return site_of(url) == site_of(target)


@lru_cache(maxsize=100_000)
def _resolve(base: str, link: str) -> str | None:
    try:
        return address_of(urljoin(base, link))
    except ValueError:
        return None


def _plain_path(path: str) -> str:
    path = _ESCAPE.sub(_plain_escape, path) or "/"
    if "/." in path:
        path = urlsplit(urljoin("http://host/", f".{path}")).path
    return _SESSION.sub("", path, count=1)


def _plain_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()


def _plain_query(query: str) -> str:
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"?{kept}" if kept and not _LISTING_ORDER.fullmatch(kept) else ""


def is_url(source: str) -> bool:
    return source[:8].lower().startswith(("http://", "https://"))


def wanted(settings: CrawlSettings, *spellings: str) -> bool:
    """Whether the include and exclude patterns let a URL or a path through."""
    if settings.exclude and any(matches(address, settings.exclude) for address in spellings):
        return False
    return not settings.include or any(matches(address, settings.include) for address in spellings)


def iri_name(id: str) -> str:
    """An id as the last part of an IRI."""
    return quote(id.replace(":", "."), safe="")
