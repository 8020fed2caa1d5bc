"""The node file that `write` leaves beside a list of links: reading it back, and knowing it from a stranger.

Its columns are `Id`, `Label`, the attributes, and one like `Isolate_1a2b3c4d`. That one's flags show whether
the file still fits its links, and its name whether it was edited. Version 0.1 wrote `Id` and the attributes.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from toolkit._util.progress import log
from toolkit._util.wording import counted, some
from toolkit.errors import FileError, InputError, Note, ToolkitError
from toolkit.io.escapes import single_backslashes, unescape
from toolkit.io.files import COMPRESSED, naming, read_bytes
from toolkit.io.formats import parquet
from toolkit.io.formats.export_columns import RESERVED_COLUMN, SIGNATURE, Export, signature
from toolkit.io.options import Parsed
from toolkit.io.strings import TEXT, Strings, among, positions
from toolkit.io.tables.columns import unescaped
from toolkit.io.values import as_labels, as_text, attribute, check_attribute_count, from_arrow

_TEXT_HEADER = re.compile(rb'(?:\xef\xbb\xbf)?"?Id"?(?:([,\t])|\r?\n)')


@dataclass(frozen=True)
class _NodeFile:
    table: Any  # Arrow's, with the ids first
    typed: bool

    @cached_property
    def ids(self) -> Strings:
        return self.table.column(0).combine_chunks().cast(TEXT)

    @cached_property
    def signature(self) -> str | None:
        """The name of the column that marks the isolates, if there is one."""
        return next(filter(SIGNATURE.fullmatch, reversed(self.table.column_names)), None)

    def is_unedited(self) -> bool:
        return self.signature == signature(self.table)

    def attributes(self) -> dict[str, Any]:
        check_attribute_count(self.table.num_columns)
        names, arrays = self.table.column_names, [column.combine_chunks() for column in self.table.columns]
        columns = dict(zip(names[1:], arrays[1:], strict=True))
        if self.signature:
            del columns[self.signature]
            if "Label" in columns and columns["Label"].cast(TEXT).equals(self.ids):
                del columns["Label"]
            columns = {_own_name(name): column for name, column in columns.items()}
        to_values = from_arrow if self.typed else attribute
        return {name: to_values(column) for name, column in columns.items()}


def beside(path: Path) -> Path:
    """Where an edge list's node file goes: `g.nodes.csv.gz` for `g.csv.gz`."""
    suffix = "".join(path.suffixes[-2 if path.suffix.lower() in COMPRESSED else -1 :])
    return path.with_name(f"{path.name.removesuffix(suffix)}.nodes{suffix}")


def attached(graph: Parsed, path: Path, named: bool = False, written: bool = False) -> Parsed | None:
    """The graph with the file's nodes, order and attributes, or None if it is a table like any other.

    Args:
        graph: The links.
        path: The node file.
        named: The caller asked for it, so it need not fit the links.
        written: `write` made the links, so a file with no signature may be its too.
    """
    file = _load(path)
    if file is None or (graph.modes is not None and "mode" not in file.table.column_names):
        return None
    places = positions(as_text(graph.labels), file.ids)
    lists_all = graph.ids is None and (places >= 0).all()
    is_ours = (lists_all or not named) if file.signature else (written and lists_all and not named)
    if not is_ours:
        return None
    way_out = "pass {nodes:False} to leave it out, or {nodes:True} to use it as it is"
    with naming(path):
        if not lists_all:
            raise InputError(f"this node table lacks {some(graph.labels[places < 0])}", way_out)
        added = np.bincount(places, minlength=len(file.ids)) == 0
        if file.signature:
            added &= ~among(file.table[file.signature].combine_chunks().cast(TEXT), ["true", "True", "TRUE"])
        if added.any():
            if file.signature and not named:
                extra = some(file.ids.filter(added).to_pylist())
                raise InputError(f"this node table was written for other links, which had {extra}", way_out)
            fact = f"{path.name} adds {counted(int(added.sum()), 'node')} with no links."
            graph = graph.noting(fact)
            if not named:  # they may be isolates, or left over from other links
                log.warning(Note(fact, "pass {nodes:False} to leave it out"))
        return replace(
            graph,
            labels=as_labels(file.ids, file.typed and not pa.types.is_integer(file.table.column(0).type)),
            sources=places[np.asarray(graph.sources, int)],
            targets=places[np.asarray(graph.targets, int)],
            node_data=file.attributes(),
            modes=None,  # the attribute has them
        )


def check_replaceable(links: Path, out: Export | None = None, results: Collection[str] = ()) -> None:
    """Refuse to write over a node file, unless `write` made it for these links or nothing in it is lost.

    Args:
        links: The file that the caller named.
        out: What is to be written. Without it, refuse only what no graph could replace.
        results: The attributes to which the caller gives new values.
    """
    path = beside(links)
    if not path.exists():
        return
    file = _load(path)
    if file and links.exists() and file.is_unedited():
        return
    if file and (links.exists() or file.signature) and (out is None or _is_kept(file, out, results)):
        return
    raise FileError(
        f"cannot write {links}: its nodes would go to {path.name}, which holds other data; "
        "move or delete that file, or choose another name"
    )


def _is_kept(file: _NodeFile, out: Export, results: Collection[str]) -> bool:
    """Whether each of the file's nodes is written again with each of its values, or with a new result."""
    rows, attributes = positions(file.ids, out.labels), file.attributes()
    if (rows < 0).any() or not set(out.table.columns).issuperset(attributes):
        return False
    for name, values in attributes.items():
        old = pd.Series(values, dtype=object).dropna()
        new = out.table[name].astype(object).iloc[rows[old.index]]
        if new.isna().any() or (name not in results and list(map(str, old)) != list(map(str, new))):
            return False
    return True


def _load(path: Path) -> _NodeFile | None:
    """A file whose first column is `Id` and names each node once, or else None."""
    try:
        data = read_bytes(path) if path.is_file() else b""  # a pipe can be read only once
        if data.startswith(b"PAR1"):
            file = _NodeFile(parquet.load(data), typed=True)
        elif header := _TEXT_HEADER.match(data):
            file = _NodeFile(_text_table(data, header[1] or b","), typed=False)
        else:
            return None
        key, *names = file.table.column_names
        distinct = len(set(names)) == len(names) and len(file.ids.unique().drop_null()) == len(file.ids)
    except (ToolkitError, pa.ArrowException, ValueError):
        return None
    return file if distinct and key in ("Id", "Id_") else None


def _text_table(data: bytes, separator: bytes) -> Any:
    from pyarrow import csv

    parsing = csv.ParseOptions(delimiter=separator.decode(), newlines_in_values=True)
    source = pa.py_buffer(single_backslashes(data))
    names = csv.open_csv(source, parse_options=parsing).schema.names
    table = csv.read_csv(source, None, parsing, csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)))
    columns = [unescaped(column.combine_chunks()) for column in table.columns]
    return pa.table(columns, list(map(unescape, names)))


def _own_name(column: str) -> str:
    return column.removesuffix("_") if RESERVED_COLUMN.fullmatch(column) else column
