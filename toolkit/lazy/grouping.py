"""Grouping and joining: the parts of a query that move rows between partitions."""

from collections.abc import Iterable
from typing import Literal

from toolkit.lazy.engines import engine_of
from toolkit.lazy.engines.base import Frame, Reduction, reduced


def grouped(frame: Frame, keys: Iterable[str], **columns: Reduction) -> Frame:
    """A row for each group, nulls included."""
    engine = engine_of(frame)
    return engine.frame(engine.group(frame, list(keys), columns))


def joined(
    left: Frame, right: Frame, on: str | None, how: Literal["inner", "left", "anti", "cross"]
) -> Frame:
    return engine_of(left).frame(left.join(right, on=on, how=how).to_native())


def with_grouped(frame: Frame, by: str, **columns: Reduction) -> Frame:
    """Add to each row what `grouped` gives for its group, without computing the frame twice."""
    if engine_of(frame).has_windows:
        return frame.with_columns(**{name: reduced(*how).over(by) for name, how in columns.items()})
    return joined(frame, grouped(frame, [by], **columns), by, "inner")  # these share a plan's common parts


def sums(*columns: str) -> dict[str, Reduction]:
    """For `grouped`: each column's sum, under its own name."""
    return {column: (column, "sum") for column in columns}
