"""The node table that goes out with a graph, to another library or to a file."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from toolkit._util.wording import some
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index, repeats
from toolkit.errors import InputError, InputTypeError
from toolkit.protocol import PartitionLike


def node_table(
    g: Graph, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The graph's node attributes, then `node_data` (which may cover some nodes), then `community`.

    A column replaces an earlier one of the same name.
    """
    table = g.node_data
    if node_data is not None:
        if isinstance(node_data, pd.Series) and node_data.name is not None:
            node_data = node_data.to_frame()
        if not isinstance(node_data, pd.DataFrame):
            raise InputTypeError("node_data must be a DataFrame, or a named Series, indexed by node label")
        listed = label_index(node_data.index)
        if len(unknown := listed[g.nodes.get_indexer(listed) < 0]):
            raise InputError(f"node_data is indexed by labels that are not in the graph: {some(unknown)}")
        for kind, index in (("nodes", listed), ("columns", node_data.columns)):
            if not index.is_unique:
                raise InputError(f"node_data has these {kind} more than once: {some(repeats(index))}")
        for name, column in node_data.set_axis(listed).items():
            gaps_would_retype = len(listed) < g.n_nodes and column.dtype.kind in "biu"
            table[name] = (column.convert_dtypes() if gaps_would_retype else column).reindex(g.nodes)
    if partition is not None:
        table["community"] = as_partition(partition, g).to_series()
    return table


def node_columns(
    g: Graph, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> dict[Hashable, list[Any]]:
    """`node_table` as lists of plain Python values, with None for a gap."""
    table = node_table(g, partition, node_data)
    return {
        name: column.astype(object).where(column.notna(), None).tolist() for name, column in table.items()
    }


def with_communities_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """For a file, join the tuples in the `communities` column of `spanners` with semicolons."""
    if "communities" not in table or table["communities"].dtype != object:
        return table
    cells = [";".join(map(str, cell)) if isinstance(cell, tuple) else cell for cell in table["communities"]]
    return table.assign(communities=cells)
