"""The lines of a Pajek network's nodes: a number, a name, a place, a shape and parameters."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import ranges
from toolkit.errors import InputError
from toolkit.io.escapes import from_entities
from toolkit.io.formats.node_declarations import LazyColumns, columns_by_key, node_count, numbering
from toolkit.io.formats.pajek.sections import Section
from toolkit.io.strings import TEXT, Strings, among, encode, matches, rewrite, take
from toolkit.io.tables.rows import Rows
from toolkit.io.values import node_numbers

SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
KEYWORDS = ["x_fact", "y_fact", "phi", "r", "q", "ic", "bc", "bw"]  # for a node's looks,
KEYWORDS += ["lc", "la", "lr", "lphi", "fos", "font", "url"]  # and for its label's
EMPTY = "&empty;"  # empty text, as a word
_NUMBER = r"^[+-]?\.?\d"
_AFTER_A_NAME = rf"{_NUMBER}|^\[|^({'|'.join((*SHAPES, *KEYWORDS))})$"


def node_counts(vertices: Section, file_size: int) -> tuple[int, int]:
    """The number of nodes, and of those in the first of two modes, or else 0."""
    total, first, *_ = [*vertices.argument.split("%")[0].split(), "", ""]
    n, first_mode = node_count(total, file_size), node_count(first or "0", file_size)
    if first_mode > n:
        raise InputError(f"line {vertices.line - 1} puts {first_mode:,} of {n:,} nodes in the first mode")
    return n, first_mode if first_mode < n else 0


def read_vertices(rows: Rows, n: int, quoted: bool) -> tuple[Strings | None, LazyColumns]:
    """The nodes' ids, unless they are 1..n as they should be, and their attributes as text."""
    listed, own_ids = rows.column(0), None
    try:
        at = node_numbers(listed, n, rows.place)
    except InputError:  # networkx writes any ids that the nodes have
        if len(rows) != n or len(listed.unique()) != n:
            raise
        at, own_ids = np.arange(n), listed
    again = pd.Index(at).duplicated()
    if again.any():  # which is harmless only if the lines are the same
        distinct = ~pd.Index(encode(rows.joined())[0]).duplicated()
        if not (again & distinct).any():
            return read_vertices(rows.where(distinct), n, quoted)
        row = int((again & distinct).argmax())
        raise InputError(f"{rows.place(row)} lists node {at[row] + 1} a second time; '*Edges' may be missing")
    if not (rows.widths > 1).any():
        return own_ids, {}
    order = numbering(at, n)[:-1]
    if not quoted and not matches(rows.rest(2)[0], _AFTER_A_NAME).any():  # a name may then have blanks
        return own_ids, {"label": partial(take, _unescaped(rows.joined(1)), order)}

    columns, following = {"label": _unescaped(rows.column(1))}, np.full(len(rows), 2)
    for column, axis in enumerate("xyz", 2):
        cells = rows.column(column)
        placed = (following == column) & matches(cells, _NUMBER)
        following += placed
        if placed.any():
            columns[axis] = pc.if_else(placed, cells, None)
    shapes = take(rows.cells, np.where(rows.widths > following, rows.starts + following, -1))
    shaped = among(shapes, SHAPES)
    following += shaped
    if not among(shapes.filter(shaped), ["ellipse"]).all():
        columns["shape"] = pc.if_else(shaped, shapes, None)
    if all(
        among(columns[axis].drop_null(), ["0.0"]).all() for axis in "xyz" if axis in columns
    ):  # placeholders
        columns = {name: cells for name, cells in columns.items() if name not in ("x", "y", "z")}

    pairs, owners = ranges(np.zeros(len(rows), int), np.maximum(rows.widths - following + 1, 0) // 2)
    keys = (rows.starts + following)[owners] + 2 * pairs
    named = ~matches(rows.cells.take(keys), r"^\[")  # `[1-3]` says when a node exists
    keys, owners = keys[named], owners[named]
    values = take(
        rows.cells, np.where(keys + 1 < np.r_[rows.starts[1:], len(rows.cells)][owners], keys + 1, -1)
    )
    values = pc.if_else(among(values, [EMPTY]), pa.scalar("", TEXT), _unescaped(values))
    parameters, _ = columns_by_key(owners, *encode(rows.cells.take(keys)), values, len(rows))

    def by_node(fetch: Callable[[], Strings]) -> Strings:
        return take(fetch(), order)

    lazy: LazyColumns = {name: partial(take, cells, order) for name, cells in columns.items()}
    for key, fetch in parameters.items():
        lazy[f"{key}_" if key in columns else key] = partial(by_node, fetch)
    return own_ids, lazy


def _unescaped(cells: Strings) -> Strings:
    return rewrite(cells, "&", from_entities)
