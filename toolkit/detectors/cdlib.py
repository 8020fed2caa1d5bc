"""cdlib's algorithms as detectors. They take a networkx graph, and most draw from the global generators."""

import inspect
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from toolkit._util.checks import require
from toolkit._util.threads import wait_at_fork
from toolkit.convert.covers import is_cover
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.errors import InputError

_lock = threading.RLock()
wait_at_fork(_lock)


def adapted(detector: Callable[..., Any]) -> Callable[..., Any]:
    """A cdlib algorithm, or a `partial` of one, as a callable `(graph, *, seed)`. Others stay as they are."""
    function = detector.func if isinstance(detector, partial) else detector
    is_cdlib = str(getattr(function, "__module__", "")).startswith("cdlib.")
    return partial(_run, detector) if is_cdlib else detector


def _run(algorithm: Callable[..., Any], g: Graph, *, seed: int, **options: Any) -> Any:
    """Run on the nodes' numbers, so that neither their labels nor the order of the rows can matter."""
    networkx = require("networkx", "cdlib")
    graph = networkx.empty_graph(g.n_nodes, networkx.DiGraph if g.directed else networkx.Graph)
    ends = g.links.sources.tolist(), g.links.targets.tolist()
    if g.links.weights is None:
        graph.add_edges_from(zip(*ends, strict=True))
    else:
        graph.add_weighted_edges_from(zip(*ends, g.links.weights.tolist(), strict=True))

    offers = {"seed": int(seed)} | ({"weight": "weight", "weights": "weight"} if g.weighted else {})
    unset = inspect.signature(algorithm).parameters.keys() - getattr(algorithm, "keywords", {}).keys()
    with _global_generators(seed):
        result = algorithm(graph, **{name: offers[name] for name in offers.keys() & unset} | options)

    groups = result.communities
    members = np.array([node for group in groups for node in group], np.int64)
    if members.ndim > 1:
        raise InputError("this algorithm groups links, and only groups of nodes can be compared")
    codes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    if is_cover(result):
        return Cover.of(g.nodes, g.positions[members], codes, method=result.method_name, seed=seed)
    membership = len(groups) + np.arange(g.n_nodes)  # a node that it leaves out is alone
    membership[members] = codes
    return np.unique(membership, return_inverse=True)[1][g.numbers]


@contextmanager
def _global_generators(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's generators, and then put their states back."""
    legacy: Any = np.random
    with _lock:
        states = random.getstate(), legacy.get_state()
        random.seed(int(seed))
        legacy.seed(seed)
        try:
            yield
        finally:
            random.setstate(states[0])
            legacy.set_state(states[1])
