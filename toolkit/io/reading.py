"""`read`: a file to a graph."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from toolkit.backends import frames
from toolkit.core import node_join
from toolkit.core.building import build_graph, check_options
from toolkit.core.columns import Column, pick
from toolkit.core.graph import Graph
from toolkit.core.labels import are_consecutive
from toolkit.core.source import Source
from toolkit.core.weights import Weight
from toolkit.errors import InputError
from toolkit.io.detection import canonical, detect, is_workbook
from toolkit.io.escapes import single_backslashes
from toolkit.io.files import PathLike, as_path, inner_name, naming, read_bytes
from toolkit.io.formats import (
    adjacency,
    dialects,
    edge_list,
    gexf,
    gml,
    graphml,
    konect,
    matrix_market,
    metis,
    node_file,
    node_link,
    pajek,
    parquet,
    ucinet,
)
from toolkit.io.formats.node_file import beside
from toolkit.io.options import Options, Parsed
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.delimited import delimited_rows
from toolkit.io.tables.node_table import with_node_table
from toolkit.io.tables.rows import Rows
from toolkit.io.tables.sheets import LINK_SHEETS, NODE_SHEETS, Workbook

NodeTable: TypeAlias = PathLike | pd.DataFrame | bool | None

GRAPH_READERS: dict[str, Callable[[bytes, Options], Parsed]] = {
    "gml": gml.read,
    "graphml": graphml.read,
    "gexf": gexf.read,
    "pajek": pajek.read,
    "dl": ucinet.read,
    "mtx": matrix_market.read,
    "json": node_link.read,
    "metis": metis.read,
}
"""The formats that are not tables."""

_WRITTEN_HEADER = re.compile(rb'(% asym\n)?"?Source"?([,\t])Target\2Type(\2Weight)?\r?\n')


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
    nodes: NodeTable = None,
    two_mode: bool | None = None,
    missing: str | None = None,
) -> Graph:
    """Read a graph from a file, plain or compressed. Its `notes` say what was guessed or skipped.

    Labels are integers if every one is a plainly written integer, and otherwise all text. Where a
    file has both ids and names, the names are the labels if every node has a distinct one.

    Args:
        path: An edge list or adjacency matrix (text, Excel or Parquet), or a GML, GraphML, GEXF, Pajek,
            UCINET DL, Matrix Market, node-link JSON or METIS file.
        directed: By default the file's own direction, or undirected if it has none.
        weight: By default the weights that the file declares, such as a column called weight. A name
            takes that column or link attribute, True also takes a table's only likely column, and False none.
        parallel: Unweighted repeats are one link ("merge"), or one link weighted by their number ("count").
        format: One of csv, edgelist, matrix, adjlist, sif, ncol, excel, parquet, gml, graphml, gexf,
            pajek, dl, mtx, json and metis. By default the file's content and name tell.
        source: The column of each link's first node, by name or by position from 0.
        target: The column of its second node.
        header: Whether a table has a header. By default its first rows tell.
        separator: One character, "tab", or "space" for any run of blanks.
        decimal: The decimal mark, "." or ",". Only numbers such as `1,234` need it.
        encoding: The text's encoding, if it is not UTF-8.
        sheet: A workbook's sheet, or one of a file's several networks, by name or by position from 0.
        nodes: A file or DataFrame with a row per node, for attributes and isolates. By default the one that
            `write` left beside the file, or a workbook's sheet called Nodes. False for none.
        two_mode: True reads the sources, or a matrix's rows, as one kind of node and the rest as another.
        missing: A row with no source or no target is an error, unless this is "skip". `NA` among
            numbers is such a gap, unless this is "name".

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
    check_options(directed, weight, parallel, two_mode)
    options = Options(
        directed, source, target, header, separator, decimal, encoding, sheet, two_mode, missing
    )
    parsed = read_source(as_path(path), options, format, nodes)
    if are_consecutive(parsed.labels) and not parsed.labels.is_monotonic_increasing:
        parsed = parsed.reordered(parsed.labels.argsort())
    with naming(path):
        return build_graph(parsed, directed, weight, parallel, two_mode=two_mode)


def read_source(path: Path, options: Options, format: str | None = None, nodes: NodeTable = None) -> Parsed:
    """A file's nodes and rows, before direction, weights and repeats are settled."""
    data, format = load(path, format)
    has_table_beside = format in ("csv", "edgelist", "parquet") and beside(path).is_file()
    if has_table_beside and _WRITTEN_HEADER.match(data):
        options = replace(options, verbatim=True)
    with naming(path):
        graph = _parse(data, format, options, finds_nodes=nodes is None or nodes is True)
    del data
    if format == "parquet" and graph.directed is not None:  # `write` records the direction
        options = replace(options, verbatim=True)
    if isinstance(nodes, pd.DataFrame | pd.Series):
        return node_join.with_node_table(graph, node_join.checked_table(nodes, "nodes"))
    if nodes is None or nodes is True:
        return _with_node_file(graph, beside(path), options, bool(nodes)) if has_table_beside else graph
    return graph if nodes is False else _with_node_file(graph, as_path(nodes), options, asked=True)


def timed_links(
    table: PathLike | pd.DataFrame,
    time: Column,
    *,
    format: str | None = None,
    nodes: NodeTable = None,
    **keywords: Any,
) -> tuple[Source, pd.Series]:
    """A link for each row of a table, and each row's time, by line. The keywords are those of `read`."""
    options = Options(time=time, **keywords)
    if not isinstance(table, pd.DataFrame):
        parsed = read_source(as_path(table), options, format, nodes)
        assert parsed.times is not None
        return parsed, parsed.times
    source = frames.load_links(table, options.source, options.target, bool(options.two_mode), time)
    times = table.iloc[:, pick("time", time, list(map(str, table.columns)))]
    if nodes is None or nodes is False:
        return source, times
    return node_join.with_node_table(source, node_join.checked_table(nodes, "nodes")), times


def load(path: Path, format: str | None = None) -> tuple[bytes, str]:
    """A file's content and its format."""
    format = None if format is None else canonical(format)
    data = single_backslashes(read_bytes(path))
    with naming(path):
        if not data or data.isspace():
            raise InputError("the file is empty")
        return data, format or detect(inner_name(path), data)


def rows_by_node(data: bytes, format: str, options: Options) -> Rows | Columns:
    """What a file with a row per node holds, in any tabular format."""
    if format == "parquet":
        return parquet.table(data)
    if format == "excel":
        book = Workbook(data)
        return book.rows(book.called(*NODE_SHEETS) if options.sheet is None else options.sheet)
    return delimited_rows(data, options)


def _parse(data: bytes, format: str, options: Options, finds_nodes: bool) -> Parsed:
    if format in GRAPH_READERS:
        _refuse_options(options, format, "source", "target", "time", "missing", "header", "separator")
        return GRAPH_READERS[format](data, options)
    if format == "parquet":
        return parquet.read(data, options)
    if format == "excel" or is_workbook(data):
        return _from_workbook(Workbook(data), format, options, finds_nodes)
    if format == "ncol":
        options = replace(options, separator=" ")
    return _from_rows(delimited_rows(data, options), format, options)


def _refuse_options(options: Options, format: str, *names: str) -> None:
    if given := [name for name in names if getattr(options, name) is not None]:
        raise InputError(
            f"{given[0]} is for tables of links, but this file's format is {format}; leave it out"
        )


def _from_workbook(book: Workbook, format: str, options: Options, finds_nodes: bool) -> Parsed:
    """The graph of a sheet. Unless the caller names one, a sheet called Nodes is its node table."""
    nodes = book.called(*NODE_SHEETS) if options.sheet is None and len(book.names) > 1 else None
    sheet = book.called(*LINK_SHEETS) if options.sheet is None else options.sheet
    graph = _from_rows(book.rows(sheet, besides=nodes, of_links=True), format, options)
    graph = dialects.with_stated_direction(graph, book.remarks())
    if nodes and finds_nodes:
        graph = with_node_table(graph, book.rows(nodes), options.decimal)
        return graph.noting(f"Read the sheet {nodes!r} as the node table.")
    return graph


def _from_rows(rows: Rows, format: str, options: Options) -> Parsed:
    if format in ("matrix", "adjlist", "sif"):
        _refuse_options(options, format, "time", "missing")
    if format in ("adjlist", "sif") or (format == "csv" and adjacency.has_colons(rows)):
        graph = adjacency.neighbor_lists(rows.after(bool(options.header)), skip=int(format == "sif"))
        return dialects.with_stated_direction(graph, rows.comments)
    of_links = [options.source, options.target, options.time] != [None] * 3 or konect.kind(rows.comments)
    may_be_matrix = format == "matrix" or (format in ("csv", "excel") and not of_links)
    matrix = adjacency.matrix(rows, options, insist=format == "matrix") if may_be_matrix else None
    return matrix or edge_list.from_rows(rows, options, ncol=format == "ncol")


def _with_node_file(graph: Parsed, path: Path, options: Options, asked: bool) -> Parsed:
    if own := node_file.attached(graph, path, asked, options.verbatim):
        return own
    data, format = load(path)
    with naming(path):
        if format in GRAPH_READERS:
            raise InputError(f"a node table must be text, Excel or Parquet, not {format}")
        one_column = re.match(rb'(?i)(\xef\xbb\xbf)?"?(id|name|node|label)"?[\r\n]', data)
        separator = "\t" if one_column else None  # spaces and commas then part nothing
        content = rows_by_node(data, format, Options(encoding=options.encoding, separator=separator))
        names_only = isinstance(content, Rows) and content.spaced and content.widths.min() == 1
        if names_only and graph.listing == "matrix":
            content = delimited_rows(data, Options(encoding=options.encoding, separator="\t"))
        return with_node_table(graph, content, options.decimal, asked)
