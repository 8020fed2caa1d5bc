"""Matrix Market, in its coordinate and array forms."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import from_cells
from toolkit.io.formats.node_declarations import node_count
from toolkit.io.options import Options, Parsed
from toolkit.io.tables.rows import words
from toolkit.io.values import node_numbers, numbers

_BANNER = re.compile(
    rb"\s*%+\s*MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)\s+"
    rb"(general|symmetric)\b.*(?:\n\s*%.*)*",
    re.IGNORECASE,
)


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    banner = _BANNER.match(text)
    if not banner:
        raise InputError(
            "the first line must be like '%%MatrixMarket matrix coordinate real general', for a real, "
            "integer or pattern matrix that is general or symmetric"
        )
    form, field, symmetry = (word.decode().lower() for word in banner.groups())
    rows = words(text[banner.end() :], banner[0].count(b"\n") + 1)
    sizes, rows = rows.row(0) if len(rows) else [], rows.after(1)
    if len(sizes) != (3 if form == "coordinate" else 2) or not all(map(str.isdecimal, sizes)):
        raise InputError("the line with the matrix's size is missing")
    if sizes[0] != sizes[1]:
        raise InputError(f"the matrix is {sizes[0]} × {sizes[1]}, but an adjacency matrix is square")
    n = node_count(sizes[0], len(text))
    expected = sizes[2] if form == "coordinate" else str(n * n if symmetry == "general" else n * (n + 1) // 2)
    if str(len(rows)) != expected:
        raise InputError(f"the header announces {expected[:20]} entries, but {len(rows):,} follow")
    width = 1 if form == "array" else 2 if field == "pattern" else 3
    for row in np.flatnonzero(rows.widths != width)[:1]:
        raise InputError(f"{rows.shown(row)} should have {counted(width, 'number')}")

    values = np.ones(len(rows)) if field == "pattern" else numbers(rows.column(width - 1), rows.place)
    if form == "coordinate":
        sources, targets = (node_numbers(rows.column(at), n, rows.place) for at in (0, 1))
    else:  # column by column
        targets, sources = (
            np.divmod(np.arange(n * n), n or 1) if symmetry == "general" else np.triu_indices(n)
        )
    if symmetry == "symmetric":
        back = sources != targets
        if (sources < targets).any() and (sources > targets).any():  # some files list both halves
            back &= ~np.isin(targets * n + sources, sources * n + targets)
        sources, targets = np.r_[sources, targets[back]], np.r_[targets, sources[back]]
        values = np.r_[values, values[back]]
    ids = pd.RangeIndex(1, n + 1)
    return replace(from_cells(ids, sources, targets, values), ids=ids)
