"""From text to values: labels, numbers and attributes."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Floats, Ints
from toolkit.core.cells import MISSING as MISSING
from toolkit.core.cells import is_number
from toolkit.core.labels import label_index
from toolkit.errors import InputError
from toolkit.io.strings import TEXT, Strings, among, flags, matches, rewrite

Where: TypeAlias = Callable[[int], str]
"""Names the place of a row for a message, such as `line 7`."""

MAX_ATTRIBUTES = 5000
"""Different attributes of nodes, or of links."""

_PLAIN_INTEGER = r"^(0|-?[1-9][0-9]{0,99})$"
_WHOLE_FLOAT = r"^-?\d(\.\d+)?[eE]\+(0\d|1[0-4])$"
_GROUPED = r"^[1-9]\d{0,2}([., \xa0\x{202f}]\d{3})+$"
_PLAIN_TYPE = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | str.maketrans("‘’“”–—", "''\"\"--")
_GROUPING = {".": ", '\xa0\u202f", ",": ". '\xa0\u202f"}  # by decimal mark: what may part thousands


def are_integers(cells: Strings) -> bool:
    """Whether every cell is a plainly written integer: `7`, not `007`."""
    return all(matches(part, _PLAIN_INTEGER).all() for part in (cells[:20], cells))


def typed_plainly(cells: Strings) -> Strings:
    """With ASCII in place of full-width characters, and of a word processor's quotes and dashes."""
    return rewrite(cells, "[！-～‘’“”–—]", lambda cell: cell.translate(_PLAIN_TYPE))


def plain_integers(cells: Strings) -> Strings:
    """If all cells are whole numbers, `7.0`, `1e+05` and `1 000` as plain integers. Nulls stay."""
    known = cells.drop_null()
    if not matches(known[:20], r"^-?\d").all() or are_integers(known):
        return cells
    small = matches(known, r"^(0|[1-9]\d{0,2})$")
    if small.any() and (small | matches(known, _GROUPED)).all():
        return pc.replace_substring_regex(cells, r"\D", "")
    plain = rewrite(cells, _WHOLE_FLOAT, lambda cell: f"{float(cell):.15g}")
    plain = pc.replace_substring_regex(plain, r"\.0+$", "")
    return plain if are_integers(plain.drop_null()) else cells


def as_labels(cells: Strings, keep_text: bool = False) -> pd.Index:
    """Integers if every cell is plainly one, and otherwise text."""
    if keep_text or not are_integers(cells):
        return label_index(pd.Index(_text(cells)))
    try:
        return label_index(cells.cast(pa.int64()).to_numpy())
    except pa.ArrowInvalid:  # beyond 64 bits
        return label_index(map(int, cells.to_pylist()))


def as_text(labels: pd.Index) -> Strings:
    """Labels as a file would spell them."""
    if labels.dtype == object:
        return pa.array(map(str, labels), TEXT)
    cells = pa.array(labels)
    return (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(TEXT)


def node_numbers(cells: Strings, n: int, where: Where) -> Ints:
    """Positions, from node numbers that run from 1 to n."""
    try:
        numbers: Ints = cells.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        numbers = pc.if_else(matches(cells, r"^[0-9]{1,18}$"), cells, "0").cast(pa.int64()).to_numpy()
    if (stray := (numbers < 1) | (numbers > n)).any():
        row = int(stray.argmax())
        raise InputError(f"{where(row)} has {cells[row].as_py()!r} for a node number, from 1 to {n}")
    return numbers - 1


def numbers(cells: Strings, where: Where, decimal: str | None = None) -> Floats:
    """A number from every cell. Without `decimal`, the mark is the one that fits them all."""
    if decimal != "," and not cells.null_count:
        with contextlib.suppress(pa.ArrowInvalid):
            return _floats(cells)
    cells = typed_plainly(pc.utf8_trim_whitespace(cells.fill_null("")))
    fits = {mark: matches(cells, _number_pattern(mark)) for mark in decimal or ".,"}
    mark = max(fits, key=lambda mark: fits[mark].sum())
    if not fits[mark].all():
        cell = cells[row := int(fits[mark].argmin())].as_py()
        if cell in MISSING:
            fact = f"{where(row)} has {repr(cell) + ' and so ' if cell else ''}no weight"
            raise InputError(fact, "give it one, or pass {weight:False}")
        fact = f"{where(row)} has {cell!r}, which is not a number"
        if is_number(cell):
            raise InputError(f"{fact} with the decimal mark {mark!r}", "mend it, or pass {decimal}")
        raise InputError(fact, "mend it, or pass {weight:False}")
    if len(fits) > 1 and all(fit.all() for fit in fits.values()) and (commas := matches(cells, ",")).any():
        row = int(commas.argmax())
        raise InputError(
            f"{where(row)} has {cells[row].as_py()!r}, whose comma may mark decimals or thousands",
            "pass {decimal:','} or {decimal:'.'}",
        )
    digits = pc.replace_substring_regex(cells, f"[{_GROUPING[mark]}]", "")
    return _floats(pc.replace_substring(digits, ",", "."))


def _number_pattern(mark: str) -> str:
    whole = rf"([1-9]\d{{0,2}}([{_GROUPING[mark]}]\d{{3}})+|\d+)"
    return rf"(?i)^[+-]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?|inf|infinity|nan)$"


def _floats(cells: Strings) -> Floats:
    result: Floats = cells.cast(pa.float64()).to_numpy()
    return result


def check_attribute_count(count: int) -> None:
    """Each attribute takes memory for every node, however few have it."""
    if count > MAX_ATTRIBUTES:
        raise InputError(f"there are {count:,} different attributes, past the limit of {MAX_ATTRIBUTES:,}")


def attribute(cells: Strings, kind: str | None = None, decimal: str | None = None) -> Any:
    """A node attribute of a declared kind (text, integer, real, boolean), or of the kind that fits it.

    Values that do not fit their declared kind stay text. Whole numbers and flags may have gaps.
    """
    if kind == "text":
        return _text(cells)
    trimmed = pc.utf8_trim_whitespace(cells)
    known = pc.if_else(among(trimmed, MISSING), None, trimmed)
    present = known.drop_null()
    if len(present) or kind:
        words = ("true", "false", "1", "0") if kind == "boolean" else ("true", "false")
        if kind in (None, "boolean") and among(pc.ascii_lower(present), words).all():
            return from_arrow(pc.ascii_lower(known).cast(pa.bool_()))
        with contextlib.suppress(pa.ArrowInvalid, InputError):
            if kind != "real" and are_integers(present):
                return from_arrow(known.cast(pa.int64()))
            if kind or not matches(present, r"^(\+\d+$|-?0\d)").any():  # 007 and +4420 are not amounts
                return numbers(known.fill_null("nan"), str, decimal)
    return _text(pc.if_else(flags(pc.equal(cells, "")), None, cells))


def _text(cells: Strings) -> Any:
    """Text as this version of pandas holds it."""
    return cells.to_pandas().array


def from_arrow(column: Any) -> Any:
    """A typed Arrow column as pandas holds it. Whole numbers and flags keep their kind in spite of gaps."""
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()} if column.null_count else {}
    return column.to_pandas(types_mapper=nullable.get).array
