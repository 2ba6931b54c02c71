"""Running a job over batches of records, in a process pool or on any other executor."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TypeVar

import loky
import psutil

from corder.base.errors import CorderError

Item = TypeVar("Item")
Result = TypeVar("Result")
Job = Callable[[Sequence[Item]], Result]

_BATCH_BYTES = 400_000
_BATCH_ITEMS = 250
# The workers already fill the cores.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A user's file in the current folder must not pass for a library.
_ENVIRONMENT = {**_ONE_THREAD, "PYTHONSAFEPATH": "1"}
# A run makes millions of small records and hardly any cycles, so looking for those is waste.
RARE_COLLECTIONS = (500_000, 50, 100)


class Workers:
    """Uses the given executor, or else a pool of this machine's cores, started on first use."""

    def __init__(self, executor: Executor | None = None, width: int = 0) -> None:
        self._executor = executor
        self._width = width or loky.cpu_count()

    def warm_up(self) -> None:
        """Start the workers and their imports, without waiting for them."""
        for _ in range(self._width):
            self._pool().submit(_import_jobs)

    def run(
        self,
        job: Job[Item, Result],
        items: Iterable[Item],
        size: Callable[[Item], int],
        fatal: Callable[[Item], Result] | None = None,
    ) -> Iterator[tuple[int, Result]]:
        """Each batch's length and result, in order, with few batches in memory at a time.

        `fatal` stands in for the result of an item that kills its worker.
        """
        window: deque[tuple[Sequence[Item], Future[Result]]] = deque()
        for batch in _batches(items, size):
            window.append((batch, self._submit(job, batch)))
            if len(window) > 8 * self._width:
                yield from self._results(job, *window.popleft(), fatal)
        while window:
            yield from self._results(job, *window.popleft(), fatal)

    def _results(
        self,
        job: Job[Item, Result],
        batch: Sequence[Item],
        future: Future[Result],
        fatal: Callable[[Item], Result] | None,
    ) -> Iterator[tuple[int, Result]]:
        # A death fails every batch in the pool, so each gets two more chances.
        for _ in range(2):
            if isinstance(future.exception(), BrokenExecutor):
                future = self._submit(job, batch)
        if isinstance(future.exception(), BrokenExecutor):
            yield from self._narrow(job, batch, fatal)
        else:
            yield len(batch), future.result()

    def _narrow(
        self, job: Job[Item, Result], batch: Sequence[Item], fatal: Callable[[Item], Result] | None
    ) -> Iterator[tuple[int, Result]]:
        if len(batch) > 1:
            for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
                yield from self._results(job, half, self._submit(job, half), fatal)
        elif fatal:
            yield 1, fatal(batch[0])
        else:
            raise CorderError("A worker process keeps dying. Free some memory and run again.")

    def _submit(self, job: Job[Item, Result], batch: Sequence[Item]) -> Future[Result]:
        try:
            return self._pool().submit(job, batch)
        except BrokenExecutor as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def _pool(self) -> Executor:
        # Unlike the standard pool, loky's needs no `__main__` guard in the caller's script, and
        # replaces itself after a worker dies.
        return self._executor or loky.get_reusable_executor(
            self._width, timeout=300, initializer=_serve, initargs=(os.getpid(),), env=_ENVIRONMENT
        )

    @contextmanager
    def stopping_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            if not self._executor:
                self._pool().shutdown(kill_workers=True)  # type: ignore[call-arg]
            raise


@contextmanager
def open_workers(executor: Executor | str | None) -> Iterator[Workers]:
    """A text is the address of a Dask scheduler that the user runs."""
    if not isinstance(executor, str):
        yield Workers(executor)
        return
    address = executor
    try:
        from distributed import Client
    except ImportError as error:
        raise CorderError("--scheduler needs Dask. Install corder's `cluster` extra.") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CorderError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        if not (threads := sum(client.nthreads().values())):  # type: ignore[no-untyped-call]
            raise CorderError(f"The scheduler at {address} has no workers. Start some first.")
        yield Workers(client.get_executor(pure=False), threads)  # type: ignore[no-untyped-call]


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[Sequence[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= _BATCH_BYTES or len(batch) >= _BATCH_ITEMS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*RARE_COLLECTIONS)
    # The parent waits for our exit, and there is nothing worth tidying up.
    atexit.register(os._exit, 0)

    def watch() -> None:
        with suppress(psutil.Error):
            while os.getppid() == parent and psutil.Process(parent).is_running():
                threading.Event().wait(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _import_jobs() -> None:
    import_module("corder.extract.jobs")
