"""RELISON's community metrics, from its input files to its output files."""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeGuard

import pandas as pd

from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.core.weights import Weight
from toolkit.errors import FileError, InputTypeError
from toolkit.io.escapes import escape
from toolkit.io.files import PathLike, as_path, atomic_path, naming, read_text
from toolkit.io.partitions import read_partition
from toolkit.io.reading import read
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.relison.config import Configuration, interpret
from toolkit.relison.output import output_texts
from toolkit.relison.table import value_table


def relison_metrics(
    edges: PathLike | GraphLike,
    partitions: PathLike | Iterable[PathLike] | Mapping[Hashable, PathLike | PartitionLike],
    config: PathLike | Mapping[str, Any],
    *,
    directed: bool | None = None,
    weight: Weight = None,
    output: PathLike | None = None,
) -> pd.DataFrame:
    """Compute the community metrics that a RELISON configuration lists, for each partition.

    Args:
        edges: A graph file, or any graph.
        partitions: A partition file, several, or a mapping from a name to a file or to any partition.
        config: RELISON's YAML file, or the same as a dict.
        directed: As in `as_graph`. RELISON's edge files do not say, so by default they are undirected.
        weight: As in `as_graph`. True takes an edge file's third column.
        output: A folder for RELISON's `global.txt` and `indiv. community/`. A path with a suffix names
            the first of these itself, and the second goes beside it.

    Returns:
        The columns `partition`; `metric`, with its parameters as RELISON names them; `community`, which is
        None for a global metric; and `value`. Metrics of other types than these two are named in a
        warning and in `attrs["skipped"]`.

    Examples:
        >>> from toolkit.datasets import karate
        >>> relison_metrics(karate(), {"split": "club"}, {"Weak ties": {}, "Size": {}})
          partition     metric community  value
        0     split  Weak ties      None   11.0
        1     split       Size    Mr. Hi   17.0
        2     split       Size   Officer   17.0
    """
    configuration, named = read_configuration(config), _by_name(partitions)
    g = read(edges, directed, weight) if _is_path(edges) else as_graph(edges, directed, weight)
    table = value_table(g, {name: _partition(given, g) for name, given in named.items()}, configuration)
    if output is not None:
        _write(table, output)
    return table


def read_configuration(config: PathLike | Mapping[str, Any]) -> Configuration:
    """What a RELISON configuration asks for, from its YAML file or the same as a dict."""
    if isinstance(config, Mapping):
        return interpret(config)
    text = read_text(config)
    with naming(config):
        return interpret(text)


def _is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def _by_name(partitions: Any) -> dict[str, Any]:
    """Each partition under its name in the output, which for a file is the file's name."""
    if isinstance(partitions, Mapping):
        named = {str(name): given for name, given in partitions.items()}
        fit = len(named) == len(partitions) and not any(map(pd.api.types.is_number, named.values()))
    elif isinstance(partitions, Partition):
        named, fit = {"partition": partitions}, True
    else:
        several = isinstance(partitions, Iterable) and not _is_path(partitions)
        paths = list(partitions) if several else [partitions]
        fit = all(map(_is_path, paths))
        named = _by_file_name(paths) if fit else {}
    if not fit or not named:
        raise InputTypeError("partitions must be one or more files, or {name: partition} with distinct names")
    return named


def _by_file_name(paths: list[PathLike]) -> dict[str, Path]:
    """Files of one name are told apart by as many of their folders as that takes."""
    files = list(dict.fromkeys(as_path(path).absolute() for path in paths))
    for depth in range(1, max((len(file.parts) for file in files), default=0) + 1):
        named = {"_".join(file.parts[1:][-depth:]): file for file in files}
        if len(named) == len(files):
            return named
    return {}


def _partition(given: Any, g: Graph) -> Partition:
    is_attribute = isinstance(given, str) and given in g.attributes
    return read_partition(given, g) if _is_path(given) and not is_attribute else as_partition(given, g)


def _write(table: pd.DataFrame, output: PathLike) -> None:
    path = as_path(output)
    if path.is_dir() or not path.suffix or os.fspath(output).endswith(("/", os.sep)):
        path /= "global.txt"
    for name, text in output_texts(table, path.name, escape).items():
        file = path.parent / name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {file.parent}: {error.strerror}") from None
        with atomic_path(file) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")
