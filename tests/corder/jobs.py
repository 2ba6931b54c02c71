"""Jobs for `test_workers`, in a module that a worker process can import."""

import os
import time
from functools import cache

from msgspec import Struct

from corder.base.errors import CorderError


class Task(Struct):
    id: int
    size: int = 200_000


def double(fault, faulty, batch):
    if faulty in [task.id for task in batch]:
        fault()
    return [2 * task.id for task in batch]


def double_with_large_model(batch):
    _model()
    return double(None, None, batch)


@cache
def _model():
    model = b"x" * 150_000_000
    time.sleep(0.1)
    return model


def crash(*_):
    os._exit(1)


def swell():
    held = [b"x" * 10_000_000 for _ in range(30)]
    time.sleep(10)
    return held


def spin():
    # In C, without letting another thread run.
    sum(range(10**12))


def wait():
    time.sleep(0.8)


def refuse(_):
    raise CorderError("No such model.")
