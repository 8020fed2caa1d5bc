"""METIS, the format of graph partitioners and of the DIMACS benchmarks: line i lists node i's neighbours."""

import re

import numpy as np
import pandas as pd

from toolkit._util.arrays import ranges
from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.node_declarations import check_cell_count, node_count, numbering
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import among, take
from toolkit.io.tables.rows import words
from toolkit.io.values import attribute, node_numbers, numbers

_HEADER = re.compile(
    rb"(?:\s*+%.*)*+\s*+(\d+)[ \t]+(\d{1,15})(?:[ \t]+([01]{1,3})(?:[ \t]+(\d{1,3}))?)?[ \t]*(?:\n|\Z)"
)
_NOT_METIS = "if it is a list of links, pass {format:'edgelist'}"


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    header = _HEADER.match(text)
    if not header:
        raise InputError("a METIS file starts with its numbers of nodes and links", _NOT_METIS)
    n, m = node_count(header[1].decode(), len(text)), int(header[2])
    has_sizes, has_node_weights, weighted = (digit == ord("1") for digit in (header[3] or b"").zfill(3))
    names = ["size"] if has_sizes else []
    if has_node_weights:
        count = int(header[4] or 1)
        names += ["weight"] if count == 1 else [f"weight_{at + 1}" for at in range(count)]
    check_cell_count(n * len(names), len(text))

    first_line = header[0].count(b"\n") + 1
    rows = words(re.sub(rb"%.*", b"%", text[header.end() :]), first_line)
    comments = among(rows.column(0), ["%"])
    nodes = (rows.lines - first_line - comments.cumsum())[~comments]  # a blank line is an isolate
    rows = rows.where(~comments)
    if len(rows) and nodes[-1] >= n:
        raise InputError(f"{rows.place(-1)} is past the {counted(n, 'node')} of the header", _NOT_METIS)

    step = 2 if weighted else 1
    if (odd := (rows.widths < len(names)) | ((rows.widths - len(names)) % step > 0)).any():
        raise InputError(
            f"{rows.place(int(odd.argmax()))} lacks a weight that the header announces", _NOT_METIS
        )
    counts = (rows.widths - len(names)) // step
    turns, owners = ranges(np.zeros_like(counts), counts)
    cells = (rows.starts + len(names))[owners] + step * turns

    def place(at: int) -> str:
        return rows.place(owners[at])

    sources, targets = nodes[owners], node_numbers(rows.cells.take(cells), n, place)
    loops = np.count_nonzero(sources == targets)
    if len(sources) not in (2 * m, 2 * m - loops):
        fact = f"the header announces {counted(m, 'link')}, but {len(sources):,} ends follow, not {2 * m:,}"
        raise InputError(fact, _NOT_METIS)

    edge_data = {"weight": lambda: numbers(rows.cells.take(cells + 1), place)} if weighted else {}
    order = numbering(nodes, n)[:-1]
    node_data = {name: attribute(take(rows.column(at), order)) for at, name in enumerate(names)}
    ids = pd.RangeIndex(1, n + 1)
    return Parsed(ids, sources, targets, False, edge_data, listing="adjacency", node_data=node_data, ids=ids)
