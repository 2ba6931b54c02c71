"""A git repository's history as a source. Git itself reads it, `.mailmap` included."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from corder.base.errors import CorderError
from corder.base.files import expanded
from corder.base.packing import fingerprint
from corder.base.progress import Advance
from corder.base.project import Project
from corder.base.tls import write_authorities
from corder.base.urls import is_url
from corder.base.workspace import transaction
from corder.crawler.readers.commits import LOG_FORMAT, Commit, as_record, contacts, parse_log
from corder.crawler.staging import Staging
from corder.crawler.store import Origin
from corder.crawler.web.launch import crawl_into
from corder.crawler.web.messages import Coverage, Plan

PREFIX = "git+"

_CLONED_HEAD = "refs/corder/head"
_COMMITS_AT_ONCE = 1000
# Part of each stamp. Raise it when the rules for storing a commit change.
_RULES = 1
_REMOTE = re.compile(
    r"(?:https?://(?:[^/]*@)?|ssh://git@|git@)([^/:@]+(?::\d+(?=/))?)[/:](.+?)(?:\.git)?/?"
)
_SETTINGS = ("core.quotePath=false", "log.showSignature=false", "i18n.logOutputEncoding=UTF-8")


class History:
    def __init__(self, project: Project, name: str) -> None:
        self._project, self._name, self._place = project, name, name.removeprefix(PREFIX)
        self._is_remote = is_url(self._place)
        self._head = _CLONED_HEAD if self._is_remote else "HEAD"

    @staticmethod
    def accepts(name: str) -> bool:
        return name.startswith(PREFIX)

    def recorded(self, must_exist: bool) -> str:
        if self._is_remote:
            if "@" in urlsplit(self._place).netloc:
                raise CorderError(
                    "A source's address holds a user name or password, which would be stored with "
                    "it. Remove it, and let git's credential helper supply it."
                )
            return self._name
        if must_exist and not (self._place and Path(expanded(self._place)).is_dir()):
            raise CorderError(
                f"There is no folder “{self._place}”. After {PREFIX} give a repository's folder, "
                "or an address that starts with https://."
            )
        return PREFIX + self._project.recorded(self._place)

    def label(self) -> str:
        return f"the history of {self._short_name()}"

    def start(self) -> str:
        return ""

    def stage(
        self, staging: Staging, plan: Plan, own_files: Collection[Path], advance: Advance
    ) -> Coverage | None:
        if self._is_remote:
            self._fetch(plan)
        elif self._git("rev-parse", "--show-prefix").strip():
            raise CorderError(f"{self._place} is inside a repository. Give its top folder.")
        commits = self._git("rev-list", "--no-merges", self._head, "--").split()
        address = self._commit_address()
        stamp, stored = self._stamp(address), staging.stored.origins
        for gone in {name for name in stored if not is_url(name)}.difference(commits):
            staging.drop(gone)
        new = [id for id in commits if id not in stored or stored[id].stamp != stamp]
        for batch, names in self._read(new):
            with transaction(staging.workspace):
                for commit in batch:
                    record = as_record(commit, names, self._short_name(), address + commit.id)
                    staging.put(Origin(commit.id, stamp), [record.as_fetched()] if record else [])
            advance(len(batch))
        return crawl_into(staging, plan, advance)  # The homepages of listed people.

    def _read(self, ids: Sequence[str]) -> Iterator[tuple[list[Commit], dict[str, str]]]:
        """Batches of commits, each with what `.mailmap` makes of the people in its trailers."""

        def read(start: int) -> tuple[list[Commit], dict[str, str]]:
            options = ("--no-walk=unsorted", "--stdin", "--name-only", "--no-renames", "--root")
            asked = ids[start : start + _COMMITS_AT_ONCE]
            commits = parse_log(self._git("log", *options, f"--format={LOG_FORMAT}", lines=asked))
            named = sorted({contact for commit in commits for contact in contacts(commit)})
            mapped = self._git("check-mailmap", "--stdin", lines=named) if named else ""
            return commits, dict(zip(named, mapped.split("\n"), strict=False))

        with ThreadPoolExecutor(2) as pool:
            yield from pool.map(read, range(0, len(ids), _COMMITS_AT_ONCE))

    def _stamp(self, address: str) -> str:
        """A text that changes with whatever else a commit's record is made from."""
        file = self._folder() / ".mailmap"
        committed = self._git("ls-tree", self._head, ".mailmap")
        edited = fingerprint(file.read_bytes()) if file.is_file() else 0
        return f"{_RULES} {fingerprint(f'{address} {committed} {edited}'):x}"

    def _commit_address(self) -> str:
        """What a commit's id is added to: its page at GitHub, GitLab and their like."""
        origin = self._git("config", "--default=", "--get", "remote.origin.url").strip()
        if found := _REMOTE.fullmatch(origin):
            scheme = "http" if origin.startswith("http:") else "https"
            return f"{scheme}://{found[1]}/{found[2]}/commit/"
        return f"{PREFIX}{self._folder().resolve().as_uri()}#"

    def _fetch(self, plan: Plan) -> None:
        """Bring the project's own copy up to date.

        It is a full copy, because a partial one from a plain web server starts fetches without end.
        """
        folder, crawl = self._folder(), plan.settings
        settings = ["http.lowSpeedLimit=1", f"http.lowSpeedTime={max(int(crawl.timeout), 1)}"]
        settings += [f"http.proxy={crawl.proxy}"] * bool(crawl.proxy)
        if crawl.ca_file:
            settings.append(f"http.sslCAInfo={write_authorities(self._project, crawl.ca_file)}")
        folder.mkdir(parents=True, exist_ok=True)
        self._git("init", "--bare", "--quiet")
        self._git("config", "remote.origin.url", self._place)
        self._git(
            "fetch", "--quiet", "--no-tags", "origin", f"+HEAD:{_CLONED_HEAD}", settings=settings
        )

    def _folder(self) -> Path:
        if self._is_remote:
            return _clone(self._project, self._name)
        return self._project.resolve(self._place)

    def _short_name(self) -> str:
        path = urlsplit(self._place).path if self._is_remote else str(self._folder())
        return os.path.basename(os.path.normpath(path)).removesuffix(".git") or "repository"  # noqa: PTH119

    def _git(self, *words: str, lines: Sequence[str] = (), settings: Sequence[str] = ()) -> str:
        every = (*_SETTINGS, f"mailmap.blob={self._head}:.mailmap", *settings)
        command = ["git", "-C", str(self._folder()), *(w for one in every for w in ("-c", one))]
        # A hook or a scheduler may have left variables that point git at another repository.
        variables = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
        variables["GIT_TERMINAL_PROMPT"] = "0"
        given = "\n".join([*lines, ""]).encode(errors="replace")
        try:
            done = subprocess.run(
                [*command, *words], input=given, capture_output=True, env=variables, check=False
            )
        except FileNotFoundError as error:
            raise CorderError(f"Reading {self._name} needs git. Install it.") from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise CorderError(
                f"Cannot read the history of {self._place}. Git says: {said[:500]}\n"
                "Check that it is a repository with commits, and that you may read it."
            )
        return done.stdout.decode(errors="replace")


def remove_clone(project: Project, source: str) -> None:
    shutil.rmtree(_clone(project, source), ignore_errors=True)


def _clone(project: Project, source: str) -> Path:
    return project.home / "git" / f"{fingerprint(source):x}"
