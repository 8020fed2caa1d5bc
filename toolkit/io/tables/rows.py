"""Rows of text cells, of any widths, and the two ways of cutting text into them."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Ints, ranges
from toolkit.errors import InputError
from toolkit.io.strings import TEXT, Strings, flags, matches, raw, strings, take, text_lines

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
    separator: str = ""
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

    @property
    def spaced(self) -> bool:
        """Whether the rows were cut at blanks, which may have been part of a name."""
        return self.separator == " "

    def where(self, keep: Flags | Ints | slice) -> "Rows":
        return replace(self, starts=self.starts[keep], widths=self.widths[keep], lines=self.lines[keep])

    def after(self, count: int) -> "Rows":
        return self.where(slice(count, None))

    def noting(self, *notes: str) -> "Rows":
        return replace(self, notes=(*self.notes, *notes))

    def under(self, *comments: str) -> "Rows":
        return replace(self, comments=(*self.comments, *comments))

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
        if not len(self) or self.where(slice(1)).first_lengths().any():
            return self
        bounds = raw(self.cells)[1]
        margin = (np.searchsorted(bounds, bounds[self.starts], "right") - 1 - self.starts).min()
        return replace(self, starts=self.starts + margin, widths=self.widths - margin)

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

    def quote(self, at: int) -> str:
        """A row's place and its first cells, for a message."""
        text = ", ".join(self.row(at)[:5])
        return f"{self.place(at)} ({text[:60] + '…' if len(text) > 60 else text!r})"


def cut(text: bytes, separator: str, first_line: int = 1) -> Rows:
    """Cut text at a separator, and trim the cells. A space means any run of blanks.

    Arrow splits the lines. Python's `csv` takes over if a cell spans lines, or has a stray quote.
    """
    lines, has_quotes = text_lines(text), b'"' in text
    if separator != " ":
        lists = pc.split_pattern(lines, separator)
    elif has_quotes:
        word = r'"([^"]*)"(?:\s+|$)|(\S+)\s*'
        lists = pc.split_pattern(
            pc.replace_substring_regex(pc.ascii_trim_whitespace(lines), word, "\\1\\2\n"), "\n"
        )
    else:
        lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
    cells, bounds = lists.values, lists.offsets.to_numpy()
    if separator != " ":
        if has_quotes:
            if (unquoted := _unquoted(cells, bounds, separator)) is None:
                return replace(_by_csv_module(text, separator, first_line), separator=separator)
            cells, bounds = unquoted
        cells = pc.utf8_trim_whitespace(cells)
    return replace(
        Rows.of(cells, bounds, np.arange(first_line, first_line + len(lists))), separator=separator
    )


def words(text: bytes, first_line: int = 1) -> Rows:
    """Cut text at blanks. A word in double quotes may hold blanks."""
    return cut(text, " ", first_line)


def _unquoted(pieces: Strings, bounds: Ints, separator: str) -> tuple[Strings, Ints] | None:
    """Join what was split inside quotes, and take those off. None unless they all wrap a cell on one line."""
    quotes = np.flatnonzero(raw(pieces)[0] == ord('"'))
    left_open = np.searchsorted(quotes, raw(pieces)[1][1:]) % 2 == 1
    if left_open[bounds[1:] - 1].any():
        return None
    if left_open.any():
        ends = np.flatnonzero(np.r_[True, ~left_open])
        pieces = pc.binary_join(pa.LargeListArray.from_arrays(ends, pieces), pa.scalar(separator, TEXT))
        bounds = np.searchsorted(ends, bounds)
    cells = pc.ascii_trim_whitespace(pieces)
    wrapped = flags(pc.starts_with(cells, '"')) & flags(pc.ends_with(cells, '"'))
    if 2 * np.count_nonzero(wrapped) == len(quotes):
        return pc.ascii_trim(cells, '"'), bounds
    if not matches(cells, r'^([^"]*|"([^"]|"")*")$').all():
        return None
    return pc.replace_substring(
        pc.if_else(wrapped, pc.utf8_slice_codeunits(cells, 1, -1), cells), '""', '"'
    ), bounds


def _by_csv_module(text: bytes, separator: str, first_line: int) -> Rows:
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
