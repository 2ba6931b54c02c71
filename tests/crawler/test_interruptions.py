"""A run that is stopped leaves no process behind, and the next one carries on."""

import signal
import subprocess
import sys
import threading
from collections import Counter

import psutil
import pytest

from corder.base.workspace import open_workspace
from corder.crawler import store
from corder.crawler.documents import Fetched
from corder.crawler.staging import Staging
from corder.crawler.store import Origin
from tests.crawler.fixtures import page, wait_until, word

RUN = """
import signal, sys
from pathlib import Path
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.crawler.collect import collect
signal.signal(signal.SIGINT, signal.default_int_handler)
collect(Project(Path(sys.argv[1])), Settings(sources=(sys.argv[2],)), Progress())
"""
FIRST_LEVEL = [f"/{word(n)}" for n in range(20)]


def interrupt(site, collector, stop):
    """Stop a run while it waits for the last page, and return what it said."""
    reached, released = threading.Event(), threading.Event()

    def last(_request):
        reached.set()
        released.wait(60)
        return page("Last")

    site.pages = {path: page(f"About {path[1:]}", "/last") for path in FIRST_LEVEL}
    site.pages |= {"/": page("Home", *FIRST_LEVEL), "/last": last}
    command = [sys.executable, "-c", RUN, collector.project.folder, site.url]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert reached.wait(60)
            wait_until(lambda: collector.count("staged") > len(FIRST_LEVEL))
            (child,) = psutil.Process(run.pid).children()
            stop(run, child)
            said = run.communicate(timeout=20)[1]
            wait_until(lambda: has_ended(child))
        finally:
            released.set()
            run.kill()
    assert collector.documents(site.url) == {}
    return said


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        (lambda run, child: run.send_signal(signal.SIGINT), "KeyboardInterrupt"),
        (lambda run, child: child.kill(), "Run again to resume"),
    ],
)
def test_the_next_run_does_not_fetch_the_same_pages_again(site, collector, stop, message):
    site.etags = False
    assert message in interrupt(site, collector, stop)
    assert collector.run(site.url).added == len(FIRST_LEVEL) + 2
    assert all(site.asked(path) == [200] for path in FIRST_LEVEL)


def test_after_a_kill_only_changed_pages_are_sent_again(site, collector):
    interrupt(site, collector, lambda run, child: run.kill())
    site.pages["/a"] = page("Edited meanwhile")
    site.log.clear()
    collector.run(site.url)
    assert Counter(site.asked(path)[0] for path in FIRST_LEVEL) == {304: 19, 200: 1}
    documents = collector.documents(site.url)
    assert b"Edited meanwhile" in documents[f"{site.url}a"].body
    assert b"About b" in documents[f"{site.url}b"].body


def test_an_outage_met_by_an_interrupted_run_is_not_resumed(collector):
    with open_workspace(collector.project) as workspace:
        first = Staging(workspace, "site")
        for text_fingerprint, name in enumerate("abc", 1):
            first.put(
                Origin(name, text_fingerprint=text_fingerprint),
                [Fetched(name, "text/html", name.encode())],
            )
        store.write_difference(workspace, "site", first.stored, first.result())
        interrupted = Staging(workspace, "site")
        for name, text_fingerprint, body in [
            ("a", 4, b"Edited"),
            ("b", 5, b"Down"),
            ("c", 5, b"Down"),
        ]:
            interrupted.put_durably(
                Origin(name, text_fingerprint=text_fingerprint), [Fetched(name, "text/html", body)]
            )
        assert Staging(workspace, "site").just_fetched() == {"a"}
