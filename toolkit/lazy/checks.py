"""Faults in the tables, each worded with a count and an example.

The main query only shows that something is wrong. The queries here then find out what.
"""

from collections.abc import Mapping
from typing import Any

import narwhals as nw

from toolkit._util.wording import counted
from toolkit.errors import InputError
from toolkit.lazy.engines import to_arrow
from toolkit.lazy.engines.base import Frame
from toolkit.lazy.grouping import grouped, joined


def count(frame: Frame) -> int:
    """The number of rows."""
    return int(first(frame.select(rows=nw.len()))["rows"])


def first(frame: Frame) -> dict[str, Any]:
    """Any one row, or nothing."""
    return next(iter(to_arrow(frame.head(1)).to_pylist()), {})


def refuse_nulls(frame: Frame, role: str, *names: str) -> None:
    gaps = frame.select(*names).filter(nw.any_horizontal(nw.col(*names).is_null(), ignore_nulls=True))
    if rows := count(gaps):
        example = ", ".join(f"{name} {_or_null(value)}" for name, value in first(gaps).items())
        raise InputError(
            f"the {role} have a null in {counted(rows, 'row')}, such as ({example}); fill or drop those rows"
        )


def refuse_repeats(members: Frame) -> None:
    repeated = grouped(members, ["node"], rows=("community", "count")).filter(nw.col("rows") > 1)
    if nodes := count(repeated):
        raise InputError(
            f"the members list {counted(nodes, 'node')} more than once, such as {first(repeated)['node']!r}; "
            "keep one row for each node"
        )


def refuse_strangers(edges: Frame, members: Frame) -> None:
    ends = nw.concat([edges.select(node=nw.col(end)) for end in ("source", "target")])
    strangers = grouped(joined(ends, members, "node", "anti"), ["node"])
    if nodes := count(strangers):
        raise InputError(
            f"the members give no community to {counted(nodes, 'node')} of the edges, such as "
            f"{first(strangers)['node']!r}; every node needs one"
        )


def refuse_bad_weights(edges: Frame) -> None:
    bad = edges.filter(nw.col("weight") == float("inf"))
    if links := count(bad):
        row = first(bad)
        raise InputError(
            f"the edges have a bad weight in {counted(links, 'row')}, such as {_or_null(row['given'])} for "
            f"{row['source']!r}–{row['target']!r}; weights must be finite numbers of at least 0",
            "pass {weight:False} to drop them",
        )


def mixed_ids(ids: Mapping[str, Frame]) -> InputError:
    """The error for id columns, given by name, that differ in type."""
    kinds = ", ".join(
        f"{name} is {frame.collect_schema()[name]} ({counted(count(frame), 'row')}, such as "
        f"{_or_null(first(frame).get(name))})"
        for name, frame in ids.items()
    )
    return InputError(f"the ids differ in type: {kinds}; cast them to one type")


def _or_null(value: object) -> str:
    return "null" if value is None else repr(value)
