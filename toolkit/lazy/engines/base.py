"""What an engine does. The defaults are plain narwhals, and an engine overrides those that fail it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeAlias

import narwhals as nw

Frame: TypeAlias = nw.LazyFrame[Any]
Reduction: TypeAlias = tuple[str, str]
"""A column, and "sum", "min", "max" or "count"."""


def reduced(column: str, how: str) -> nw.Expr:
    result: nw.Expr = getattr(nw.col(column), how)()
    return result


class FileReader(NamedTuple):
    """An engine that has been started inside this process."""

    parquet: Callable[[list[str]], Any]
    csv: Callable[[list[str], str, int, list[str]], Any]
    """Takes paths, the separator, the lines before the first row, and column names. Every cell is text."""
    errors: tuple[type[BaseException], ...]


class Engine(ABC):
    has_windows = False
    """Whether a window function runs without gathering the whole frame in one place."""
    narrows_ids = False
    """Whether joins on 32-bit integers are worth a query to check that the ids fit."""

    @abstractmethod
    def select(self, table: Any, positions: Mapping[str, int]) -> Any:
        """Some columns of a native table under new names, with text that compares byte by byte."""

    @abstractmethod
    def from_arrow(self, table: Any, host: Any) -> Any:
        """A native table that can be joined to the host."""

    def start(self, spill: str, memory_limit: str | None) -> AbstractContextManager[FileReader]:
        """Start inside this process, with a folder for what does not fit in memory."""
        raise NotImplementedError

    def column_names(self, table: Any) -> list[Hashable]:
        return list(table.columns)

    def frame(self, table: Any) -> Frame:
        """A native table as a frame, also after any step that moves rows between partitions."""
        frame: Frame = nw.from_native(table).lazy()
        return frame

    def cast(self, frame: Frame, kind: nw.dtypes.DType, names: list[str]) -> Frame:
        return frame.with_columns(nw.col(*names).cast(kind))

    def group(self, frame: Frame, keys: list[str], columns: Mapping[str, Reduction]) -> Any:
        """The native table with a row for each group, nulls included."""
        return frame.group_by(keys).agg(**{name: reduced(*how) for name, how in columns.items()}).to_native()

    def can_join(self, first: Frame, second: Frame) -> bool:
        """Whether two of this engine's frames share a connection."""
        return True

    def collect(self, frame: Frame) -> Any:
        """Run a query, for an Arrow table."""
        return frame.collect("pyarrow").to_native()
