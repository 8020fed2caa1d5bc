"""DuckDB."""

import contextlib
import glob
from collections.abc import Iterator, Mapping
from typing import Any

import duckdb

from toolkit._util.threads import get_threads
from toolkit.errors import InputError
from toolkit.lazy.engines.base import Engine, FileReader, Frame


class DuckDB(Engine):
    has_windows = True
    narrows_ids = True  # its joins then spill less

    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        collations = [' COLLATE "binary"' if str(kind).startswith("VARCHAR") else "" for kind in table.types]
        columns = (f'#{at + 1}{collations[at]} AS "{name}"' for name, at in positions.items())
        return table.project(", ".join(columns))

    def from_arrow(self, table: Any, host: Any) -> Any:
        _toolkit_table = table  # DuckDB finds it by this name
        return host.query("_toolkit_host", "FROM _toolkit_table")

    def can_join(self, first: Frame, second: Frame) -> bool:
        try:
            first.join(second, how="cross")
        except duckdb.InvalidInputException:
            return False
        return True

    def collect(self, frame: Frame) -> Any:
        with _interruptible():
            return super().collect(frame)

    @contextlib.contextmanager
    def start(self, spill: str, memory_limit: str | None) -> Iterator[FileReader]:
        settings: dict[str, Any] = {
            "temp_directory": spill,
            "threads": get_threads(),
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
        with duckdb.connect(config=settings) as connection, _interruptible():
            connection.execute("SET enable_progress_bar = false")  # it would print among the results

            def parquet(paths: list[str]) -> Any:
                # Without `union_by_name`, the first file's integers would round the next one's floats.
                return connection.read_parquet(list(map(glob.escape, paths)), union_by_name=True)

            def csv(paths: list[str], separator: str, skipped: int, names: list[str]) -> Any:
                dialect: dict[str, Any] = {"sep": separator, "quotechar": '"', "escapechar": '"'}
                return connection.read_csv(
                    list(map(glob.escape, paths)),
                    columns=dict.fromkeys(names, "VARCHAR"),
                    skiprows=skipped,
                    header=False,
                    auto_detect=False,
                    hive_partitioning=False,
                    **dialect,
                )

            try:
                if memory_limit is not None:
                    connection.execute("SET memory_limit = ?", [memory_limit])
            except duckdb.Error:
                raise InputError(
                    f"cannot limit memory to {memory_limit!r}; give a size such as 2GB"
                ) from None
            yield FileReader(parquet, csv, (duckdb.Error,))


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """DuckDB reports Ctrl-C as a RuntimeError."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


ENGINE = DuckDB()
