"""The conformance suite: what every backend must do. It needs no test framework.

A *builder* is a function `(nodes, rows, directed, weighted)` that makes a native graph. `nodes` lists the
labels, isolates included. `rows` lists distinct links as `(source, target, weight)` by label, with an
undirected link once. It returns the graph, or the graph and a dict of keywords for `as_graph`.
"""

import math
import random
from collections.abc import Callable, Collection, Hashable
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from toolkit._util.checks import check_choice
from toolkit.convert.graphs import as_graph
from toolkit.core.graph import Graph
from toolkit.detectors.clpa import clpa
from toolkit.detectors.leiden import leiden
from toolkit.errors import InputError
from toolkit.holes.burt import burt
from toolkit.holes.spanners import spanners
from toolkit.metrics import modularity
from toolkit.metrics.tables import global_metrics

__all__ = ["CHECKS", "Builder", "check_backend"]

Row: TypeAlias = tuple[Hashable, Hashable, float]
Builder: TypeAlias = Callable[[list[Hashable], list[Row], bool, bool], Any]

CHECKS: dict[str, Callable[[Builder], None]] = {}
"""Each check by name. It takes a builder, and raises if the backend fails."""


def check_backend(build: Builder, *, skip: Collection[str] = ()) -> list[str]:
    """Run every check on a backend, and return the names of those that ran.

    Args:
        build: The backend's builder.
        skip: The names of checks to leave out, for what the backend cannot hold.

    Raises:
        AssertionError: Names every check that failed, and why.

    Examples:
        >>> def build(nodes, rows, directed, weighted):
        ...     return [(node,) for node in nodes] + rows, {"directed": directed}
        >>> check_backend(build)
        ['links', 'labels', 'no_links', 'zero_weights', 'bad_weights', 'known_values', 'same_answers']
    """
    for name in skip:
        check_choice("check", name, CHECKS)
    names = [name for name in CHECKS if name not in skip]
    failures = {}
    for name in names:
        try:
            CHECKS[name](build)
        except Exception as error:  # a backend may fail in any way, and the other checks still tell something
            failures[name] = error
    if failures:
        lines = [f"{name}: {type(error).__name__}: {error}" for name, error in failures.items()]
        raise AssertionError("\n".join(["the backend fails these checks:", *lines])) from next(
            iter(failures.values())
        )
    return names


class _Sample(NamedTuple):
    nodes: list[Any]
    rows: list[Any]
    directed: bool = False
    weighted: bool = False

    def through(self, build: Builder) -> Graph:
        """The graph by way of a backend, which must hold exactly this sample each time it is read."""
        built = build(list(self.nodes), list(self.rows), self.directed, self.weighted)
        has_options = isinstance(built, tuple) and len(built) == 2 and isinstance(built[1], dict)
        native, options = built if has_options else (built, {})
        g, again = (as_graph(native, **{"weight": self.weighted, **options}) for _ in range(2))
        _expect("a second reading of the graph", again, g)
        _expect("the direction", g.directed, self.directed)
        labels = g.node_labels()
        _expect("the labels", set(labels), set(self.nodes))
        sources, targets, weights = g.edge_arrays()
        rows = zip(sources, targets, [1] * g.n_edges if weights is None else weights.tolist(), strict=True)
        arrived = self._replace(rows=[(labels[u], labels[v], w) for u, v, w in rows])
        _expect("links that differ", arrived._links() ^ self._links(), set())
        return g

    def _links(self) -> set[Any]:
        ends = tuple if self.directed else frozenset
        return {(ends([u, v]), float(w)) for u, v, w in self.rows if w}

    def shuffled(self, rng: random.Random) -> "_Sample":
        rows = [(u, v, w) if self.directed or rng.random() < 0.5 else (v, u, w) for u, v, w in self.rows]
        return self._replace(nodes=rng.sample(self.nodes, len(self.nodes)), rows=rng.sample(rows, len(rows)))


def _expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise AssertionError(f"{what}: expected {expected!r:.300}, found {actual!r:.300}")


def _expect_near(what: str, actual: float, expected: float) -> None:
    if not math.isclose(actual, expected, rel_tol=1e-9):
        _expect(what, actual, expected)


def _check(check: Callable[[Builder], None]) -> Callable[[Builder], None]:
    CHECKS[check.__name__.removeprefix("_check_")] = check
    return check


def _barbell(nodes: Collection[Any] = "abcdef", inside: float = 1, bridge: float = 1) -> _Sample:
    """Two triangles and a bridge between them."""
    a, b, c, d, e, f = nodes
    sides = [(a, b), (b, c), (c, a), (d, e), (e, f), (f, d)]
    return _Sample(
        list(nodes), [*((u, v, inside) for u, v in sides), (c, d, bridge)], False, inside != bridge
    )


def _planted(rng: random.Random, directed: bool, weighted: bool) -> _Sample:
    """Four loose groups with loops and an isolate, full of ties that an order of nodes could break."""
    names = [f"n{i}" for i in range(41)]
    rows = [
        (names[u], names[v], rng.choice([0.1, 0.5, 2.0, 3.0]) if weighted else 1)
        for u, v in product(range(40), repeat=2)
        if (directed or u <= v) and rng.random() < (0.35 if u % 4 == v % 4 else 0.03)
    ]
    return _Sample(names, rows, directed, weighted)


@_check
def _check_links(build: Builder) -> None:
    """Direction, weights, loops and isolates arrive as they are."""
    for directed, weighted in product([False, True], repeat=2):
        _planted(random.Random(0), directed, weighted).through(build)
    _Sample(["a", "b"], [("a", "b", 1), ("b", "a", 1)], directed=True).through(build)


@_check
def _check_labels(build: Builder) -> None:
    """Any hashable names a node, and an integer label is never taken for a position."""
    for nodes in (
        [5, 0, 3, 1, 4, 2],
        [-1, 10, 2**40, 7, 0, 99],
        ["NA", "null", "007", "7", "Zoë", "C# fan"],
        [1, "1", (0, 1), (1, 0), 2.5, frozenset("a")],
    ):
        communities = leiden(_barbell(nodes).through(build)).communities()
        _expect(
            "the communities", set(map(frozenset, communities)), {frozenset(nodes[:3]), frozenset(nodes[3:])}
        )


@_check
def _check_no_links(build: Builder) -> None:
    """A graph may have no links, or no nodes."""
    for nodes, directed in product([[], ["a"], ["b", "a"]], [False, True]):
        _Sample(nodes, [], directed).through(build)


@_check
def _check_zero_weights(build: Builder) -> None:
    """A link of weight 0 is no link, and its nodes stay."""
    _Sample(list("abc"), [("a", "b", 2.0), ("b", "c", 0.0)], weighted=True).through(build)


@_check
def _check_bad_weights(build: Builder) -> None:
    """A negative, infinite or missing weight is an error that names the link."""
    for weight in (-1.0, math.inf, math.nan):
        message = ""
        try:
            _barbell(bridge=weight).through(build)
        except InputError as error:
            message = str(error)
        _expect(f"whether weight {weight} is refused by name", "'c'" in message and "'d'" in message, True)


@_check
def _check_known_values(build: Builder) -> None:
    """Exact fractions on small graphs."""
    halves = [set("abc"), set("def")]
    _expect_near("modularity", modularity(_barbell().through(build), halves), 5 / 14)
    _expect_near("weighted modularity", modularity(_barbell(inside=3).through(build), halves), 17 / 38)
    arcs = _barbell()._replace(directed=True)
    _expect_near("directed modularity", modularity(arcs.through(build), halves), 18 / 49)
    kite = _Sample(list("abcd"), [("a", "b", 3), ("a", "c", 1), ("b", "c", 2), ("c", "d", 5)], weighted=True)
    _expect_near("effective size", burt(kite.through(build))["effective_size"]["a"], 23 / 15)


@_check
def _check_same_answers(build: Builder) -> None:
    """However it is shuffled, a graph gives the partitions, metrics and spanners of its plain list."""
    rng = random.Random(1)
    for directed, weighted in product([False, True], repeat=2):
        sample = _planted(rng, directed, weighted)
        plain = as_graph([*zip(sample.nodes), *sample.rows], directed, weighted)
        for seed in range(3):
            g = sample.shuffled(rng).through(build)
            p = leiden(plain, seed=seed)
            _expect(f"Leiden with seed {seed}", leiden(g, seed=seed), p)
            _expect("C-LPA", clpa(g), clpa(plain))
            pd.testing.assert_series_equal(global_metrics(g, p), global_metrics(plain, p), rtol=1e-9)
            pd.testing.assert_frame_equal(spanners(g), spanners(plain), rtol=1e-9)
