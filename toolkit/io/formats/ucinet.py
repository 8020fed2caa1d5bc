"""UCINET's DL, in one mode or two: full and half matrices, edge lists and node lists."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit._util.arrays import Flags, Floats, Ints
from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.io.files import utf8
from toolkit.io.formats.adjacency import filled_cells, from_cells
from toolkit.io.formats.node_declarations import node_count, two_mode_graph
from toolkit.io.options import Options, Parsed, pick_part
from toolkit.io.strings import Strings, among, encode, positions, strings
from toolkit.io.tables.rows import Rows, words
from toolkit.io.values import Where, as_labels, as_text, node_numbers, numbers

_LABELS = re.compile(
    r"(?i)\b(?:(row|col|column|matrix|level)\s+)?labels?(?:\s+(embedded)\b\s*:?|\s*[:=]|[ \t]*$)"
    r"|\b(embedded)\b\s*+:?(?=\s*+\Z)",
    re.MULTILINE,
)
_SETTING = re.compile(r"(?i)\b(n|nr|nc|nm|format|diagonal)(?:\s*=\s*|\s+)(\w+)")
_MISSING = 1e38  # UCINET's code for a missing value
_FORMS = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"}
_FORMS |= {"el1": "edgelist1", "nl1": "nodelist1", "el2": "edgelist2", "nl2": "nodelist2"}


class _Side(NamedTuple):
    """The rows, or the columns."""

    size: int
    labels: Strings  # empty if the header lists none
    embedded: bool  # the data has their names


@dataclass(frozen=True)
class _Header:
    rows: _Side
    columns: _Side
    form: str
    diagonal: bool
    matrices: list[str]


class _Cells(NamedTuple):
    """The entries, and the names of the rows and columns, which may be empty."""

    rows: Ints
    columns: Ints
    values: Floats
    row_names: Strings
    column_names: Strings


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
    listed, height, width = "list" in header.form, header.rows.size, header.columns.size
    two_mode = header.form.endswith("2") or height != width or bool(options.two_mode and not listed)
    cells = _from_lists(rows, header, at, two_mode) if listed else _from_matrix(rows, header, at)
    linked = (cells.values != 0) & ~np.isclose(cells.values, _MISSING)
    sources, targets, values = (column[linked] for column in (cells.rows, cells.columns, cells.values))
    row_names, column_names = cells.row_names, cells.column_names
    named = len(row_names) and len(column_names)
    if two_mode or (named and (_positions(column_names, row_names) < 0).all()):
        first, second = _labels(row_names, height), _labels(column_names, width)
        if first.dtype != second.dtype:  # a file's labels are all integers or all text
            first, second = (as_labels(as_text(labels), keep_text=True) for labels in (first, second))
        return two_mode_graph(first, second, sources, targets, values).noting(*notes)

    if named and row_names != column_names:
        sources = _by_name(row_names, column_names)[sources]
    labels = _labels(column_names if len(column_names) else row_names, height)
    graph = replace(from_cells(labels, sources, targets, values), ids=pd.RangeIndex(1, height + 1))
    if header.form != "fullmatrix":
        graph = replace(graph, listing="links", directed=listed)
    return graph.noting(*notes)


def _header(text: str, file_size: int) -> _Header:
    marks = list(_LABELS.finditer(text))
    settings, lists = text[: marks[0].start()] if marks else text, {}
    embedded: set[str] = set()
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(text)], strict=False):
        side = (mark[1] or "").lower()[:3]
        part, *after = re.split(
            r"(?im)^(?=[ \t]*(?:n[rcm]?|format|diagonal)\s*=)", text[mark.end() : end], maxsplit=1
        )
        if mark[2] or mark[3]:
            embedded |= {side} if side else {"row", "col"}
            settings += " " + part
        else:
            lists[side] = part
        settings += " ".join(["", *after])
    given = {name.lower(): value.lower() for name, value in _SETTING.findall(settings)}
    form = _FORMS.get(form := given.get("format", "fullmatrix"), form)
    if form not in _FORMS.values():
        raise InputError(f"the format {form!r} is not read; use one of {', '.join(_FORMS.values())}")
    named = bool(embedded) or form.endswith("2") or given.get("nr") != given.get("nc")
    height, width = (
        node_count(given.get(key) or given.get("n", ""), file_size, named) for key in ("nr", "nc")
    )
    if height != width and (form.endswith(("half", "1")) or given.get("diagonal") == "absent"):
        raise InputError("NR and NC differ, which needs a whole fullmatrix, an edgelist2 or a nodelist2")
    both = _names(lists.get("", ""), height)
    shared = (both[:height], both[height:]) if len(both) == height + width else (both, both)
    sides = []
    for side, size, labels in zip(("row", "col"), (height, width), shared, strict=True):
        labels = _names(lists[side], size) if side in lists else labels
        if labels and len(labels) != size:
            raise InputError(
                f"there are {counted(len(labels), 'label')} for {counted(size, 'node')}; "
                "quote a name with a space"
            )
        sides.append(_Side(size, strings(labels), side in embedded))
    count = given.get("nm", "1")
    if not count.isdecimal() or not 0 < int(count[:12]) <= file_size:
        raise InputError(f"the header gives {count[:20]!r} as the number of matrices")
    matrices = _names(lists.get("mat") or lists.get("lev", ""), int(count))
    matrices = matrices if len(matrices) == int(count) else [f"matrix {at}" for at in range(int(count))]
    return _Header(sides[0], sides[1], form, given.get("diagonal") != "absent", matrices)


def _names(text: str, count: int) -> list[str]:
    """The names in a list. Blanks part them too, unless commas and lines alone give the right number."""
    phrases = [phrase.strip() for phrase in re.split(r"[,\n]", text) if phrase.strip()]
    if len(phrases) == count and '"' not in text:
        return phrases
    return [quoted or bare for quoted, bare in re.findall(r'"([^"\n]*)"|([^\s,]+)', text)]


def _labels(names: Strings, n: int) -> pd.Index:
    return as_labels(names) if n and len(names.unique()) == n else pd.RangeIndex(1, n + 1)


def _from_matrix(rows: Rows, header: _Header, which: int) -> _Cells:
    height, width, gap = header.rows.size, header.columns.size, int(not header.diagonal)
    cells, owners, _ = rows.rest()
    top, side = width * header.columns.embedded, int(header.rows.embedded)
    each = np.arange(height)
    first = each + gap if header.form == "upperhalf" else np.zeros(height, int)
    widths = (each + 1 if header.form == "lowerhalf" else width - each * (header.form == "upperhalf")) - gap
    size = top + int((widths + side).sum())
    expected = size * len(header.matrices)
    if len(cells) < expected and not (top or side) and pc.sum(pc.binary_length(cells)).as_py() == expected:
        owners = np.repeat(owners, pc.utf8_length(cells).to_numpy())  # digits with no blanks between
        cells = strings("".join(cells.to_pylist()))
    if len(cells) != expected:
        raise InputError(
            f"the header calls for {expected:,} entries and labels, but the data has {len(cells):,}"
        )
    cells, owners = cells[size * which :][:size], owners[size * which :]

    starts = top + (widths + side).cumsum() - widths
    entries = np.delete(np.arange(top, size), starts - 1 - top if side else [])
    at, values = filled_cells(cells.take(entries), lambda at: rows.place(owners[entries[at]]))
    at = entries[at]
    sources = np.searchsorted(starts, at, "right") - 1
    targets = at - starts[sources] + first[sources]
    if header.form == "fullmatrix":
        targets += gap * (targets >= sources)
    row_names = cells.take(starts - 1) if side else header.rows.labels
    return _Cells(sources, targets, values, row_names, cells[:top] if top else header.columns.labels)


def _from_lists(rows: Rows, header: _Header, which: int, two_mode: bool) -> _Cells:
    breaks = among(rows.column(0), ["!"])
    if np.count_nonzero(breaks[:-1]) >= len(header.matrices):
        raise InputError("'!' parts more relations than the header's NM announces")
    rows = rows.where(~breaks & (breaks.cumsum() == which))
    pairs = header.form.startswith("edge")
    if pairs and (rows.widths > 3).any():
        line = rows.place(int((rows.widths > 3).argmax()))
        raise InputError(f"{line} has more than two nodes and a weight; put a name with a space in quotes")
    cells, owners, columns = replace(rows, widths=np.minimum(rows.widths, 2) if pairs else rows.widths).rest()
    leads = columns == 0

    def nodes(wanted: Flags, side: _Side) -> tuple[Ints, Strings]:
        return _listed_nodes(cells.filter(wanted), side, lambda at: rows.place(owners[wanted][at]))

    if two_mode:
        (sources, row_names), (targets, column_names) = (
            nodes(leads, header.rows),
            nodes(~leads, header.columns),
        )
    else:
        either = header.rows if len(header.rows.labels) else header.columns
        embedded = header.rows.embedded or header.columns.embedded
        ends, row_names = nodes(np.ones(len(cells), bool), either._replace(embedded=embedded))
        sources, targets, column_names = ends[leads], ends[~leads], row_names
    values = np.ones(len(targets))
    if pairs and (rows.widths > 2).any():
        linked = rows.where(rows.widths > 1)
        values = numbers(pc.if_else(linked.widths > 2, linked.column(2), "1"), linked.place)
    return _Cells(sources[owners[~leads]], targets, values, row_names, column_names)


def _listed_nodes(cells: Strings, side: _Side, where: Where) -> tuple[Ints, Strings]:
    """The positions of the nodes that a list's cells give by number or by name, and the names of all."""
    n = side.size
    if not side.embedded:
        return node_numbers(cells, n, where), side.labels
    if len(side.labels):
        return _by_name(cells, side.labels), side.labels
    nodes, names = encode(cells)
    if len(names) > n:  # UCINET ignores case
        merged, _ = encode(pc.utf8_lower(names))
        nodes, names = merged[nodes], names.take(np.unique(merged, return_index=True)[1])
    if len(names) > n:
        raise InputError(f"the data names {counted(len(names), 'node')}, but the header announces {n:,}")
    if len(names) < n:  # isolates have no names, so they get numbers
        spare = as_text(pd.RangeIndex(1, n + 1))
        names = pa.concat_arrays([names, spare.filter(positions(spare, names) < 0)[len(names) - n :]])
    return nodes, names


def _positions(cells: Strings, names: Strings) -> Ints:
    """Where each cell is among the names, in any case, or -1."""
    at = positions(cells, names)
    return (
        np.where(at < 0, positions(pc.utf8_lower(cells), pc.utf8_lower(names)), at) if (at < 0).any() else at
    )


def _by_name(cells: Strings, names: Strings) -> Ints:
    at = _positions(cells, names)
    if (at < 0).any():
        fact = f"the data has {cells[at.argmin()].as_py()!r}, which is not among the labels"
        raise InputError(fact, "mend it, or pass {two_mode:True} if rows and columns are two kinds of node")
    return at
