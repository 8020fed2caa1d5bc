"""A table of named columns, and finding its header below any title."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted
from toolkit.core.columns import is_number
from toolkit.errors import InputError
from toolkit.io.escapes import unescape
from toolkit.io.strings import TEXT, Strings, among, rewrite, take
from toolkit.io.tables import vocabulary
from toolkit.io.tables.rows import Rows
from toolkit.io.values import MISSING, Where, attribute, from_arrow, numbers

SAMPLE = 200
"""The rows from which the layout of a table is judged."""
_MOST_TITLES = 30
_MOST_MARGIN = 20  # columns that may be empty


@dataclass(frozen=True)
class Table:
    """Columns that are fetched when needed: text from `rows`, or typed if there are none, as in Parquet."""

    names: list[str]
    column: Callable[[int], Any]
    place: Where
    size: int
    headed: bool = True
    rows: Rows | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Rows, header: Sequence[str] | None) -> "Table":
        """The table of some rows. Columns that have neither a name nor a cell are left out."""
        width = max(len(header or ()), int(rows.widths.max(initial=0)))
        names = [*map(unescape, header or ()), *[""] * width][:width]
        filled = {at for row in rows.head(SAMPLE) for at, cell in enumerate(row) if cell}
        doubtful = [at for at, name in enumerate(names[:_MOST_MARGIN]) if not name and at not in filled]
        empty = {at for at in doubtful if among(rows.column(at), [""]).all()}
        kept = [at for at in range(width) if at not in empty]
        names = [names[at] if header is not None else f"column {n}" for n, at in enumerate(kept)]
        return cls(
            names,
            lambda at: rows.column(kept[at]),
            rows.place,
            len(rows),
            header is not None,
            rows,
            rows.notes,
        )

    def sample(self, at: int) -> list[str]:
        return [str(cell) for cell in self.column(at)[:SAMPLE].to_pylist()]

    def text(self, at: int) -> Strings:
        """A column as the text that it stands for."""
        column = self.column(at)
        if self.rows is not None:
            return unescaped(column)
        try:
            return column.cast(TEXT).fill_null("")
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise InputError(f"the column {self.names[at]!r} holds {column.type}, not names") from None

    def attribute(self, at: int, decimal: str | None, rows: Ints) -> Any:
        """A column's values in some rows, with a gap for row -1."""
        if self.rows is None:
            return from_arrow(take(self.column(at), rows))
        return attribute(take(self.text(at), rows), None, decimal)

    def weights(self, at: int, decimal: str | None) -> Any:
        column = self.column(at)
        if column.type not in (TEXT, pa.string()):
            return column.to_numpy(zero_copy_only=False)
        return numbers(column.cast(TEXT), self.place, decimal)


def unescaped(cells: Strings) -> Strings:
    return rewrite(cells, r"^'|'$|[^\x00-\x7f]", unescape)


def find_header(
    rows: Rows,
    header: bool | None,
    is_known: Callable[[list[str], Rows], bool],
    is_header: Callable[[Rows], bool],
) -> tuple[list[str] | None, Rows]:
    """The header, if any, and the rows below it.

    Args:
        rows: All rows.
        header: What the caller said.
        is_known: Whether a row's words leave no doubt that it heads the rows below.
        is_header: Judges the first of some rows if no words do.
    """
    for at, row in enumerate(rows.head(_MOST_TITLES) if header is not False else ()):
        if is_known(row, rows.after(at + 1)) and _may_head(rows, at):
            return _aligned(without_titles(rows, at))
    rows = without_titles(rows)
    if header is None:
        line = "".join(rows.comments[-1:]).lstrip("#% ").strip()  # as SNAP and NumPy write a header
        remark = re.split(r"\s*[\t,;]\s*" if re.search("[\t,;]", line) else r"\s+", line)
        if len(remark) == rows.widths.max() and is_known(remark, rows):
            return remark, rows
        if header := is_header(rows):
            rows = rows.noting(f"Took {rows.shown(0)} for a header; pass header=False if it is data.")
    return _aligned(rows) if header else (None, rows)


def without_titles(rows: Rows, count: int | None = None) -> Rows:
    """The rows below any titles, which are counted unless their number is given."""
    count = _count_titles(rows) if count is None else count
    if not count:
        return rows.without_margin()
    note = f"Skipped {counted(count, rows.unit)} above the table, from {rows.shown(0)}."
    return rows.after(count).without_margin().noting(note)


def recur(cells: Sequence[str], rows: Rows, columns: Sequence[int] = (0, 1)) -> bool:
    """Whether any of the cells is in these columns of the rows."""
    cells = [cell for cell in cells if cell]
    parts = (rows.where(slice(SAMPLE)), rows.after(SAMPLE))
    return any(among(part.column(at), cells).any() for part in parts for at in columns)


def is_numeric(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a column of some rows holds numbers, and otherwise only gaps."""
    cells = [row[at] for row in rows if at < len(row) and row[at] not in MISSING]
    return bool(cells) and all(map(is_number, cells))


def _may_head(rows: Rows, at: int) -> bool:
    """Whether a row is no sentence, and those above it share no name with those below."""
    if rows.spaced and at + 1 < len(rows) and rows.widths[at] > rows.widths[at + 1 :].max():
        return False
    return not at or not recur([row[0] for row in rows.head(at) if len(row) > 1], rows.after(at + 1))


def _count_titles(rows: Rows) -> int:
    """How many leading rows can be neither data nor a header, by their width or their kind."""
    sample = rows.head(SAMPLE)
    body = sample[len(sample) // 2 :]
    narrowest, widest = min(map(len, body)), max(map(len, body))
    numeric = is_numeric(body, 0) and is_numeric(body, 1)

    def is_title(at: int) -> bool:
        row, following = sample[at], sample[at + 1]
        lone = len(list(filter(None, row))) == 1
        if (lone and (row[0] or len(row) != narrowest)) or next(filter(None, row), "").endswith(":"):
            return True
        prose = vocabulary.is_prose(row)
        if is_number(row[0]) or (not prose and any(map(is_number, row[:2]))):
            return False
        set_off = rows.lines[at + 1] > rows.lines[at] + 1
        # Cells may speak of a network too, so a title that holds the separator needs a second sign.
        stands_out = set_off and (at + 2 >= len(sample) or rows.lines[at + 2] == rows.lines[at + 1] + 1)
        lone_headings = _are_lone_headings(following, rows.after(at + 2))
        heads_words = lone_headings and (rows.spaced or len(row) < len(following) or prose or stands_out)
        heads_numbers = numeric and not any(map(is_number, following[:2]))
        above_header = at + 2 < len(sample) and (
            heads_words or (heads_numbers and not all(map(vocabulary.is_only_heading, row)))
        )
        odd_width = len(row) not in (narrowest, widest)
        too_short = len(row) == narrowest - 1  # as a matrix's header is
        prose = prose and (rows.spaced or (stands_out and not recur(row, rows.after(at + 1))))
        return above_header or prose or (odd_width and (set_off or (numeric and not too_short)))

    def is_apart(at: int) -> bool:
        first, *others = [cell for cell in sample[at] if cell] or [""]
        words = [cell for cell in others if rows.spaced and not is_number(cell)]
        return not recur([first, *words], rows.after(at + 1))

    count, most = 0, min(_MOST_TITLES, len(sample) - 1) if widest > 1 else 0
    while count < most and is_title(count) and is_apart(count):
        count += 1
    return count


def _are_lone_headings(row: list[str], below: Rows) -> bool:
    """Whether a row starts with two words that head columns, unlike the last of the rows below."""
    if not len(below) or not vocabulary.are_headings(row[:2]):
        return False
    return not vocabulary.are_headings(below.row(len(below) - 1)[:2]) and not recur(row[:2], below)


def _aligned(rows: Rows) -> tuple[list[str], Rows]:
    """The first row as the header of the others, none of which may be wider."""
    header, body = rows.row(0), rows.after(1)
    one_short = rows.quoted and len(body) and (body.widths == len(header) + 1).all()
    if one_short and len(body.column(0).unique()) == len(body):  # R's write.table does not head its row names
        header = ["", *header]
    for at in np.flatnonzero(body.widths > len(header))[:1]:
        cause = "a name with a space" if rows.spaced else "a cell that holds the separator"
        raise InputError(
            f"{body.shown(at)} has {body.widths[at]} cells, but the header has {len(header)}; "
            f"name every column, put {cause} in quotes, or pass separator"
        )
    return header, body
