"""Adjacency in a table: a matrix, a list of neighbours per node, or Cytoscape's SIF."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from toolkit._util.arrays import Floats, Ints
from toolkit._util.wording import some
from toolkit.core.columns import end_columns, is_number
from toolkit.errors import InputError
from toolkit.io.escapes import unescape
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import Strings, among, encode, positions, strings
from toolkit.io.tables import vocabulary
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import SAMPLE, unescaped, without_titles
from toolkit.io.values import MISSING, Where, as_labels, numbers

_NO_LINK = (*MISSING, "-", "0", "FALSE", "False", "false", "No", "no")
_TICKS = ("TRUE", "True", "true", "Yes", "yes", "X", "x")


def from_cells(labels: pd.Index, rows: Ints, columns: Ints, values: Floats) -> Parsed:
    """The graph of a matrix's cells. Symmetry decides its direction."""
    return Parsed(labels, rows, columns, None, {"weight": lambda: values}, listing="matrix")


def filled_cells(cells: Strings, where: Where, decimal: str | None = None) -> tuple[Ints, Floats]:
    """The positions and values of a matrix's cells, other than blanks and plain zeros."""
    at = np.flatnonzero(~among(cells, _NO_LINK))
    filled = cells.take(at)
    if among(filled[:1], _TICKS).all() and among(filled, _TICKS).all():
        return at, np.ones(len(at))
    return at, numbers(filled, lambda cell: where(at[cell]), decimal)


def matrix(rows: Rows, options: Options, insist: bool = True) -> Parsed | None:
    """The graph of an adjacency matrix. Unless told to insist, None for what looks like an edge list."""
    rows = without_titles(rows)
    (_, *below), top, body = rows.head(SAMPLE), rows.row(0), rows.after(1)
    n, width = len(body), int(rows.widths.max())
    if not insist and (width < 3 or _names_ends(top, below)):
        return None
    if options.header is not False and n and width <= n + 1 and (names := _axis_names(rows, options, insist)):
        return _labelled(body, *names, options)

    def looks_square(cells: list[list[str]]) -> bool:
        return insist or _has_matrix_cells(cells)

    hollow = all(row[at : at + 1] == ["0"] for at, row in enumerate(below))
    counted_off = any(
        top == [str(start + at) for at in range(n)] for start in range(1 + hollow) if len(top) == n
    )
    heading = options.header or counted_off or not any(map(is_number, top))
    if options.header is not False and len(top) == width == n and heading and looks_square(below):
        return _labelled(body, top, None, options)
    if not options.header and width == n + 1 and all(map(_is_entry, top)) and looks_square([top, *below]):
        return _labelled(rows, None, None, options)
    named_rows = width == n + 2 and not is_number(top[0]) and all(map(_is_entry, top[1:]))
    if not options.header and named_rows and looks_square([row[1:] for row in (top, *below)]):
        row_names = rows.column(0).to_pylist()
        return _labelled(rows, row_names, row_names, options)
    if insist or _is_broken_matrix(top, below):
        raise InputError(_mismatch(rows, top, insist))
    return None


def _names_ends(top: list[str], below: list[list[str]]) -> bool:
    """Whether the first row heads sources and targets, and is not a row of nodes so named."""
    headings = len(top) < 5 and all(map(vocabulary.is_only_heading, top[:2])) and not top[-1][-1:].isdigit()
    named = headings or end_columns(top) is not None
    return named and not {row[0] for row in below} >= set(top[1:SAMPLE])


def _axis_names(rows: Rows, options: Options, insist: bool) -> tuple[list[str], list[str]] | None:
    """The names along the top and down the side, if both are the same nodes."""
    top, n = rows.row(0), len(rows) - 1
    has_corner, short_top = len(top) == n + 1, len(top) == n < rows.widths.max()
    if not (has_corner or short_top) or (has_corner and all(map(is_number, top)) and not options.header):
        return None
    names, row_names = top[-n:], rows.after(1).column(0).to_pylist()
    if names == [f"V{at + 1}" for at in range(n)] and (
        short_top or not top[0]
    ):  # R's names for unnamed columns
        names = row_names
    if sorted(map(unescape, names)) != sorted(map(unescape, row_names)) or len(set(map(unescape, names))) < n:
        return None
    square = [row[1:] for row in rows.after(1).head(SAMPLE)]
    entries = [_is_entry(cell) or cell in _TICKS for row in square for cell in row]
    if 2 * sum(entries) < len(entries):
        return None
    if not insist and n < 5 and all(map(str.isdecimal, names)) and not _has_matrix_cells(square, fewest=2):
        raise InputError("this may be a matrix or numbered links; pass format='matrix' or format='edgelist'")
    return names, row_names


def _is_entry(cell: str) -> bool:
    return cell in _NO_LINK or is_number(cell)


def _has_matrix_cells(square: list[list[str]], fewest: int = 3) -> bool:
    """Whether a square of cells is a matrix, and not three or four links with weights."""
    if len(square) < fewest or not all(_is_entry(cell) for row in square for cell in row[:SAMPLE]):
        return False
    if len(square) > 4:
        return True
    cells = np.zeros((len(square),) * 2)
    for at, row in enumerate(square):
        cells[at, : len(row)] = pd.to_numeric([cell.replace(",", ".") for cell in row], errors="coerce")
    cells = np.nan_to_num(cells)
    hollow, binary, fractional_ends = (
        not cells.diagonal().any(),
        np.isin(cells, (0, 1)).all(),
        (cells[:, :2] % 1).any(),
    )
    symmetric_with_gaps = np.array_equal(cells, cells.T) and not cells[:, -1].all()
    return bool(hollow or binary or fractional_ends or symmetric_with_gaps)


def _is_broken_matrix(top: list[str], below: list[list[str]]) -> bool:
    """Whether rows that are not a square still look too much like a matrix to be read as links."""
    seconds = {cell for row in below for cell in row[1:2]}
    if not below or not all(map(_is_entry, seconds)):
        return False
    shared = {cell.casefold() for cell in top[1:SAMPLE]} & {row[0].casefold() for row in below}
    named = not all(map(is_number, top[1:])) or (len(top) > 4 and not is_number(top[0]))
    if named and 2 * len(shared) > max(len(top[1:SAMPLE]), 2):
        return True
    cells = {cell for row in below for cell in row[1:]}
    sparse = len(top) > 4 and "0" in seconds and len(seconds) < 4 and all(map(_is_entry, cells))
    return len(top) > 3 and len(below) > 2 and (sparse or cells <= {"0", "1", ""})


def _mismatch(rows: Rows, top: list[str], insist: bool) -> str:
    row_names, names = set(rows.after(1).column(0).to_pylist()), set(top[1:])
    if (names & row_names or not top[0]) and names != row_names and not all(map(is_number, top)):
        cause = f"only its rows or only its columns name {some(sorted(names ^ row_names))}"
    else:
        cause = (
            f"its {len(rows):,} rows and {rows.widths.max():,} columns do not list the same nodes once each"
        )
    if insist:
        return f"this is not an adjacency matrix: {cause}"
    return f"this looks like an adjacency matrix, but {cause}; mend it, or pass format='edgelist'"


def _labelled(body: Rows, names: list[str] | None, row_names: list[str] | None, options: Options) -> Parsed:
    """The graph of a square of cells, whose rows start with their names if they have any."""
    n, first = len(body), int(row_names is not None)
    cells, rows, columns = body.rest(first)
    columns = columns - first
    labels = pd.RangeIndex(n) if names is None else as_labels(unescaped(strings(names)))
    if names is not None and row_names is not None:
        rows = positions(unescaped(strings(row_names)), unescaped(strings(names)))[rows]
    written = ~among(cells, [""])
    above, under = (np.count_nonzero(written & side) for side in (rows < columns, rows > columns))
    half = n > 2 and {above, under} == {0, n * (n - 1) // 2}
    if body.spaced and not half:  # with no separator to mark it, a gap shifts the cells after it
        for row in np.flatnonzero(body.widths != n + first)[:1]:
            raise InputError(f"{body.shown(row)} has {body.widths[row] - first} entries for {n} nodes")
    owners = np.repeat(np.arange(n), body.widths - first)
    at, values = filled_cells(cells, lambda cell: body.place(owners[cell]), options.decimal)
    graph = from_cells(labels, rows[at], columns[at], values).noting(*body.notes)
    if row_names is None or names is None or len(body) < 4:
        graph = graph.noting("Read as an adjacency matrix; pass format='edgelist' if the rows are links.")
    if half and not options.directed:
        return replace(graph, listing="links", directed=False).noting(
            "Half of the matrix is blank, so it is undirected."
        )
    return graph


def neighbor_lists(rows: Rows, skip: int = 0) -> Parsed:
    """The graph of rows that give a node, `skip` other cells, and then its neighbours."""
    cells, owners, _ = rows.rest(1 + skip)
    filled = ~among(cells, [""])
    for row in np.flatnonzero(among(rows.column(0), [""]) | ((rows.widths > 1) & (rows.widths <= 1 + skip)))[
        :1
    ]:
        raise InputError(f"{rows.shown(row)} lacks a source or a target")
    codes, names = encode(unescaped(pa.concat_arrays([rows.column(0), cells.filter(filled)])))
    sources, targets = codes[owners[filled]], codes[len(rows) :]
    return Parsed(as_labels(names), sources, targets, None, listing="adjacency", notes=rows.notes)
