"""Parquet, whose columns keep their types: integers stay integers, and text stays text."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toolkit.errors import InputError
from toolkit.io.files import unpacked_limit
from toolkit.io.formats import edge_list
from toolkit.io.formats.export_columns import Export, signature
from toolkit.io.options import Options, Parsed
from toolkit.io.strings import TEXT
from toolkit.io.tables.columns import Columns


def read(data: bytes, options: Options) -> Parsed:
    columns = load(data)
    graph = edge_list.from_table(_table(columns), options)
    directed = (columns.schema.metadata or {}).get(b"directed")
    return replace(graph, directed=directed == b"true") if directed else graph


def table(data: bytes) -> Columns:
    return _table(load(data))


def load(data: bytes) -> Any:
    """A file as an Arrow table, unless it is damaged or would expand past the limit for compressed files."""
    from pyarrow import parquet

    limit = unpacked_limit(len(data))
    too_large = InputError(f"the file expands to more than {limit:,} bytes; save it in parts, or as CSV")
    try:
        metadata = parquet.read_metadata(pa.BufferReader(data))
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        if sum(8 * chunk.num_values + chunk.total_uncompressed_size for chunk in chunks) > limit:
            raise too_large
        # Text stays in its dictionaries until we know how much of it there is.
        names = sorted(
            {chunk.path_in_schema for chunk in chunks} & {*metadata.schema.to_arrow_schema().names}
        )
        columns = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=names).read()
        columns.validate(full=True)
        if sum(_text_size(chunk) for column in columns.columns for chunk in column.chunks) > limit:
            raise too_large
        return pa.table(
            list(map(_decoded, columns.columns)), columns.column_names, metadata=columns.schema.metadata
        )
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        cause = "".join(str(error).splitlines()[:1])
        raise InputError(f"this is not a Parquet file that can be read ({cause!r})") from None


def _text_size(chunk: Any) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)


def _decoded(column: Any) -> Any:
    if not pa.types.is_dictionary(column.type):
        return column
    kind = column.type.value_type
    kind = TEXT if kind == pa.string() else kind
    return pa.chunked_array(
        [chunk.dictionary.cast(kind).take(chunk.indices) for chunk in column.chunks], kind
    )


def _table(columns: Any) -> Columns:
    def column(at: int) -> Any:
        return columns.column(at).combine_chunks()

    return Columns(columns.column_names, column, lambda row: f"row {row + 1}", columns.num_rows)


def write(out: Export) -> Iterator[Any]:
    sources, targets, weights = out.graph.edge_arrays()
    labels = _labels(out)
    columns = {"source": labels.take(sources), "target": labels.take(targets)}
    columns |= {} if weights is None else {"weight": weights}
    yield _bytes(pa.table(columns, metadata={"directed": json.dumps(out.graph.directed)}))


def write_nodes(out: Export) -> Iterator[Any]:
    frame = out.node_file()
    columns = [_array(values, f"the node attribute {name!r}") for name, values in frame.items()]
    table = pa.table([_labels(out), *columns], ["Id", *frame.columns])
    yield _bytes(table.rename_columns([*table.column_names[:-1], signature(table)]))


def _labels(out: Export) -> Any:
    return out.labels if out.text_labels else _array(out.graph.nodes, "the labels")


def _array(values: pd.Series | pd.Index, what: str) -> Any:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(f"Parquet cannot hold {what} ({error})", "pass the values as text") from None


def _bytes(columns: Any) -> Any:
    from pyarrow import parquet

    try:
        parquet.write_table(columns, sink := pa.BufferOutputStream())
    except pa.ArrowException as error:  # the bins of `pandas.cut`, say
        raise InputError(
            f"Parquet cannot hold a node attribute ({error})", "pass the values as text"
        ) from None
    return sink.getvalue()
