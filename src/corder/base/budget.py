"""Calling a function in a worker process that is killed if it passes a budget of memory or time.

A parser in C cannot be interrupted, and only Linux enforces limits on a process's memory. So the
caller watches the worker, which works alike on every platform and inside any executor.
"""

import gc
import math
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

import psutil
from msgspec import Struct

from corder.base.processes import exit_with, start_child

Result = TypeVar("Result")

# A run makes millions of small records and hardly any cycles, so looking for those is waste.
RARE_COLLECTIONS = (500_000, 50, 100)
# A parser takes at most about 50 MB in this many seconds.
_POLL_SECONDS = 0.02
_IDLE_SECONDS = 300
# A worker that keeps more than this after one call is replaced, so that budgets do not add up.
_MOST_RETAINED = 200_000_000
# The workers already fill the cores.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Budget(Struct, frozen=True):
    """What one call may use."""

    seconds: float = math.inf
    """Of processor time, so that a busy or a sleeping machine costs nothing."""
    memory: float = math.inf
    """Bytes beyond those that the worker held before."""


class Allowance(Struct, frozen=True):
    """What one document may use in one stage. `docs/files.md` states these."""

    seconds: float
    seconds_per_mb: float
    memory: float

    def budget(self, size: int) -> Budget:
        return Budget(self.seconds + self.seconds_per_mb * size / 1e6, self.memory)


READING = Allowance(15, 60, 1e9)
ANALYSING = Allowance(60, 300, 2e9)
OWN_RECOGNISER = Allowance(math.inf, 0, 2e9)
"""A spaCy pipeline may be a hundred times slower than the built-in tagger."""
UNLIMITED = Allowance(math.inf, 0, math.inf)


class OverBudgetError(Exception):
    """The call was stopped. The message is a short reason, which a run counts and lists."""


class WorkerDiedError(Exception):
    """The worker crashed, or something else killed it."""


class WorkerProcess:
    """Serves one call at a time. The process starts on first use, and again after it has died."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._process: psutil.Process | None = None
        self._overrun = ""
        self.is_cancelled = False

    def call(self, budget: Budget, function: Callable[..., Result], *arguments: object) -> Result:
        """The function's result, or its exception. Both must be fit for `pickle`."""
        request = pickle.dumps((function, arguments))
        try:
            requests, replies, process = self._started()
            with self._watching(process, budget):
                requests.write(request)
                requests.flush()
                result, error = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error) as failure:
            self.close()
            raise self._cause() from failure
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def cancel(self) -> None:
        """From another thread: fail the call that is under way, and all later ones."""
        self.is_cancelled = True
        self._kill()

    def close(self) -> None:
        self._kill()
        child, self._child, self._process = self._child, None, None
        if child:
            with suppress(OSError), child:
                child.kill()

    def _started(self) -> tuple[IO[bytes], IO[bytes], psutil.Process]:
        self._overrun = ""
        if self.is_cancelled:
            raise EOFError
        if not self._child or self._child.poll() is not None:
            self.close()
            self._child = start_child(__name__, None, **_ONE_THREAD)
        assert self._child.stdin and self._child.stdout
        # On Windows the child is a launcher, so the worker says who it is.
        self._process = self._process or psutil.Process(pickle.load(self._child.stdout))
        return self._child.stdin, self._child.stdout, self._process

    @contextmanager
    def _watching(self, process: psutil.Process, budget: Budget) -> Iterator[None]:
        before, ended = _usage(process), threading.Event()

        def watch() -> None:
            with suppress(psutil.Error):
                while not self._overrun and not ended.wait(_POLL_SECONDS):
                    self._overrun = _overrun(before, _usage(process), budget)
                if self._overrun:
                    process.kill()

        watchdog = threading.Thread(target=watch, daemon=True)
        watchdog.start()
        try:
            yield
        finally:
            ended.set()
            watchdog.join()
        is_limited = budget.memory < math.inf
        if is_limited and _usage(process).memory - before.memory > _MOST_RETAINED:
            self.close()

    def _cause(self) -> BaseException:
        if self.is_cancelled:
            return KeyboardInterrupt()
        return OverBudgetError(self._overrun) if self._overrun else WorkerDiedError()

    def _kill(self) -> None:
        if process := self._process:
            with suppress(psutil.Error):
                process.kill()


_idle: dict[WorkerProcess, threading.Timer] = {}
_busy: set[WorkerProcess] = set()
_lock = threading.Lock()


@contextmanager
def worker_process() -> Iterator[WorkerProcess]:
    """A worker for the caller alone. Afterwards it waits a few minutes for the next caller."""
    with _lock:
        worker, timer = _idle.popitem() if _idle else (WorkerProcess(), None)
        _busy.add(worker)
    if timer:
        timer.cancel()
    try:
        yield worker
    except BaseException:
        worker.close()
        raise
    finally:
        with _lock:
            _busy.remove(worker)
    if not worker.is_cancelled:
        _keep(worker)


def cancel_calls() -> None:
    """Kill the busy workers, whose callers get `KeyboardInterrupt`."""
    with _lock:
        for worker in _busy:
            worker.cancel()


def _keep(worker: WorkerProcess) -> None:
    with _lock:
        timer = _idle[worker] = threading.Timer(_IDLE_SECONDS, _retire, [worker])
        timer.daemon = True
        timer.start()


def _retire(worker: WorkerProcess) -> None:
    with _lock:
        if _idle.pop(worker, None):
            worker.close()


def _usage(process: psutil.Process) -> Budget:
    times = process.cpu_times()
    return Budget(times.user + times.system, process.memory_info().rss)


def _overrun(before: Budget, now: Budget, budget: Budget) -> str:
    if now.memory - before.memory > budget.memory:
        return "needs too much memory"
    return "takes too long" if now.seconds - before.seconds > budget.seconds else ""


def main(parent: int) -> None:
    """The worker: calls come in on standard input, and results leave on standard output."""
    exit_with(parent)
    gc.set_threshold(*RARE_COLLECTIONS)
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
        # What a library prints must not pass for a result.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        reply: object = os.getpid()
        while True:
            replies.write(pickle.dumps(reply))
            replies.flush()
            reply = None
            reply = _answer(sys.stdin.buffer)


def _answer(requests: IO[bytes]) -> tuple[Any, Exception | None]:
    try:
        function, arguments = pickle.load(requests)
    except EOFError:
        os._exit(0)
    try:
        return function(*arguments), None
    except Exception as error:
        error.add_note(traceback.format_exc())
        return None, error
