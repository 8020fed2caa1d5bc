"""Tables in memory, of Arrow or pandas."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from toolkit.errors import InputError
from toolkit.lazy.engines.base import Engine


class Arrow(Engine):
    def column_names(self, table: Any) -> list[Hashable]:
        return list(table.columns if isinstance(table, pd.DataFrame) else table.column_names)

    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        if isinstance(table, pd.DataFrame):
            columns = [_from_pandas(table.iloc[:, at]) for at in positions.values()]
        else:
            columns = [table.column(at) for at in positions.values()]
        return pa.table(list(map(_plain, columns)), list(positions))

    def from_arrow(self, table: Any, host: Any) -> Any:
        return table


def _from_pandas(column: pd.Series) -> Any:
    try:
        return pa.array(column)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(f"the column {column.name!r} must hold values of one type: {error}") from None


def _plain(column: Any) -> Any:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        kind = pa.string()
    elif pa.types.is_null(kind) or (pa.types.is_integer(kind) and kind != pa.uint64()):
        kind = pa.int64()
    return column.cast(kind)


ENGINE = Arrow()
