"""pandas, in and out: a table with a row per link, or an adjacency matrix with labelled rows and columns."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.backends import matrices
from toolkit.convert.graphs import as_graph
from toolkit.core import columns as meaning
from toolkit.core.labels import factorize, in_id_order, label_index, repeats
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike

_NAME_THE_ENDS = "name the columns of a link's ends source and target"
_SAMPLED_ROWS = 200


def load(table: pd.DataFrame) -> Source:
    if not table.columns.is_unique:
        raise InputError(f"the table has these columns more than once: {some(repeats(table.columns))}")
    if (order := _matrix_order(table)) is not None:
        return _from_matrix(table.iloc[:, order])
    if meaning.end_columns(table.columns) is None:
        if meaning.end_columns(table.index.names):  # as groupby leaves them
            return _from_links(table.reset_index())
        if _starts_with_row_labels(table):
            return load(table.iloc[:, 1:].set_axis(table.iloc[:, 0].rename(None)))
        _check_lists_links(table)
    return _from_links(table)


def _starts_with_row_labels(table: pd.DataFrame) -> bool:
    """Whether this is a matrix as `read_csv` gives it without `index_col`."""
    if table.shape[1] != len(table) + 1 or not len(table) or not all(map(is_numeric_dtype, table.dtypes[1:])):
        return False
    return set(map(str, table.iloc[:, 0])) == set(table.columns[1:])


def _from_links(table: pd.DataFrame) -> Source:
    def sample(at: int) -> list[str]:
        return list(map(str, table.iloc[:_SAMPLED_ROWS, at].tolist()))

    names, headed = list(map(str, table.columns)), table.columns.dtype.kind not in "iu"
    ends, notes = meaning.link_ends(names, sample, headed, _NAME_THE_ENDS)
    tails, heads = (table.iloc[:, at] for at in ends)
    labels, sources, targets = _numbered(tails, heads)
    if is_numeric_dtype(tails) != is_numeric_dtype(heads) and labels.dtype == object:
        notes.append('Only one end is a column of numbers: 1 and "1" are different nodes.')
    arcs = None
    if (kind := meaning.type_column(names)) is not None:
        codes, kinds = table.iloc[:, kind].astype("str").fillna("").factorize()
        arcs = meaning.directed_rows(codes, kinds, lambda row: f"row {table.index[row]}")
    others = meaning.link_attributes(names, ends, headed, arcs is not None)
    edge_data = {name: table.iloc[:, at].to_numpy for name, at in others.items()}
    weight = meaning.weight_column(others, sample)
    source = Source(labels, sources, targets, None, edge_data, weight, "table", notes=tuple(notes))
    return source if arcs is None else meaning.with_directions(source, arcs)


def _matrix_order(table: pd.DataFrame) -> Ints | None:
    """For each row, the column of the same label, if the table is an adjacency matrix."""
    n = len(table)
    if not n or table.shape[1] != n or not table.index.is_unique:
        return None
    rows, columns = label_index(table.index), label_index(table.columns)
    if (columns.get_indexer(rows) < 0).any():  # read_csv gives numbers for rows and text for columns
        rows, columns = rows.map(str), columns.map(str)
    if not columns.is_unique or ((order := columns.get_indexer(rows)) < 0).any():
        return None
    counted_off = any(isinstance(axis, pd.RangeIndex) for axis in table.axes)
    if counted_off and table.columns.equals(pd.RangeIndex(n)):  # pandas' own numbers, and not labels
        if not all(map(is_numeric_dtype, table.dtypes)):
            return None
        if n in (2, 3):
            raise InputError(
                f"a {n} × {n} table with no labels may be links or a matrix; {_NAME_THE_ENDS}, "
                "or pass table.to_numpy() for a matrix"
            )
    return order


def _from_matrix(table: pd.DataFrame) -> Source:
    if table.isna().to_numpy().any():
        raise InputError("the matrix has empty cells; pass table.fillna(0) if they mean no link")
    return matrices.load(table.to_numpy(), table.index)


def _check_lists_links(table: pd.DataFrame) -> None:
    """Refuse a table whose ends have no telling names, if it looks like a matrix or like measurements."""
    numeric = all(map(is_numeric_dtype, table.dtypes))
    square = (
        numeric
        and len(table) == table.shape[1] > 2
        and meaning.find([str(table.columns[-1])], meaning.WEIGHT) is None
    )
    floats = (column for _, column in table.iloc[:, :2].items() if column.dtype.kind == "f")
    fractions = table.shape[1] > 2 and any((column % 1).any() for column in floats)
    if table.index.dtype.kind not in "iu" or square or fractions:
        raise InputError(
            f"cannot tell which of the columns ({some(table.columns, most=8)}) hold the links; "
            f"{_NAME_THE_ENDS}, or give a matrix the same labels for its rows and columns"
        )


def _numbered(sources: pd.Series, targets: pd.Series) -> tuple[pd.Index, Ints, Ints]:
    """The labels, which are the categories if both columns share them, and the ends' positions."""
    for column in (sources, targets):
        if column.hasnans:
            raise InputError(
                f"the column {column.name!r} is empty in the rows {some(column.index[column.isna()])}; "
                "fill or drop them (read_csv takes a name such as NA for a gap; toolkit.read does not)"
            )
    if sources.dtype == "category" == targets.dtype and sources.cat.categories.equals(targets.cat.categories):
        return sources.cat.categories, np.asarray(sources.cat.codes), np.asarray(targets.cat.codes)
    try:
        (starts, firsts), (ends, lasts) = sources.factorize(), targets.factorize()
    except TypeError as error:
        raise InputTypeError(f"node labels must be hashable, as a tuple is: {error}") from None
    firsts, lasts = _as_labels(firsts), _as_labels(lasts)
    codes, labels = factorize(
        firsts.append(lasts) if firsts.dtype == lasts.dtype != object else [*firsts, *lasts]
    )
    rows, order = pd.factorize(np.column_stack([codes[starts], codes[len(firsts) :][ends]]).ravel())
    labels, rows = in_id_order(labels.take(order), rows)
    return labels, rows[0::2], rows[1::2]


def _as_labels(values: Any) -> pd.Index:
    """A column of integers that once had a gap holds floats, which name the same nodes."""
    whole = values.dtype.kind == "f" and np.all((np.abs(values) < 2**53) & (np.floor(values) == values))
    return label_index(values.astype(np.int64) if whole else values)


def to_frame(g: GraphLike) -> pd.DataFrame:
    """A row per link: `source`, `target`, and `weight` if the graph has weights.

    The ends are categorical, with every node as a category, so isolates come back. A table has no
    direction of its own, so read a directed one back with `directed=True`.

    Examples:
        >>> to_frame({"a": ["b", "c"]})
          source target
        0      a      b
        1      a      c
    """
    g = as_graph(g)
    if g.nodes.hasnans:
        raise InputError("a table takes None for a gap; give that node another label")
    sources, targets, weights = g.edge_arrays()
    nodes = pd.CategoricalDtype(g.nodes.rename(None))
    ends = {"source": sources, "target": targets}
    table = pd.DataFrame({name: pd.Categorical.from_codes(at, dtype=nodes) for name, at in ends.items()})
    return table if weights is None else table.assign(weight=weights.copy())
