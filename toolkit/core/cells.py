"""What a sample of a table's cells shows about its columns."""

import math
import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints

Sample: TypeAlias = Callable[[int], list[str]]
"""Gives a column's cells in the `sampled_rows`, as text. A gap is empty."""

TOP_ROWS = 200
"""The rows from which the layout of a table is judged."""

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "None", "#N/A", "<NA>")
"""What stands for a gap among numbers. Among names, each is a name."""
NO_LINK = (*MISSING, "-", "0", "FALSE", "False", "false", "No", "no")
TICKS = ("TRUE", "True", "true", "Yes", "yes", "X", "x")
"""What a matrix may have in place of 0 and 1."""

_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?", re.ASCII)
_DATE = r"\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{4}( .*)?|\d\d?:\d\d(:[\d.]+)?"
_YEAR = r"1[5-9]\d\d|20\d\d"
_UNIX_TIME = r"([6-9]|1\d|20)\d{8}(\d{3}){0,3}(\.\d+)?"


def sampled_rows(size: int) -> Ints:
    """The top rows, and others spread evenly, since the top of a sorted table shows few of its nodes."""
    return np.concatenate([np.arange(min(size, TOP_ROWS)), np.arange(TOP_ROWS, size, size // 2000 + 1)])


def sample_of(table: pd.DataFrame) -> Sample:
    def sample(at: int) -> list[str]:
        cells = table.iloc[:, at].take(sampled_rows(len(table)))
        pairs = zip(cells.tolist(), cells.isna(), strict=True)
        return ["" if gap else str(cell).removesuffix(".0") for cell, gap in pairs]

    return sample


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_entry(cell: str) -> bool:
    """Whether a cell may be in a matrix."""
    return cell in NO_LINK or cell in TICKS or is_number(cell)


def has_numbers(cells: list[str]) -> bool:
    return any(map(is_number, cells))


def all_match(cells: list[str], pattern: str) -> bool:
    """Whether there are cells, and all but the gaps fit a pattern."""
    filled = [cell for cell in cells if cell not in (*MISSING, "present", "now")]
    return bool(filled) and all(map(re.compile(pattern, re.ASCII).fullmatch, filled))


def are_dates(cells: list[str]) -> bool:
    return all_match(cells, _DATE)


def are_times(cells: list[str]) -> bool:
    """Whether cells are dates, years or Unix times."""
    return all_match(cells, f"{_DATE}|{_YEAR}|{_UNIX_TIME}")


def are_ordered(starts: list[str], ends: list[str]) -> bool:
    """Whether no number in the second column is below the one in the first."""
    pairs = zip(starts, ends, strict=True)
    return all((len(a), a) <= (len(b), b) for a, b in pairs if a.isdecimal() and b.isdecimal())


def are_periods(starts: list[str], ends: list[str]) -> bool:
    return are_times(starts) and are_times(ends) and are_ordered(starts, ends)


def is_clock(cells: list[str]) -> bool:
    """Whether cells are times that go forward, or rise in steps as a sensor's clock does."""
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return are_times(cells)
    ticks = list(map(int, cells))
    rising = ticks == sorted(ticks) and math.gcd(*ticks) >= 5
    return len(set(ticks)) > 1 and (rising or are_times(cells))


def count_rows(cells: list[str]) -> bool:
    """Whether cells are row numbers, from 0 or 1."""
    top = cells[:TOP_ROWS]
    return any(top == [str(start + row) for row in range(len(top))] for start in (0, 1))


def are_ids(cells: list[str]) -> bool:
    """Whether cells are whole numbers, and not Unix times."""
    return all_match(cells, r"\d{1,30}") and not all_match(cells, _UNIX_TIME)


def likeness(first: list[str], second: list[str]) -> float:
    """From 0 to 1, how far two columns draw on one set of names, as a link's ends do.

    It is the share of their names that are in both. A sample of a large graph repeats few names, so for
    many whole numbers it is the share of their ranges.
    """
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a != b and a and b]
    left, right = {a for a, _ in pairs}, {b for _, b in pairs}
    few = min(len(left), len(right)) < 20
    if few and 5 * sum(a == b != "" for a, b in zip(first, second, strict=True)) > len(first):
        return 0.0  # two scores on one scale
    if few or not all(name.isdecimal() and len(name) < 30 for name in left | right):
        return len(left & right) / max(len(left | right), 1)
    lows, highs = np.percentile(np.array(pairs, float), (2, 98), axis=0)
    return float(max(highs.min() - lows.max(), 0) / max(highs.max() - lows.min(), 1))
