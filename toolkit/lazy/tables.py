"""The caller's two tables, brought to one engine, fixed column names and one type of id."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
import pandas as pd

from toolkit._util.progress import log
from toolkit.core.building import check_options
from toolkit.core.cells import Sample
from toolkit.core.columns import directed_rows, link_columns, member_columns
from toolkit.core.partition import Partition
from toolkit.core.weights import Weight
from toolkit.errors import InputError, InputTypeError
from toolkit.lazy import checks, engines
from toolkit.lazy.engines.base import Frame
from toolkit.lazy.grouping import grouped

Names: TypeAlias = tuple[str | None, str | None]
"""The two columns that a caller named, with None for a default."""

_SAMPLED_ROWS = 2000
_NUMBER = r"^\s*\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*$"


@dataclass(frozen=True, eq=False)
class Tables:
    """Two frames that have not been read yet.

    Attributes:
        edges: `source` and `target`. If weighted, also `weight`: a float that is infinite wherever it is
            unusable, so that any sum shows it; and `given`, the caller's value, if there was one.
        members: `node` and `community`.
        folded: Whether the rows are arcs whose direction was dropped, so that opposite ones add up.
    """

    edges: Frame
    members: Frame
    directed: bool
    weighted: bool
    folded: bool

    @classmethod
    def of(
        cls,
        edges: Any,
        members: Any,
        directed: bool | None,
        weight: Weight,
        parallel: str,
        ends: Names,
        names: Names,
    ) -> "Tables":
        check_options(directed, weight, parallel)
        edges, members = (nw.to_native(table, pass_through=True) for table in (edges, _as_table(members)))
        links = link_columns(engines.column_names(edges, "edges"), sample_of(edges), *ends)
        for note in links.notes:
            log.warning(note)
        positions = {"source": links.source, "target": links.target}
        if (weights := links.weight(weight)) is not None:
            positions["given"] = weights
        own = None if links.type is None else _own_direction(edges, links.type)
        if own is False and directed:
            raise InputError(
                "the edges say that they are undirected, and a query does not make two arcs of a row",
                "leave out {directed}, or drop their Type column",
            )
        node, community = member_columns(engines.column_names(members, "members"), sample_of(members), *names)
        rows, nodes = (
            engines.picked(edges, positions),
            engines.picked(members, {"node": node, "community": community}),
        )
        rows, nodes = _on_one_engine(rows, nodes, _is_lazy(edges), _is_lazy(members))
        rows, nodes = _with_one_id_type(
            _as_labels(rows, "source", "target"), _as_labels(nodes, "node", "community")
        )
        if weighted := weights is not None:
            rows = weighed(rows)
            if weight is None and not checks.first(rows.filter(~nw.col("weight").is_in([0.0, 1.0]))):
                rows, weighted = rows.filter(nw.col("weight") > 0), False  # weights of 1 are no weights
        if not weighted and parallel == "count":
            rows, weighted = rows.with_columns(weight=nw.lit(1.0, nw.Float64)), True
        is_directed = bool(own if directed is None else directed)
        return cls(rows, nodes, is_directed, weighted, folded=bool(own) and not is_directed)


def sample_of(table: Any) -> Sample:
    """A column's first cells. Each costs a small query, which names such as source and target spare."""

    def sample(at: int) -> list[str]:
        cells = engines.to_arrow(engines.picked(table, {"cell": at}).head(_SAMPLED_ROWS))["cell"].to_pylist()
        return ["" if cell is None else str(cell).removesuffix(".0") for cell in cells]

    return sample


def _is_lazy(table: Any) -> bool:
    return isinstance(nw.from_native(table), nw.LazyFrame)


def _on_one_engine(edges: Frame, members: Frame, lazy_edges: bool, lazy_members: bool) -> tuple[Frame, Frame]:
    """Move a table that is in memory to the other's engine, and refuse two that no query can join."""
    if edges.implementation is members.implementation:
        if not engines.engine_of(edges).can_join(edges, members):
            raise InputError(
                "edges and members come from different DuckDB connections; read both through one"
            )
        return edges, members
    if not lazy_members:
        return edges, engines.moved(engines.to_arrow(members), edges)
    if not lazy_edges:
        return engines.moved(engines.to_arrow(edges), members), members
    raise InputTypeError(
        f"edges is a {edges.implementation} frame and members a {members.implementation} frame; "
        "read both with one engine, or collect members first"
    )


def _own_direction(edges: Any, at: int) -> bool | None:
    """What Gephi's Type column says."""
    column = engines.picked(edges, {"kind": at})
    kinds = engines.fetch(grouped(column, ["kind"]))["kind"].fillna("").tolist()
    arcs = directed_rows(np.arange(len(kinds)), kinds, lambda _: "a row")
    if arcs is not None and arcs.any() != arcs.all():
        raise InputError(
            "the edges' Type column mixes directed and undirected rows; query one kind at a time"
        )
    return None if arcs is None else bool(arcs.all())


def _as_table(members: Any) -> Any:
    if isinstance(members, Partition):
        members = members.to_series()
    if isinstance(members, pd.Series):
        return pd.DataFrame({"node": members.index, "community": members.array})
    if isinstance(members, Mapping):
        return pd.DataFrame({"node": list(members), "community": list(members.values())}, dtype=object)
    return members


def _as_labels(frame: Frame, *names: str) -> Frame:
    """NaN is a gap, as it is in memory, though some engines would join on it."""
    schema = frame.collect_schema()
    for name in names:
        if schema[name].is_nested():
            raise InputError(f"each {name} must be one number or text, not a {schema[name]}")
        if schema[name].is_float():
            frame = frame.with_columns(nw.when(~nw.col(name).is_nan()).then(nw.col(name)).alias(name))
    return frame


def _with_one_id_type(edges: Frame, members: Frame) -> tuple[Frame, Frame]:
    """Widen whole numbers to one type. Any other mix is an error, since engines would each guess."""
    ids = {"source": edges, "target": edges, "node": members}
    kinds = {name: frame.collect_schema()[name] for name, frame in ids.items()}
    common = kinds["node"]
    if all(kind == common for kind in kinds.values()):
        return edges, members
    if checks.first(edges):  # with no rows, their type means nothing
        wide = [name for name, kind in kinds.items() if kind in (nw.UInt64, nw.Int128, nw.UInt128)]
        if not all(kind.is_integer() for kind in kinds.values()):
            # A gap turns pandas' integers into floats, and is then the cause to name.
            checks.refuse_nulls(edges, "edges", "source", "target")
            checks.refuse_nulls(members, "members", "node")
            raise checks.mixed_ids(ids)
        if not all(_fits_int64(ids[name], name) for name in wide):
            raise checks.mixed_ids(ids)
        common = nw.Int64()
    return engines.cast(edges, common, "source", "target"), engines.cast(members, common, "node")


def _fits_int64(frame: Frame, name: str) -> bool:
    bounds = checks.first(frame.select(low=nw.col(name).min(), high=nw.col(name).max()))
    return all(bound is None or -(2**63) <= bound < 2**63 for bound in bounds.values())


def weighed(edges: Frame) -> Frame:
    """Add `weight`, from the column `given`."""
    kind, given = edges.collect_schema()["given"], nw.col("given")
    if kind == nw.String:
        given = nw.when(given.str.contains(_NUMBER).fill_null(False)).then(given.str.strip_chars())
    elif not (kind.is_numeric() or kind in (nw.Boolean, nw.Unknown)):
        raise InputError(f"weights must be real numbers, not {kind}")
    weight, infinity = nw.col("weight"), float("inf")
    usable = (weight >= 0) & (weight < infinity)  # engines differ on whether NaN passes the first
    edges = edges.with_columns(weight=given.cast(nw.Float64))
    return edges.with_columns(weight=nw.when(usable).then(weight).otherwise(infinity))
