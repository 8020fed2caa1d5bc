"""`read`: a file to a graph."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from toolkit.core.building import build_graph, check_options
from toolkit.core.graph import Graph
from toolkit.core.source import Weight
from toolkit.errors import InputError
from toolkit.io.detection import canonical, detect, is_workbook
from toolkit.io.files import PathLike, as_path, inner_name, naming, read_bytes
from toolkit.io.formats import adjacency, edge_list, gexf, gml, graphml, matrix_market, pajek, parquet, ucinet
from toolkit.io.options import Options, Parsed
from toolkit.io.tables.delimited import delimited_rows
from toolkit.io.tables.node_table import beside, with_node_table
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.sheets import Workbook
from toolkit.io.tables.table import Table

GRAPH_READERS: dict[str, Callable[[bytes, Options], Parsed]] = {
    "gml": gml.read,
    "graphml": graphml.read,
    "gexf": gexf.read,
    "pajek": pajek.read,
    "dl": ucinet.read,
    "mtx": matrix_market.read,
}
"""The formats that are not tables."""

_NODE_SHEETS = ("nodes", "vertices")


def read(
    path: PathLike,
    directed: bool | None = None,
    weight: Weight = None,
    parallel: str = "merge",
    *,
    format: str | None = None,
    source: str | int | None = None,
    target: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    nodes: PathLike | bool | None = None,
) -> Graph:
    """Read a graph from a file, plain or compressed. Its `notes` say what was guessed or skipped.

    Labels are integers if every one is a plainly written integer, and otherwise all text. Where a
    file has both ids and names, the names are the labels if every node has a distinct one.

    Args:
        path: An edge list or adjacency matrix (text, Excel or Parquet), or a GML, GraphML, GEXF, Pajek,
            UCINET DL or Matrix Market file.
        directed: By default the file's own direction, or undirected if it has none.
        weight: A column's or link attribute's name, or True for the file's own weights. By default
            weights are not used.
        parallel: Unweighted repeats are one link ("merge"), or one link weighted by their number ("count").
        format: One of csv, edgelist, matrix, adjlist, sif, ncol, excel, parquet, gml, graphml, gexf,
            pajek, dl and mtx. By default the file's content and name tell.
        source: The column of each link's first node, by name or by position from 0.
        target: The column of its second node.
        header: Whether a table has a header. By default its first rows tell.
        separator: One character, "tab", or "space" for any run of blanks.
        decimal: The decimal mark, "." or ",". Only numbers such as `1,234` need it.
        encoding: The text's encoding, if it is not UTF-8.
        sheet: A workbook's sheet, or one of a file's several networks, by name or by position from 0.
        nodes: A table with a row per node, which gives attributes and isolates. By default the one that
            `write` left beside the file, or a workbook's sheet called Nodes. False for none.

    Raises:
        InputError: The file is broken or ambiguous. The message names the line and the way out.
        FileError: The file cannot be opened.

    Examples:
        >>> import pathlib, tempfile
        >>> path = pathlib.Path(tempfile.mkdtemp(), "ties.csv")
        >>> _ = path.write_text("From;To;Hours\\nAnn;Bob;1,5\\nBob;NA;2\\n")
        >>> read(path, weight="Hours")
        Graph: 3 nodes, 2 links, undirected, weighted
    """
    check_options(directed, weight, parallel)
    options = Options(directed, source, target, header, separator, decimal, encoding, sheet)
    path = as_path(path)
    data, format = load(path, format)
    with naming(path):
        parsed = _parse(data, format, options, own_nodes=nodes is None or nodes is True)
    del data
    if nodes is None or nodes is True:
        if format in ("csv", "edgelist", "parquet") and (own := beside(path)).is_file():
            parsed = _with_nodes(parsed, own, options, own=True)
    elif nodes is not False:
        parsed = _with_nodes(parsed, as_path(nodes), options)
    with naming(path):
        graph = build_graph(parsed, directed, weight, parallel)
    return graph if parsed.ids is None else replace(graph, ids=parsed.ids.rename(graph.nodes.name))


def load(path: Path, format: str | None = None) -> tuple[bytes, str]:
    """A file's content and its format."""
    format = None if format is None else canonical(format)
    data = read_bytes(path)
    with naming(path):
        if not data or data.isspace():
            raise InputError("the file is empty")
        return data, format or detect(inner_name(path), data)


def load_keyed(data: bytes, format: str, options: Options) -> Rows | Table:
    """What a file with a row per node holds, in any tabular format."""
    if format == "parquet":
        return parquet.table(data)
    if format == "excel":
        book = Workbook(data)
        return book.rows(book.called(*_NODE_SHEETS) if options.sheet is None else options.sheet)
    return delimited_rows(data, options)


def _parse(data: bytes, format: str, options: Options, own_nodes: bool) -> Parsed:
    if format in GRAPH_READERS:
        for name in ("source", "target", "header", "separator"):
            if getattr(options, name) is not None:
                raise InputError(f"{name} is for tables, but this file's format is {format}; leave it out")
        return GRAPH_READERS[format](data, options)
    if format == "parquet":
        return parquet.read(data, options)
    if format == "excel" or is_workbook(data):
        return _from_workbook(Workbook(data), format, options, own_nodes)
    if format == "ncol":
        options = replace(options, header=False, separator=" ", source=0, target=1)
    return _from_rows(delimited_rows(data, options), format, options)


def _from_workbook(book: Workbook, format: str, options: Options, own_nodes: bool) -> Parsed:
    """The graph of a sheet. Unless the caller names one, a sheet called Nodes is its node table."""
    nodes = book.called(*_NODE_SHEETS) if options.sheet is None and len(book.names) > 1 else None
    rows = book.rows(book.called("edges", "links") if options.sheet is None else options.sheet, besides=nodes)
    graph = _from_rows(rows, format, options)
    if nodes and own_nodes:
        graph = with_node_table(graph, book.rows(nodes), options.decimal)
        return graph.noting(f"Read the sheet {nodes!r} as the node table.")
    return graph


def _from_rows(rows: Rows, format: str, options: Options) -> Parsed:
    if format in ("adjlist", "sif"):
        return adjacency.neighbor_lists(rows.after(bool(options.header)), skip=int(format == "sif"))
    undecided = format in ("csv", "excel") and (options.source, options.target) == (None, None)
    matrix = (
        adjacency.matrix(rows, options, insist=not undecided) if undecided or format == "matrix" else None
    )
    return matrix or edge_list.from_rows(rows, options)


def _with_nodes(graph: Parsed, path: Path, options: Options, own: bool = False) -> Parsed:
    data, format = load(path)
    with naming(path):
        if format in GRAPH_READERS:
            raise InputError(f"a node table must be text, Excel or Parquet, not {format}")
        one_column = re.match(rb'(?i)(\xef\xbb\xbf)?"?(id|name|node|label)"?[\r\n]', data)
        separator = "\t" if one_column else None  # spaces and commas then part nothing
        content = load_keyed(data, format, Options(encoding=options.encoding, separator=separator))
        return with_node_table(graph, content, options.decimal, own)
