"""The metrics of a graph that is too large to load, as queries on DuckDB, Polars, Dask or Spark.

`edges` has a row per link and `members` a row per node. The engine reduces them to the table of
community pairs, and the code behind `toolkit.global_metrics` does the rest.
"""

from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from toolkit._util.checks import check_flag, check_number, require
from toolkit.core.weights import Weight
from toolkit.metrics import formulas

if TYPE_CHECKING:
    from toolkit.lazy.tables import Tables

__all__ = ["brokers", "community_table", "global_metrics"]


def global_metrics(
    edges: Any,
    members: Any,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    source: str | None = None,
    target: str | None = None,
    node: str | None = None,
    community: str | None = None,
    resolution: float = 1.0,
    self_loops: bool = True,
    corrected: bool = False,
) -> pd.Series:
    """The Series of `toolkit.global_metrics`, without loading the graph.

    Args:
        edges: A row per link, in a DuckDB relation or a Polars, Dask or PySpark frame. A pandas or
            Arrow table works too.
        members: A row per node, isolates included: a frame of the same engine, or one in memory, or a
            `Partition`, Series or mapping.
        directed: Whether a row is an arc: by default no, unless Gephi's Type column says so. If not, a
            table in which every row has its mirror, with the same weight, states each tie once. False
            folds the arcs of a table that says it is directed.
        weight: By default the column called weight, if there is one. Otherwise a column's name, True for
            the likeliest, or False for no weights.
        parallel: Without weights, "merge" makes repeated rows one link and "count" weighs it by them.
        source: The column of a link's first end. By default it is found as in a DataFrame.
        target: The column of its second end.
        node: The column of nodes in `members`. By default `node`, or else the other of two columns.
        community: The column of their communities. By default `community`.
        resolution: For `modularity`.
        self_loops: Whether the Gini metrics count links from a node to itself.
        corrected: Whether the edge Gini divides by N − 1.

    Raises:
        InputError: A link's end has no community, a node is listed twice, a value is null, a weight is
            not a finite number of at least 0, or the ids differ in type.

    Examples:
        >>> import polars as pl, toolkit.lazy
        >>> edges = pl.LazyFrame({"source": [0, 1, 2], "target": [1, 2, 3]})
        >>> members = pl.LazyFrame({"node": [0, 1, 2, 3], "community": ["a", "a", "b", "b"]})
        >>> toolkit.lazy.global_metrics(edges, members)[["weak_ties", "modularity"]].round(3).tolist()
        [1.0, 0.167]
    """
    check_number("resolution", resolution)  # now, and not after a query that may take an hour
    check_flag("self_loops", self_loops)
    check_flag("corrected", corrected)
    tables = _tables(edges, members, directed, weight, parallel, (source, target), (node, community))
    from toolkit.lazy.pairs import CommunityTotals

    return formulas.all_metrics(CommunityTotals.of(tables).mixing, resolution, self_loops, corrected)


def community_table(
    edges: Any,
    members: Any,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    source: str | None = None,
    target: str | None = None,
    node: str | None = None,
    community: str | None = None,
) -> pd.DataFrame:
    """The table of `toolkit.community_table`, less `connected` and `leaders`, which need the graph.

    `global_metrics` explains the arguments.

    Examples:
        >>> import polars as pl, toolkit.lazy
        >>> edges = pl.LazyFrame({"source": [0, 1, 2], "target": [1, 2, 3]})
        >>> toolkit.lazy.community_table(edges, {0: "a", 1: "a", 2: "a", 3: "b"})["volume"].to_dict()
        {'a': 5, 'b': 1}
    """
    tables = _tables(edges, members, directed, weight, parallel, (source, target), (node, community))
    from toolkit.lazy.pairs import CommunityTotals

    summary = CommunityTotals.of(tables)
    return formulas.community_columns(summary.mixing, summary.names)


def brokers(
    edges: Any,
    members: Any,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    source: str | None = None,
    target: str | None = None,
    node: str | None = None,
    community: str | None = None,
) -> Any:
    """The columns of `toolkit.brokers` that need only a node's ties per community, as a lazy frame.

    The call itself runs two queries, which check the input and take the totals that `bridge` needs.
    `global_metrics` explains the arguments.

    Returns:
        A frame of the input's engine, with a row per node in no order: `node`, `bridge`, `degree`,
        `community`, `n_communities` and `participation`, which is null for an isolate.

    Examples:
        >>> import polars as pl, toolkit.lazy
        >>> edges = pl.LazyFrame({"source": [0, 1, 2], "target": [1, 2, 3]})
        >>> scores = toolkit.lazy.brokers(edges, {0: "a", 1: "a", 2: "a", 3: "b"})
        >>> scores.top_k(1, by="bridge").collect()["node"].to_list()
        [2]
    """
    tables = _tables(edges, members, directed, weight, parallel, (source, target), (node, community))
    from toolkit.lazy.ties import broker_measures

    scores = broker_measures(tables).to_native()
    in_memory = isinstance(edges, pd.DataFrame) and isinstance(scores, pa.Table)
    return scores.to_pandas() if in_memory else scores


def _tables(*arguments: Any) -> "Tables":
    require("narwhals", "toolkit.lazy")
    from toolkit.lazy.tables import Tables

    return Tables.of(*arguments)
