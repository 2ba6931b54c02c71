"""Running a job over batches of documents, each within a budget, on any executor."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Generic, Protocol, TypeVar

import loky

from corder.base.budget import (
    Allowance,
    Budget,
    OverBudgetError,
    WorkerDiedError,
    WorkerProcess,
    cancel_calls,
    worker_process,
)
from corder.base.errors import CorderError


class Task(Protocol):
    """The work on one document."""

    @property
    def id(self) -> int: ...

    @property
    def size(self) -> int:
        """The document's bytes, compressed."""


Item = TypeVar("Item", bound=Task)
Result = TypeVar("Result")
Job = Callable[[Sequence[Item]], Result]

_BATCH_BYTES = 400_000
_BATCH_ITEMS = 250
_BATCHES_QUEUED_FOR_A_WORKER = 8
# A worker may be killed for reasons of its own, so one death proves nothing against a document.
_ATTEMPTS = 3
_KEEPS_DYING = "A worker process keeps dying. Free some memory and run again."


@dataclass(frozen=True)
class Done(Generic[Result]):
    """What a batch came to."""

    count: int
    results: list[Result] = field(default_factory=list)
    skipped: dict[int, str] = field(default_factory=dict)
    """The reason for each document that has no part in the results."""


class Workers:
    """Uses the given executor, or else this machine's cores."""

    def __init__(self, executor: Executor | None = None, width: int = 0) -> None:
        self._width = width or loky.cpu_count()  # Unlike os, it heeds a container's quota.
        # Each thread only waits for a worker process.
        self._executor = executor or ThreadPoolExecutor(self._width)

    def warm_up(self) -> None:
        """Start the workers and their imports, without waiting for them."""
        for _ in range(self._width):
            self._executor.submit(_import_jobs)

    def run(
        self, job: Job[Item, Result], items: Iterable[Item], allowance: Allowance
    ) -> Iterator[Done[Result]]:
        """Each batch's outcome, in order, with few batches in memory at a time."""
        window: deque[Future[Done[Result]]] = deque()
        try:
            for batch in batches(items):
                window.append(self._executor.submit(_run_batch, job, batch, allowance))
                if len(window) > _BATCHES_QUEUED_FOR_A_WORKER * self._width:
                    yield window.popleft().result()
            while window:
                yield window.popleft().result()
        except (BrokenExecutor, WorkerDiedError) as error:
            raise CorderError(_KEEPS_DYING) from error
        finally:
            for future in window:
                future.cancel()

    @contextmanager
    def stopping_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            cancel_calls()
            raise


@contextmanager
def open_workers(executor: Executor | str | None) -> Iterator[Workers]:
    """The workers of an executor, or of the Dask scheduler at an address."""
    if not isinstance(executor, str):
        yield Workers(executor)
        return
    address = executor
    try:
        from distributed import Client
    except ImportError as error:
        raise CorderError("A scheduler needs Dask. Install corder's `cluster` extra.") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CorderError(f"No Dask scheduler answers at {address}. Check the address.") from error
    with client:
        if not (threads := sum(client.nthreads().values())):  # type: ignore[no-untyped-call]
            raise CorderError(f"The scheduler at {address} has no workers. Start some first.")
        yield Workers(client.get_executor(pure=False), threads)  # type: ignore[no-untyped-call]


def batches(items: Iterable[Item]) -> Iterator[Sequence[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += item.size
        if total >= _BATCH_BYTES or len(batch) >= _BATCH_ITEMS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _run_batch(job: Job[Item, Result], batch: Sequence[Item], allowance: Allowance) -> Done[Result]:
    """Run a batch within one document's budget. If that is too little, each gets its own."""
    budget = allowance.budget(sum(item.size for item in batch))
    with worker_process() as worker:
        with suppress(OverBudgetError, WorkerDiedError):
            return Done(len(batch), [worker.call(budget, job, batch)])
        done: Done[Result] = Done(len(batch))
        for item in batch:
            try:
                done.results.append(_run_alone(worker, job, item, allowance))
            except OverBudgetError as error:
                done.skipped[item.id] = str(error)
        return done


def _run_alone(
    worker: WorkerProcess, job: Job[Item, Result], item: Item, allowance: Allowance
) -> Result:
    for _ in range(_ATTEMPTS):
        # An empty batch loads the job's models, which no document should pay for.
        worker.call(Budget(), job, [])
        with suppress(WorkerDiedError):
            return worker.call(allowance.budget(item.size), job, [item])
    raise OverBudgetError("crashes the process that works on it")


def _import_jobs() -> None:
    with worker_process() as worker:
        for module in ("corder.extract.jobs", "scipy.sparse"):
            worker.call(Budget(), _import, module)


def _import(module: str) -> None:
    import_module(module)
