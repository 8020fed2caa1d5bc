"""pandas, in and out: a table with a row per link, or a matrix with labelled rows and columns."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.backends import matrices
from toolkit.convert.graphs import ensure_graph
from toolkit.core.cells import sample_of
from toolkit.core.columns import Column, directed_rows, holds_entries, link_columns, with_directions
from toolkit.core.headings import WEIGHT, end_columns, is_called, is_unnamed
from toolkit.core.labels import factorize, in_id_order, label_index, repeats
from toolkit.core.modes import split_modes
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import GraphLike

_NAME_THE_ENDS = "name the columns of a link's ends source and target"


def load(table: pd.DataFrame) -> Source:
    _check_columns(table)
    if (order := _matrix_order(table)) is not None:
        return matrices.load(_entries(table.iloc[:, order]), table.index)
    if end_columns(table.columns) is None and end_columns(table.index.names) is None:
        if _starts_with_row_labels(table):
            return load(_by_first_column(table))
        _check_lists_links(table)
    return load_links(table)


def load_two_mode(table: pd.DataFrame) -> Source:
    """A table of links from one kind of node to another, or an incidence matrix."""
    _check_columns(table)
    numeric = list(map(is_numeric_dtype, table.dtypes))
    labelled = table.index.dtype.kind == "O" or table.columns.name is not None  # as crosstab leaves them
    if end_columns(table.columns) is not None or table.index.nlevels > 1:
        return load_links(table, two_mode=True)
    if not (all(numeric) and (labelled or (table.index.name is not None and (table == 0).any().all()))):
        if not _holds_entries(table, two_mode=True):
            return load_links(table, two_mode=True)
        if not numeric[0] or (table.iloc[:, 0].is_unique and len(table) > 2 and _is_headed(table)):
            table = _by_first_column(table)
    return matrices.load_two_mode(_entries(table), table.index, table.columns)


def load_links(
    table: pd.DataFrame,
    source: Column = None,
    target: Column = None,
    two_mode: bool = False,
    time: Column = None,
) -> Source:
    """The graph that has a link for each row. `link_columns` explains the options."""
    _check_columns(table)
    if end_columns(table.columns) is None and table.index.nlevels > 1:  # as groupby leaves them
        table = table.reset_index()
    headed = _is_headed(table)
    parts = link_columns(
        list(table.columns),
        sample_of(table),
        source,
        target,
        headed=headed,
        two_mode=two_mode,
        time=time,
        advice=_NAME_THE_ENDS,
    )
    tails, heads = table.iloc[:, parts.source], table.iloc[:, parts.target]
    labels, sources, targets = _numbered(tails, heads)
    notes = parts.notes
    if is_numeric_dtype(tails) != is_numeric_dtype(heads) and not two_mode and labels.dtype == object:
        notes += ('Only one end is a column of numbers: 1 and "1" are different nodes.',)
    edge_data = {name: table.iloc[:, at].to_numpy for name, at in parts.attributes.items()}
    graph = Source(
        labels,
        sources,
        targets,
        None,
        edge_data,
        parts.own_weight,
        "table",
        notes=notes,
        declared_weight=parts.declared_weight,
    )
    if two_mode:
        return split_modes(graph, (tails.name, heads.name)) if headed else split_modes(graph)
    if parts.type is None:
        return graph
    codes, kinds = table.iloc[:, parts.type].astype("string").fillna("").factorize()
    arcs = directed_rows(codes, kinds, lambda row: f"row {table.index[row]}")
    return graph if arcs is None else with_directions(graph, arcs)


def _check_columns(table: pd.DataFrame) -> None:
    if not table.columns.is_unique:
        raise InputError(f"the table has these columns more than once: {some(repeats(table.columns))}")


def _is_headed(table: pd.DataFrame) -> bool:
    return table.columns.dtype.kind not in "iu"


def _holds_entries(table: pd.DataFrame, two_mode: bool) -> bool:
    return holds_entries(list(map(str, table.columns)), sample_of(table), _is_headed(table), two_mode)


def _by_first_column(table: pd.DataFrame) -> pd.DataFrame:
    labels = table.iloc[:, 0]
    return table.iloc[:, 1:].set_axis(labels.rename(None) if is_unnamed(str(labels.name)) else labels)


def _starts_with_row_labels(table: pd.DataFrame) -> bool:
    """Whether this is a matrix as `read_csv` gives it without `index_col`."""
    if table.shape[1] != len(table) + 1 or not len(table) or not all(map(is_numeric_dtype, table.dtypes[1:])):
        return False
    return set(map(str, table.iloc[:, 0])) == set(table.columns[1:])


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


def _entries(table: pd.DataFrame) -> Any:
    if table.isna().to_numpy().any():
        raise InputError("the matrix has empty cells; pass table.fillna(0) if they mean no link")
    return table.to_numpy()


def _check_lists_links(table: pd.DataFrame) -> None:
    """Refuse a table whose ends have no telling names, if it looks like a matrix or like measurements."""
    numeric = all(map(is_numeric_dtype, table.dtypes))
    square = numeric and len(table) == table.shape[1] > 2 and not is_called(str(table.columns[-1]), WEIGHT)
    floats = (column for _, column in table.iloc[:, :2].items() if column.dtype.kind == "f")
    fractions = table.shape[1] > 2 and any((column % 1).any() for column in floats)
    if table.index.dtype.kind not in "iu" or square or fractions or _holds_entries(table, two_mode=False):
        raise InputError(
            f"cannot tell which of the columns ({some(table.columns, most=8)}) hold the links",
            _NAME_THE_ENDS + ", give a matrix the same labels for its rows and columns, "
            "or pass {two_mode:True} if those are two kinds of node",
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
    g = ensure_graph(g)
    if g.nodes.hasnans:
        raise InputError("a table takes None for a gap; give that node another label")
    sources, targets, weights = g.edge_arrays()
    nodes = pd.CategoricalDtype(g.nodes.rename(None))
    ends = {"source": sources, "target": targets}
    table = pd.DataFrame({name: pd.Categorical.from_codes(at, dtype=nodes) for name, at in ends.items()})
    return table if weights is None else table.assign(weight=weights.copy())
