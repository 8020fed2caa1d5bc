"""Arrow arrays of text, on which every reader and writer works in place of a loop."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from toolkit._util.arrays import Flags, Ints
from toolkit._util.threads import in_parallel

Strings: TypeAlias = Any
"""A `pyarrow.LargeStringArray`."""
TEXT = pa.large_string()

_BLOCK = 1 << 17  # cells that fit in the cache
_PILES = 32
_MANY_CELLS = 1_000_000


def strings(values: Iterable[str | None]) -> Strings:
    return pa.array(values, TEXT)


def whole(text: bytes) -> Strings:
    """Valid UTF-8 as an array of one string, with no copy."""
    return _between(text, np.array([0, len(text)]))


def text_lines(text: bytes) -> Strings:
    """The lines of valid UTF-8, each with its line ending, with no copy."""
    data, step = np.frombuffer(text, np.uint8), 8 * _BLOCK
    ends = [np.flatnonzero(data[at : at + step] == ord("\n")) + (at + 1) for at in range(0, len(data), step)]
    return _between(text, np.concatenate([[0], *ends, [len(text)]]))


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


def encode_columns(columns: Sequence[Strings]) -> tuple[Ints, Strings]:
    """As `encode`, for columns end to end, and with the distinct cells in any order."""
    cells = pa.chunked_array(columns, TEXT)
    if len(cells) >= _MANY_CELLS and not cells.null_count:
        sample = columns[-1].take(np.arange(0, len(columns[-1]), 25))
        if 5 * len(sample.unique()) > len(sample):
            return _encode_in_piles(columns)
    return encode(cells)


def _encode_in_piles(columns: Sequence[Strings]) -> tuple[Ints, Strings]:
    """One hash table of a million names misses the cache at each look-up, so give each pile its own."""
    blocks = [column.slice(at, _BLOCK) for column in columns for at in range(0, len(column), _BLOCK)]
    size = sum(map(len, blocks))
    orders, dealt = zip(*in_parallel(_dealt, blocks, size), strict=True)
    piles = [pa.chunked_array(parts) for parts in zip(*dealt, strict=True)]
    starts = np.cumsum([0, *map(len, blocks)])
    codes = np.empty(size, np.int32)
    names: list[Strings] = []
    for pile, (own, distinct) in enumerate(in_parallel(encode, piles, size)):
        places = np.concatenate([start + order[pile] for start, order in zip(starts, orders, strict=False)])
        codes[places] = own + sum(map(len, names))
        names.append(distinct)
    return codes, pa.concat_arrays(names)


def _dealt(cells: Strings) -> tuple[list[Ints], list[Strings]]:
    """The positions and the cells of each pile. A cell's middle byte and its last choose its pile."""
    data, bounds = raw(cells)
    starts, ends = bounds[:-1], bounds[1:]
    mixed = 7 * data.take((starts + ends - 1) // 2, mode="clip") + data.take(ends - 1, mode="clip")
    piles = mixed % _PILES * (starts < ends)
    order = np.argsort(piles, kind="stable").astype(np.int32)
    places = np.split(order, np.bincount(piles, minlength=_PILES).cumsum()[:-1])
    return places, [cells.take(at) for at in places]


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
