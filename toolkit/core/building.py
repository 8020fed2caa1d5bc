"""From a source to a graph: the one place that settles direction, weights and repeats."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from toolkit._util.arrays import TOLERANCE, Flags, Floats, Ints, frozen, inverse
from toolkit._util.checks import check_choice, check_flag
from toolkit._util.wording import counted, some
from toolkit.core.graph import Graph
from toolkit.core.labels import label_order, node_index
from toolkit.core.links import Links
from toolkit.core.source import Source, Weight
from toolkit.errors import InputError, InputTypeError

HEAVIEST = 1e300  # a total weight that can still be doubled and summed


def build_graph(
    source: Source,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    labels: Iterable[Hashable] | str | None = None,
) -> Graph:
    """Make the graph that a source describes. `as_graph` explains the options."""
    check_options(directed, weight, parallel)
    weight = weight if isinstance(weight, str) else bool(weight)
    ids = node_index(source.labels)
    nodes = ids if labels is None else _new_labels(labels, source, len(ids))
    positions = frozen(label_order(nodes))
    numbers = inverse(positions)
    sources, targets = (numbers[_positions(ends, len(ids))] for ends in (source.sources, source.targets))
    if len(sources) != len(targets):
        raise InputError(f"there are {len(sources):,} link sources but {len(targets):,} targets")
    rows = _Rows(nodes, positions, sources, targets, None, list(source.notes))

    own_direction = source.directed
    if source.listing == "matrix":
        rows, own_direction = _from_matrix(rows, source, weight, directed)
    else:
        rows = _weighed(rows, source, weight)
    directed = bool(own_direction if directed is None else directed)
    if directed and source.two_way is not None:
        rows = _both_ways(rows, source.two_way)
    rows_are_ties = not directed if own_direction is None else not own_direction
    if rows_are_ties and source.listing == "adjacency":
        rows = _from_either_end(rows, parallel)
    rows = _without_zeros(rows)
    if rows_are_ties and source.listing == "table":
        rows = _without_mirrors(rows)
    if own_direction is False and directed:
        rows = _both_ways(rows, True)
    if own_direction and not directed:
        rows.notes.append("Direction was dropped: opposite arcs are repeats of one link.")
    links = _merged(rows, directed, parallel)
    return Graph(nodes, positions, links, ids, dict(source.node_data), tuple(rows.notes))


def check_options(directed: bool | None, weight: Weight, parallel: str) -> None:
    """Refuse a wrong option, which a reader does before it opens a large file."""
    if directed is not None:
        check_flag("directed", directed)
    if not isinstance(weight, str | bool | np.bool_ | None):
        raise InputTypeError(f"weight must be True or a link attribute's name, not {type(weight).__name__}")
    check_choice("parallel", parallel, ("merge", "count"))


@dataclass(frozen=True)
class _Rows:
    """The source's rows between numbered nodes, and the notes so far."""

    nodes: pd.Index
    positions: Ints
    sources: Ints
    targets: Ints
    weights: Floats | None
    notes: list[str]

    def where(self, keep: Flags | Ints) -> "_Rows":
        weights = None if self.weights is None else self.weights[keep]
        return replace(self, sources=self.sources[keep], targets=self.targets[keep], weights=weights)

    def merged(self, directed: bool, **options: Any) -> Links:
        return Links.merged(len(self.nodes), self.sources, self.targets, self.weights, directed, **options)

    def holding(self, links: Links) -> "_Rows":
        return replace(self, sources=links.sources, targets=links.targets, weights=links.weights)

    def link(self, row: int) -> str:
        ends = self.nodes.take(self.positions[[self.sources[row], self.targets[row]]])
        return "–".join(map(repr, ends.tolist()))


def _new_labels(labels: Iterable[Hashable] | str, source: Source, n: int) -> pd.Index:
    if isinstance(labels, str):
        check_choice("node attribute", labels, [str(name) for name in source.node_data])
        labels = source.node_data[labels]
    if not isinstance(labels, Iterable) or isinstance(labels, set | frozenset | dict):
        raise InputTypeError("labels must be a list in the order of the nodes, or a node attribute's name")
    nodes = node_index(labels)
    if len(nodes) != n:
        raise InputError(f"there are {counted(len(nodes), 'label')} for {counted(n, 'node')}")
    return nodes


def _positions(ends: ArrayLike, n: int) -> Ints:
    try:
        array = np.asarray(ends)
    except ValueError:  # ragged
        array = np.asarray(ends, object)
    if array.size == 0:
        return np.empty(0, np.int32)
    if array.ndim != 1 or array.dtype.kind not in "iu":
        raise InputTypeError("link ends must be flat arrays of whole numbers: positions in node_labels()")
    if array.min() < 0 or array.max() >= n:
        stray = array[(array < 0) | (array >= n)][0]
        raise InputError(f"a link ends at position {stray}, but the graph has {counted(n, 'node')}")
    return array


def _weighed(rows: _Rows, source: Source, weight: Weight) -> _Rows:
    if weight and not len(rows.sources):
        return replace(rows, weights=np.empty(0))
    name = source.weight_name(weight)
    if name is not None:
        return _with_weights(rows, source.edge_data[name]())
    if source.edge_data and len(rows.sources):
        rows.notes.append(f"Link attributes not used as weights: {some(source.edge_data)}.")
    return rows


def _with_weights(rows: _Rows, values: Any, lowest: float = 0) -> _Rows:
    if not hasattr(values, "__len__"):
        raise InputTypeError(f"weights must be an array with one for each link, not {values!r}")
    if len(values) != len(rows.sources):
        raise InputError(
            f"there are {counted(len(values), 'weight')} for {counted(len(rows.sources), 'link')}"
        )
    if isinstance(values, np.ndarray | pd.Series) and values.dtype.kind in "cmM":
        raise InputError(f"weights must be real numbers, not {values.dtype}")
    try:
        weights = np.asarray(values, np.float64).reshape(len(values))
    except (TypeError, ValueError, OverflowError):
        weights = np.array([_number(value) for value in values])
    bad = np.flatnonzero(~(np.isfinite(weights) & (weights >= lowest)))
    if len(bad):
        value = np.fromiter(values, object)[bad[0]]
        shown = "no weight" if value is None or value is pd.NA or str(value) == "nan" else f"weight {value}"
        others = f" (one of {len(bad):,} such links)" if len(bad) > 1 else ""
        raise InputError(
            f"the link {rows.link(bad[0])} has {shown}{others}; weights must be finite numbers of at least 0"
        )
    return replace(rows, weights=weights)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _from_matrix(rows: _Rows, source: Source, weight: Weight, directed: bool | None) -> tuple[_Rows, bool]:
    """A cell of 0 is no link even if weights are not used, and an asymmetric matrix is directed."""
    name = source.weight_name(weight)
    (fetch,) = source.edge_data.values()
    entries = np.asarray(fetch())
    tolerance = max(TOLERANCE, 4 * float(np.finfo(entries.dtype).eps) if entries.dtype.kind == "f" else 0)
    rows = _with_weights(rows, entries, lowest=-np.inf if name is None else 0)
    rows = rows.holding(rows.merged(directed=True))
    rows = rows.where(np.asarray(rows.weights) != 0)
    is_directed = bool(directed or source.directed) or not _is_symmetric(rows, tolerance)
    if not is_directed:
        rows = rows.where(rows.sources <= rows.targets)
    if name is None and np.any(rows.weights != 1):
        rows.notes.append("The matrix's entries are not used as weights.")
    return rows if name is not None else replace(rows, weights=None), is_directed


def _is_symmetric(rows: _Rows, tolerance: float) -> bool:
    """Whether the rows, which are sorted and distinct, equal their mirrors up to rounding."""
    assert rows.weights is not None
    mirrors = replace(rows, sources=rows.targets, targets=rows.sources).merged(directed=True)
    assert mirrors.weights is not None
    same_cells = np.array_equal(rows.sources, mirrors.sources) and np.array_equal(
        rows.targets, mirrors.targets
    )
    return same_cells and np.allclose(rows.weights, mirrors.weights, rtol=tolerance, atol=0)


def _from_either_end(rows: _Rows, parallel: str) -> _Rows:
    """One row for a tie that an adjacency list gives from one end or both, where both must agree."""
    if rows.weights is None and parallel == "merge":
        return rows.holding(rows.merged(directed=False))
    arcs = rows.holding(rows.merged(directed=True, count=True))
    low, high = (arcs.merged(directed=False, combine=pick) for pick in (np.minimum, np.maximum))
    assert low.weights is not None
    assert high.weights is not None
    ties = rows.holding(high)
    for row in np.flatnonzero(high.weights - low.weights > TOLERANCE * high.weights)[:1]:
        raise InputError(
            f"the tie {ties.link(row)} weighs {low.weights[row]} from one end and {high.weights[row]} "
            "from the other; make them agree, or pass directed=True"
        )
    return ties


def _without_zeros(rows: _Rows) -> _Rows:
    if rows.weights is None or rows.weights.all():
        return rows
    rows.notes.append(f"Dropped {counted(int((rows.weights == 0).sum()), 'link')} of weight 0.")
    return rows.where(rows.weights != 0)


def _without_mirrors(rows: _Rows) -> _Rows:
    """Keep one of each pair of rows if every row has its mirror with the same weight."""
    up, down = rows.sources < rows.targets, rows.sources > rows.targets
    if not up.any() or np.count_nonzero(up) != np.count_nonzero(down):
        return rows
    halves = rising, falling = rows.where(up), rows.where(down)
    if not Links.same_as(*(replace(half, weights=None).merged(False, count=True) for half in halves)):
        return rows
    if rows.weights is not None and not np.array_equal(_weights_by_link(rising), _weights_by_link(falling)):
        return rows
    rows.notes.append("Every tie is listed from both ends, and counts once.")
    return rows.where(~down)


def _weights_by_link(rows: _Rows) -> Floats:
    assert rows.weights is not None
    low, high = np.minimum(rows.sources, rows.targets), np.maximum(rows.sources, rows.targets)
    return rows.weights[np.lexsort((rows.weights, low.astype(np.int64) << 32 | high))]


def _both_ways(rows: _Rows, undirected: Flags | bool) -> _Rows:
    back = rows.where(undirected & (rows.sources != rows.targets))
    rows.notes.append(f"{counted(len(back.sources), 'undirected link')} became two opposite arcs each.")
    weights = None if rows.weights is None else np.r_[rows.weights, back.weights]
    sources, targets = np.r_[rows.sources, back.targets], np.r_[rows.targets, back.sources]
    return replace(rows, sources=sources, targets=targets, weights=weights)


def _merged(rows: _Rows, directed: bool, parallel: str) -> Links:
    with np.errstate(over="ignore"):
        if rows.weights is not None and rows.weights.sum() > HEAVIEST:
            raise InputError(f"the weights add up to more than {HEAVIEST:g}; scale them down")
    links = rows.merged(directed, count=parallel == "count")
    repeats = len(rows.sources) - len(links)
    if repeats:
        if rows.weights is not None and (rows.weights % 1).any():
            # Rounding depends on the order of a sum, so give the rows one order.
            links = rows.where(np.argsort(rows.weights)).merged(directed)
        how = "" if links.weights is None else ", adding their weights"
        rows.notes.append(f"Merged {counted(repeats, 'repeated link')}{how}.")
    return links
