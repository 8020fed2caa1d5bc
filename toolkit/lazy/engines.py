"""All that differs between engines: how a table gets into a query, and how a result gets out."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import narwhals as nw
import pandas as pd
import pyarrow as pa

from toolkit._util.wording import some
from toolkit.core.labels import repeats
from toolkit.errors import InputError, InputTypeError

Frame: TypeAlias = nw.LazyFrame[Any]


def column_names(table: Any, role: str) -> list[Hashable]:
    """The columns of a table of any engine."""
    if isinstance(table, pd.DataFrame | pa.Table):
        names = list(table.columns if isinstance(table, pd.DataFrame) else table.column_names)
    elif isinstance(frame := nw.from_native(table, pass_through=True), nw.LazyFrame | nw.DataFrame):
        names = frame.collect_schema().names() if frame.implementation.is_polars() else frame.columns
    else:
        raise InputTypeError(
            f"{role} must be a DuckDB relation or a Polars, Dask, PySpark, pandas or Arrow frame, not "
            f"{type(table).__name__}; for a file, pass duckdb.read_parquet(path) or the like"
        )
    if len(twice := repeats(pd.Index(names, dtype=object, tupleize_cols=False))):
        raise InputError(f"{role} has these columns more than once: {some(twice)}")
    return names


def picked(table: Any, positions: Mapping[str, int]) -> Frame:
    """Some columns under new names, with categories decoded and text compared byte by byte.

    They are taken by position, since each engine reads a name with a dot, a quote or a star in its own way.
    """
    if isinstance(table, pd.DataFrame):
        table = pa.table({name: _from_pandas(table.iloc[:, at]) for name, at in positions.items()})
    elif isinstance(table, pa.Table):
        table = table.select(list(positions.values()))
    if isinstance(table, pa.Table):
        return _as_frame(pa.table(list(map(_plain_arrow, table.columns)), list(positions)))
    engine = nw.from_native(table).implementation
    if engine.is_duckdb():
        collations = [' COLLATE "binary"' if str(kind).startswith("VARCHAR") else "" for kind in table.types]
        table = table.project(
            ", ".join(f'#{at + 1}{collations[at]} AS "{name}"' for name, at in positions.items())
        )
    elif engine.is_polars():
        nth = engine.to_native_namespace().nth
        table = table.select(**{name: nth(at) for name, at in positions.items()})
    elif engine.is_dask():
        columns = {name: table[table.columns[at]] for name, at in positions.items()}
        table = table.assign(**{name: _plain_dask(column) for name, column in columns.items()})[list(columns)]
    elif engine.is_spark_like():
        table = table.toDF(*(f"c{at}" for at in range(len(table.columns))))
        casts = [
            "CAST({} AS STRING COLLATE UTF8_BINARY)" if kind.startswith("string collate") else "{}"
            for _, kind in table.dtypes
        ]
        table = table.selectExpr(
            *(f"{casts[at].format(f'c{at}')} AS {name}" for name, at in positions.items())
        )
    else:
        raise InputTypeError(f"toolkit.lazy runs on DuckDB, Polars, Dask and PySpark, not on {engine}")
    frame = afresh(_as_frame(table))
    coded = [name for name, kind in frame.collect_schema().items() if kind in (nw.Categorical, nw.Enum)]
    return frame.with_columns(nw.col(*coded).cast(nw.String)) if coded else frame


def _as_frame(table: Any) -> Frame:
    frame: Frame = nw.from_native(table).lazy()
    return frame


def _from_pandas(column: pd.Series) -> Any:
    try:
        return pa.array(column)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(f"the column {column.name!r} must hold values of one type: {error}") from None


def _plain_arrow(column: Any) -> Any:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        kind = pa.string()
    elif pa.types.is_null(kind) or (pa.types.is_integer(kind) and kind != pa.uint64()):
        kind = pa.int64()
    return column.cast(kind)


def _plain_dask(column: Any) -> Any:
    """One of pandas' many types for each kind of value, since Dask joins safely only on equal types."""
    kind = column.dtype.categories.dtype if column.dtype == "category" else column.dtype
    if kind.kind in "iu":
        return column.astype("UInt64" if (kind.kind, kind.itemsize) == ("u", 8) else "Int64")
    if kind.kind == "f":
        return column.astype("float64")
    return column.astype("string" if pd.api.types.is_string_dtype(kind) else kind)


def cast(frame: Frame, kind: nw.dtypes.DType, *names: str) -> Frame:
    """Give some columns a type, if it is one that narwhals knows and they have another."""
    schema = frame.collect_schema()
    others = [name for name in names if kind not in (schema[name], nw.Unknown)]
    if not others:
        return frame
    if frame.implementation.is_dask() and kind == nw.Int64:  # narwhals would pick a type that has no null
        return _as_frame(frame.to_native().astype(dict.fromkeys(others, "Int64")))
    return frame.with_columns(nw.col(*others).cast(kind))


def afresh(frame: Frame) -> Frame:
    """Make Dask forget how the rows are partitioned, which it tracks wrongly through renames and joins."""
    if not frame.implementation.is_dask():
        return frame
    native = frame.to_native()
    return _as_frame(
        native.map_partitions(pd.DataFrame.reset_index, drop=True, meta=native, clear_divisions=True)
    )


def is_lazy(table: Any) -> bool:
    return isinstance(nw.from_native(table, pass_through=True), nw.LazyFrame)


def moved(table: Any, host: Frame) -> Frame:
    """An Arrow table as a frame of the host's engine, on its connection or session."""
    engine, native = host.implementation, host.to_native()
    positions = {name: at for at, name in enumerate(table.column_names)}
    if engine.is_duckdb():
        _toolkit_table = table  # DuckDB finds it by this name
        table = native.query("_toolkit_host", "FROM _toolkit_table")
    elif engine.is_polars():
        table = engine.to_native_namespace().from_arrow(table)
    elif engine.is_dask():
        table = engine.to_native_namespace().from_pandas(table.to_pandas(), npartitions=1)
    elif engine.is_spark_like():
        table = native.sparkSession.createDataFrame(table)
    return picked(table, positions)


def check_same_engine(edges: Frame, members: Frame) -> None:
    """Refuse two frames that no query can join."""
    if edges.implementation is not members.implementation:
        raise InputTypeError(
            f"edges is a {edges.implementation} frame and members a {members.implementation} frame; "
            "read both with one engine, or collect members first"
        )
    if edges.implementation.is_duckdb():
        try:
            edges.join(members, how="cross")
        except edges.implementation.to_native_namespace().InvalidInputException:
            raise InputError(
                "edges and members come from different DuckDB connections; read both through one"
            ) from None


def to_arrow(frame: Frame) -> Any:
    """Run a query."""
    options = {"engine": "streaming"} if frame.implementation.is_polars() else {}
    return frame.collect("pyarrow", **options).to_native().select(frame.collect_schema().names())


def fetch(frame: Frame) -> pd.DataFrame:
    """Run a query whose result is small."""
    table: pd.DataFrame = to_arrow(frame).to_pandas(ignore_metadata=True)
    return table


def handed_back(frame: Frame, like: Any) -> Any:
    """A query as its engine's own frame. One on pandas tables alone gives pandas."""
    native = frame.to_native()
    return native.to_pandas() if isinstance(like, pd.DataFrame) and isinstance(native, pa.Table) else native
