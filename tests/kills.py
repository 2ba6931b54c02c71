"""Kill runs at random moments, and check that the next run equals a clean build.

What a user has added to the graph must be there too, whole and once.

The tests do this a few times. For more: python -m tests.kills 50
"""

import random
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from corder import Network
from tests.neo4j import ADDITIONS, empty, whole_graph
from tests.projects import command, corder, graph_contents
from tests.random_site import RandomSite
from tests.sites import serve_folder

KINDS = ("build", "refresh", "restore")
ANCHOR = "Dr. Aaron Abbey works with Dr. Abel Acker. Dr. Abel Acker thanked Dr. Aaron Abbey."
"""Two people who stay whatever the site does. Their ids come first, so they get the additions."""
OWN_NODES = """
    UNWIND range(1, 1500) AS number
    CREATE (:Desk {number: number})-[:HAS]->(:Chair)
"""
"""Enough for a restore to take a while. The chairs differ only in their ties."""


def kill_and_recover(scratch, times, seed, victims=("corder", "corder", "corder", "neo4j")):
    """Each round changes the site, kills a run and runs it again.

    The run is a first build, a refresh, or the refresh that restores a lost store.
    """
    rng = random.Random(seed)
    site = RandomSite(scratch / "site", rng, pages=30)
    (anchor := scratch / "anchor.txt").write_text(ANCHOR, encoding="utf-8")
    with serve_folder(site.folder) as url, Network(scratch / "lab") as lab:
        build, refresh = ("build", url, anchor), ("refresh", "--confirm-deletions")
        try:
            lab.db.start()
            seconds = {"build": _run(lab, *build), "restore": 2.0}
            site.change(5)
            seconds["refresh"] = _run(lab, *refresh)
            killed = 0
            while killed < times:
                site.change(rng.randint(2, 6))
                kind, victim = KINDS[killed % len(KINDS)], victims[killed % len(victims)]
                words = build if kind == "build" else refresh
                moment = rng.uniform(0.1, 1) * seconds[kind]
                _prepare(lab, kind)
                if not _kill(lab, words, victim, moment, from_publishing=kind == "restore"):
                    seconds[kind] *= 0.8
                    continue
                killed += 1
                lab.db.start()
                _run(lab, *words)
                if kind == "build":
                    _write(lab, ADDITIONS)
                recovered = _contents(lab)
                _forget_everything(lab)
                lab.build(url, anchor)
                _write(lab, OWN_NODES, ADDITIONS)
                yield f"{victim} at {moment:.1f} s of a {kind}", recovered == _contents(lab)
        finally:
            lab.db.stop()


def _prepare(lab, kind):
    """The round before has left a network, with additions that no run has seen."""
    if kind == "build":
        _forget_everything(lab)
        _write(lab, OWN_NODES)
    elif kind == "restore":
        lab.db.stop()
        shutil.rmtree(lab.project.home / "neo4j" / "data")
        lab.db.start()


def _write(lab, *statements):
    with closing(lab.db.connect()) as connection:
        for statement in statements:
            connection.run(statement, write=True)


def _run(lab, *words):
    started = time.monotonic()
    corder(lab.project.folder, *words)
    return time.monotonic() - started


def _kill(lab, words, victim, moment, from_publishing):
    """Whether the run was still going at that moment."""
    run = psutil.Popen(command(lab.project.folder, *words), stderr=subprocess.DEVNULL)
    if from_publishing:
        _wait_for_publishing(lab, run)
    with suppress(psutil.TimeoutExpired):
        run.wait(moment)
        return False
    helpers = [child for child in run.children() if "supervisor" not in " ".join(_words_of(child))]
    (run if victim == "corder" else _java(lab)).kill()
    run.wait(120)
    _, alive = psutil.wait_procs(helpers, timeout=10)
    assert not [child for child in alive if _words_of(child)], "a process was left behind"
    return True


def _wait_for_publishing(lab, run):
    with closing(lab.db.connect()) as connection:
        while run.poll() is None and not connection.read("MATCH (n:Network) RETURN n"):
            time.sleep(0.05)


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
        return graph_contents(connection), whole_graph(connection), lab.entities()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        outcomes = []
        for what, equal in kill_and_recover(Path(folder), int(sys.argv[1]), seed=2):
            outcomes.append(equal)
            print(len(outcomes), what, "recovered" if equal else "DIFFERS", flush=True)
    sys.exit(not all(outcomes))
