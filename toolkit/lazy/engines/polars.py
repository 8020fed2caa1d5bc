"""Polars."""

import contextlib
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import polars as pl

from toolkit.lazy.engines.base import Engine, FileReader, Frame


class Polars(Engine):
    def column_names(self, table: Any) -> list[Hashable]:
        return list(table.collect_schema())

    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        return table.select(**{name: pl.nth(at) for name, at in positions.items()})

    def from_arrow(self, table: Any, host: Any) -> Any:
        return pl.from_arrow(table)

    def collect(self, frame: Frame) -> Any:
        return frame.collect("pyarrow", engine="streaming").to_native()

    @contextlib.contextmanager
    def start(self, spill: str, memory_limit: str | None) -> Iterator[FileReader]:
        def csv(paths: list[str], separator: str, skipped: int, names: list[str]) -> Any:
            cells = dict.fromkeys(names, pl.String)
            return pl.scan_csv(
                paths, separator=separator, skip_lines=skipped, has_header=False, schema=cells, glob=False
            )

        yield FileReader(lambda paths: pl.scan_parquet(paths, glob=False), csv, (pl.exceptions.PolarsError,))


ENGINE = Polars()
