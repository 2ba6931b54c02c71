"""A real git repository that a test can add commits to."""

import os
import subprocess

from tests.crawler.fixtures import write

IDA, BO = "Ida Norvell <ida@lab.example>", "Bo Lund <bo@lab.example>"


class Repository:
    def __init__(self, folder):
        self.folder, self.source, self._commits = folder, f"git+{folder}", 0
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *words):
        identity = ("-c", "user.name=Tester", "-c", "user.email=tester@lab.example")
        command = ["git", "-C", str(self.folder), *identity, *words]
        isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(
            command, check=True, capture_output=True, text=True, env=isolated
        ).stdout

    def commit(self, message, author=IDA, paths=("notes.c",), files=None):
        self._commits += 1
        write(self.folder, files or dict.fromkeys(paths, str(self._commits)))
        self.git("add", "-A")
        date = f"{2020 + self._commits // 12}-{self._commits % 12 + 1:02}-01T12:00:00Z"
        self.git("commit", "-m", message, "--author", author, "--date", date)
        return self.git("rev-parse", "HEAD").strip()
