"""Who is in which community, from a table, a line for each community, or a bare list."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted, some
from toolkit.core.columns import find, is_number, is_unnamed
from toolkit.errors import InputError
from toolkit.io.options import Options, pick
from toolkit.io.strings import Strings, among, matches
from toolkit.io.tables import vocabulary
from toolkit.io.tables.node_column import Directory, find_key, keyed_table
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import SAMPLE, Table, is_numeric, recur, unescaped
from toolkit.io.values import MISSING, as_labels

Members: TypeAlias = tuple[Ints, Any]
"""Nodes, as positions in the graph, and their communities."""

_SPREADSHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!")


def from_rows(
    rows: Rows, directory: Directory, options: Options, node: str | int | None, community: str | int | None
) -> Members:
    """The members that the rows of a text file or a sheet give, in whichever layout they have."""
    everyone = np.arange(len(directory.labels))
    if node is None and community is None and not options.header:
        if len(rows) == 1 and rows.widths[0] == len(everyone):
            cells = pc.utf8_trim(rows.rest()[0], "[]")  # as Python prints a list
            if len(cells.unique()) < len(cells):
                return in_order(unescaped(cells), everyone)
        if groups := _groups(rows, directory):
            return groups
    if rows.spaced and options.separator is None:
        rows = _with_spaced_names(rows, directory)
    if rows.widths.max() == 1:
        titled = options.header if options.header is not None else _has_heading(rows, len(everyone))
        return in_order(unescaped(rows.after(titled).column(0)), everyone)
    return from_table(
        keyed_table(rows, directory, options.header, node, community), directory, node, community
    )


def _with_spaced_names(rows: Rows, directory: Directory) -> Rows:
    """Join again the words of a name that was cut at its spaces, where the graph shows how."""
    if _is_one_column(rows, directory):
        return _recut(rows, "(?P<all>.*)")
    if rows.widths.max() < 3 or rows.widths.min() < 2:
        return rows
    pairs = _recut(rows, r"(?P<node>.*) (?P<community>\S+)")
    named = directory.find(unescaped(pairs.column(0))) >= 0
    return pairs if named[1:].all() and named[rows.widths > 2].any() else rows


def _recut(rows: Rows, pattern: str) -> Rows:
    """The rows with a cell for each group of a pattern, which every row's joined words match."""
    parts = pc.extract_regex(rows.joined(), f"^{pattern}$").flatten()
    cells = pa.concat_arrays(parts).take(np.arange(len(parts) * len(rows)).reshape(len(parts), -1).T.ravel())
    widths = np.full(len(rows), len(parts))
    return replace(rows, cells=cells, starts=widths.cumsum() - len(parts), widths=widths)


def from_table(
    table: Table, directory: Directory, node: str | int | None, community: str | int | None
) -> Members:
    """The members in a table that has a row for each node."""
    if len(table.names) == 1 and table.rows is None:
        return in_order(table.text(0), np.arange(len(directory.labels)))
    chosen = None if community is None else pick("community", community, table.names)
    key = find_key(table, directory, node, avoid=chosen)
    for row in np.flatnonzero(key.nodes < 0)[:1]:
        unknown = some(key.cells.filter(key.nodes < 0).unique().to_pylist())
        hint = "; pass header=True if that is a header" if row == 0 and not table.headed else ""
        raise InputError(
            f"from {table.place(row)} on, it names nodes that are not in the graph: {unknown}{hint}"
        )
    if chosen is None:
        chosen = _community_column(table, key.column)
    if table.rows is None:
        return key.nodes, table.attribute(chosen, None, np.arange(table.size))
    return _assigned(key.nodes, table.text(chosen))


def _community_column(table: Table, key: int) -> int:
    others = [at for at in range(len(table.names)) if at != key]
    names = [table.names[at] for at in others]
    if (named := find(names, vocabulary.COMMUNITY)) is not None:
        return others[named]
    if len(others) > 1:  # a second name for each node, or a row number, is not a community
        others = [at for at in others if not is_unnamed(table.names[at]) or not table.headed]
        others = [at for at in others if len(table.text(at).unique()) < table.size] or others
    ragged = not table.headed and table.rows is not None and len(set(table.rows.widths) - {1}) > 1
    if len(others) != 1 or ragged:
        raise InputError(
            f"cannot tell which column has the communities; pass one of {some(names, most=10)} as community "
            "(a node can be in one community only)"
        )
    return others[0]


def _groups(rows: Rows, directory: Directory) -> Members | None:
    """The members, if each row lists the nodes of one community."""
    n, widths = len(directory.labels), rows.widths
    if widths.max() == 1 and directory.numbered:
        return None
    if widths.max() <= 3 and widths.min() == widths.max() and widths.sum() != n:
        return None
    cells, owners, _ = rows.rest()
    filled = ~among(cells, [""])
    nodes = directory.find(unescaped(cells.filter(filled)))
    distinct = len(np.unique(nodes)) == len(nodes)
    return (nodes, owners[filled]) if (nodes >= 0).all() and (distinct or widths.max() > 3) else None


def _is_one_column(rows: Rows, directory: Directory) -> bool:
    """Whether rows that were cut at spaces are only the names of communities, such as `Mr. Hi`."""
    firsts = rows.column(0)
    few = 2 * len(firsts.unique()) <= len(rows) + 2 and not is_numeric(rows.head(SAMPLE)[1:], 1)
    return (
        few and len(rows) - len(directory.labels) in (0, 1) and not directory.knows(rows.row(len(rows) - 1))
    )


def _has_heading(rows: Rows, n: int) -> bool:
    """Whether the first of a column of communities is their heading, even if that leaves too few."""
    first, *below = rows.head(SAMPLE)
    if is_number(first[0]):
        return len(rows) == n + 1 and first == ["0"] and not is_numeric(below, 0)
    return is_numeric(below, 0) or (len(rows) == n + 1 and not recur(first, rows.after(1)))


def in_order(cells: Strings, nodes: Ints) -> Members:
    """The members, given a community for each of the nodes in turn."""
    if len(cells) != len(nodes):
        raise InputError(
            f"it lists {counted(len(cells), 'community', 'communities')} for {counted(len(nodes), 'node')}; "
            "give one per node, or a node and its community on each line"
        )
    return _assigned(nodes, cells)


def _assigned(nodes: Ints, cells: Strings) -> Members:
    """The nodes that have a community, and its name. `NA` is a gap among numbers, and a name among names."""
    given = ~among(cells, (*MISSING, *_SPREADSHEET_ERRORS))
    names = cells.filter(given)
    if not given.any() or not matches(names, r"^-?\d+(\.0*)?$|^-?\d(\.\d+)?[eE]\+(0\d|1[0-4])$").all():
        given = ~among(cells, [""])
        names = cells.filter(given)
    elif not matches(names, "[eE]").any():
        names = pc.replace_substring_regex(names, r"\..*", "")
    elif not (
        (values := names.cast(pa.float64()).to_numpy()) % 1
    ).any():  # as NumPy's savetxt writes integers
        return nodes[given], values.astype(np.int64)
    return nodes[given], as_labels(names).array
