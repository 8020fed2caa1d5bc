"""All that differs between engines, in one file each: how a table gets into a query, and a result out."""

import importlib
from collections.abc import Hashable, Mapping
from typing import Any

import narwhals as nw
import pandas as pd
import pyarrow as pa

from toolkit._util.wording import some
from toolkit.core.labels import repeats
from toolkit.errors import InputError, InputTypeError
from toolkit.lazy.engines.base import Engine, Frame

_MODULES = {
    nw.Implementation.PANDAS: "arrow",
    nw.Implementation.PYARROW: "arrow",
    nw.Implementation.DUCKDB: "duckdb",
    nw.Implementation.POLARS: "polars",
    nw.Implementation.DASK: "dask",
    nw.Implementation.PYSPARK: "spark",
    nw.Implementation.PYSPARK_CONNECT: "spark",
    nw.Implementation.SQLFRAME: "spark",
}


def named(name: str) -> Engine:
    """The engine of one of this package's modules."""
    engine: Engine = importlib.import_module(f"{__name__}.{name}").ENGINE
    return engine


def engine_of(table: Any, role: str = "a table") -> Engine:
    """The engine that runs a native table or a narwhals frame."""
    if isinstance(table, pd.DataFrame | pa.Table):  # narwhals refuses repeated names in its own words
        return named("arrow")
    frame = nw.from_native(table, pass_through=True)
    if not isinstance(frame, nw.LazyFrame | nw.DataFrame) or frame.implementation not in _MODULES:
        raise InputTypeError(
            f"{role} must be a DuckDB relation or a Polars, Dask, PySpark, pandas or Arrow frame, not "
            f"{type(table).__name__}; for a file, pass duckdb.read_parquet(path) or the like"
        )
    return named(_MODULES[frame.implementation])


def column_names(table: Any, role: str) -> list[Hashable]:
    """The columns of a native table."""
    names = engine_of(table, role).column_names(table)
    if len(twice := repeats(pd.Index(names, dtype=object, tupleize_cols=False))):
        raise InputError(f"{role} has these columns more than once: {some(twice)}")
    return names


def picked(table: Any, positions: Mapping[str, int]) -> Frame:
    """Some columns of a native table under new names, with categories decoded.

    They are taken by position, since each engine reads a name with a dot, a quote or a star in its own way.
    """
    engine = engine_of(table)
    frame = engine.frame(engine.select(table, positions))
    coded = [name for name, kind in frame.collect_schema().items() if kind in (nw.Categorical, nw.Enum)]
    return frame.with_columns(nw.col(*coded).cast(nw.String)) if coded else frame


def moved(table: Any, host: Frame) -> Frame:
    """An Arrow table as a frame of the host's engine, on its connection or session."""
    native = engine_of(host).from_arrow(table, host.to_native())
    return picked(native, {name: at for at, name in enumerate(table.column_names)})


def cast(frame: Frame, kind: nw.dtypes.DType, *names: str) -> Frame:
    """Give some columns a type, if it is one that narwhals knows and they have another."""
    schema = frame.collect_schema()
    others = [name for name in names if kind not in (schema[name], nw.Unknown)]
    return engine_of(frame).cast(frame, kind, others) if others else frame


def to_arrow(frame: Frame) -> Any:
    """Run a query."""
    return engine_of(frame).collect(frame).select(frame.collect_schema().names())


def fetch(frame: Frame) -> pd.DataFrame:
    """Run a query whose result is small."""
    table: pd.DataFrame = to_arrow(frame).to_pandas(ignore_metadata=True)
    return table
