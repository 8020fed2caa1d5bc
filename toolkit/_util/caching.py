"""Caches that live as long as the value that they describe."""

import functools
import os
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_under_way: "dict[tuple[int, str], threading.RLock]" = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_under_way.clear)  # the threads that held these locks are gone


def memo(compute: Callable[[T], R]) -> Callable[[T], R]:
    """Keep a function's result on its one frozen argument, for as long as that lives.

    Threads that ask at once share one computation. Unlike `cached_property` in Python 3.11, this is safe
    across a fork.
    """
    key = f"_memo:{compute.__module__}.{compute.__qualname__}"

    @functools.wraps(compute)
    def cached(owner: T) -> R:
        store = vars(owner)
        if key not in store:
            try:
                with _under_way.setdefault((id(owner), key), threading.RLock()):
                    if key not in store:
                        store[key] = compute(owner)
            finally:
                _under_way.pop((id(owner), key), None)
        result: R = store[key]
        return result

    return cached
