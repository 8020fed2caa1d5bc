"""Whether the first row of an edge list is a header or a link."""

import re

import numpy as np
import pyarrow as pa

from toolkit._util.wording import counted
from toolkit.core.columns import end_columns, is_number
from toolkit.errors import InputError
from toolkit.io.options import Options
from toolkit.io.strings import among, encode
from toolkit.io.tables import vocabulary
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.table import SAMPLE, Table, find_header, is_numeric, recur
from toolkit.io.values import MISSING

_FIRM = {"source", "target", "from", "to", "src", "dst"}


def link_table(rows: Rows, options: Options) -> Table:
    """The rows of an edge list as a table, under their header if they have one."""
    wanted = vocabulary.wanted_names(options.source, options.target)

    def is_known(row: list[str], below: Rows) -> bool:
        if wanted:
            return wanted <= {cell.casefold() for cell in row}
        if (ends := end_columns(row)) is None:
            return False
        pair, above = [row[at] for at in ends], rows.where(slice(max(len(rows) - len(below) - 1, 0)))
        firm = {cell.lower() for cell in pair} <= _FIRM
        if firm and not len(above):
            return True
        if recur(pair, above) or len(pair[0]) == 1 or (len(above) and not len(below) and not firm):
            return False
        if not firm and any(map(is_number, row)):
            return False
        # Nodes may be called `start` and `end`, or `node1` and `node2`.
        numbered = _shape(pair[0]) in {_shape(cell) for other in below.head(SAMPLE) for cell in other[:3]}
        return not (numbered and pair[0][-1].isdigit()) and not recur(pair, _without_copies(below, row))

    header, body = find_header(rows, options.header, is_known, _is_header)
    if header and len(links := _without_copies(body, header)) < len(body):
        body = links.noting(f"Skipped {counted(len(body) - len(links), 'repeat')} of the header.")
    return Table.of(body, header)


def _without_copies(rows: Rows, header: list[str]) -> Rows:
    """Without the rows that equal a header, which joining files leaves."""
    copies = np.flatnonzero((rows.widths == len(header)) & (rows.first_lengths() == len(header[0].encode())))
    for at, name in enumerate(header):
        copies = copies[among(rows.where(copies).column(at), [name])]
    return rows.where(np.delete(np.arange(len(rows)), copies)) if len(copies) else rows


def _is_header(rows: Rows) -> bool:
    """Weigh the evidence, from the strongest down, and refuse to guess where there is none."""
    (first, *below), rest = rows.head(SAMPLE), rows.after(1)
    pair, names = first[:2], [cell for row in below for cell in row[:2]]
    if not first[0] and len(first) > 2 and all(first[1:]):  # above the row numbers of pandas or R
        return len(rest.column(0).unique()) == len(rest)
    if len(pair) < 2 or not all(pair):
        return False
    if first == [str(at) for at in range(len(first))]:  # pandas numbers the columns that have no names
        return bool(names) and not any(map(is_number, names)) and not recur(pair, rest)
    if any(map(is_number, first)) or set(pair) & set(MISSING):  # `NA` may be a name, but heads nothing
        return False
    over_numbers = any(cell not in MISSING and is_numeric(below, at) for at, cell in enumerate(first))
    alike = set(map(_shape, pair)) <= set(map(_shape, names))
    if alike and all(map(_is_coded, pair)) and not over_numbers:
        return False
    headings = vocabulary.are_headings(pair) and 2 * sum(map(vocabulary.is_heading, names)) <= len(names)
    if recur(pair, _without_copies(rest, first) if headings else rest):
        # A node may be called `user`, but then a link's weight would not be called `weight`.
        return over_numbers and len(first) > 2 and all(map(vocabulary.is_heading, first[2:]))
    counted_off = vocabulary.is_counted_pair(*pair) and bool(names) and not _has_like(pair[0], names)
    if headings or over_numbers or counted_off:
        return True
    if any(recur([cell], rest, [at]) for at, cell in enumerate(first[2:10], 2)):
        return False
    if len(below) > 1 and all(map(_is_coded, names)) and not any(map(_is_coded, pair)):
        return True
    telling = any(map(vocabulary.is_only_heading, pair)) and not any(map(vocabulary.is_only_heading, names))
    letters = alike and all(len(cell) < 3 for cell in (*pair, *names))
    expected = len(below) < 2 or letters or _has_lone_pairs(rest)
    if telling != expected:
        return telling
    raise InputError(
        f"{rows.shown(0)} may be a header or a link, since its names occur nowhere else; "
        "pass header=True or header=False"
    )


def _has_like(cell: str, names: list[str]) -> bool:
    """Whether one of the names could be of a cell's series: `p7` for `p1`, or `Team C` for `Team A`."""
    if cell[-1].isdigit():
        return any(name[-1:].isdigit() and not is_number(name) for name in names)
    return any(len(name) == len(cell) and name[:-1] == cell[:-1] for name in names)


def _is_coded(name: str) -> bool:
    """Whether a name is like `u17` or an address, as headings seldom are."""
    return re.search(r"[\d@]", name) is not None


def _shape(name: str) -> str:
    """`user17` and `user3` have one shape, as have `Ann` and `Bob`."""
    return re.sub(r"\d+", "0", name) if re.fullmatch(r"\D+\d+", name) else re.sub(r"[^\W_]+", _kind, name)


def _kind(word: re.Match[str]) -> str:
    return "0" if re.search(r"\d", word[0]) else "A" if word[0][0].isupper() else "a"


def _has_lone_pairs(rows: Rows) -> bool:
    """Whether links that touch no other are common, so that one more is no surprise."""
    codes, _ = encode(pa.concat_arrays([rows.column(0), rows.column(1)]))
    lone = (np.bincount(codes)[codes] == 1).reshape(2, -1).all(axis=0)
    return bool(lone.mean() >= 0.1)
