"""How work runs: threads, Ctrl-C and forks."""

import functools
import operator
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from toolkit._util.arrays import A
from toolkit._util.checks import check_integer
from toolkit._util.progress import with_progress
from toolkit.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

THREADED_FROM = 200_000
"""Steps of work below which starting threads costs more than it saves."""

_LONGEST_CHUNK = 50_000_000  # steps: a fraction of a second, so that Ctrl-C is heard
_threads: int | None = None


class _Worker(threading.local):
    abandoned: threading.Event | None = None  # None outside the threads of `in_parallel`


_worker = _Worker()


def set_threads(count: int | None) -> None:
    """Set how many threads the toolkit uses. Results do not depend on it.

    None restores the default: the variable `TOOLKIT_THREADS`, or else every core that the process may use.
    """
    global _threads
    if count is not None:
        check_integer("the thread count", count, low=1)
    _threads = count and int(count)


def get_threads() -> int:
    """How many threads the toolkit uses."""
    if _worker.abandoned is not None:  # its siblings have the other cores
        return 1
    if _threads:
        return _threads
    if setting := os.environ.get("TOOLKIT_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"TOOLKIT_THREADS must be a whole number of at least 1, not {setting!r}")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(task: Callable[[T], R], items: Sequence[T], steps: float, label: str = "") -> list[R]:
    """Map a task that releases the GIL over items. The pool lives for one call, so forking is safe.

    Calls may nest: inside a task, they run on that task's thread and show no progress.
    """
    with _results(task, items, steps, label) as results:
        return list(results)


def sum_in_parallel(task: Callable[[T], A], items: Sequence[T], steps: float, label: str = "") -> A:
    """Add up the arrays of `in_parallel` in order, as they come, so that few are held at once."""
    with _results(task, items, steps, label) as results:
        return functools.reduce(operator.iadd, results)


@contextmanager
def _results(task: Callable[[T], R], items: Sequence[T], steps: float, label: str) -> Iterator[Iterator[R]]:
    def attempt(item: T) -> R:
        stop_if_abandoned()
        return task(item)

    workers = min(len(items), get_threads()) if steps >= THREADED_FROM else 1
    if workers <= 1:
        yield with_progress(map(attempt, items), label if _worker.abandoned is None else "", len(items))
        return
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_worker, "abandoned", abandoned))
    try:
        yield with_progress(pool.map(attempt, items), label, len(items))
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """End a task of `in_parallel` whose caller has failed or had a Ctrl-C, which only that thread hears."""
    if _worker.abandoned is not None and _worker.abandoned.is_set():
        raise CancelledError


def own_seconds() -> float:
    """A clock for timing work. In a task of `in_parallel` it stands still while waiting for the others."""
    return time.perf_counter() if _worker.abandoned is None else time.thread_time()


def in_chunks(task: Callable[[int, int], R], work: NDArray[np.int64], label: str = "") -> list[R]:
    """Run `task(start, stop)` over ranges of about equal work. `work[i]` is the steps before item i."""
    size, steps = len(work) - 1, int(work[-1])
    if steps < THREADED_FROM:
        return [task(0, size)]
    # A task may set up scratch space for every item, so a chunk must outweigh that.
    count = max(4 * get_threads(), steps // max(_LONGEST_CHUNK, 4 * size))
    cuts = sorted({0, size, *np.searchsorted(work, np.arange(1, count) * (steps // count)).tolist()})
    return in_parallel(lambda i: task(cuts[i], cuts[i + 1]), range(len(cuts) - 1), steps, label)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Deliver a Ctrl-C only when the block ends, for library code that it would break."""
    if threading.current_thread() is not threading.main_thread() or not callable(
        signal.getsignal(signal.SIGINT)
    ):
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if held:
            signal.raise_signal(signal.SIGINT)


def wait_at_fork(lock: Any) -> None:
    """Make a fork wait for a reentrant lock, so that no child inherits work that another thread had begun."""
    held = ExitStack()  # stays empty if this is registered while a fork is already waiting
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lambda: held.enter_context(lock), after_in_parent=held.close, after_in_child=held.close
        )
