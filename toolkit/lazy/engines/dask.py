"""Dask."""

import contextlib
import glob
from collections.abc import Iterator, Mapping
from typing import Any

import narwhals as nw
import pandas as pd

from toolkit._util.checks import require
from toolkit._util.threads import get_threads
from toolkit.io.files import COMPRESSED
from toolkit.lazy.engines.base import Engine, FileReader, Frame, Reduction

dask, dd = (
    require(name, "the engine dask", 'pip install "narwhals[dask]"') for name in ("dask", "dask.dataframe")
)
_TEXT = "string[pyarrow]"  # before pandas 3, plain "string" is another type than Dask's own


class Dask(Engine):
    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        columns = {name: _plain(table[table.columns[at]]) for name, at in positions.items()}
        return table.assign(**columns)[list(columns)]

    def from_arrow(self, table: Any, host: Any) -> Any:
        return dd.from_pandas(table.to_pandas(), npartitions=1)

    def frame(self, table: Any) -> Frame:
        """Forget how the rows are partitioned, which Dask tracks wrongly through renames and joins."""
        return super().frame(
            table.map_partitions(pd.DataFrame.reset_index, drop=True, meta=table, clear_divisions=True)
        )

    def cast(self, frame: Frame, kind: nw.dtypes.DType, names: list[str]) -> Frame:
        if kind == nw.Int64:  # narwhals would pick a type that has no null
            return super().frame(frame.to_native().astype(dict.fromkeys(names, "Int64")))
        return super().cast(frame, kind, names)

    def group(self, frame: Frame, keys: list[str], columns: Mapping[str, Reduction]) -> Any:
        if not columns:
            return super().group(frame, keys, columns)
        # By default Dask would gather ten or more partitions into one, though few rows may merge.
        groups = frame.to_native().groupby(keys, dropna=False, sort=False)
        return groups.agg(split_out=True, **columns).reset_index()

    @contextlib.contextmanager
    def start(self, spill: str, memory_limit: str | None) -> Iterator[FileReader]:
        def parquet(paths: list[str]) -> Any:
            return dd.read_parquet(list(map(glob.escape, paths)))

        def csv(paths: list[str], separator: str, skipped: int, names: list[str]) -> Any:
            table = dd.read_csv(
                list(map(glob.escape, paths)),
                blocksize=None if paths[0].lower().endswith(COMPRESSED) else "default",
                sep=separator,
                skiprows=skipped,
                header=None,
                names=names,
                dtype=_TEXT,
                keep_default_na=False,
            )
            return table.map_partitions(_without_extra_cells, meta=table)

        with dask.config.set(temporary_directory=spill, num_workers=get_threads()):
            yield FileReader(parquet, csv, (pd.errors.ParserError, UnicodeError))


def _plain(column: Any) -> Any:
    """One of pandas' many types for each kind of value, since Dask joins safely only on equal types."""
    kind = column.dtype.categories.dtype if column.dtype == "category" else column.dtype
    if kind.kind in "iu":
        return column.astype("UInt64" if (kind.kind, kind.itemsize) == ("u", 8) else "Int64")
    if kind.kind == "f":
        return column.astype("float64")
    return column.astype(_TEXT if pd.api.types.is_string_dtype(kind) else kind)


def _without_extra_cells(block: pd.DataFrame) -> pd.DataFrame:
    """pandas would take the first cell of rows that are too long for an index, and shift the rest."""
    if len(block) and block.index.dtype.kind != "i":
        raise pd.errors.ParserError("a row has more cells than the header")
    return block


ENGINE = Dask()
