"""A web site as a source."""

from collections.abc import Collection
from pathlib import Path
from urllib.parse import urlsplit

from corder.base.errors import CorderError
from corder.base.progress import Advance
from corder.base.project import Project
from corder.base.urls import address_of, is_url
from corder.crawler.safeguards import check_not_one_page
from corder.crawler.staging import Staging
from corder.crawler.web.launch import crawl_into
from corder.crawler.web.messages import Coverage, Plan


class Site:
    def __init__(self, project: Project, name: str) -> None:
        self._name = name

    @staticmethod
    def accepts(name: str) -> bool:
        return is_url(name)

    def recorded(self, must_exist: bool) -> str:
        return self._name

    def label(self) -> str:
        return urlsplit(self._name).hostname or "a site"

    def start(self) -> str:
        if "@" in self._name.split("/")[2]:
            raise CorderError(
                "A source's address holds a user name or password, which would be stored with it. "
                "Remove it, and name environment variables under [[crawl.logins]] instead."
            )
        if start := address_of(self._name):
            return start
        raise CorderError(f"{self._name} is not a valid address. Write it as https://lab.example/.")

    def stage(
        self, staging: Staging, plan: Plan, own_files: Collection[Path], advance: Advance
    ) -> Coverage | None:
        coverage = crawl_into(staging, plan, advance)
        check_not_one_page(staging.source, staging.stored, staging.result())
        return coverage
