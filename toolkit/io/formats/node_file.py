"""The node file that `write` leaves beside a list of links: reading it back, and knowing it from a stranger.

Its columns are `Id`, `Label`, the attributes, and `Isolate`. The last is its signature, and also shows
whether it still fits the links.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from toolkit._util.wording import some
from toolkit.errors import FileError, InputError, ToolkitError
from toolkit.io.escapes import single_backslashes, unescape
from toolkit.io.files import COMPRESSED, naming, read_bytes
from toolkit.io.formats import parquet
from toolkit.io.formats.export_columns import RESERVED_COLUMN, Export
from toolkit.io.options import Parsed
from toolkit.io.strings import TEXT, among, positions
from toolkit.io.tables.columns import unescaped
from toolkit.io.values import as_labels, as_text, attribute, check_attribute_count, from_arrow

_TEXT_HEADER = re.compile(rb'"?Id"?([,\t])|Id\n')


def beside(path: Path) -> Path:
    """Where an edge list's node file goes: `g.nodes.csv.gz` for `g.csv.gz`."""
    suffix = "".join(path.suffixes[-2 if path.suffix.lower() in COMPRESSED else -1 :])
    return path.with_name(f"{path.name.removesuffix(suffix)}.nodes{suffix}")


def attached(graph: Parsed, path: Path, named: bool = False) -> Parsed | None:
    """The graph with the file's nodes, order and attributes, or None unless `write` signed the file.

    A file that the caller has not `named` must fit the links, or else it is left over from other ones.
    """
    table, typed = _load(path)
    if (
        table is None
        or not _is_signed(table)
        or (graph.modes is not None and "mode" not in table.column_names)
    ):
        return None
    ids = table["Id"].combine_chunks().cast(TEXT)
    places = positions(as_text(graph.labels), ids)
    serves_another = named and (graph.ids is not None or (places < 0).any())
    if serves_another or ids.null_count or len(ids.unique()) < len(ids):
        return None  # it is then a table like any other
    with naming(path):
        check_attribute_count(table.num_columns)
        way_out = "pass {nodes:False} to leave it out, or {nodes:True} to use it as it is"
        if (places < 0).any():
            raise InputError(f"this node table lacks {some(graph.labels[places < 0])}", way_out)
        isolates = among(table["Isolate"].combine_chunks().cast(TEXT), ["true", "True", "TRUE"])
        unlinked = ~isolates & (np.bincount(places, minlength=len(ids)) == 0)
        if unlinked.any() and not named:
            extra = some(ids.filter(unlinked).to_pylist())
            raise InputError(f"this node table was written for other links, which had {extra}", way_out)

    names = table.column_names[1:-1]
    if names[:1] == ["Label"] and table["Label"].cast(TEXT).combine_chunks().equals(ids):
        names = names[1:]
    columns = {_own_name(name): table[name] for name in names}
    to_values = from_arrow if typed else attribute
    return replace(
        graph,
        labels=as_labels(ids, keep_text=typed and not pa.types.is_integer(table["Id"].type)),
        sources=places[np.asarray(graph.sources, int)],
        targets=places[np.asarray(graph.targets, int)],
        node_data={name: to_values(column.combine_chunks()) for name, column in columns.items()},
        modes=None,  # the attribute has them
    )


def check_replaceable(links: Path, out: Export | None = None) -> None:
    """Refuse to write over a node file, unless it is as `write` left it or would lose no node or column.

    Without `out`, refuse only what no graph could replace.
    """
    path = beside(links)
    if not path.exists():
        return
    table, _ = _load(path)
    if table is not None and (_is_signed(table) or links.exists()):
        edited = not links.exists() or path.stat().st_mtime_ns > links.stat().st_mtime_ns
        if out is None or (_is_signed(table) and not edited):
            return
        kept = {"Id", *out.node_file().columns, *out.table.columns}.issuperset(table.column_names)
        if kept and (positions(table["Id"].combine_chunks().cast(TEXT), out.labels) >= 0).all():
            return
    raise FileError(
        f"cannot write {links}: its nodes would go to {path.name}, which holds other data; "
        "move or delete that file, or choose another name"
    )


def _load(path: Path) -> tuple[Any, bool]:
    """The Arrow table of a file whose first column is `Id`, or None; and whether its columns have types."""
    try:
        data = read_bytes(path) if path.is_file() else b""  # a pipe can be read only once
        typed = data.startswith(b"PAR1")
        table = parquet.load(data) if typed else _text_table(data)
    except (ToolkitError, pa.ArrowException, ValueError):
        return None, False
    names = [] if table is None else table.column_names
    return table if names[:1] == ["Id"] and len(set(names)) == len(names) else None, typed


def _text_table(data: bytes) -> Any:
    from pyarrow import csv

    if not (header := _TEXT_HEADER.match(data)):
        return None
    parsing = csv.ParseOptions(delimiter=(header[1] or b",").decode(), newlines_in_values=True)
    source = pa.py_buffer(single_backslashes(data))
    names = csv.open_csv(source, parse_options=parsing).schema.names
    table = csv.read_csv(source, None, parsing, csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)))
    columns = [unescaped(column.combine_chunks()) for column in table.columns]
    return pa.table(columns, list(map(unescape, names)))


def _is_signed(table: Any) -> bool:
    names = table.column_names
    return bool(names[-1] == "Isolate" and "label" in map(str.lower, names))


def _own_name(column: str) -> str:
    return column.removesuffix("_") if RESERVED_COLUMN.fullmatch(column) else column
