"""From flags to graphs and partitions."""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

import toolkit as tk
from toolkit._util.checks import check_integer, check_number
from toolkit._util.wording import some
from toolkit.cli.messages import as_flag, stage
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError, MissingFileError

BUILDING = ("directed", "weight", "parallel")
READING = ("source", "target", "header", "separator", "decimal", "encoding", "sheet", "nodes")
LEIDEN = ("resolution", "n_iterations", "engine", "objective")
CLPA = ("vote", "max_sweeps")


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """The flags that were set, as keywords. The Python calls supply every default."""
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def refuse(options: Namespace, names: tuple[str, ...], reason: str) -> None:
    """A flag that would have no effect is an error."""
    if flags := [as_flag(name, "") for name in given(options, *names)]:
        raise InputError(f"{flags[0]} has no effect {reason}")


def graph(options: Namespace) -> Graph:
    """The graph that the flags describe. Flags that need no graph are checked before it is read."""
    tk.set_threads(options.threads)
    for name, value in given(options, "k", "seed", "runs").items():
        check_integer(f"--{name}", value)
    for name, value in given(options, "alpha", "resolution").items():
        check_number(f"--{name}", value, high=1 if name == "alpha" else float("inf"))
    if options.file is None:
        if isinstance(options.weight, str) and Path(options.weight).is_file():
            raise InputError(f"--weight took {options.weight!r} for a column's name; put the file first")
        refuse(options, (*READING, "input_format"), "without a file")
        g = tk.as_graph(tk.datasets.karate(), **given(options, *BUILDING))
    else:
        with stage(f"Reading {options.file}"):
            g = tk.read(options.file, format=options.input_format, **given(options, *BUILDING, *READING))
    options.whole_graph = g  # which a partition file describes
    return g.largest_component() if options.largest_component else g


def partition(options: Namespace, name: str, g: Graph, partial: bool = False) -> Partition:
    """The partition in a file or, if there is no such file, in a node attribute."""
    if not Path(name).exists():
        if name in g.attributes:
            return tk.as_partition(name, g, partial=partial)
        if g.attributes:
            raise MissingFileError(
                f"{name} is neither a file nor one of the node attributes {some(g.attributes)}"
            )
    keywords = given(options, "node", "community", "encoding")
    whole = options.whole_graph
    p = tk.read_partition(
        name, whole, header=options.partition_header, partial=partial or whole is not g, **keywords
    )
    return p if whole is g else tk.as_partition(p.to_series()[p.nodes.isin(g.nodes)], g, partial=partial)


def partitions(options: Namespace, g: Graph) -> dict[str, Partition]:
    """Each `--partition` by its file's name, or by its whole path where two have the same name."""
    paths = list(dict.fromkeys(options.partition))
    uses = Counter(Path(path).name for path in paths)
    return {
        Path(path).name if uses[Path(path).name] == 1 else path: partition(options, path, g) for path in paths
    }


def detected(
    options: Namespace, g: Graph, detector: str, flags: tuple[str, ...] = LEIDEN + CLPA
) -> Partition:
    with stage(f"Running {detector}"):
        return tk.detect(g, detector, **given(options, "seed", *flags))


def chosen_partition(options: Namespace, g: Graph) -> Partition | None:
    """`--partition`, or what the detector's flags give, or None if there are neither."""
    if options.partition is not None:
        refuse(options, ("detector", *LEIDEN, *CLPA), "with --partition")
        return partition(options, options.partition, g)
    if not given(options, "detector", *LEIDEN, *CLPA):
        return None
    return detected(options, g, options.detector or ("leiden" if given(options, *LEIDEN) else "clpa"))


def detector_names(options: Namespace) -> list[str]:
    """`--detectors`, apart by spaces or commas."""
    return [name for word in options.detectors or ["leiden", "clpa"] for name in word.split(",") if name]
