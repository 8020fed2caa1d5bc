"""Adjacency in a table: a matrix of one mode or two, a list of neighbours per node, or Cytoscape's SIF."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Floats, Ints
from toolkit._util.wording import some
from toolkit.core.cells import NO_LINK, TICKS, TOP_ROWS, has_numbers, is_entry, is_number
from toolkit.core.columns import holds_entries
from toolkit.core.headings import end_columns, is_heading
from toolkit.core.labels import in_id_order
from toolkit.core.modes import labels_apart
from toolkit.errors import InputError, Note
from toolkit.io.escapes import unescape
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import Strings, among, encode, positions, strings
from toolkit.io.tables.columns import Columns, unescaped
from toolkit.io.tables.header import without_titles, without_totals
from toolkit.io.tables.rows import Rows
from toolkit.io.values import Where, as_labels, numbers, plain_integers


def from_cells(labels: pd.Index, rows: Ints, columns: Ints, values: Floats) -> Parsed:
    """The graph of a matrix's cells. Symmetry decides its direction."""
    return Parsed(labels, rows, columns, None, {"weight": lambda: values}, listing="matrix")


def filled_cells(cells: Strings, where: Where, decimal: str | None = None) -> tuple[Ints, Floats]:
    """The positions and values of a matrix's cells, other than blanks and plain zeros."""
    at = np.flatnonzero(~among(cells, NO_LINK))
    filled = cells.take(at)
    if among(filled[:1], TICKS).all() and among(filled, TICKS).all():
        return at, np.ones(len(at))
    return at, numbers(filled, lambda cell: where(at[cell]), decimal)


def matrix(rows: Rows, options: Options, insist: bool = True) -> Parsed | None:
    """The graph of a matrix. Unless told to insist, None for what looks like an edge list."""
    rows = without_totals(without_titles(rows))
    (_, *below), top, body = rows.head(TOP_ROWS), rows.row(0), rows.after(1)
    n, width, header = len(body), int(rows.widths.max()), options.header
    if not insist and (width < 3 or _names_ends(top, below)):
        return None
    if options.two_mode:
        return _incidence(rows, options) if insist or _has_entries(rows, options) else None
    if header is not False and n and width <= n + 1 and (names := _axis_names(rows, options, insist)):
        return _adjacency(body, *names, options)
    if (
        header is not False
        and len(top) == width == n
        and (header or _heads_square(top, below))
        and (insist or _is_square(below))
    ):
        return _adjacency(body, top, None, options)
    if not header and width == n + 1 and (insist or _is_square([top, *below])) and has_numbers(top):
        return _adjacency(rows, None, None, options)
    named_rows = width == n + 2 and not is_number(top[0]) and all(map(is_entry, top[1:]))
    if not header and named_rows and (insist or _is_square([row[1:] for row in (top, *below)])):
        row_names = rows.column(0).to_pylist()
        return _adjacency(rows, row_names, row_names, options)
    shared = {cell.casefold() for cell in top[1:TOP_ROWS]} & {row[0].casefold() for row in below}
    mostly_shared = 2 * len(shared) > max(len(top[1:TOP_ROWS]), 2) and all(
        is_entry("".join(row[1:2])) for row in below
    )
    named = not all(map(is_number, top[1:])) or (len(top) > 4 and not is_number(top[0]))
    if insist or (named and mostly_shared) or _has_entries(rows, options):
        raise _mismatch(rows, top, insist)
    return None


def _names_ends(top: list[str], below: list[list[str]]) -> bool:
    """Whether the first row heads sources and targets, and is not a row of nodes so named."""
    headings = len(top) < 5 and all(map(is_heading, top[:2])) and not top[-1][-1:].isdigit()
    named = headings or end_columns(top) is not None
    return named and not {row[0] for row in below} >= set(top[1:TOP_ROWS])


def _axis_names(rows: Rows, options: Options, insist: bool) -> tuple[list[str], list[str]] | None:
    """The names along the top and down the side, if both are the same nodes."""
    top, n = rows.row(0), len(rows) - 1
    has_corner, short_top = len(top) == n + 1, len(top) == n < rows.widths.max()
    if not (has_corner or short_top):
        return None
    names, row_names = top[-n:], rows.after(1).column(0).to_pylist()
    square = [row[1:] for row in rows.after(1).head(TOP_ROWS)]
    binary = n > 4 and set().union(*square) <= {"0", "1"}
    if has_corner and all(map(is_number, top)) and not (options.header or binary):
        return None  # a symmetric matrix starts like its side
    unnamed = names == [f"V{at + 1}" for at in range(n)] and (short_top or not top[0])  # as R heads them
    if unnamed or list(map(_gist, names)) == list(map(_gist, row_names)):
        names = row_names
    if sorted(map(unescape, names)) != sorted(map(unescape, row_names)) or len(set(map(unescape, names))) < n:
        return None
    entries = [is_entry(cell) for row in square for cell in row]
    if 2 * sum(entries) < len(entries):
        return None
    if not insist and n < 5 and all(map(str.isdecimal, names)) and not _has_pattern(square):
        raise InputError(
            "this may be a matrix or numbered links", "pass {format:'matrix'} or {format:'edgelist'}"
        )
    return names, row_names


def _gist(name: str) -> str:
    """A name without its case, and without what R changes in a heading: `X1` for `1`, `A.B` for `A B`."""
    return re.sub(r"^x(?=\d)|\W", "", name.casefold())


def _heads_square(top: list[str], below: list[list[str]]) -> bool:
    """Whether a row names the nodes of the square below it. Numbers do if they are unlike its entries."""
    if not has_numbers(top):
        return True
    distinct = len(set(top)) == len(top) and all(map(str.isdecimal, top))
    counts = [top == [str(start + at) for at in range(len(top))] for start in (0, 1)]
    return distinct and (
        counts[0] or (counts[1] and len(top) > 4) or ((counts[1] or len(top) > 4) and _has_pattern(below))
    )


def _is_square(square: list[list[str]]) -> bool:
    """Whether a square of cells is a matrix, and not three or four links with weights."""
    entries = [is_entry(cell) and cell not in TICKS for row in square for cell in row[:TOP_ROWS]]
    if len(square) > 4:
        return sum(entries) > 0.9 * len(entries)  # and the message will name a stray cell
    return all(entries) and len(square) > 2 and _has_pattern(square)


def _has_pattern(square: list[list[str]]) -> bool:
    """Whether cells are symmetric with gaps, 0 on the diagonal, all 0 or 1, or too fine to be nodes."""
    cells = np.zeros((len(square),) * 2)
    for at, row in enumerate(square):
        entries = [cell.replace(",", ".") for cell in row[: len(square)]]
        cells[at, : len(entries)] = pd.to_numeric(entries, errors="coerce")
    cells = np.nan_to_num(cells, posinf=0, neginf=0)
    symmetric = np.array_equal(cells, cells.T) and (len(square) > 4 or not cells[:, -1].all())
    return (
        symmetric
        or not cells.diagonal().any()
        or bool(np.isin(cells, (0, 1)).all() or (cells[:, :2] % 1).any())
    )


def _split_top(rows: Rows, header: bool | None) -> tuple[list[str] | None, Rows]:
    """The row that names a matrix's columns, if there is one, with a cell for the corner if R left it out."""
    (top, *below), body = rows.head(TOP_ROWS), rows.after(1)
    if header is None:
        unlike = set(top[1:]).isdisjoint(cell for row in below for cell in row[1:]) and len(set(top)) > 3
        header = not all(map(is_entry, top[1:])) or (len(set(top)) == len(top) and (not top[0] or unlike))
    if not header or not below:
        return None, rows
    return ([""] if top[0] and np.median(body.widths) > rows.widths[0] else []) + rows.row(0), body


def _has_entries(rows: Rows, options: Options) -> bool:
    top, body = _split_top(rows, options.header)
    table = Columns.of(body.where(slice(TOP_ROWS)), top)
    return holds_entries(table.names, table.sample, table.headed, bool(options.two_mode))


def _mismatch(rows: Rows, top: list[str], insist: bool) -> InputError:
    row_names, names = set(rows.after(1).column(0).to_pylist()), set(top[1:])
    opening = "this is not an adjacency matrix:" if insist else "this looks like an adjacency matrix, but"
    if names & row_names and names != row_names and not all(map(is_number, top)):
        cause = f"only its rows or only its columns name {some(sorted(names ^ row_names))}"
    else:
        cause = (
            f"its {len(rows):,} rows and {rows.widths.max():,} columns do not list the same nodes once each"
        )
    advice = "pass {two_mode:True} if its rows and columns are two kinds of node"
    if len(rows) == rows.widths.max() + 1:
        advice += ", {header:True} if its first row names the nodes"
    return InputError(
        f"{opening} {cause}",
        advice + ", or else mend it" if insist else advice + ", or {format:'edgelist'} if its rows are links",
    )


def _entries(body: Rows, first: int, options: Options) -> tuple[Ints, Ints, Floats]:
    """The row, column and value of each entry other than 0, where the entries start at a column."""
    cells, rows, columns = body.rest(first)
    at, values = filled_cells(cells, lambda cell: body.place(rows[cell]), options.decimal)
    at = at[values != 0]
    return rows[at], columns[at] - first, values[values != 0]


def _check_full(body: Rows, first: int, n: int) -> None:
    """With no separator to mark it, a gap would shift the cells after it."""
    if (wrong := body.widths != n + first if body.spaced else body.widths > n + first).any():
        row = int(wrong.argmax())
        raise InputError(f"{body.quote(row)} has {body.widths[row] - first} entries for {n} nodes")


def _adjacency(body: Rows, names: list[str] | None, row_names: list[str] | None, options: Options) -> Parsed:
    """The graph of a square of cells, whose rows start with their names if they have any."""
    n, first = len(body), int(row_names is not None)
    labels: pd.Index = pd.RangeIndex(n)
    places: Ints = np.arange(n)
    if names is not None:
        top = unescaped(strings(names))
        labels, places = in_id_order(as_labels(top), places)
    own = (
        np.arange(n) if names is None or row_names is None else positions(unescaped(strings(row_names)), top)
    )
    cells, rows, columns = body.rest(first)
    sides = np.sign(columns - first - own[rows])[~among(cells, [""])]
    half = n > 2 and {np.count_nonzero(sides > 0), np.count_nonzero(sides < 0)} == {0, n * (n - 1) // 2}
    if not half or (body.spaced and (sides > 0).any()):
        _check_full(body, first, n)
    rows, columns, values = _entries(body, first, options)
    graph = from_cells(labels, places[own[rows]], places[columns], values).noting(*body.notes)
    if row_names is None or names is None or n < 4:
        graph = graph.noting(
            Note("Read as an adjacency matrix.", "pass {format:'edgelist'} if the rows are links")
        )
    if half and not options.directed:
        return replace(graph, listing="links", directed=False).noting(
            "Half of the matrix is blank, so it is undirected."
        )
    return graph


def _incidence(rows: Rows, options: Options) -> Parsed:
    """The graph of a matrix whose rows are one kind of node, and whose columns are another."""
    top, body = _split_top(rows, options.header)
    side = body.column(0)
    distinct = top is not None and len(side.unique()) == len(body) and (len(body) > 2 or not top[0])
    first = int(distinct or not all(map(is_entry, side[:TOP_ROWS].to_pylist())))
    n = (int(body.widths.max()) if top is None else len(top)) - first
    _check_full(body, first, n)
    if first and (blank := among(side, [""])).any():
        raise InputError(f"{body.quote(int(blank.argmax()))} names no node")
    row_labels = as_labels(unescaped(side)) if first else pd.RangeIndex(len(body))
    column_labels = pd.RangeIndex(n) if top is None else as_labels(unescaped(strings(top[first:])))
    labels, modes = labels_apart(
        row_labels, column_labels, (top[0] if top and first and top[0] else "row", "column")
    )
    sources, targets, values = _entries(body, first, options)
    return replace(from_cells(labels, sources, len(body) + targets, values), modes=modes, notes=body.notes)


def has_colons(rows: Rows) -> bool:
    """Whether the rows are like `a: b c`."""
    return all(row[0].endswith(":") for row in rows.head(TOP_ROWS))


def neighbor_lists(rows: Rows, skip: int = 0) -> Parsed:
    """The graph of rows that give a node, `skip` other cells, and then its neighbours."""
    cells, owners, _ = rows.rest(1 + skip)
    filled = ~among(cells, [""])
    if (broken := among(rows.column(0), [""]) | ((rows.widths > 1) & (rows.widths <= 1 + skip))).any():
        raise InputError(f"{rows.quote(int(broken.argmax()))} lacks a source or a target")
    firsts = pc.utf8_rtrim(rows.column(0), ":") if has_colons(rows) else rows.column(0)
    codes, names = encode(plain_integers(unescaped(pa.concat_arrays([firsts, cells.filter(filled)]))))
    labels, codes = in_id_order(as_labels(names), codes)
    return Parsed(
        labels, codes[owners[filled]], codes[len(rows) :], None, listing="adjacency", notes=rows.notes
    )
