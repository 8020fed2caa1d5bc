"""`write`: a graph and its results to a file."""

import contextlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from toolkit._util.checks import check_choice
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.node_tables import node_table, with_communities_as_text
from toolkit.errors import FileError, InputError
from toolkit.io.files import PathLike, as_path, atomic_path, inner_name, write_parts
from toolkit.io.formats import gephi_csv, gexf, gml, graphml, node_file, pajek, parquet
from toolkit.io.formats.export_columns import Export
from toolkit.protocol import GraphLike, PartitionLike

# By format: what writes the file and, for an edge list, the node table beside it.
_WRITERS: dict[str, list[Callable[[Export], Iterator[Any]]]] = {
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
    replaced unless all of it could be written, and a `g.nodes.csv` made or edited by hand loses nothing.

    Args:
        g: The graph.
        path: Ends in .graphml, .gexf, .gml, .net, .paj, .csv, .tsv or .parquet, then maybe .gz, .bz2 or .xz.
        partition: Becomes the node attribute `community`. A cover also gives `communities`, as in `a;b`.
        node_data: More node attributes, indexed by label, such as the table of `burt` or `spanners`.
        format: One of graphml, gexf, gml, pajek, paj, csv, tsv and parquet, if the name does not tell.

    Returns:
        The files that were written.

    Raises:
        InputError: The format cannot hold a label or a value, such as `1` beside `"1"`.
        FileError: The file cannot be written, or an unrelated node file is in the way.

    Examples:
        >>> import tempfile
        >>> files = write({"a": ["b"], "b": [], "c": []}, f"{tempfile.mkdtemp()}/g.csv", partition=[0, 0, 1])
        >>> print(files[1].read_text(), end="")  # doctest: +ELLIPSIS
        Id,Label,community,Isolate_...
        a,a,0,false
        b,b,0,false
        c,c,1,true
    """
    paths = _writable_paths(path, format)
    g, writers = ensure_graph(g), _WRITERS[_format_of(paths[0], format)]
    try:
        out = Export.of(g, with_communities_as_text(node_table(g, partition, node_data)))
        if len(paths) > 1:
            results = [] if partition is None else ["community", "communities"]
            node_file.check_replaceable(paths[0], out, [*results, *map(str, pd.DataFrame(node_data))])
        with contextlib.ExitStack() as stack:
            for target, writer in zip(paths, writers, strict=True):
                write_parts(stack.enter_context(atomic_path(target)), writer(out))
    except UnicodeError as error:
        raise InputError(
            f"a label or attribute is not valid Unicode, so no file can hold it: {error}"
        ) from None
    return paths


def check_output(path: PathLike, format: str | None = None) -> list[Path]:
    """The files that `write` would write. Raises now what it would raise about them after long work."""
    paths = _writable_paths(path, format)
    if len(paths) > 1:
        node_file.check_replaceable(paths[0])
    return paths


def _writable_paths(path: PathLike, format: str | None) -> list[Path]:
    path = as_path(path)
    two_files = len(_WRITERS[_format_of(path, format)]) > 1
    check_writable(path)
    if not two_files:
        return [path]
    check_writable(nodes := node_file.beside(path))
    return [path, nodes]


def check_writable(path: PathLike) -> None:
    """Refuse a path at which no file can be made."""
    path = as_path(path)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise FileError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise FileError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if os.access(path, os.F_OK) else path.parent, os.W_OK):
        raise FileError(f"cannot write {path}: permission denied")


def _format_of(path: Path, format: str | None) -> str:
    if path.suffix.lower() == ".zip":
        raise InputError(f"cannot write {path}; compress with .gz, .bz2 or .xz")
    name = str(format or inner_name(path).suffix).lower().removeprefix(".")
    name = {"net": "pajek", "pq": "parquet"}.get(name, name)
    check_choice("format" if format else "file extension", name, FORMATS)
    return name
