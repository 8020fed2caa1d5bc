"""`read_partition` and `read_cover`: a file to the communities of a graph."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from toolkit._util.checks import check_flag
from toolkit._util.wording import some
from toolkit.convert.covers import as_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.headings import COMMUNITY, find
from toolkit.core.partition import Partition
from toolkit.errors import InputError
from toolkit.io.files import PathLike, as_path, naming
from toolkit.io.formats import pajek
from toolkit.io.formats.node_file import beside
from toolkit.io.options import Options
from toolkit.io.reading import GRAPH_READERS, load, rows_by_node
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.memberships import MembershipReader
from toolkit.io.tables.node_lookup import NodeLookup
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
    exact_names: bool = False,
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
        partial: Keep only the nodes that are in the graph and have a community, as a known truth needs.
        exact_names: Keep `Sales` and `SALES` as two communities. By default they are taken for a slip.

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
    g, path = ensure_graph(g), as_path(path)
    options = Options(header=header, separator=separator, encoding=encoding, sheet=sheet)
    members = _members(
        path, g, MembershipReader(NodeLookup(g.nodes, g.ids), options, node, community, partial)
    )
    with naming(path):
        partition = as_partition(members, g, partial=partial, exact_names=exact_names)
    return replace(partition, provenance={"method": "given", "file": path.name})


def read_cover(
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
    exact_names: bool = False,
) -> Cover:
    """Read groups that may overlap from a file. The options are those of `read_partition`.

    Args:
        path: A table with a row for each node and group; a line of nodes per group, as in SNAP's .cmty
            and .circles files; a line per node, with its groups; or what `write` made of a cover.
        g: The graph. Some of its nodes may be in no group.
        partial: Leave out members that are not in the graph, which are otherwise an error.

    Examples:
        >>> import pathlib, tempfile
        >>> path = pathlib.Path(tempfile.mkdtemp(), "clubs.csv")
        >>> _ = path.write_text("name,club\\na,chess\\nb,chess\\nb,choir\\n")
        >>> read_cover(path, {"a": ["b"], "b": ["c"]}).to_series().to_dict()
        {'a': ('chess',), 'b': ('chess', 'choir')}
    """
    check_flag("partial", partial)
    g, path = ensure_graph(g), as_path(path)
    options = Options(header=header, separator=separator, encoding=encoding, sheet=sheet)
    reader = MembershipReader(NodeLookup(g.nodes, g.ids), options, node, community, partial, overlapping=True)
    members = _members(path, g, reader)
    with naming(path):
        cover = as_cover(
            pd.DataFrame({"node": members.index, "community": members.array}),
            g,
            partial=partial,
            exact_names=exact_names,
        )
    return replace(cover, provenance={"method": "given", "file": path.name})


def _members(path: Path, g: Graph, reader: MembershipReader) -> pd.Series:
    """The communities in a file of any format, by node label."""
    data, format = load(path)
    with naming(path):
        if format == "pajek" and (numbered := pajek.read_clu(data, reader.options.encoding)) is not None:
            from_one = g.ids.dtype.kind == "i" and np.array_equal(np.sort(g.ids), np.arange(1, g.n_nodes + 1))
            return reader.in_order(numbered, np.argsort(g.ids.to_numpy()) if from_one else None)
        if format in GRAPH_READERS and (format != "pajek" or b"*vertices" in data.lower()):
            return _from_graph_file(data, format, reader)
        content = rows_by_node(data, format, reader.options)
        top = content.names if isinstance(content, Columns) else content.row(0)
        if [name.lower() for name in top[:2]] == ["source", "target"] and beside(path).is_file():
            return _members(beside(path), g, reader)  # where `write` puts the communities
        if isinstance(content, Columns):
            return reader.from_table(content)
        return reader.cover(content, "cmty" in path.name) if reader.overlapping else reader.partition(content)


def _from_graph_file(data: bytes, format: str, reader: MembershipReader) -> pd.Series:
    graph = GRAPH_READERS[format](data, reader.options)
    if not (names := list(graph.node_data)):
        raise InputError("the nodes in this file have no attributes, so it holds no partition")
    likely = pajek.partition_names(data, reader.options.encoding) if format == "pajek" else []
    likely = [name for name in likely if name in names] or names
    at = reader.chosen(names, "node attribute")
    at = find(names, COMMUNITY) if at is None else at
    if at is None and len(likely) > 1:
        raise InputError(
            "cannot tell which attribute is the partition", "pass one of {} as {community}", some(likely)
        )
    name, cells = likely[0] if at is None else names[at], as_text(graph.labels)
    labels = reader.lookup.labels_of(cells, reader.lookup.find(cells))
    return reader.one_per_row(pd.Series(pd.Series(graph.node_data[name]).array, labels), name)
