"""Rows of text cells, of any widths, and the ways of cutting text into them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Ints, ranges
from toolkit.errors import InputError
from toolkit.io.strings import TEXT, Strings, raw, strings, take, text_lines

_WIDEST_SAMPLE = 256


@dataclass(frozen=True)
class Rows:
    """Row i is `cells[starts[i]:][:widths[i]]`, which ends with its last filled cell. No row is empty."""

    cells: Strings
    starts: Ints
    widths: Ints
    lines: Ints
    notes: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()  # those above the first row
    spaced: bool = False  # cut at blanks, which may have been part of a name
    quoted: bool = False  # the first two lines start with a quote
    unit: str = "line"

    @classmethod
    def of(cls, cells: Strings, bounds: Ints, lines: Ints) -> "Rows":
        """Rows that lie end to end, without their trailing empty cells."""
        starts, widths = bounds[:-1], np.diff(bounds)
        filled = np.diff(raw(cells)[1]) > 0
        if not filled[:-1].all():
            last = np.r_[0, np.maximum.accumulate(np.where(filled, np.arange(1, len(cells) + 1), 0))]
            widths = last[bounds[1:]] - starts
        elif len(cells) and not filled[-1]:  # the usual case: only the line after the last is empty
            widths[np.searchsorted(bounds, len(cells)) - 1] -= 1
        return cls(cells, starts, widths, lines).where(widths > 0)

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[str]], lines: Iterable[int]) -> "Rows":
        cells = pc.utf8_trim_whitespace(strings(list(chain.from_iterable(rows))))
        return cls.of(cells, np.cumsum([0, *map(len, rows)]), np.fromiter(lines, int))

    def __len__(self) -> int:
        return len(self.starts)

    def where(self, keep: Flags | Ints | slice) -> "Rows":
        return replace(self, starts=self.starts[keep], widths=self.widths[keep], lines=self.lines[keep])

    def after(self, count: int) -> "Rows":
        return self.where(slice(count, None))

    def noting(self, *notes: str) -> "Rows":
        return replace(self, notes=(*self.notes, *notes))

    def row(self, at: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[at], self.widths[at]).to_pylist()
        return cells

    def head(self, count: int) -> list[list[str]]:
        """The first rows, each cut short at a width that no judgement of a layout needs."""
        first = self.where(slice(count))
        first = replace(first, widths=np.minimum(first.widths, _WIDEST_SAMPLE))
        cells, ends = first.rest()[0].to_pylist(), first.widths.cumsum().tolist()
        return [cells[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def without_margin(self) -> "Rows":
        """Without the columns at the left that are empty in every row."""
        rows = self
        while len(rows) and not rows.where(slice(1)).first_lengths().any() and not rows.first_lengths().any():
            rows = replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)
        return rows

    def first_lengths(self) -> Ints:
        """The number of bytes in each row's first cell."""
        bounds = raw(self.cells)[1]
        return bounds[self.starts + 1] - bounds[self.starts]

    def column(self, at: int) -> Strings:
        """One cell of each row, empty where the row is too short."""
        if (self.widths > at).all():
            return self.cells.take(self.starts + at)
        return take(self.cells, np.where(self.widths > at, self.starts + at, -1)).fill_null("")

    def rest(self, first: int = 0) -> tuple[Strings, Ints, Ints]:
        """All cells from a column on, row by row, with the row and the column of each."""
        at, rows = ranges(self.starts + first, np.maximum(self.widths - first, 0))
        return self.cells.take(at), rows, at - self.starts[rows]

    def joined(self, first: int = 0) -> Strings:
        """Each row's cells from a column on, with spaces between them."""
        cells, owners, _ = self.rest(first)
        bounds = np.searchsorted(owners, np.arange(len(self) + 1))
        return pc.binary_join(pa.LargeListArray.from_arrays(bounds, cells), pa.scalar(" ", TEXT))

    def place(self, at: int) -> str:
        return f"{self.unit} {self.lines[at]}"

    def shown(self, at: int) -> str:
        """A row's place and its first cells, for a message."""
        text = ", ".join(self.row(at)[:5])
        return f"{self.place(at)} ({text[:60] + '…' * (len(text) > 60)!r})"


def cut(text: bytes, separator: str, first_line: int = 1) -> Rows:
    """Cut text at a separator, with CSV's quotes, and trim the cells. A space means any run of blanks."""
    if separator == " ":
        return words(text, first_line)
    if b'"' in text:
        return _regular_csv(text, separator, first_line) or _any_csv(text, separator, first_line)
    lists = pc.split_pattern(text_lines(text), separator)
    return _from_arrow(pc.utf8_trim_whitespace(lists.values), lists, first_line)


def words(text: bytes, first_line: int = 1) -> Rows:
    """Cut text at blanks. A word in double quotes may hold blanks."""
    lines = pc.ascii_trim_whitespace(text_lines(text))
    if b'"' in text:
        marked = pc.replace_substring_regex(lines, r'"([^"]*)"(?:\s+|$)|(\S+)\s*', "\\1\\2\n")
        lists = pc.split_pattern(marked, "\n")
    else:
        lists = pc.ascii_split_whitespace(lines)
    return replace(_from_arrow(lists.values, lists, first_line), spaced=True)


def _from_arrow(cells: Strings, lists: Any, first_line: int) -> Rows:
    return Rows.of(cells, lists.offsets.to_numpy(), np.arange(first_line, first_line + len(lists)))


def _regular_csv(text: bytes, separator: str, first_line: int) -> Rows | None:
    """Arrow's reading, if every line is a row of the same width and no blank comes before a quote."""
    from pyarrow import csv as arrow_csv

    if f'{separator} "'.encode() in text or b'  "' in text or b'\n "' in text or text.startswith(b" "):
        return None
    names = [str(at) for at in range(text.partition(b"\n")[0].count(separator.encode()) + 1)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)),
        )
    except pa.ArrowInvalid:
        return None
    height, width = table.shape
    if height != text.count(b"\n") + (not text.endswith(b"\n")):
        return None
    cells = pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks])
    cells = pc.utf8_trim_whitespace(cells.take(np.arange(height * width).reshape(width, height).T.ravel()))
    return Rows.of(cells, np.arange(height + 1) * width, np.arange(first_line, first_line + height))


def _any_csv(text: bytes, separator: str, first_line: int) -> Rows:
    lines = io.StringIO(text.decode() + "\n\n").readlines()  # an open quote on the last line runs on too
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, numbers, start = [], [], 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a line break in a cell, unless a stray quote swallowed rows
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            rows.append(row)
            numbers.append(first_line + start)
            start = reader.line_num
    except csv.Error:
        raise InputError(
            f"line {first_line + start} opens a quote that is not closed, or has a cell of over "
            f'{csv.field_size_limit():,} characters; write a quote inside a quoted cell as ""'
        ) from None
    return Rows.from_lists(rows, numbers)
