"""Downloading one file: from a mirror, through a proxy, and again after a passing failure."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch
import requests
from packageurl import PackageURL
from packageurl.contrib.purl2url import get_download_url
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from corder.base.errors import CorderError
from corder.base.project import Project
from corder.base.settings import Settings, read_settings
from corder.base.tls import trusted_authorities

# Seconds before each new attempt. They are few, since a machine that is offline waits them all out.
WAITS = (0.5, 1.0, 2.0, 4.0)
# Rate limits are mostly by the minute. A longer silence would look like a hang.
_LONGEST_WAIT = 120
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


@dataclass(frozen=True)
class Downloader:
    settings: Settings
    authorities: Path

    def save(self, what: str, package_url: str, sha256: str, path: Path) -> None:
        """Write the file once it is whole and checked. `OSError` is for the disk's failures."""
        table = "neo4j" if package_url.startswith("pkg:maven/") else "spacy"
        address = address_of(package_url, getattr(self.settings, table).mirror)
        try:
            self._retrieve_with_retries(address, sha256, path)
        except (requests.RequestException, ValueError) as error:
            # Only the host, since a mirror's address may hold a password.
            raise CorderError(
                f"Cannot download {what} from {urlsplit(address).hostname}: "
                f"{_explained(error, f'`mirror` under [{table}]')} in corder.toml. "
                "Or run `corder download` on another machine, and copy its cache folder here."
            ) from error
        path.chmod(0o644)  # It was a private temporary file, and accounts may share a cache.

    def _retrieve_with_retries(self, address: str, sha256: str, path: Path) -> None:
        for wait in WAITS:
            try:
                return self._retrieve(address, sha256, path)
            except (requests.RequestException, ValueError) as error:
                if not _may_pass(error):
                    raise
                time.sleep(max(wait, _retry_after(error)))
        return self._retrieve(address, sha256, path)

    def _retrieve(self, address: str, sha256: str, path: Path) -> None:
        """Download the file once. A wrong SHA-256 raises `ValueError`."""
        proxy = self.settings.crawl.proxy
        http = pooch.HTTPDownloader(
            chunk_size=1 << 16,
            verify=str(self.authorities),
            proxies={"http": proxy, "https": proxy} if proxy else None,
        )
        pooch.retrieve(address, f"sha256:{sha256}", path.name, path.parent, downloader=http)


@contextmanager
def open_downloader(project: Project | None) -> Iterator[Downloader]:
    """A downloader with the project's settings, or without one the defaults."""
    pooch.get_logger().setLevel("WARNING")
    settings = read_settings(project.settings_file) if project else Settings()
    ca_file = settings.crawl.ca_file
    trusted = trusted_authorities(project.resolve(ca_file) if project and ca_file else None)
    with TemporaryDirectory() as folder:
        bundle = Path(folder, "authorities.pem")
        bundle.write_bytes(trusted)
        yield Downloader(settings, bundle)


def address_of(package_url: str, mirror: str = "") -> str:
    """A package's address in its Maven repository or conda channel, or in a mirror of that."""
    parts, mirror = PackageURL.from_string(package_url).to_dict(), mirror.rstrip("/")
    if mirror:
        parts["qualifiers"] = {**(parts["qualifiers"] or {}), "repository_url": mirror}
    address = str(get_download_url(PackageURL(**parts).to_string()))  # type: ignore[no-untyped-call]
    if mirror and parts["type"] == "conda":
        # The library ignores a conda mirror. A channel holds its files as SUBDIR/NAME.
        return "/".join((mirror, *address.split("/")[-2:]))
    return address


def _may_pass(error: Exception) -> bool:
    """Whether to try again. A body of no stated length that is cut shows as a wrong SHA-256."""
    if (response := _response(error)) is not None:
        return response.status_code in _PASSING_STATUSES
    return not _is_untrusted(error)


def _retry_after(error: Exception) -> float:
    """The seconds that the server asked for, or 0."""
    if (response := _response(error)) is not None:
        with suppress(InvalidHeader):
            asked = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
            return min(asked, _LONGEST_WAIT)
    return 0


def _explained(error: Exception, mirror: str) -> str:
    """The cause, and the settings that could mend it."""
    proxy = "`proxy` under [crawl]"
    if _is_untrusted(error):
        return "its TLS certificate is not trusted. Set `ca_file` under [crawl]"
    if isinstance(error, requests.exceptions.ProxyError):
        return f"the proxy refused, or does not answer. Check HTTPS_PROXY, or {proxy}"
    if (response := _response(error)) is not None:
        cause = f"it answered {response.status_code} {response.reason}"
    elif isinstance(error, requests.RequestException):
        cause = f"the connection failed ({type(error).__name__})"
    else:
        cause = "a file had the wrong SHA-256, and was discarded"
    return f"{cause}. Try again, or check {mirror} and {proxy}"


def _response(error: Exception) -> requests.Response | None:
    return error.response if isinstance(error, requests.HTTPError) else None


def _is_untrusted(error: Exception) -> bool:
    """Whether a certificate was refused. A cut handshake raises the same `SSLError`."""
    return "CERTIFICATE_VERIFY_FAILED" in str(error)
