"""Benchmark graphs with planted communities, from NetworKit's LFR generator."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.checks import check_integer, check_number, check_seed, require
from toolkit._util.threads import wait_at_fork
from toolkit.core.building import build_graph
from toolkit.core.graph import Graph
from toolkit.core.source import Source
from toolkit.errors import InputError

_DRAWS = 200  # of community sizes, before the settings count as impossible
_LEAST_OUTSIDE = 12  # ends of links; NetworKit never returns if a link has no other to swap with
_lock = threading.RLock()
wait_at_fork(_lock)


def lfr(
    n: int = 1000,
    mixing: float = 0.3,
    seed: int = 0,
    *,
    mean_degree: float | None = None,
    max_degree: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    degree_exponent: float = 2.0,
    size_exponent: float = 1.0,
) -> Graph:
    """A random graph whose communities are known (Lancichinetti, Fortunato and Radicchi 2008).

    Degrees and community sizes follow power laws. The defaults for both shrink to fit below 300
    nodes. It needs NetworKit, and reseeds that library's generator, whose state cannot be saved.

    Args:
        n: The number of nodes, which are called 0..n−1.
        mixing: The share of each node's links that leave its community.
        seed: One seed gives one graph.
        mean_degree: 20 by default. It is met as nearly as a whole smallest degree allows.
        max_degree: 50 by default.
        min_size: Of a community, 20 by default.
        max_size: 100 by default.
        degree_exponent: The chance of degree d is in proportion to d to the power of minus this.
        size_exponent: Likewise for a community's size.

    Returns:
        An undirected graph with the truth in its attribute "community".

    Examples:
        >>> import toolkit as tk
        >>> g = tk.datasets.lfr(n=1000, mixing=0.3)
        >>> round(tk.metrics.weak_ties(g, "community") / g.n_edges, 1)
        0.3
    """
    check_integer("n", n, low=30, high=100_000_000)
    check_number("mixing", mixing, high=1)
    check_seed(seed)
    max_size = min(100, n // 3) if max_size is None else max_size
    check_integer("max_size", max_size, low=2, high=n)
    min_size = min(20, max(2, max_size // 2)) if min_size is None else min_size
    check_integer("min_size", min_size, low=2, high=max_size)
    max_degree = min(50, n // 4) if max_degree is None else max_degree
    check_integer("max_degree", max_degree, low=1, high=n - 1)
    mean_degree = min(20, max(1, max_degree / 2)) if mean_degree is None else mean_degree
    check_number("mean_degree, which cannot pass max_degree,", mean_degree, low=1, high=max_degree)
    check_number("degree_exponent", degree_exponent, high=10)
    check_number("size_exponent", size_exponent, high=10)

    rng = np.random.default_rng(seed)
    min_degree = _least_degree(mean_degree, max_degree, degree_exponent)
    degrees = _power_law(rng, min_degree, max_degree, degree_exponent, n)
    # NetworKit's own rounding of the inside degrees is biased, and raises the mixing by about 0.02.
    inside = ((1 - mixing) * degrees + rng.random(n)).astype(np.int64)
    outside = degrees - inside
    if outside.any() and outside.sum() - 4 * outside.max() < _LEAST_OUTSIDE:
        raise InputError(
            f"a mixing of {mixing} leaves too few links between communities to draw them at random",
            "pass {mixing:0}, or raise it or {n}",
        )
    sizes = _community_sizes(rng, inside, outside, min_size, max_size, size_exponent)
    with _seeded_networkit(seed) as networkit:
        generator = networkit.generators.LFRGenerator(n)
        generator.setDegreeSequence(degrees.tolist())
        generator.setCommunitySizeSequence(sizes.tolist())
        graph = generator.setMu((1 - inside / degrees).tolist()).generate()
    ends = np.fromiter(chain.from_iterable(graph.iterEdges()), np.int32)
    truth = pd.factorize(np.array(generator.getPartition().getVector()))[0]
    return build_graph(Source(range(n), ends[0::2], ends[1::2], False, node_data={"community": truth}))


def _power_law(rng: np.random.Generator, low: int, high: int, exponent: float, count: int) -> Ints:
    values = np.arange(low, high + 1)
    chances = values ** -float(exponent)
    return rng.choice(values, count, p=chances / chances.sum())


def _least_degree(mean: float, most: int, exponent: float) -> int:
    """Where a power law must start to have about that mean."""
    degrees = np.arange(most, 0, -1.0)
    means = (degrees ** (1 - exponent)).cumsum() / (degrees**-exponent).cumsum()
    if means[-1] > 1.25 * mean:
        raise InputError(
            f"degrees from 1 to {most:,} with exponent {exponent} have a mean of {means[-1]:.1f}, not {mean}",
            "raise {mean_degree} or {degree_exponent}, or lower {max_degree}",
        )
    return int(degrees[np.abs(means - mean).argmin()])


def _community_sizes(
    rng: np.random.Generator, inside: Ints, outside: Ints, low: int, high: int, exponent: float
) -> Ints:
    """Sizes that add up to the nodes, and have room for every node's links inside and outside."""
    n, needs = len(inside), np.sort(inside)
    for _ in range(_DRAWS):
        sizes = _power_law(rng, low, high, exponent, n // low + 1)
        sizes = sizes[sizes.cumsum() < n]
        sizes = np.sort(np.r_[sizes, n - sizes.sum()])
        fits = (sizes.repeat(sizes) > needs).all() and outside.max() <= n - sizes[-1]
        # A community of over half the nodes would have more links to send out than the rest can take.
        if sizes[0] >= low and fits and (2 * sizes[-1] <= n or not outside.any()):
            return sizes
    raise InputError(
        f"{n:,} nodes with up to {needs[-1]:,} links inside their community do not fit "
        f"into two or more communities of {low:,} to {high:,}",
        "change {min_size} and {max_size}, or lower {mean_degree} and {max_degree}",
    )


@contextmanager
def _seeded_networkit(seed: int) -> Iterator[Any]:
    """NetworKit repeats itself only on one thread."""
    networkit = require("networkit", "lfr")
    with _lock:
        threads = networkit.getMaxNumberOfThreads()
        networkit.setNumberOfThreads(1)
        try:
            networkit.setSeed(int(seed), False)
            yield networkit
        finally:
            networkit.setNumberOfThreads(threads)
