"""Spark."""

from collections.abc import Mapping
from typing import Any

from toolkit.lazy.engines.base import Engine


class Spark(Engine):
    has_windows = True

    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        table = table.toDF(*(f"c{at}" for at in range(len(table.columns))))
        columns = [
            f"CAST({name} AS STRING COLLATE UTF8_BINARY)" if kind.startswith("string collate") else name
            for name, kind in table.dtypes
        ]
        return table.selectExpr(*(f"{columns[at]} AS {name}" for name, at in positions.items()))

    def from_arrow(self, table: Any, host: Any) -> Any:
        return host.sparkSession.createDataFrame(table)


ENGINE = Spark()
