"""UCINET's DL, for one kind of node: full and half matrices, edge lists and node lists."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Ints
from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import filled_cells, from_cells
from toolkit.io.formats.node_declarations import node_count
from toolkit.io.options import Options, Parsed, pick_part
from toolkit.io.strings import Strings, among, encode, positions, strings
from toolkit.io.tables.rows import Rows, words
from toolkit.io.values import Where, as_labels, node_numbers, numbers

_LABELS = re.compile(
    r"(?i)\b(?:(row|col|column|matrix|level)\s+)?labels?(?:\s+(embedded)\b\s*:?|\s*[:=]|[ \t]*$)"
    r"|\b(embedded)\b\s*:?(?=\s*\Z)",
    re.MULTILINE,
)
_SETTING = re.compile(r"(?i)\b(n|nr|nc|nm|format|diagonal)(?:\s*=\s*|\s+)(\w+)")
_FORMS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf", "el1": "edgelist1", "nl1": "nodelist1"}


@dataclass(frozen=True)
class _Header:
    n: int
    form: str
    diagonal: bool
    labels: list[str]
    matrices: list[str]
    embedded: set[str]  # of "row" and "col"


def read(data: bytes, options: Options) -> Parsed:
    text = utf8(data, options.encoding)
    start = re.search(rb"(?i)\bdata\s*:", text)
    if not re.match(rb"(?i)\s*dl\b", text) or not start:
        raise InputError("a DL file starts with 'DL', and has 'data:' above its links")
    header = _header(text[: start.start()].decode(), len(text))
    body = text[start.end() :]
    if b"," in body:
        body = re.sub(rb'("[^"\n]*")|,', rb"\1 ", body)
    rows = words(body, text.count(b"\n", 0, start.end()) + 1)
    at, notes = pick_part(options.sheet, header.matrices, "relation")
    listed = header.form in ("edgelist1", "nodelist1")
    return (_from_lists if listed else _from_matrix)(rows, header, at).noting(*notes)


def _header(text: str, file_size: int) -> _Header:
    marks = list(_LABELS.finditer(text))
    settings, lists = text[: marks[0].start()] if marks else text, {}
    embedded: set[str] = set()
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        side = (mark[1] or "").lower()[:3]
        part, *after = re.split(
            r"(?im)^(?=\s*(?:n|nm|format|diagonal)\s*=)", text[mark.end() : end], maxsplit=1
        )
        if mark[2] or mark[3]:
            embedded |= {side} if side else {"row", "col"}
            settings += " " + part
        else:
            lists[side] = _names(part)
        settings += " ".join(["", *after])
    given = {name.lower(): value.lower() for name, value in _SETTING.findall(settings)}
    form = _FORMS.get(form := given.get("format", "fullmatrix"), form)
    labels = lists.get("") or lists.get("row") or lists.get("col") or []
    if given.get("nr") != given.get("nc") or form[-1] == "2" or lists.get("col", labels) != labels:
        raise InputError("the file has two kinds of node (rows differ from columns), which is not read")
    if form not in _FORMS.values():
        raise InputError(f"the format {form!r} is not read; use one of {', '.join(_FORMS.values())}")
    n = node_count(given.get("n") or given.get("nr", ""), file_size)
    if len(labels) != n and labels:
        raise InputError(
            f"there are {counted(len(labels), 'label')} for {counted(n, 'node')}; quote a name with a space"
        )
    count = given.get("nm", "1")
    if not count.isdecimal() or not 0 < int(count[:12]) <= file_size:
        raise InputError(f"the header gives {count[:20]!r} as the number of matrices")
    matrices = lists.get("mat") or lists.get("lev") or []
    matrices = matrices if len(matrices) == int(count) else [f"matrix {at}" for at in range(int(count))]
    return _Header(n, form, given.get("diagonal") != "absent", labels, matrices, embedded)


def _names(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in re.findall(r'"([^"\n]*)"|([^\s,]+)', text)]


def _graph_labels(names: list[str], n: int) -> pd.Index:
    return as_labels(strings(names)) if names and len(set(names)) == n else pd.RangeIndex(1, n + 1)


def _from_matrix(rows: Rows, header: _Header, which: int) -> Parsed:
    n, gap = header.n, int(not header.diagonal)
    cells, owners, _ = rows.rest()
    top, side = n * ("col" in header.embedded), int("row" in header.embedded)
    each = np.arange(n)
    first = each + gap if header.form == "upperhalf" else np.zeros(n, int)
    widths = {"fullmatrix": np.full(n, n), "upperhalf": n - each, "lowerhalf": each + 1}[header.form] - gap
    size = top + int((widths + side).sum())
    expected = size * len(header.matrices)
    if len(cells) < expected and not header.embedded and pc.sum(pc.binary_length(cells)).as_py() == expected:
        owners = np.repeat(owners, pc.binary_length(cells).to_numpy())  # digits with no blanks between
        cells = strings("".join(cells.to_pylist()))
    if len(cells) != expected:
        raise InputError(
            f"the header calls for {expected:,} entries and labels, but the data has {len(cells):,}"
        )
    cells, owners = cells[size * which :][:size], owners[size * which :]

    starts = top + (widths + side).cumsum() - widths
    row_names = cells.take(starts - 1).to_pylist() if side else []
    names = header.labels or cells[:top].to_pylist() or row_names
    entries = np.delete(np.arange(top, size), starts - 1 - top if side else [])
    at, values = filled_cells(cells.take(entries), lambda at: rows.place(owners[entries[at]]))
    sources = np.searchsorted(starts, entries[at], "right") - 1
    targets = entries[at] - starts[sources] + first[sources]
    if header.form == "fullmatrix":
        targets += gap * (targets >= sources)
    if side:
        sources = _by_name(strings(row_names), names, lambda at: rows.place(owners[starts[at] - 1]))[sources]
    if top:
        targets = _by_name(cells[:top], names, lambda at: rows.place(owners[at]))[targets]
    graph = replace(
        from_cells(_graph_labels(names, n), sources, targets, values), ids=pd.RangeIndex(1, n + 1)
    )
    if header.form == "fullmatrix":
        return graph
    keep = values != 0
    return replace(
        graph,
        sources=sources[keep],
        targets=targets[keep],
        edge_data={"weight": lambda: values[keep]},
        listing="links",
        directed=False,
    )


def _from_lists(rows: Rows, header: _Header, which: int) -> Parsed:
    breaks = among(rows.column(0), ["!"])
    if np.count_nonzero(breaks[:-1]) >= len(header.matrices):
        raise InputError("'!' parts more relations than the header's NM announces")
    rows = rows.where(~breaks & (breaks.cumsum() == which))
    pairs = header.form == "edgelist1"
    for row in np.flatnonzero(rows.widths > 3)[: int(pairs)]:
        raise InputError(
            f"{rows.shown(row)} has more than two nodes and a weight; put a name with a space in quotes"
        )
    cells, owners, columns = replace(rows, widths=np.minimum(rows.widths, 2) if pairs else rows.widths).rest()
    names, n = header.labels, header.n
    if not header.embedded:
        nodes = node_numbers(cells, n, lambda at: rows.place(owners[at]))
    elif names:
        nodes = _by_name(cells, names, lambda at: rows.place(owners[at]))
    else:
        nodes, distinct = encode(cells)
        if len(distinct) > n:  # UCINET ignores case
            merged, _ = encode(pc.utf8_lower(distinct))
            nodes, distinct = merged[nodes], distinct.take(np.unique(merged, return_index=True)[1])
        if len(distinct) > n:
            raise InputError(
                f"the data names {counted(len(distinct), 'node')}, but the header announces {n:,}"
            )
        spare = (
            strings(map(str, range(1, n + 1))) if len(distinct) < n else distinct[:0]
        )  # isolates have no names
        names = pa.concat_arrays(
            [distinct, spare.filter(positions(spare, distinct) < 0)[len(distinct) - n :]]
        ).to_pylist()
    linked = rows.where(rows.widths > 1)
    edge_data = {}
    if pairs and (rows.widths > 2).any():
        edge_data["weight"] = lambda: numbers(
            pc.if_else(linked.widths > 2, linked.column(2), "1"), linked.place
        )
    sources, targets = nodes[columns == 0][owners[columns > 0]], nodes[columns > 0]
    return Parsed(_graph_labels(names, n), sources, targets, True, edge_data, ids=pd.RangeIndex(1, n + 1))


def _by_name(cells: Strings, names: list[str], where: Where) -> Ints:
    """The positions of embedded labels, whose case does not matter."""
    found = positions(cells, strings(names))
    if (found < 0).any():
        found = np.where(found < 0, positions(pc.utf8_lower(cells), pc.utf8_lower(strings(names))), found)
    for at in np.flatnonzero(found < 0)[:1]:
        raise InputError(f"{where(at)} has {cells[at].as_py()!r}, which is not among the labels")
    return found
