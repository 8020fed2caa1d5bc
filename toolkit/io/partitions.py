"""`read_partition`: a file to a partition of a graph."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.checks import check_flag
from toolkit._util.wording import some
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.columns import find
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.io.files import PathLike, as_path, naming
from toolkit.io.formats import pajek
from toolkit.io.options import Options, pick
from toolkit.io.reading import GRAPH_READERS, load, load_keyed
from toolkit.io.tables import memberships, vocabulary
from toolkit.io.tables.node_column import Directory
from toolkit.io.tables.table import Table
from toolkit.io.values import as_text
from toolkit.protocol import GraphLike


def read_partition(
    path: PathLike,
    g: GraphLike,
    *,
    node: str | int | None = None,
    community: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    partial: bool = False,
) -> Partition:
    """Read a partition from a file, and match it to a graph's nodes.

    Args:
        path: A table of nodes and communities (text, Excel or Parquet); a line of nodes per community;
            one community per line in the order of `g.nodes`; a Pajek .clu or .paj file; or a graph file
            with a node attribute.
        g: The graph. Nodes are matched by label or, if `g` was read from a file that has both, by id.
        node: The column of nodes, by name or by position from 0. By default the one that matches the graph.
        community: The column or node attribute of communities. By default the one with such a name
            (community, cluster, group, module...), or the only other one.
        header: Whether a table has a header. By default its first rows tell.
        separator: One character, "tab", or "space" for any run of blanks.
        encoding: The text's encoding, if it is not UTF-8.
        sheet: A workbook's sheet, by name or by position from 0.
        partial: Allow nodes without a community, as a known truth may have. The result leaves them out.

    Raises:
        InputError: A node is missing, unknown to the graph or in two communities, or the file is ambiguous.
        FileError: The file cannot be opened.

    Examples:
        >>> import pathlib, tempfile
        >>> path = pathlib.Path(tempfile.mkdtemp(), "teams.csv")
        >>> _ = path.write_text("name,team\\nc,red\\na,blue\\nb,blue\\n")
        >>> read_partition(path, {"a": ["b"], "b": ["c"]}).to_series().to_dict()
        {'a': 'blue', 'b': 'blue', 'c': 'red'}
    """
    check_flag("partial", partial)
    g, path = as_graph(g), as_path(path)
    options = Options(header=header, separator=separator, encoding=encoding, sheet=sheet)
    data, format = load(path)
    with naming(path):
        nodes, communities = _members(data, format, g, options, node, community)
        partition = as_partition(pd.Series(communities, g.nodes.take(nodes)), g, partial=partial)
    return replace(partition, provenance={"method": "given", "file": path.name})


def _members(
    data: bytes, format: str, g: Graph, options: Options, node: str | int | None, community: str | int | None
) -> tuple[Ints, Any]:
    """Nodes, as positions in the graph, and their communities."""
    directory = Directory(g.nodes, g.ids)
    if format == "pajek" and (numbered := pajek.read_clu(data, options.encoding)) is not None:
        from_one = g.ids.dtype.kind == "i" and np.array_equal(np.sort(g.ids), np.arange(1, g.n_nodes + 1))
        return memberships.in_order(
            numbered, np.argsort(g.ids.to_numpy()) if from_one else np.arange(g.n_nodes)
        )
    if format in GRAPH_READERS and (format != "pajek" or b"*vertices" in data.lower()):
        return _from_graph_file(data, format, directory, options, community)
    content = load_keyed(data, format, options)
    if isinstance(content, Table):
        return memberships.from_table(content, directory, node, community)
    return memberships.from_rows(content, directory, options, node, community)


def _from_graph_file(
    data: bytes, format: str, directory: Directory, options: Options, community: str | int | None
) -> tuple[Ints, Any]:
    graph = GRAPH_READERS[format](data, options)
    names = list(graph.node_data)
    likely = pajek.partition_names(data, options.encoding) if format == "pajek" else []
    likely = [name for name in likely if name in names] or names
    at = find(names, vocabulary.COMMUNITY)
    if not names:
        raise InputError("the nodes in this file have no attributes, so it holds no partition")
    if community is not None:
        at = pick("community", community, names, "node attribute")
    elif at is None and len(likely) > 1:
        raise InputError(
            f"cannot tell which attribute is the partition; pass one of {some(likely)} as community"
        )
    nodes = directory.find(as_text(graph.labels))
    if (nodes < 0).any():
        raise InputError(f"it names nodes that are not in the graph: {some(graph.labels[nodes < 0])}")
    return nodes, graph.node_data[likely[0] if at is None else names[at]]
