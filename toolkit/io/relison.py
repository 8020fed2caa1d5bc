"""RELISON's community metrics, from its input files to its output files."""

import os
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from toolkit._util.progress import log
from toolkit.convert.graphs import as_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.core.source import Weight
from toolkit.errors import FileError, InputError, InputTypeError
from toolkit.io.escapes import escape
from toolkit.io.files import PathLike, as_path, atomic_path
from toolkit.io.partitions import read_partition
from toolkit.io.reading import read
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.relison.config import read_config
from toolkit.structure.mixing import mixing_of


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
    requests, skipped = read_config(config)
    named = _named(partitions)
    g = read(edges, directed, weight) if _is_path(edges) else as_graph(edges, directed, weight)
    parts = []
    for name, given in named.items():
        p = _partition(given, g)
        mixing = mixing_of(g, p)
        for request in requests:
            communities = pd.Series(p.names if request.per_community else [None], dtype=object)
            values = np.asarray(request.compute(mixing), np.float64)
            columns = {"partition": name, "metric": request.name, "community": communities, "value": values}
            parts.append(pd.DataFrame(columns))
    table = pd.concat(parts, ignore_index=True)
    if skipped:
        log.warning("Only community metrics are computed, so these were left out: %s.", ", ".join(skipped))
    table.attrs["skipped"] = skipped
    if output is not None:
        _write(table, output)
    return table


def _is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def _named(partitions: Any) -> dict[str, Any]:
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
    summary, files = {}, {}
    for _, rows in table.groupby(["partition", "metric"], sort=False):
        partition, metric, community, value = rows.iloc[0]
        if community is None:
            summary[f"{metric}_{partition}"] = value
            continue
        if set(partition) & set("/\\\0"):
            raise InputError(
                f"the partition's name {partition!r} cannot be part of a file's name; drop the slash"
            )
        summary[f"Average {metric} {partition}"] = rows["value"].mean()
        file = path.parent / "indiv. community" / f"{metric}_{partition}"
        files[file] = _two_columns(rows.set_index("community")["value"], "comm", "metric")
    files[path] = _two_columns(pd.Series(summary, dtype=float), "metric", "value")
    for file, text in files.items():
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(f"cannot make the folder {file.parent}: {error.strerror}") from None
        with atomic_path(file) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")


def _two_columns(values: pd.Series, *header: str) -> str:
    # Only the names go through the escape for spreadsheets, since it would take "-0.5" for a formula.
    names = [name if isinstance(name, int | float) else escape(str(name)) for name in values.index]
    table = pd.DataFrame(zip(names, map(_as_java_prints, values), strict=True), columns=header)
    return table.to_csv(sep="\t", index=False, lineterminator="\n")


def _as_java_prints(value: float) -> str:
    """`11.0`, `2.5E-4`, `1.0E7` and `NaN`: the shortest digits that read back equal."""
    if np.isnan(value):
        return "NaN"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, exponent = np.format_float_scientific(value, trim="0").split("e")
    return f"{digits}E{int(exponent)}"
