"""Parquet, whose columns keep their types: integers stay integers, and text stays text."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from toolkit.errors import InputError
from toolkit.io.formats import edge_list
from toolkit.io.formats.export_columns import Outgoing
from toolkit.io.options import Options, Parsed
from toolkit.io.tables.node_table import KEY
from toolkit.io.tables.table import Table

MAX_ROWS = 2**31 - 1


def read(data: bytes, options: Options) -> Parsed:
    columns = _columns(data)
    graph = edge_list.from_table(_table(columns), options)
    directed = (columns.schema.metadata or {}).get(b"directed")
    return replace(graph, directed=directed == b"true") if directed else graph


def table(data: bytes) -> Table:
    return _table(_columns(data))


def _columns(data: bytes) -> Any:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(data))
        if file.metadata.num_rows <= MAX_ROWS:
            return file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"this is not a Parquet file that can be read ({str(error).splitlines()[0]})"
        ) from None
    raise InputError(f"the file has more than {MAX_ROWS:,} rows")


def _table(columns: Any) -> Table:
    def column(at: int) -> Any:
        values = columns.column(at).combine_chunks()
        return values.dictionary_decode() if pa.types.is_dictionary(values.type) else values

    return Table(columns.column_names, column, lambda row: f"row {row + 1}", columns.num_rows)


def write(out: Outgoing) -> Iterator[Any]:
    sources, targets, weights = out.graph.edge_arrays()
    labels = _labels(out)
    columns = {"source": labels.take(sources), "target": labels.take(targets)}
    columns |= {} if weights is None else {"weight": weights}
    yield _bytes(pa.table(columns, metadata={"directed": json.dumps(out.graph.directed)}))


def write_nodes(out: Outgoing) -> Iterator[Any]:
    columns = [_array(values, f"the node attribute {name!r}") for name, values in out.table.items()]
    yield _bytes(pa.table([_labels(out), *columns], [KEY + "_" * (KEY in out.table), *out.table.columns]))


def _labels(out: Outgoing) -> Any:
    return out.labels if out.text_labels else _array(out.graph.nodes, "the labels")


def _array(values: pd.Series | pd.Index, what: str) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(f"Parquet cannot hold {what} ({error}); pass the values as text") from None


def _bytes(columns: Any) -> Any:
    from pyarrow import parquet

    parquet.write_table(columns, sink := pa.BufferOutputStream())
    return sink.getvalue()
