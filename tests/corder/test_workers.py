import os

import pytest

from corder.base.errors import CorderError
from corder.pipeline.workers import Workers


def doubling_job(deadly):
    def job(batch):
        if deadly in batch:
            os._exit(1)
        return [2 * item for item in batch]

    return job


def run(job, count, **options):
    results = Workers().run(job, range(count), size=lambda _: 200_000, **options)
    return [value for _, batch in results for value in batch]


def test_results_come_in_order():
    assert run(doubling_job(None), 50) == list(range(0, 100, 2))


def test_an_item_that_kills_its_worker_is_set_aside():
    assert run(doubling_job(2), 6, fatal=lambda item: ["dead"]) == [0, 2, "dead", 6, 8, 10]


def test_a_job_that_cannot_do_without_the_item_fails_clearly():
    with pytest.raises(CorderError, match="keeps dying"):
        run(doubling_job(0), 1)
