"""The engines that run inside this process: how each starts, reads files and fails."""

import contextlib
import glob
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from toolkit._util.checks import require
from toolkit._util.threads import get_threads
from toolkit.errors import InputError
from toolkit.io.files import COMPRESSED


class Engine(NamedTuple):
    parquet: Callable[[list[str]], Any]
    csv: Callable[[list[str], str, list[str]], Any]
    """Takes paths, the separator and new names for the header's columns. Reads every cell as text."""
    errors: tuple[type[BaseException], ...]


@contextlib.contextmanager
def _duckdb(spill: str, memory_limit: str | None) -> Iterator[Engine]:
    duckdb = require("duckdb", "the engine duckdb")
    settings = {
        "temp_directory": spill,
        "threads": get_threads(),
        "preserve_insertion_order": False,
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    with duckdb.connect(config=settings) as connection:
        connection.execute("SET enable_progress_bar = false")  # it would print among the results

        def parquet(paths: list[str]) -> Any:
            # Without `union_by_name`, the first file's integers would round the next one's floats.
            return connection.read_parquet(_literal(paths), union_by_name=True)

        def csv(paths: list[str], separator: str, names: list[str]) -> Any:
            dialect = {"sep": separator, "quotechar": '"', "escapechar": '"', "header": True}
            columns = dict.fromkeys(names, "VARCHAR")
            return connection.read_csv(
                _literal(paths),
                columns=columns,
                auto_detect=False,
                hive_partitioning=False,
                **dialect,
            )

        try:
            if memory_limit is not None:
                connection.execute("SET memory_limit = ?", [memory_limit])
        except duckdb.Error:
            raise InputError(f"cannot limit memory to {memory_limit!r}; give a size such as 2GB") from None
        yield Engine(parquet, csv, (duckdb.Error,))


@contextlib.contextmanager
def _polars(spill: str, memory_limit: None) -> Iterator[Engine]:
    pl = require("polars", "the engine polars")

    def csv(paths: list[str], separator: str, names: list[str]) -> Any:
        return pl.scan_csv(paths, separator=separator, infer_schema=False, new_columns=names, glob=False)

    yield Engine(lambda paths: pl.scan_parquet(paths, glob=False), csv, (pl.exceptions.PolarsError,))


@contextlib.contextmanager
def _dask(spill: str, memory_limit: None) -> Iterator[Engine]:
    dask, dd = (
        require(name, "the engine dask", 'pip install "narwhals[dask]"')
        for name in ("dask", "dask.dataframe")
    )

    def csv(paths: list[str], separator: str, names: list[str]) -> Any:
        cells = {"dtype": "string", "keep_default_na": False}
        block = None if paths[0].lower().endswith(COMPRESSED) else "default"
        table = dd.read_csv(_literal(paths), blocksize=block, sep=separator, header=0, names=names, **cells)
        return table.map_partitions(_without_extra_cells, meta=table)

    with dask.config.set(temporary_directory=spill, num_workers=get_threads()):
        yield Engine(
            lambda paths: dd.read_parquet(_literal(paths)), csv, (pd.errors.ParserError, UnicodeError)
        )


def _without_extra_cells(block: pd.DataFrame) -> pd.DataFrame:
    """pandas would take the first cell of rows that are too long for an index, and shift the rest."""
    if len(block) and block.index.dtype.kind != "i":
        raise pd.errors.ParserError("a row has more cells than the header")
    return block


def _literal(paths: list[str]) -> list[str]:
    """For readers that take every path for a glob."""
    return list(map(glob.escape, paths))


ENGINES: dict[str, Callable[[str, Any], contextlib.AbstractContextManager[Engine]]] = {
    "duckdb": _duckdb,
    "polars": _polars,
    "dask": _dask,
}
