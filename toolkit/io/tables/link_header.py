"""Whether the first row of an edge list is a header or a link."""

import re

import numpy as np
import pyarrow as pa

from toolkit._util.wording import counted
from toolkit.core.cells import MISSING, TOP_ROWS, has_numbers, is_number
from toolkit.core.headings import end_columns, has_heading, is_counted_pair, is_heading
from toolkit.errors import InputError
from toolkit.io.options import Options
from toolkit.io.strings import among, encode
from toolkit.io.tables.header import are_headings, is_numeric, recur, split_header
from toolkit.io.tables.rows import Rows

_FIRM = {"source", "target", "from", "to", "src", "dst"}


def split_link_header(rows: Rows, options: Options) -> tuple[list[str] | None, Rows]:
    """The header of an edge list, if it has one, and its links."""

    def is_known(row: list[str], below: Rows) -> bool:
        if (ends := end_columns(row)) is None:
            return False
        pair, above = [row[at] for at in ends], rows.where(slice(max(len(rows) - len(below) - 1, 0)))
        firm = {cell.lower() for cell in pair} <= _FIRM
        if firm and not len(above):
            return True
        if (
            recur(pair, above)
            or len(pair[0]) == 1
            or (not firm and (has_numbers(row) or not len(below) >= bool(above)))
        ):
            return False
        # Nodes may be called `start` and `end`, or `node1` and `node2`.
        numbered = _shape(pair[0]) in {_shape(cell) for other in below.head(TOP_ROWS) for cell in other[:3]}
        return not (numbered and pair[0][-1].isdigit()) and not recur(pair, _without_copies(below, row))

    chosen = (options.source, options.target, options.time)
    header, body = split_header(rows, options.header, chosen, is_known, _is_header)
    if header and len(links := _without_copies(body, header)) < len(body):
        body = links.noting(f"Skipped {counted(len(body) - len(links), 'repeat')} of the header.")
    return header, body


def _without_copies(rows: Rows, header: list[str]) -> Rows:
    """Without the rows that equal a header, which joining files leaves."""
    copies = np.flatnonzero((rows.widths == len(header)) & (rows.first_lengths() == len(header[0].encode())))
    for at, name in enumerate(header[:TOP_ROWS]):
        copies = copies[among(rows.where(copies).column(at), [name])]
    return rows.where(np.delete(np.arange(len(rows)), copies)) if len(copies) else rows


def _is_header(rows: Rows) -> bool:
    """Weigh the evidence, from the strongest down, and refuse to guess where there is none."""
    (first, *below), rest = rows.head(TOP_ROWS), rows.after(1)
    pair, names = first[:2], [cell for row in below for cell in row[:2]]
    if not first[0] and len(first) > 2 and all(first[1:]):  # above the row numbers of pandas or R
        return len(rest.column(0).unique()) == len(rest)
    if first == [str(at) for at in range(len(first))]:  # pandas numbers the columns that have no names
        return bool(names) and not has_numbers(names) and not recur(pair, rest)
    if (
        len(pair) < 2 or has_numbers(first) or set(pair) & set(MISSING)
    ):  # `NA` may be a name, but heads nothing
        return False
    over_numbers = any(cell not in MISSING and is_numeric(below, at) for at, cell in enumerate(first))
    alike = set(map(_shape, pair)) <= set(map(_shape, names))
    if alike and all(map(_is_coded, pair)) and not over_numbers:
        return False
    headed = are_headings(pair) and 2 * sum(map(has_heading, names)) <= len(names)
    if recur(pair, _without_copies(rest, first) if headed else rest):
        # A node may be called `user`, but then a link's weight would not be called `weight`.
        return over_numbers and len(first) > 2 and all(map(has_heading, first[2:]))
    if headed or over_numbers or (is_counted_pair(*pair) and names and not _has_like(pair[0], names)):
        return True
    if not below or any(recur([cell], rest, [at]) for at, cell in enumerate(first[2:10], 2)):
        return False
    if len(below) > 1 and all(map(_is_coded, names)) and not any(map(_is_coded, pair)):
        return True
    telling = any(map(is_heading, pair)) and not any(map(is_heading, names))
    letters = alike and all(len(cell) < 3 for cell in (*pair, *names))
    expected = len(below) < 2 or letters or _has_lone_pairs(rest)
    if telling != expected and (telling or not _stands_out(pair, names)):
        return telling
    raise InputError(
        f"{rows.quote(0)} may be a header or a link, since its names occur nowhere else",
        "pass {header:True} or {header:False}",
    )


def _stands_out(pair: list[str], names: list[str]) -> bool:
    """Whether two cells are longer than any name, are cased otherwise, or end as the words for roles do."""
    endings = [re.search(r"\w{3}(or|er|ee|[ae]nt|ist)s?$", cell[-9:]) for cell in pair]
    recased = not {_shape(cell)[:1] for cell in pair} & {_shape(name)[:1] for name in names}
    roles = [role[1] for role in endings if role]
    return (
        len(roles) == 2
        or bool(set(roles) - {"er"})
        or recased
        or min(map(len, pair)) > max(map(len, names)) + 2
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
