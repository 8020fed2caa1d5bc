"""Running igraph's algorithms on numbered links, without touching the user's random state."""

import functools
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from toolkit._util.caching import memo
from toolkit._util.threads import wait_at_fork
from toolkit.backends.igraph import bare_igraph
from toolkit.core.links import Links

_lock = threading.RLock()
wait_at_fork(_lock)


@memo
def numbered_igraph(links: Links) -> Any:
    """The links as an `igraph.Graph` with no attributes. It is shared, so never change it."""
    return bare_igraph(links.n, links.sources, links.targets, links.directed)


def relative_weights(links: Links) -> list[float] | None:
    """Weights with a mean of 1, since igraph's tolerances and temperatures are absolute."""
    if links.weights is None or not len(links):
        return None
    weights: list[float] = (links.weights / links.weights.mean()).tolist()
    return weights


def call_detector(method: str, links: Links, seed: int, *settings: Any) -> Any:
    """Call `community_<method>` of igraph's base class, which takes weights first and returns lists."""
    import igraph

    graph, weights = numbered_igraph(links), relative_weights(links)
    with seeded(seed):
        return getattr(igraph.GraphBase, f"community_{method}")(graph, weights, *settings)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make igraph repeatable: a private generator in place of the process-wide `random`, and one thread.

    Its OpenMP threads race in PageRank, which changes the last digits, and hang in a forked process.
    """
    import igraph

    with _lock, _openmp().limit(limits=1):
        igraph.set_random_number_generator(random.Random(int(seed)))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)


@functools.cache
def _openmp() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
