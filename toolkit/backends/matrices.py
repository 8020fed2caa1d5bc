"""Matrices, in and out: NumPy arrays and SciPy's sparse ones. Row i, column j is the link i→j."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Floats
from toolkit.convert.graphs import ensure_graph
from toolkit.core.modes import labels_apart
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike

MOST_DENSE_NODES = 50_000
"""The largest graph that `to_numpy` takes. Its matrix fills 20 GB."""


def load(matrix: Any, labels: Iterable[Hashable] | None = None) -> Source:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"an adjacency matrix must be square, but this one has the shape {matrix.shape}",
            "pass {two_mode:True} if its rows and columns are two kinds of node, "
            "or pandas.DataFrame(array) if its rows are links",
        )
    return _from_cells(matrix, range(matrix.shape[0]) if labels is None else labels, first_column=0)


def load_two_mode(matrix: Any, rows: pd.Index | None = None, columns: pd.Index | None = None) -> Source:
    """An incidence matrix, whose rows are mode 0 and whose columns are mode 1."""
    if matrix.ndim != 2:
        raise InputError(
            f"an incidence matrix has rows and columns, but this one has the shape {matrix.shape}"
        )
    rows = pd.RangeIndex(matrix.shape[0]) if rows is None else rows
    columns = pd.RangeIndex(matrix.shape[1]) if columns is None else columns
    labels, modes = labels_apart(rows, columns, (rows.name or "row", columns.name or "column"))
    return replace(_from_cells(matrix, labels, first_column=len(rows)), modes=modes)


def _from_cells(matrix: Any, labels: Iterable[Hashable], first_column: int) -> Source:
    if matrix.dtype.kind not in "biufO":
        raise InputTypeError(f"a matrix must hold real numbers, not {matrix.dtype}")
    if isinstance(matrix, np.ndarray):
        dense = np.asarray(matrix.filled(0) if hasattr(matrix, "filled") else matrix)  # masked is no link
        if dense.dtype == object:
            dense = np.where(pd.isna(dense), np.nan, dense)
        sources, targets = np.divmod(np.flatnonzero(dense != 0), matrix.shape[1])
        values = dense[sources, targets]
    else:
        cells = matrix.tocoo(copy=False)
        sources, targets, values = cells.row, cells.col, cells.data
    return Source(labels, sources, first_column + targets, None, {"weight": lambda: values}, listing="matrix")


def to_scipy(g: GraphLike) -> Any:
    """The adjacency matrix as a `scipy.sparse.csr_array`, in the order of `g.nodes`. A loop is one entry.

    Read it back with `labels=g.nodes`, and with `directed=True` if every arc has its reverse.

    Examples:
        >>> to_scipy({"a": ["b"]}).toarray().tolist()
        [[0.0, 1.0], [1.0, 0.0]]
    """
    from scipy.sparse import csr_array

    g = ensure_graph(g)
    sources, targets, weights = g.edge_arrays()
    values = np.ones(g.n_edges) if weights is None else weights
    back = (sources != targets) & (not g.directed)
    cells = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
    return csr_array((np.r_[values, values[back]], cells), shape=(g.n_nodes, g.n_nodes))


def to_numpy(g: GraphLike) -> Floats:
    """The matrix of `to_scipy` as a dense array, for up to 50,000 nodes.

    Examples:
        >>> to_numpy({"a": ["b"]}).tolist()
        [[0.0, 1.0], [1.0, 0.0]]
    """
    g = ensure_graph(g)
    if g.n_nodes > MOST_DENSE_NODES:
        raise InputError(
            f"a dense matrix of {g.n_nodes:,} nodes would take {8e-9 * g.n_nodes**2:,.0f} GB; use to_scipy"
        )
    matrix: Floats = to_scipy(g).toarray()
    return matrix
