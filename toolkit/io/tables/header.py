"""Finding a table's header, and leaving out the titles above it and the totals below."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from toolkit._util.wording import counted
from toolkit.core import headings
from toolkit.core.cells import MISSING, TOP_ROWS, has_numbers, is_number
from toolkit.errors import InputError, Note
from toolkit.io.strings import among
from toolkit.io.tables.rows import Rows

_MOST_TITLES = 30


def split_header(
    rows: Rows,
    header: bool | None,
    chosen: Sequence[object],
    is_known: Callable[[list[str], Rows], bool],
    is_header: Callable[[Rows], bool],
) -> tuple[list[str] | None, Rows]:
    """The header, if any, and the rows below it.

    Args:
        rows: All rows.
        header: What the caller said.
        chosen: The caller's columns. The header holds those that are given by name.
        is_known: Whether a row's words leave no doubt that it heads the rows below.
        is_header: Judges the first of some rows if no words do.
    """
    wanted = {name.casefold() for name in chosen if isinstance(name, str) and not name.isdecimal()}

    def heads(row: list[str], below: Rows) -> bool:
        return wanted <= {cell.casefold() for cell in row} if wanted else is_known(row, below)

    for at, row in enumerate(rows.head(_MOST_TITLES) if header is not False else ()):
        if heads(row, rows.after(at + 1)) and _may_head(rows, at):
            return _first_and_rest(without_titles(rows, at))
    rows = without_titles(rows)
    if header is None:
        line = "".join(rows.comments[-1:]).lstrip("#% ").strip()  # as SNAP and NumPy write a header
        names = [name.strip() for name in re.split("[\t,;]" if re.search("[\t,;]", line) else " +", line)]
        fits = len(names) == rows.widths.max() and not has_numbers(names)
        if fits and (heads(names, rows) or 2 * sum(map(headings.is_heading, names)) > len(names)):
            return names, rows
        if header := is_header(rows):
            rows = rows.noting(
                Note(f"Took {rows.quote(0)} for a header.", "pass {header:False} if it is data")
            )
    return _first_and_rest(rows) if header else (None, rows)


def without_titles(rows: Rows, count: int | None = None) -> Rows:
    """The rows below any titles, which become comments. They are counted unless their number is given."""
    if count is None:
        top, count = rows.head(TOP_ROWS), 0
        while count < min(_MOST_TITLES, len(top) - 1) and _is_title(rows, top, count):
            count += 1
    if count:
        note = f"Skipped {counted(count, rows.unit)} above the table, from {rows.quote(0)}."
        rows = rows.after(count).under(*map(" ".join, rows.head(count))).noting(note)
    return rows.without_margin()


def without_totals(rows: Rows) -> Rows:
    """Without a last row that is called Total, and has a column's sum to show it."""
    last = len(rows) - 1
    if last < 2 or not re.fullmatch(r"(?i)(grand )?(totals?|sum):?", (cells := rows.row(last))[0]):
        return rows
    for at in [at for at, cell in enumerate(cells) if is_number(cell)][:5]:
        *terms, total = pd.to_numeric(rows.column(at).to_pylist(), errors="coerce")
        if total and np.isclose(np.nansum(terms), total):
            return rows.where(slice(last)).noting(f"Skipped the totals on {rows.place(last)}.")
    return rows


def recur(cells: Sequence[str], rows: Rows, columns: Sequence[int] = (0, 1)) -> bool:
    """Whether any of the cells is in these columns of the rows."""
    cells = [cell for cell in cells if cell]
    parts = (rows.where(slice(TOP_ROWS)), rows.after(TOP_ROWS))
    return any(among(part.column(at), cells).any() for part in parts for at in columns)


def is_numeric(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a column of some rows holds numbers, and otherwise only gaps."""
    cells = [row[at] for row in rows if at < len(row) and row[at] not in MISSING]
    return bool(cells) and all(map(is_number, cells))


def are_headings(cells: Sequence[str]) -> bool:
    letters = [cell.lower() for cell in cells] in (["u", "v"], ["i", "j"], ["v1", "v2"], ["x1", "x2"])
    return letters or all(map(headings.has_heading, cells))


def _may_head(rows: Rows, at: int) -> bool:
    """Whether a row is no sentence, and those above it share no name with those below."""
    if rows.spaced and at + 1 < len(rows) and rows.widths[at] > rows.widths[at + 1 :].max():
        return False
    return not at or not recur([row[0] for row in rows.head(at) if len(row) > 1], rows.after(at + 1))


def _is_title(rows: Rows, top: list[list[str]], at: int) -> bool:
    """Whether a row names no node, and is one cell, stands above a header, or shows two other signs."""
    row, following, body = top[at], top[at + 1], top[len(top) // 2 :]
    cells, widths = [cell for cell in row if cell] or [""], set(map(len, body))
    labelled = cells[0].endswith(":") and not top[-1][0].endswith(":")  # as in `Source: a survey`
    if labelled or (len(cells) == 1 and (row[0] or len(row) != min(widths))):
        title = max(widths) > 1
    else:
        prose = not set(" ".join(row).lower().split()).isdisjoint(headings.TITLE) and not are_headings(row)
        if is_number(row[0]) or (not prose and has_numbers(row[:2])):
            return False
        numeric = is_numeric(body, 0) and is_numeric(body, 1)
        gaps = np.diff(rows.lines[at : at + 3]) > 1
        set_off = gaps[0] and not gaps[1:].any()
        misfit = len(row) not in (min(widths), max(widths))
        too_short = len(row) == min(widths) - 1  # as a matrix's header is
        signs = sum([prose, prose and rows.spaced, set_off, misfit, misfit and numeric and not too_short])
        over_words = are_headings(following[:2]) and not are_headings(top[-1][:2])
        over_words &= bool(signs or rows.spaced) and not recur(following[:2], rows.after(at + 2))
        over_numbers = numeric and not has_numbers(following[:2]) and not all(map(headings.is_heading, row))
        title = signs > 1 or (at + 2 < len(top) and (over_words or over_numbers))
    words = [cell for cell in cells[1:] if rows.spaced and not is_number(cell)]
    return title and not recur([cells[0], *words], rows.after(at + 1))


def _first_and_rest(rows: Rows) -> tuple[list[str], Rows]:
    """The first row as the header of the others, none of which may be wider."""
    header, body = rows.row(0), rows.after(1)
    one_short = rows.quoted and len(body) and (body.widths == len(header) + 1).all()
    if one_short and len(body.column(0).unique()) == len(body):  # R's write.table does not head its row names
        header = ["", *header]
    if (wider := body.widths > len(header)).any():
        at = int(wider.argmax())
        raise InputError(
            f"{body.quote(at)} has {body.widths[at]} cells, but the header has {len(header)}",
            "name every column, put {} in quotes, or pass {separator}",
            "a name with a space" if rows.spaced else "a cell that holds the separator",
        )
    return header, body
