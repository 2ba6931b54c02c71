"""What pip cannot install: fetched once into the user's cache folder, against a SHA-256.

The libraries are imported only when something is missing, so that a warm start stays quick.
"""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from platformdirs import user_cache_path

from corder.base.errors import CorderError
from corder.base.progress import Progress

PARALLEL_DOWNLOADS = 8


class Download(Struct, frozen=True):
    package_url: str
    sha256: str

    @property
    def path(self) -> Path:
        """Named by content, so that a file which exists is the right one."""
        suffix = ".conda" if self.package_url.startswith("pkg:conda/") else ".jar"
        name = self.package_url.partition("@")[0].rpartition("/")[2]
        return cache_folder() / "downloads" / f"{name}-{self.sha256[:16]}{suffix}"


SPACY_MODEL = Download(
    "pkg:conda/spacy-model-en_core_web_sm@3.8.0"
    "?channel=conda-forge&subdir=noarch&build=pyhd8ed1ab_0&type=conda",
    "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)


def cache_folder() -> Path:
    """Shared by all of a user's projects. `CORDER_CACHE` moves it."""
    chosen = os.environ.get("CORDER_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("corder")


def fetch(
    what: str, downloads: Sequence[Download], progress: Progress, mirror: str = ""
) -> list[Path]:
    """Download whatever the cache lacks. `mirror` stands in for the Maven repository.

    A file appears under its name only when it is whole and checked, so two processes may do this
    at once, and an interrupted run keeps what it had finished.
    """
    missing = [download for download in downloads if not download.path.exists()]
    if missing:
        # Unlike an executor's, this pool's threads do not hold up an interrupted program.
        from multiprocessing.pool import ThreadPool

        with (
            ThreadPool(PARALLEL_DOWNLOADS) as pool,
            progress.task(f"Downloading {what}", len(missing)) as advance,
        ):
            for _ in pool.imap_unordered(lambda item: _retrieve(what, item, mirror), missing):
                advance(1)
    return [download.path for download in downloads]


def spacy_model(progress: Progress) -> str:
    """spaCy's small English pipeline, as a name or a path that `spacy.load` takes."""
    if find_spec("en_core_web_sm"):
        return "en_core_web_sm"
    model = cache_folder() / "en_core_web_sm-3.8.0"
    if not model.exists():
        (package,) = fetch("spaCy's English model", [SPACY_MODEL], progress)
        _unpack_model(package, model)
    return str(model)


def _unpack_model(package: Path, model: Path) -> None:
    from conda_package_streaming.extract import extract_stream
    from conda_package_streaming.package_streaming import stream_conda_component

    # The parts of a conda package are found by the name under which it was published.
    published_name = _address(SPACY_MODEL, "").rpartition("/")[2]
    try:
        with TemporaryDirectory(dir=model.parent) as draft, package.open("rb") as file:
            extract_stream(stream_conda_component(published_name, file), draft)
            Path(draft, "site-packages", "en_core_web_sm", model.name).rename(model)
    except OSError as error:
        if not model.exists():  # Otherwise another process was quicker.
            raise _cannot_write(error) from error


def _retrieve(what: str, download: Download, mirror: str) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    address, path = _address(download, mirror), download.path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        downloader = pooch.HTTPDownloader(chunk_size=1 << 16)
        pooch.retrieve(
            address, f"sha256:{download.sha256}", path.name, path.parent, None, downloader
        )
    except requests.RequestException as error:
        reason = type(error).__name__ if error.response is None else error.response.reason
        raise CorderError(
            f"Cannot download {what} from {_host(address)} ({reason}). This is needed only once: "
            "check the network, or HTTPS_PROXY, or `mirror` under [neo4j] in corder.toml."
        ) from error
    except OSError as error:
        raise _cannot_write(error) from error
    except ValueError as error:
        raise CorderError(
            f"{_host(address)} sent a {download.package_url} with the wrong SHA-256, so it was "
            "discarded. Try again, and check any proxy or mirror."
        ) from error


def _address(download: Download, mirror: str) -> str:
    from packageurl import PackageURL
    from packageurl.contrib.purl2url import get_download_url

    parts = PackageURL.from_string(download.package_url).to_dict()
    if mirror:
        parts["qualifiers"] = {**(parts["qualifiers"] or {}), "repository_url": mirror.rstrip("/")}
    return str(get_download_url(PackageURL(**parts).to_string()))  # type: ignore[no-untyped-call]


def _host(address: str) -> str:
    """A mirror's address may hold a password, which no message repeats."""
    from urllib.parse import urlsplit

    return urlsplit(address).hostname or address


def _cannot_write(error: OSError) -> CorderError:
    return CorderError(
        f"Cannot write to {cache_folder()}: {error.strerror}. "
        "Make room there, or set CORDER_CACHE to another folder."
    )
