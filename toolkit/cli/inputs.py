"""From flags to graphs and partitions."""

from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import toolkit as tk
from toolkit._util.checks import check_choice, check_integer, check_number
from toolkit._util.wording import some
from toolkit.cli.messages import about_a_partition_file, as_flag, stage
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError, MissingFileError, Note
from toolkit.holes import rankings
from toolkit.structure.grouped import grouped_part

BUILDING = ("directed", "weight", "parallel")
READING = (
    "source",
    "target",
    "header",
    "separator",
    "decimal",
    "encoding",
    "sheet",
    "nodes",
    "two_mode",
    "missing",
)
PARTITION_LAYOUT = ("partition_header", "partition_separator", "partition_sheet")
SIZES = ("min_size", "max_size", "n_communities")
LEIDEN = ("resolution", "n_iterations", "engine", "objective", *SIZES)
CLPA = ("vote", "max_sweeps")
NO_BROKERS = Note(
    "a two-mode graph has no ties within a mode, and so no brokers",
    "pass {project:0} or {project:1} to link the nodes of that mode by what they share",
)


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """The flags that were set, as keywords. The Python calls supply every default."""
    return {name: value for name in names if (value := getattr(options, name, None)) is not None}


def refuse(options: Namespace, names: tuple[str, ...], reason: str) -> None:
    """A flag that would have no effect is an error."""
    if flags := [as_flag(name, "") for name in given(options, *names)]:
        raise InputError(f"{flags[0]} has no effect {reason}")


def prepare(options: Namespace) -> None:
    """Set the threads, and check the flags that need no graph before it is read."""
    tk.set_threads(options.threads)
    for name, value in given(options, "k", "seed", "runs").items():
        check_integer(f"--{name}", value)
    for name, value in given(options, "alpha", "resolution").items():
        check_number(f"--{name}", value, high=1 if name == "alpha" else float("inf"))


def graph(options: Namespace) -> Graph:
    """The graph that the flags describe."""
    prepare(options)
    if options.project is None:
        refuse(options, ("max_degree",), "without --project")
    else:
        options.two_mode = True
    if options.file is None:
        if isinstance(options.weight, str) and Path(options.weight).is_file():
            raise InputError(f"--weight took {options.weight!r} for a column's name; put the file first")
        refuse(options, ("project", *READING, "input_format"), "without a file")
        g = tk.as_graph(tk.datasets.karate(), **given(options, *BUILDING))
    else:
        with stage(f"Reading {options.file}"):
            g = tk.read(options.file, format=options.input_format, **given(options, *BUILDING, *READING))
    if options.project is not None:
        g = tk.project(g, options.project, max_degree=options.max_degree)
    options.whole_graph = g  # which a partition file describes
    return g.largest_component() if options.largest_component else g


def one_mode_graph(options: Namespace) -> Graph:
    """The graph, for a command that has nothing to say of two modes."""
    g = graph(options)
    if g.two_mode:
        raise InputError(NO_BROKERS)
    return g


def partition(options: Namespace, name: str, g: Graph, partial: bool = True) -> Partition:
    """The partition in a file or, if there is no such file, in a node attribute."""
    if not Path(name).exists():
        if name in g.attributes:
            return tk.as_partition(name, g, partial=partial)
        if g.attributes:
            raise MissingFileError(
                f"{name} is neither a file nor one of the node attributes {some(g.attributes)}"
            )
    trimmed = g is not options.whole_graph
    with about_a_partition_file():
        p = tk.read_partition(name, options.whole_graph, partial=partial or trimmed, **_columns(options))
    return tk.as_partition(p, g, partial=True) if partial else p.restricted(g)


def _columns(options: Namespace) -> dict[str, Any]:
    """How to read the file of a partition or a cover."""
    keywords = given(options, *PARTITION_LAYOUT, "node", "community", "encoding")
    return {name.removeprefix("partition_"): value for name, value in keywords.items()}


def known_groups(options: Namespace, g: Graph) -> tuple[Graph, Partition]:
    """`--partition`, and the graph among the nodes that it covers."""
    if options.partition is None:
        attributes = f", such as {some(g.attributes)}" if g.attributes else ""
        raise InputError(f"name the groups with --partition: a file, or a node attribute{attributes}")
    return grouped_part(g, partition(options, options.partition, g))[:2]


def truth(options: Namespace, g: Graph) -> Partition | Cover | None:
    """`--truth` or `--truth-cover`, which may leave nodes out."""
    if options.truth_cover is not None:
        refuse(options, ("truth",), "with --truth-cover")
        with about_a_partition_file():
            return tk.read_cover(options.truth_cover, g, partial=True, **_columns(options))
    return None if options.truth is None else partition(options, options.truth, g)


def partitioned(options: Namespace, paths: Sequence[str]) -> tuple[Graph, dict[str, Partition]]:
    """The graph, and each partition of it by its file's name, or by its path where two names are the same."""
    if not paths:
        refuse(options, ("partial",), "without --partition")
    g, paths = graph(options), list(dict.fromkeys(paths))
    if options.partial:
        partitions = [partition(options, path, g) for path in paths]
        for p in partitions:
            g = grouped_part(g, p).g
        partitions = [p.restricted(g) for p in partitions]
    else:
        partitions = [_of_every_node(options, path, g) for path in paths]
    uses = Counter(Path(path).name for path in paths)
    names = [Path(path).name if uses[Path(path).name] == 1 else path for path in paths]
    return g, dict(zip(names, partitions, strict=True))


def _of_every_node(options: Namespace, name: str, g: Graph) -> Partition:
    try:
        return partition(options, name, g, partial=False)
    except InputError as error:
        partition(options, name, g)  # raises any fault that --partial would not mend
        raise InputError(error.note.fact, "pass {partial} to leave out such nodes") from None


def detected(
    options: Namespace, g: Graph, detector: str, flags: tuple[str, ...] = LEIDEN + CLPA
) -> Partition:
    with stage(f"Running {detector}"):
        return tk.detect(g, detector, **given(options, "seed", *flags))


def ranking_partition(options: Namespace, g: Graph, method: str = "bridge") -> Partition:
    """`--partition`, which may leave nodes out, or else the method's own under the detector's flags."""
    if options.partition is not None:
        refuse(options, ("detector", *LEIDEN, *CLPA), "with --partition")
        return partition(options, options.partition, g)
    keywords = given(options, "seed", *LEIDEN, *CLPA)
    with stage("Finding communities"):
        return rankings.ranking_partition(g, method, detector_name(options), **keywords)


def detector_name(options: Namespace) -> str | None:
    """`--detector`, or else the one whose flags were given."""
    flagged = (name for name, flags in (("leiden", LEIDEN), ("clpa", CLPA)) if given(options, *flags))
    return options.detector or next(flagged, None)


def table_names(options: Namespace, known: Collection[str], usual: list[str]) -> list[str]:
    """The one table that `--table` names, or else the usual ones."""
    if options.table is None:
        return usual
    check_choice("table", options.table, known)
    return [options.table]


def detector_names(options: Namespace) -> list[str]:
    """`--detectors`, apart by spaces or commas."""
    return [name for word in options.detectors or ["leiden", "clpa"] for name in word.split(",") if name]
