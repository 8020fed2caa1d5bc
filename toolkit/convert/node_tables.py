"""The node table that goes out with a graph, to another library or to a file."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from toolkit._util.wording import some
from toolkit.convert.covers import as_partition_or_cover
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index, repeats
from toolkit.core.node_join import checked_table, filled_in
from toolkit.errors import InputError
from toolkit.protocol import PartitionLike


def node_table(
    g: Graph, partition: PartitionLike = None, node_data: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The graph's node attributes, then `node_data`, then `community`.

    Each fills in the nodes that it covers, and the others keep their values. A cover gives each node's
    main `community`, and all of its `communities`.
    """
    table = g.node_data
    if node_data is not None:
        node_data = checked_table(node_data, "node_data")
        listed = label_index(node_data.index)
        rows = g.nodes.get_indexer(listed)
        if (rows < 0).any():
            raise InputError(
                f"node_data is indexed by labels that are not in the graph: {some(listed[rows < 0])}"
            )
        if not listed.is_unique:
            raise InputError(f"node_data has these nodes more than once: {some(repeats(listed))}")
        table = filled_in(table, node_data, rows)
    if partition is not None:
        groups = as_partition_or_cover(partition, g)
        columns, rows = groups.to_series().to_frame(), g.nodes.get_indexer(groups.nodes)
        if isinstance(groups, Cover):
            columns.insert(0, "community", groups.to_partition(g).to_series().array[rows])
        table = filled_in(table, columns, rows)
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
