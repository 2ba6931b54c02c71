"""Runs that nobody watches: under a scheduler, interrupted, killed, or on a cluster."""

import configparser
import json
import random
import shlex
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

from tests.crawler.fixtures import Reply, page, scripted_site, word
from tests.kills import kill_and_recover
from tests.neo4j import empty
from tests.projects import command, corder, corder_json, graph_contents, own_network, write_records
from tests.random_site import RandomSite
from tests.sites import serve

EXAMPLES = Path(__file__).parents[2] / "examples" / "scheduling"


@pytest.fixture
def lab(tmp_path, database):
    notes = [{"text": "Dr. Ida Norvell thanked Dr. Tomas Brekke."}]
    with own_network(tmp_path / "lab", '[report]\nfile = "report.md"') as network:
        network.build(write_records(tmp_path / "notes.jsonl", notes))
        yield network


def run_example(line, lab):
    ours = {"/opt/corder/bin/corder": Path(sys.executable).with_name("corder")}
    ours["/srv/corder"] = lab.project.folder
    words = [ours.get(word, word) for word in shlex.split(line)]
    return subprocess.run(
        words, capture_output=True, text=True, check=True, stdin=subprocess.DEVNULL
    )


def test_the_crontabs_command_is_silent_and_writes_the_report_again(lab):
    (report := lab.project.folder / "report.md").unlink()
    done = run_example((EXAMPLES / "crontab").read_text().splitlines()[-1].split(None, 5)[5], lab)
    assert done.stdout == done.stderr == ""
    assert report.exists()


def test_the_services_command_prints_a_summary(lab):
    unit = configparser.ConfigParser()
    unit.read(EXAMPLES / "corder.service")
    assert json.loads(run_example(unit["Service"]["ExecStart"], lab).stdout)["documents"] == 1


def test_refreshing_at_intervals_outlasts_a_failed_run(lab, tmp_path):
    (tmp_path / "notes.jsonl").rename(tmp_path / "away")
    words = command(lab.project.folder, "refresh", "--every", "0.3s", "--format", "json")
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as loop:
        assert loop.stderr.readline().startswith("Error")
        (tmp_path / "away").rename(tmp_path / "notes.jsonl")
        assert loop.stdout.readline() == "{\n"
        loop.kill()


def test_a_refresh_in_which_much_failed_publishes_the_rest_and_fails(tmp_path, database):
    paths, folder = [f"/{word(n)}" for n in range(8)], tmp_path / "lab"
    with scripted_site() as site, own_network(folder) as network:
        site.pages = {path: page(f"Dr. Ida Norvell wrote about {path[1:]}.") for path in paths}
        site.pages["/"] = page("Home", *paths)
        network.build(site.url)
        site.pages["/a"] = Reply(status=403)
        assert corder(folder, "refresh").stderr.startswith("Warning: 1 of the 9 documents")

        site.pages = dict.fromkeys(paths, Reply(status=500))
        site.pages["/"] = page("We welcome Dr. Lucia Ferrante.", *paths)
        done = corder(folder, "refresh", "--format", "json", code=5)
        assert done.stderr.startswith("Error: 8 of the 9 documents") and "HTTP 500" in done.stderr
        assert json.loads(done.stdout)["sources"][0]["kept"] == 8
        people = database.read("MATCH (p:Person) RETURN p.name AS name ORDER BY name")
        assert [person["name"] for person in people] == ["Ida Norvell", "Lucia Ferrante"]
        last = corder_json(folder, "status")["last_run"]
        assert last["outcome"] == "failed" and last["message"].startswith("8 of the 9")

        site.pages |= dict.fromkeys(paths, Reply(status=403))
        words = command(folder, "refresh", "--every", "0.1s")
        with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as loop:
            lines = [loop.stderr.readline() for _ in range(2)]
            loop.kill()
        assert all(line.startswith("Error: 8 of the 9") for line in lines)


def test_ctrl_c_leaves_no_process_behind(tmp_path):
    asked, released = threading.Event(), threading.Event()

    class Stalling(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.set()
            released.wait(60)

    with serve(Stalling) as url:
        # If the tests run as a background job, the command would inherit an ignored SIGINT.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        run = psutil.Popen(command(tmp_path, "build", url), stderr=subprocess.PIPE, text=True)
        signal.signal(signal.SIGINT, inherited)
        assert asked.wait(60)
        children = run.children()
        run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=30)[1]
        released.set()
    assert run.returncode == 130
    _, alive = psutil.wait_procs(children, timeout=10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_full_disk_loses_nothing(lab, tmp_path, database):
    before = graph_contents(database)
    site = RandomSite(tmp_path / "site", random.Random(1), pages=150)
    limited = ["bash", "-c", 'ulimit -f 64; exec "$@"', "-"]
    words = command(lab.project.folder, "build", site.folder)
    done = subprocess.run([*limited, *words], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "space" in done.stderr and "Traceback" not in done.stderr
    assert graph_contents(database) == before
    assert lab.build(site.folder).documents == 151


def test_a_killed_run_is_put_right_by_the_next(tmp_path):
    outcomes = dict(kill_and_recover(tmp_path, 3, seed=1, victims=("corder", "corder", "neo4j")))
    assert outcomes and all(outcomes.values()), outcomes


def test_a_cluster_gives_the_same_network_even_when_a_worker_dies(tmp_path, database):
    site = RandomSite(tmp_path / "site", random.Random(3), pages=600)
    own_network(tmp_path / "local").build(site.folder)
    local = graph_contents(database)
    empty(database)
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        killed = []

        def kill_a_busy_worker():
            while not killed and cluster.scheduler:
                for worker in list(cluster.scheduler.workers.values()):
                    if worker.processing and not killed:
                        killed.append(cluster.workers[worker.name].pid)
                        psutil.Process(killed[0]).kill()
                time.sleep(0.005)

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        own_network(tmp_path / "shared").build(site.folder, executor=cluster.scheduler_address)
    assert killed
    assert graph_contents(database) == local
