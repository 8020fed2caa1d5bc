"""Arrow arrays of text, on which every reader and writer works in place of a loop."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from toolkit._util.arrays import Flags, Ints

Strings: TypeAlias = Any
"""A `pyarrow.LargeStringArray`."""
TEXT = pa.large_string()


def strings(values: Iterable[str | None]) -> Strings:
    return pa.array(values, TEXT)


def whole(text: bytes) -> Strings:
    """Valid UTF-8 as an array of one string, with no copy."""
    return _between(text, np.array([0, len(text)]))


def text_lines(text: bytes) -> Strings:
    """The lines of valid UTF-8, each with its line ending, with no copy."""
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")) + 1
    return _between(text, np.concatenate([[0], ends, [len(text)]]))


def _between(text: bytes, bounds: Ints) -> Strings:
    buffers = [None, pa.py_buffer(bounds.astype(np.int64, copy=False)), pa.py_buffer(text)]
    return pa.Array.from_buffers(TEXT, len(bounds) - 1, buffers)


def split(text: bytes, separator: str) -> Strings:
    return pc.split_pattern(whole(text), separator).values


def flags(booleans: Any) -> Flags:
    """Arrow's booleans as NumPy's, with null as False."""
    result: Flags = booleans.fill_null(False).to_numpy(zero_copy_only=False)
    return result


def matches(cells: Strings, pattern: str) -> Flags:
    """Where an RE2 pattern is found."""
    return flags(pc.match_substring_regex(cells, pattern))


def among(cells: Strings, values: Iterable[str]) -> Flags:
    return flags(pc.is_in(cells, strings(list(values))))


def positions(cells: Strings, values: Strings) -> Ints:
    """Where each cell is among the values, or -1."""
    result: Ints = pc.index_in(cells, values, skip_nulls=True).fill_null(-1).to_numpy()
    return result


def take(cells: Strings, at: Ints) -> Strings:
    """The cells at some positions, with null for -1."""
    return cells.take(pa.array(at, mask=gaps) if (gaps := at < 0).any() else at)


def encode(cells: Any) -> tuple[Ints, Strings]:
    """Number cells by first appearance: each one's code, and the distinct cells."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    if isinstance(encoded, pa.ChunkedArray):  # the chunks share one dictionary
        encoded = encoded.combine_chunks() if len(cells) else pc.dictionary_encode(pa.array([], cells.type))
    return encoded.indices.to_numpy(), encoded.dictionary


def raw(cells: Strings) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes behind an array, and where each cell begins, with the last one's end."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, 8 * cells.offset)
    return np.frombuffer(data or b"", np.uint8), bounds


def first_bytes(cells: Strings) -> NDArray[np.uint8]:
    """Each cell's first byte, for cells that are not empty."""
    data, bounds = raw(cells)
    return data.take(bounds[:-1], mode="clip") if len(data) else np.zeros(len(cells), np.uint8)


def rewrite(cells: Strings, pattern: str, change: Callable[[str], str]) -> Strings:
    """Apply a Python function to the few cells in which a pattern is found."""
    chosen = matches(cells, pattern)
    if not chosen.any():
        return cells
    codes, distinct = encode(cells.filter(chosen))
    return pc.replace_with_mask(cells, chosen, strings(map(change, distinct.to_pylist())).take(codes))


def joined(*parts: Strings | str) -> Strings:
    """Concatenate arrays and constants, cell by cell. A null in any part gives a null."""
    scalars = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, "")]
    return pc.binary_join_element_wise(*scalars)


def content(cells: Strings) -> memoryview:
    """All the cells' bytes, end to end."""
    data, bounds = raw(cells)
    return data[bounds[0] : bounds[-1]].data
