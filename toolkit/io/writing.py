"""`write`: a graph and its results to a file."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from toolkit._util.checks import check_choice
from toolkit.convert.graphs import as_graph
from toolkit.convert.node_tables import node_table, with_communities_as_text
from toolkit.errors import InputError
from toolkit.io.files import PathLike, as_path, atomic_path, inner_name, write_parts
from toolkit.io.formats import gephi_csv, gexf, gml, graphml, pajek, parquet
from toolkit.io.formats.export_columns import Outgoing
from toolkit.io.tables.node_table import beside
from toolkit.protocol import GraphLike, PartitionLike

# By format: what writes the file and, for an edge list, the node table beside it.
_WRITERS: dict[str, list[Callable[[Outgoing], Iterator[Any]]]] = {
    "graphml": [graphml.write],
    "gexf": [gexf.write],
    "gml": [gml.write],
    "pajek": [pajek.write],
    "paj": [partial(pajek.write, project=True)],
    "csv": [partial(write, separator=",") for write in (gephi_csv.write, gephi_csv.write_nodes)],
    "tsv": [partial(write, separator="\t") for write in (gephi_csv.write, gephi_csv.write_nodes)],
    "parquet": [parquet.write, parquet.write_nodes],
}
FORMATS = tuple(_WRITERS)
"""What `write` takes as `format`."""


def write(
    g: GraphLike,
    path: PathLike,
    partition: PartitionLike = None,
    node_data: pd.DataFrame | None = None,
    *,
    format: str | None = None,
) -> list[Path]:
    """Write a graph with its node attributes and results, so that `read` gives it back equal.

    CSV, TSV and Parquet are two files: `g.csv` has the links, and `g.nodes.csv` the nodes. Nothing is
    replaced unless all of it could be written.

    Args:
        g: The graph. A native graph's weights are written only if it comes through `as_graph(x, weight=...)`.
        path: Ends in .graphml, .gexf, .gml, .net, .paj, .csv, .tsv or .parquet, then maybe .gz, .bz2 or .xz.
        partition: Becomes the node attribute `community`.
        node_data: More node attributes, indexed by label, such as the table of `burt` or `spanners`.
        format: One of graphml, gexf, gml, pajek, paj, csv, tsv and parquet, if the name does not tell.

    Returns:
        The files that were written.

    Raises:
        InputError: The format cannot hold a label or a value, such as `1` beside `"1"`.
        FileError: The file cannot be written.

    Examples:
        >>> import tempfile
        >>> files = write({"a": ["b"], "b": [], "c": []}, f"{tempfile.mkdtemp()}/g.csv", partition=[0, 0, 1])
        >>> print(files[1].read_text(), end="")
        Id,community
        a,0
        b,0
        c,1
    """
    g, path = as_graph(g), as_path(path)
    if path.suffix.lower() == ".zip":
        raise InputError(f"cannot write {path}; compress with .gz, .bz2 or .xz")
    name = str(format or inner_name(path).suffix).lower().removeprefix(".")
    name = {"net": "pajek", "pq": "parquet"}.get(name, name)
    check_choice("format" if format else "file extension", name, FORMATS)
    paths = [path, beside(path)][: len(_WRITERS[name])] if path.name else [path]
    try:
        out = Outgoing.of(g, with_communities_as_text(node_table(g, partition, node_data)))
        with contextlib.ExitStack() as stack:
            for target, writer in zip(paths, _WRITERS[name], strict=False):
                write_parts(stack.enter_context(atomic_path(target)), writer(out))
    except UnicodeError as error:
        raise InputError(
            f"a label or attribute is not valid Unicode, so no file can hold it: {error}"
        ) from None
    return paths
