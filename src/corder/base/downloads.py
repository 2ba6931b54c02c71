"""What pip cannot install: fetched once into the user's cache folder, against a SHA-256.

The libraries are imported only when something is missing, so that a warm start stays quick.
"""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from msgspec import Struct
from platformdirs import user_cache_path

from corder.base.errors import CorderError
from corder.base.files import expanded
from corder.base.progress import Progress
from corder.base.project import Project

PARALLEL_DOWNLOADS = 8
_fetching_model = Lock()


class Download(Struct, frozen=True):
    package_url: str
    sha256: str

    @property
    def path(self) -> Path:
        """The file's place in the cache, named by content so that one which exists is right."""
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
    return expanded(chosen).absolute() if chosen else user_cache_path("corder")


def fetch(
    what: str, downloads: Sequence[Download], progress: Progress, project: Project | None = None
) -> list[Path]:
    """The files' paths. Those missing come by the project's mirrors, proxy and authorities.

    A file appears under its name only when it is whole and checked, so two processes may do this
    at once, and an interrupted run keeps what it had finished.
    """
    try:
        if missing := [download for download in downloads if not download.path.exists()]:
            missing[0].path.parent.mkdir(parents=True, exist_ok=True)
            _download(what, missing, progress, project)
    except OSError as error:
        raise _cannot_write(error) from error
    return [download.path for download in downloads]


def spacy_model(progress: Progress, project: Project | None = None) -> str:
    """spaCy's small English pipeline, as a name or a path that `spacy.load` takes."""
    if find_spec("en_core_web_sm"):
        return "en_core_web_sm"
    return str(cached_spacy_model(progress, project))


def cached_spacy_model(progress: Progress, project: Project | None) -> Path:
    """The pipeline's folder in the cache, downloaded and unpacked if need be."""
    model = cache_folder() / "en_core_web_sm-3.8.0"
    with _fetching_model:
        if not model.exists():
            (package,) = fetch("spaCy's English model", [SPACY_MODEL], progress, project)
            _unpack_model(package, model)
    return model


def _download(
    what: str, downloads: Sequence[Download], progress: Progress, project: Project | None
) -> None:
    # Unlike an executor's, this pool's threads do not hold up an interrupted program.
    from multiprocessing.pool import ThreadPool

    from corder.base.downloader import open_downloader

    def save(download: Download) -> None:
        downloader.save(what, download.package_url, download.sha256, download.path)

    with (
        open_downloader(project) as downloader,
        ThreadPool(PARALLEL_DOWNLOADS) as pool,
        progress.task(f"Downloading {what}", len(downloads)) as advance,
    ):
        for _ in pool.imap_unordered(save, downloads):
            advance(1)


def _unpack_model(package: Path, model: Path) -> None:
    from conda_package_streaming.extract import extract_stream
    from conda_package_streaming.package_streaming import stream_conda_component

    from corder.base.downloader import address_of

    # The parts of a conda package are found by the name under which it was published.
    published_name = address_of(SPACY_MODEL.package_url).rpartition("/")[2]
    try:
        with TemporaryDirectory(dir=model.parent) as draft, package.open("rb") as file:
            extract_stream(stream_conda_component(published_name, file), draft)
            Path(draft, "site-packages", "en_core_web_sm", model.name).rename(model)
    except OSError as error:
        if not model.exists():  # Otherwise another process was quicker.
            raise _cannot_write(error) from error


def _cannot_write(error: OSError) -> CorderError:
    return CorderError(
        f"Cannot write to {cache_folder()}: {error.strerror}. Make room there, or set CORDER_CACHE "
        "to another folder. If it is read-only, fill it again with `corder download`."
    )
