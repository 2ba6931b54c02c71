"""Kill runs at random moments, and check that the next run equals a clean build.

The tests do this a few times. For more: python -m tests.kills 50
"""

import random
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from corder import Network
from tests.neo4j import empty
from tests.projects import command, corder, graph_contents
from tests.random_site import RandomSite
from tests.sites import serve_folder


def kill_and_recover(scratch, times, seed, victims=("corder", "corder", "corder", "neo4j")):
    """Each round changes the site, kills a build or a refresh, and runs it again."""
    rng = random.Random(seed)
    site = RandomSite(scratch / "site", rng, pages=30)
    with serve_folder(site.folder) as url, Network(scratch / "lab") as lab:
        try:
            lab.db.start()
            seconds = {"build": _run(lab, "build", url)}
            site.change(5)
            seconds["refresh"] = _run(lab, "refresh")
            killed = 0
            while killed < times:
                site.change(rng.randint(2, 6))
                words = rng.choice([("build", url), ("refresh", "--confirm-deletions")])
                if words[0] == "build":
                    _forget_everything(lab)
                victim, moment = (
                    victims[killed % len(victims)],
                    rng.uniform(0.1, 1) * seconds[words[0]],
                )
                if not _kill(lab, words, victim, moment):
                    seconds[words[0]] *= 0.8
                    continue
                killed += 1
                lab.db.start()
                _run(lab, *words)
                recovered = _contents(lab)
                _forget_everything(lab)
                lab.build(url)
                yield f"{victim} at {moment:.1f} s of a {words[0]}", recovered == _contents(lab)
        finally:
            lab.db.stop()


def _run(lab, *words):
    started = time.monotonic()
    corder(lab.project.folder, *words)
    return time.monotonic() - started


def _kill(lab, words, victim, moment):
    """Whether the run was still going at that moment."""
    run = psutil.Popen(command(lab.project.folder, *words), stderr=subprocess.DEVNULL)
    with suppress(psutil.TimeoutExpired):
        run.wait(moment)
        return False
    helpers = [child for child in run.children() if "keeper" not in " ".join(_words_of(child))]
    (run if victim == "corder" else _java(lab)).kill()
    run.wait(120)
    _, alive = psutil.wait_procs(helpers, timeout=10)
    assert not [child for child in alive if _words_of(child)], "a process was left behind"
    return True


def _words_of(process):
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def _java(lab):
    mark = str(lab.project.home)
    servers = (p for p in psutil.process_iter(["name"]) if p.info["name"] in ("java", "java.exe"))
    return next(server for server in servers if mark in " ".join(_words_of(server)))


def _forget_everything(lab):
    """A new project, but for its running server."""
    with closing(lab.db.connect()) as connection:
        empty(connection)
    for file in (lab.project.settings_file, *lab.project.home.glob("*.sqlite*")):
        file.unlink()


def _contents(lab):
    with closing(lab.db.connect()) as connection:
        return graph_contents(connection), lab.entities()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        outcomes = []
        for what, equal in kill_and_recover(Path(folder), int(sys.argv[1]), seed=2):
            outcomes.append(equal)
            print(len(outcomes), what, "recovered" if equal else "DIFFERS", flush=True)
    sys.exit(not all(outcomes))
