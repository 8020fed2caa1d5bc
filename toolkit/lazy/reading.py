"""Lists of Parquet or CSV files as frames, with the types that `toolkit.read` would give their labels."""

import csv
from collections.abc import Hashable
from pathlib import Path
from typing import Any, NamedTuple

import narwhals as nw
import pandas as pd
from pyarrow import parquet

from toolkit._util.wording import some
from toolkit.core.columns import type_column
from toolkit.errors import FileError, InputError
from toolkit.lazy import checks, engines
from toolkit.lazy.columns import Names, edge_columns, member_columns
from toolkit.lazy.engines.base import FileReader, Frame

_PLAIN_INTEGER = r"^(?:0|-?[1-9][0-9]{0,17}|-?[1-8][0-9]{18})$"  # and sure to fit in 64 bits


class _Scanned(NamedTuple):
    """Its frame has the columns c0, c1 and so on, so that no name from a file enters a query."""

    frame: Frame
    names: list[Hashable]
    is_csv: bool

    def could_be_integers(self, *positions: int) -> bool:
        names = [f"c{at}" for at in positions]
        if not self.is_csv:
            return all(self.frame.collect_schema()[name].is_integer() for name in names)
        odd = nw.any_horizontal(
            ~nw.col(*names).str.contains(_PLAIN_INTEGER).fill_null(False), ignore_nulls=True
        )
        return not checks.first(self.frame.select(*names).filter(odd))

    def with_integers(self, *positions: int) -> "_Scanned":
        if not self.is_csv:
            return self
        return self._replace(
            frame=self.frame.with_columns(nw.col(f"c{at}").cast(nw.Int64) for at in positions)
        )

    def native(self) -> Any:
        return self.frame.rename({f"c{at}": str(name) for at, name in enumerate(self.names)}).to_native()


def read_both(
    engine: FileReader, edge_files: list[Path], member_files: list[Path], ends: Names, names: Names
) -> tuple[Any, Any]:
    """The edges and the members. Their ids are integers only if those of both can be."""
    edges, members = _read(engine, edge_files), _read(engine, member_files)
    source, target = edge_columns(edges.names, ends).values()
    node, community = member_columns(members.names, names).values()
    if members.could_be_integers(node) and edges.could_be_integers(source, target):
        edges, members = edges.with_integers(source, target), members.with_integers(node)
    if members.could_be_integers(community):
        members = members.with_integers(community)
    if not edges.is_csv and type_column(list(map(str, edges.names))) is None:
        edges = _with_written_direction(edges, edge_files[0])
    return edges.native(), members.native()


def _with_written_direction(edges: _Scanned, file: Path) -> _Scanned:
    """`toolkit.write` keeps direction in the metadata, which no engine passes on."""
    written = (parquet.read_schema(file).metadata or {}).get(b"directed")
    if written is None:
        return edges
    kind = nw.lit("Directed" if written == b"true" else "Undirected").alias(f"c{len(edges.names)}")
    return _Scanned(edges.frame.with_columns(kind), [*edges.names, "Type"], False)


def _read(engine: FileReader, files: list[Path]) -> _Scanned:
    paths, header = list(map(str, files)), _header(files[0])
    for file in files[1:]:
        if _header(file) != header:
            raise InputError(f"{file} and {files[0]} differ in format or header; name files of one table")
    if header is None:
        table = engine.parquet(paths)
        names = engines.column_names(table, paths[0])
        return _Scanned(engines.picked(table, {f"c{at}": at for at in range(len(names))}), names, False)
    separator = max(",\t;|", key=header.count) if set(header) & set(",\t;|") else " "
    cells = [cell.strip() for cell in next(csv.reader([header], delimiter=separator))]
    names = [cell or f"column {at + 1}" for at, cell in enumerate(cells)]
    if len(set(names)) < len(names):
        raise InputError(f"{files[0]} needs a header of distinct column names, but starts with {some(names)}")
    numbered = [f"c{at}" for at in range(len(names))]
    frame = nw.from_native(engine.csv(paths, separator, 1, numbered))
    frame = frame.with_columns(nw.all().str.strip_chars(" \t"))
    frame = frame.with_columns(
        nw.when(nw.col(name) != "").then(nw.col(name)).alias(name) for name in numbered
    )
    return _Scanned(frame.filter(~nw.all_horizontal(nw.all().is_null(), ignore_nulls=True)), names, True)


def _header(file: Path) -> str | None:
    """The first line of a text file, or None for Parquet."""
    try:
        with file.open("rb") as stream:
            if stream.read(4) == b"PAR1" or file.suffix.lower() == ".parquet":
                return None
        return str(pd.read_csv(file, sep="\x1f", quoting=csv.QUOTE_NONE, nrows=0).columns[0])
    except (OSError, ValueError, EOFError) as error:
        raise FileError(f"cannot read {file} as Parquet, or as UTF-8 CSV with a header: {error}") from None
