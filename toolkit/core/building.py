"""From a source to a graph: the one place that settles direction, weights and repeats."""

import contextlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import TOLERANCE, Flags, Floats, Ints, frozen, inverse
from toolkit._util.checks import check_choice, check_flag
from toolkit._util.wording import counted, some
from toolkit.core.graph import Graph
from toolkit.core.headings import TIME, is_called
from toolkit.core.labels import label_order, node_index, zeros_and_ones
from toolkit.core.links import Links
from toolkit.core.modes import with_modes
from toolkit.core.node_join import with_node_table
from toolkit.core.source import Source
from toolkit.core.weights import Weight
from toolkit.errors import InputError, InputTypeError

HEAVIEST = 1e300  # a total weight that can still be doubled and summed


def build_graph(
    source: Source,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    labels: Iterable[Hashable] | str | None = None,
    *,
    two_mode: bool | None = None,
    nodes: pd.DataFrame | None = None,
) -> Graph:
    """Make the graph that a source describes. `as_graph` explains the options."""
    check_options(directed, weight, parallel, two_mode)
    if two_mode and source.modes is None:
        source = with_modes(source)
    elif two_mode is False:
        source = replace(source, modes=None)
    source = _with_nodes(source, labels, nodes)
    index = node_index(source.labels)
    positions = frozen(label_order(index))
    numbers = inverse(positions)
    sources, targets = (numbers[ends] for ends in source.ends(len(index)))
    rows = _Draft(index, positions, sources, targets, None, list(source.notes))

    own_direction, attributes = source.directed, dict(source.node_data)
    if source.listing == "matrix":
        rows, own_direction = _from_matrix(rows, source, weight, directed)
    else:
        rows = _weighed(rows, source, weight)
    if source.modes is not None:
        attributes["mode"] = modes = _checked_modes(source)
        rows, own_direction = _across_modes(rows, modes[positions]), True
    asked_for_arcs, directed = bool(directed), bool(own_direction if directed is None else directed)
    if directed and source.two_way is not None and source.modes is None:
        rows = _both_ways(rows, source.two_way)
    rows_are_ties = not directed if own_direction is None else not own_direction
    if rows_are_ties and source.listing == "adjacency":
        rows = _from_either_end(rows, parallel)
    rows = _without_zeros(rows)
    if weight is None:
        rows = _without_unit_weights(rows, source)
    if rows_are_ties and source.listing == "table":
        rows = _without_mirrors(rows)
    if own_direction is False and directed:
        rows = _both_ways(rows, True)
    if own_direction and not directed:
        rows.notes.append("Direction was dropped: opposite arcs are repeats of one link.")
    links = _merged(rows, directed, parallel)
    ids = index if source.ids is None else source.ids.rename(index.name)
    g = Graph(index, positions, links, ids, attributes, tuple(rows.notes))
    if two_mode is not False or not g.two_mode:
        return g
    # Its arcs and its attribute together still make it two-mode, so one of them has to go.
    if asked_for_arcs:
        return replace(g, attributes={name: x for name, x in attributes.items() if name != "mode"})
    return replace(g, links=links.folded)


def check_options(directed: bool | None, weight: Weight, parallel: str, two_mode: bool | None = None) -> None:
    """Refuse a wrong option, which a reader does before it opens a large file."""
    if directed is not None:
        check_flag("directed", directed)
    if two_mode is not None:
        check_flag("two_mode", two_mode)
    if two_mode and directed is not None and not directed:
        raise InputError("a two-mode graph's links run from mode 0 to mode 1", "leave out {directed:False}")
    if not isinstance(weight, str | bool | np.bool_ | None):
        raise InputTypeError(
            f"weight must be True, False or a link attribute's name, not {type(weight).__name__}"
        )
    check_choice("parallel", parallel, ("merge", "count"))


@dataclass(frozen=True)
class _Draft:
    """A graph in the making: the source's rows between numbered nodes, and the notes so far."""

    nodes: pd.Index
    positions: Ints
    sources: Ints
    targets: Ints
    weights: Floats | None
    notes: list[str]

    def where(self, keep: Flags | Ints) -> "_Draft":
        weights = None if self.weights is None else self.weights[keep]
        return replace(self, sources=self.sources[keep], targets=self.targets[keep], weights=weights)

    def merged(self, directed: bool, **options: Any) -> Links:
        return Links.merged(len(self.nodes), self.sources, self.targets, self.weights, directed, **options)

    def holding(self, links: Links) -> "_Draft":
        return replace(self, sources=links.sources, targets=links.targets, weights=links.weights)

    def link(self, row: int) -> str:
        ends = self.nodes.take(self.positions[[self.sources[row], self.targets[row]]])
        return "–".join(map(repr, ends.tolist()))


def _with_nodes(
    source: Source, labels: Iterable[Hashable] | str | None, table: pd.DataFrame | None
) -> Source:
    """Rename the nodes and join the table, which comes first only if it is to supply the names."""
    if table is not None and isinstance(labels, str) and labels not in source.node_data:
        source, table = with_node_table(source, table), None
    if labels is not None:
        source = _renamed(source, labels)
    return source if table is None else with_node_table(source, table)


def _renamed(source: Source, labels: Iterable[Hashable] | str) -> Source:
    ids = node_index(source.labels) if source.ids is None else source.ids
    if isinstance(labels, str):
        check_choice("node attribute", labels, [str(name) for name in source.node_data])
        labels = source.node_data[labels]
    if not isinstance(labels, Iterable) or isinstance(labels, set | frozenset | dict):
        raise InputTypeError("labels must be a list in the order of the nodes, or a node attribute's name")
    nodes = node_index(labels)
    if len(nodes) != len(ids):
        raise InputError(f"there are {counted(len(nodes), 'label')} for {counted(len(ids), 'node')}")
    return replace(source, labels=nodes, ids=ids)


def _checked_modes(source: Source) -> Ints:
    """The source's modes. A node table's `mode` comes first, since links cannot tell an isolate's."""
    modes = zeros_and_ones(source.modes)
    if modes is None:
        raise InputError("every node's mode must be 0 or 1")
    if "mode" not in source.node_data:
        return modes
    column = pd.Series(source.node_data["mode"])
    if (stated := zeros_and_ones(column.dropna())) is None:
        raise InputError(
            "a two-mode graph keeps its modes in 'mode', but the nodes have that attribute; rename it"
        )
    modes = modes.copy()
    modes[column.notna().to_numpy()] = stated
    return modes


def _across_modes(rows: _Draft, modes: Ints) -> _Draft:
    """Turn every row to run from mode 0 to mode 1."""
    backwards = modes[rows.sources] == 1
    if (inside := backwards == modes[rows.targets]).any():
        raise InputError(
            f"the link {rows.link(int(inside.argmax()))} joins two nodes of one mode",
            "pass {two_mode:False} to ignore the modes",
        )
    sources, targets = np.where(backwards, [rows.targets, rows.sources], [rows.sources, rows.targets])
    return replace(rows, sources=sources, targets=targets)


def _weighed(rows: _Draft, source: Source, weight: Weight) -> _Draft:
    if not len(rows.sources):
        return replace(rows, weights=np.empty(0) if weight else None)
    name = source.weight_name(weight)
    if name is not None:
        return _with_weights(rows, source.edge_data[name]())
    if weight is None and source.listing == "table" and source.edge_data and _lists_every_pair(rows, source):
        _refuse_unread_zeros(source)
    _note_unused(rows, list(source.edge_data))
    return rows


def _lists_every_pair(rows: _Draft, source: Source) -> bool:
    """Whether the rows are a matrix's cells, or one triangle of them. Three nodes are so by chance."""
    n = len(rows.nodes)
    if source.modes is None:
        sizes = [n * n, n * (n - 1), n * (n + 1) // 2, n * (n - 1) // 2]
    else:
        second = int(np.count_nonzero(source.modes))
        sizes = [second * (n - second)] if 1 < second < n - 1 else []
    return n > 3 and len(rows.sources) in sizes and len(rows.merged(directed=True)) == len(rows.sources)


def _refuse_unread_zeros(source: Source) -> None:
    """A survey that lists every pair marks those with no tie by 0, and would give the complete graph."""
    for name, fetch in source.edge_data.items():
        zeros = 0
        with contextlib.suppress(InputError):  # a column of text
            zeros = int(pd.Series(fetch()).isin([0, False]).sum())
        if zeros > 1 and not is_called(str(name), TIME):
            raise InputError(
                f"the table lists every pair of nodes, and {name!r} is 0 for {zeros:,} of them",
                "pass {weight:{!r}} to link the others, or {weight:False} to link them all",
                name if isinstance(name, str) else True,
            )


def _without_unit_weights(rows: _Draft, source: Source) -> _Draft:
    """Declared weights that are all 1 are no weights."""
    if rows.weights is None or (rows.weights != 1).any():
        return rows
    declared = source.weight_name(None) if len(rows.sources) else None
    if declared is not None:
        _note_unused(rows, [name for name in source.edge_data if name != declared])
    return replace(rows, weights=None)


def _note_unused(rows: _Draft, names: list[Hashable]) -> None:
    if names:
        rows.notes.append(f"Link attributes not used as weights: {some(names)}.")


def _with_weights(rows: _Draft, values: Any, lowest: float = 0) -> _Draft:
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
        fault = "no weight" if value is None or value is pd.NA or str(value) == "nan" else f"weight {value}"
        others = f" (one of {len(bad):,} such links)" if len(bad) > 1 else ""
        fact = f"the link {rows.link(bad[0])} has {fault}{others}"
        if lowest < 0:
            raise InputError(fact, "a matrix must hold finite numbers, with 0 for no link")
        raise InputError(
            fact, "weights must be finite numbers of at least 0, so mend it or pass {weight:False}"
        )
    return replace(rows, weights=weights)


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _from_matrix(rows: _Draft, source: Source, weight: Weight, directed: bool | None) -> tuple[_Draft, bool]:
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


def _is_symmetric(rows: _Draft, tolerance: float) -> bool:
    """Whether the rows, which are sorted and distinct, equal their mirrors up to rounding."""
    assert rows.weights is not None
    mirrors = replace(rows, sources=rows.targets, targets=rows.sources).merged(directed=True)
    assert mirrors.weights is not None
    same_cells = np.array_equal(rows.sources, mirrors.sources) and np.array_equal(
        rows.targets, mirrors.targets
    )
    return same_cells and np.allclose(rows.weights, mirrors.weights, rtol=tolerance, atol=0)


def _from_either_end(rows: _Draft, parallel: str) -> _Draft:
    """One row for a tie that an adjacency list gives from one end or both, where both must agree."""
    if rows.weights is None and parallel == "merge":
        return rows.holding(rows.merged(directed=False))
    arcs = rows.holding(rows.merged(directed=True, count=True))
    rising = arcs.where(arcs.sources <= arcs.targets)
    falling = arcs.where(arcs.sources >= arcs.targets).merged(directed=False)
    if falling.same_as(Links(falling.n, rising.sources, rising.targets, rising.weights, directed=False)):
        return rising  # the usual case, which needs less sorting
    low, high = (arcs.merged(directed=False, combine=pick) for pick in (np.minimum, np.maximum))
    assert low.weights is not None
    assert high.weights is not None
    ties = rows.holding(high)
    if (unequal := high.weights - low.weights > TOLERANCE * high.weights).any():
        row = int(unequal.argmax())
        raise InputError(
            f"the tie {ties.link(row)} weighs {low.weights[row]} from one end and {high.weights[row]} "
            "from the other",
            "make them agree, or pass {directed:True}",
        )
    return ties


def _without_zeros(rows: _Draft) -> _Draft:
    if rows.weights is None or rows.weights.all():
        return rows
    rows.notes.append(f"Dropped {counted(int((rows.weights == 0).sum()), 'link')} of weight 0.")
    return rows.where(rows.weights != 0)


def _without_mirrors(rows: _Draft) -> _Draft:
    if not is_mirrored(rows.sources, rows.targets, rows.weights):
        return rows
    rows.notes.append("Every tie is listed from both ends, and counts once.")
    return rows.where(rows.sources <= rows.targets)


def is_mirrored(sources: Ints, targets: Ints, weights: Floats | None) -> bool:
    """Whether there are rows besides loops, and each has its own mirror with the same weight."""
    up, down = sources < targets, sources > targets
    if not up.any() or np.count_nonzero(up) != np.count_nonzero(down):
        return False
    rising = sources[up].astype(np.int64) << 32 | targets[up]
    falling = targets[down].astype(np.int64) << 32 | sources[down]
    same_links = np.array_equal(np.sort(rising), np.sort(falling))
    if weights is None or not same_links:
        return same_links
    forth, back = weights[up], weights[down]
    return np.array_equal(forth[np.lexsort((forth, rising))], back[np.lexsort((back, falling))])


def _both_ways(rows: _Draft, undirected: Flags | bool) -> _Draft:
    back = rows.where(undirected & (rows.sources != rows.targets))
    rows.notes.append(f"{counted(len(back.sources), 'undirected link')} became two opposite arcs each.")
    weights = None if rows.weights is None else np.r_[rows.weights, back.weights]
    sources, targets = np.r_[rows.sources, back.targets], np.r_[rows.targets, back.sources]
    return replace(rows, sources=sources, targets=targets, weights=weights)


def _merged(rows: _Draft, directed: bool, parallel: str) -> Links:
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
