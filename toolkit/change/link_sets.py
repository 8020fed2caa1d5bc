"""The sets of links that `link_effects` is given: tables, lists, graphs and recommendation files."""

import os
import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit.convert.adapters import GRAPH_TYPES, adapter_for
from toolkit.convert.graphs import as_graph
from toolkit.core.added_links import Proposal, end_positions
from toolkit.core.cells import is_number
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.errors import InputError, UnknownNodeError
from toolkit.io.files import as_path, naming
from toolkit.io.options import Options
from toolkit.io.reading import load, read, rows_by_node
from toolkit.io.tables.columns import Columns
from toolkit.io.tables.node_lookup import NodeLookup
from toolkit.io.tables.rows import Rows
from toolkit.io.values import as_text

_ROWS = (pd.DataFrame, np.ndarray, dict, list, tuple, set)
"""What holds rows of links here, though it could also hold a graph."""


def named_sets(links: Any) -> dict[Hashable, Any]:
    """Each set under its name. A file's is its own without the suffix, if that tells the files apart."""
    if isinstance(links, Mapping):
        return dict(links)
    if _is_path(links):
        path = as_path(links)
        links = sorted(x for x in path.glob("[!.]*") if x.is_file()) if path.is_dir() else [path]
        if not links:
            raise InputError(f"the folder {path} has no files; give one with a file for each set of links")
    if not (isinstance(links, list | tuple) and links and all(map(_is_path, links))):
        return {"after": links}
    paths = list(map(as_path, links))
    stems = [
        re.sub(r"(\.[A-Za-z]\w{1,6})?(\.gz|\.bz2|\.xz|\.zip)?$", "", path.name, count=1) for path in paths
    ]
    return dict(zip(stems if len(set(stems)) == len(paths) else map(str, paths), paths, strict=True))


def proposal(g: Graph, links: Any) -> Proposal:
    """One set, in any form, on a graph's nodes."""
    if _is_path(links):
        links = _read_rows(g, as_path(links))
    elif not isinstance(links, _ROWS) and adapter_for(links, GRAPH_TYPES):
        links = as_graph(links, g.directed)
    return Proposal.of(g, links)


def links_within(g: Graph, other: Any) -> Links:
    """Another graph's links, as far as they join nodes of this one, under its numbers and direction."""
    if _is_path(other):
        other = read(other, g.directed, weight=False)
        at = _spelled_like(g, other.nodes)
    else:
        other = as_graph(other, g.directed, weight=False)
        at = g.nodes.get_indexer(other.nodes)
    if other.n_nodes and (at < 0).all():
        raise InputError("the two graphs have no node in common", "label the nodes of {only} in the same way")
    sources, targets = (at[ends] for ends in other.edge_arrays()[:2])
    known = (sources >= 0) & (targets >= 0)
    return Links.merged(g.n_nodes, g.numbers[sources[known]], g.numbers[targets[known]], None, g.directed)


def _is_path(x: object) -> bool:
    return isinstance(x, str | os.PathLike)


def _spelled_like(g: Graph, labels: pd.Index) -> Ints:
    """The position in `g.nodes` of each label of a file, where 7 may stand for "7", or −1."""
    return NodeLookup(g.nodes).find(as_text(labels))


def _read_rows(g: Graph, path: Path) -> pd.DataFrame:
    """A file's rows under the graph's labels. The first is a header if it names no node and has no number."""
    if path.is_file() and not path.stat().st_size:  # a recommender may have nothing to say
        return pd.DataFrame()
    data, format = load(path)
    lookup = NodeLookup(g.nodes)
    with naming(path):
        table = rows_by_node(data, format, Options())
        if isinstance(table, Rows):
            first = table.row(0)
            headed = not lookup.knows(first[:2]) and not any(map(is_number, first))
            table = Columns.of(table.after(headed), first if headed else None)
        ends, others = end_positions(table.names)
        columns = {}
        for name, at in zip(("source", "target"), ends, strict=True):
            cells = table.text(at)
            nodes = lookup.find(cells)
            if (nodes < 0).any():
                row = int(nodes.argmin())
                raise UnknownNodeError(
                    f"{table.place(row)} names {cells[row].as_py()!r}, which is not in the graph"
                )
            columns[name] = g.nodes.take(nodes)
        for at in others if table.headed else others[:1]:
            name = table.names[at] if table.headed else "score"
            columns[name] = table.values(at)
    return pd.DataFrame(columns)
