"""Matrix Market, through SciPy."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import from_cells
from toolkit.io.formats.node_declarations import node_count, two_mode_graph
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import matches, text_lines, whole

_HEADER = re.compile(
    rb"(?i)\s*%+\s*MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|unsigned-integer|pattern)"
    rb"\s+(general|symmetric)\b.*(?:\n\s*%.*)*\s*+(\d+)[ \t]+(\d+)[ \t]*(\d*)"
)
_VALUE = r"-?(\d+\.?\d*|\.\d+)([eE]-?\d+)?"


def read(data: bytes, options: Options) -> Parsed:
    from scipy import sparse
    from scipy.io import mmread

    text = utf8(data, options.encoding)
    header = _HEADER.match(text)
    if not header:
        raise InputError(
            "the file must start like '%%MatrixMarket matrix coordinate real general' and give its size, "
            "for a real, integer or pattern matrix that is general or symmetric",
            "for a list of links, pass {format:'edgelist'}",
        )
    form, field, symmetry, *sizes, entries = (word.decode().lower() for word in header.groups())
    height, width = (node_count(size, len(text), named=bool(options.two_mode)) for size in sizes)
    body = text[header.end() :].replace(b"+", b"") + b"\n"  # SciPy refuses `+1.5`
    if (int(entries[:20] or 0) if form == "coordinate" else height * width // 2) > len(body):
        raise InputError("the header announces more entries than follow; the file may be cut short")
    if options.two_mode and symmetry == "symmetric":
        raise InputError("the matrix is symmetric, so it has one kind of node", "leave out {two_mode}")
    if height != width and not options.two_mode:
        raise InputError(
            f"the matrix is {height} × {width}, but an adjacency matrix is square",
            "if its rows and columns are two kinds of node, pass {two_mode:True}",
        )
    lines_above = header[0].count(b"\n")
    _check_entries(body, form, field, lines_above)

    # SciPy would cut the fraction off an "integer", and double a tie that both halves list.
    kind = "pattern" if field == "pattern" else "real"
    banner = f"%%MatrixMarket matrix {form} {kind} {symmetry if form == 'array' else 'general'}\n"
    top = banner + "%\n" * (lines_above - 1) + f"{height} {width} {entries}"
    try:
        cells = sparse.coo_array(mmread(io.BytesIO(top.encode() + body)) if height * width else (0, 0))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the entries do not fit the header ({error})") from None
    cells = cells.tocsr().tocoo()  # which adds up repeats
    cells.eliminate_zeros()
    values = np.ones(cells.nnz) if field == "pattern" else cells.data
    rows, columns = pd.RangeIndex(1, height + 1), pd.RangeIndex(1, width + 1)
    if options.two_mode:
        return two_mode_graph(rows, columns, cells.row, cells.col, values)
    graph = replace(from_cells(rows, cells.row, cells.col, values), ids=rows)
    return replace(graph, listing="adjacency", directed=False) if symmetry == "symmetric" else graph


def _check_entries(body: bytes, form: str, field: str, lines_above: int) -> None:
    """SciPy passes over whatever follows a number, so that it would read `1,5` as 1."""
    ends = [r"\d+", r"\d+"] if form == "coordinate" else []
    parts = ends if field == "pattern" and ends else [*ends, _VALUE]
    entry = r"[ \t]*({}[ \t]*)?\n".format(r"[ \t]+".join(parts))
    if not matches(whole(body), f"^({entry})*$").all():
        line = lines_above + 1 + int(matches(text_lines(body), f"^{entry}").argmin())
        raise InputError(
            f"line {line} should have {counted(len(parts), 'number')}, with a point for decimals"
        )
