"""Caches that live as long as the value that they describe."""

import functools
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def memo(compute: Callable[[T], R]) -> Callable[[T], R]:
    """Keep a function's result on its one frozen argument, for as long as that lives.

    Unlike `cached_property` in Python 3.11 this takes no lock, which a fork could inherit held.
    """
    key = f"_memo:{compute.__module__}.{compute.__qualname__}"

    @functools.wraps(compute)
    def cached(owner: T) -> R:
        store = vars(owner)
        if key not in store:
            store[key] = compute(owner)
        result: R = store[key]
        return result

    return cached
