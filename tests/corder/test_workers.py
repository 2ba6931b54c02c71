"""Each document has a budget. One that passes it is skipped, and the run goes on."""

import threading
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest

from corder.base.budget import Allowance
from corder.base.errors import CorderError
from corder.pipeline import documents, mentions
from corder.pipeline.workers import Workers
from tests.corder import jobs
from tests.corder.jobs import Task
from tests.projects import graph_contents, own_network

SMALL = Allowance(0.5, 0, 100e6)


@pytest.fixture(autouse=True)
def _workers_find_the_jobs(monkeypatch):
    monkeypatch.setattr("corder.base.budget._idle", {})
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def run(job, count, executor=None):
    batches = list(Workers(executor).run(job, map(Task, range(count)), SMALL))
    values = [value for done in batches for result in done.results for value in result]
    return values, {id: why for done in batches for id, why in done.skipped.items()}


def test_results_come_in_order():
    assert run(partial(jobs.double, None, None), 50) == (list(range(0, 100, 2)), {})


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (jobs.crash, "crashes the process that works on it"),
        (jobs.swell, "needs too much memory"),
        (jobs.spin, "takes too long"),
    ],
)
def test_only_the_document_at_fault_is_skipped(fault, reason):
    assert run(partial(jobs.double, fault, 2), 6) == ([0, 2, 6, 8, 10], {2: reason})


def test_the_budget_holds_on_an_executor_of_the_users():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        outcome = run(partial(jobs.double, jobs.swell, 1), 3, pool)
    assert outcome == ([0, 4], {1: "needs too much memory"})


def test_waiting_costs_nothing():
    assert run(partial(jobs.double, jobs.wait, 0), 1) == ([0], {})


def test_no_document_pays_for_a_model():
    assert run(jobs.double_with_large_model, 3) == ([0, 2, 4], {})


def test_a_job_that_cannot_start_blames_no_document():
    with pytest.raises(CorderError, match="keeps dying"):
        run(jobs.crash, 1)


def test_a_jobs_error_reaches_the_caller():
    with pytest.raises(CorderError, match="No such model"):
        run(jobs.refuse, 1)


def swelling_pdf(operators):
    packer = zlib.compressobj(1)
    million = b"0 0 m 1 1 l S\n" * 1_000_000
    stream = b"".join(packer.compress(million) for _ in range(operators // 3_000_000))
    stream += packer.flush()
    objects = (
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 600 800]>>",
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R>>",
        b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(stream), stream),
    )
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def write_site(folder):
    folder.mkdir()
    text = "Dr. Ida Norvell and Dr. Bo Lund grow thin films at Kestel University."
    (folder / "films.txt").write_text(text, encoding="utf-8")
    return folder


def largest_worker(ended, sizes):
    while not ended.wait(0.02):
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if "corder.base.budget" in " ".join(child.cmdline()):
                    sizes.append(child.memory_info().rss)


def test_a_pdf_that_swells_to_gigabytes_is_skipped(database, tmp_path):
    site = write_site(tmp_path / "site")
    (site / "swelling.pdf").write_bytes(swelling_pdf(30_000_000))
    ended, sizes = threading.Event(), []
    threading.Thread(target=largest_worker, args=(ended, sizes), daemon=True).start()
    with own_network(tmp_path / "lab") as lab:
        summary = lab.build(site)
    ended.set()
    assert [(s.reason, s.keys) for s in summary.skipped] == [
        ("needs too much memory", ("swelling.pdf",))
    ]
    assert summary.documents == 1
    assert 0.5e9 < max(sizes) < 1.5e9


@pytest.mark.parametrize("stage", [documents, mentions], ids=["survey", "matching"])
def test_a_page_skipped_in_a_later_stage_leaves_no_trace(database, tmp_path, monkeypatch, stage):
    site = write_site(tmp_path / "site")
    (site / "list.txt").write_text("Dr. Mia Orr knows Dr. Ida Norvell.", encoding="utf-8")
    with own_network(tmp_path / "lab") as lab:
        lab.build(site)
        lines = (f"Dr. Mia Orr met Dr. Eli Sand, Dr. Bo Lund {n} times." for n in range(60_000))
        (site / "list.txt").write_text("\n\n".join(lines), encoding="utf-8")
        with monkeypatch.context() as patched:
            patched.setattr(stage, "ANALYSING", Allowance(0.15, 0, 2e9))
            summary = lab.refresh()
        assert [(s.reason, s.keys) for s in summary.skipped] == [("takes too long", ("list.txt",))]
        skipping = graph_contents(database)
        (site / "list.txt").unlink()
        (lab.project.home / "cache.sqlite").unlink()
        lab.refresh()
    assert skipping == graph_contents(database)
