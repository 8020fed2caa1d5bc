"""The groups of flags that commands share. A flag has the name of the Python keyword that it sets."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction

from toolkit.detectors.catalogue import DETECTORS
from toolkit.detectors.clpa import VOTES
from toolkit.detectors.leiden import ENGINES, OBJECTIVES
from toolkit.holes.burt import MODELS

_PARTITION = "a partition file, or the name of a node attribute"


def add_input(sub: ArgumentParser, optional: bool) -> None:
    about = "a graph file" + (" (default: Zachary's karate club)" if optional else "")
    sub.add_argument("file", metavar="FILE", nargs="?" if optional else None, help=about)
    sub.add_argument("--threads", type=int, metavar="N", help="(default: every core)")
    add = sub.add_argument_group("reading the graph").add_argument
    add("--directed", action="store_const", const=True, help="rows are arcs (default: as the file says)")
    add("--undirected", "--no-directed", dest="directed", action="store_const", const=False, help="fold arcs")
    add("--weight", nargs="?", const=True, metavar="NAME", help="a column that is not declared as the weight")
    add("--unweighted", "--no-weight", dest="weight", action="store_const", const=False, help="drop weights")
    add("--parallel", choices=("merge", "count"), help="repeats are one link, or weigh it (default: merge)")
    add("--largest-component", action="store_const", const=True, help="leave out every other node")
    add("--two-mode", action="store_const", const=True, help="the two ends of a link are of different kinds")
    add("--project", type=int, choices=(0, 1), help="link that mode's nodes by their shared neighbours")
    add("--max-degree", type=int, metavar="N", help="with --project, skip neighbours that join more")
    add("--input-format", metavar="NAME", help="if the file's name does not tell")
    add("--source", type=column, metavar="COLUMN", help="by name, or by position from 0")
    add("--target", type=column, metavar="COLUMN")
    add("--header", action=BooleanOptionalAction, help="whether the table has a header row")
    add("--missing", choices=("skip", "name"), help="skip rows that lack an end, or take NA for a name")
    add("--separator", metavar="CHARACTER")
    add("--decimal", metavar="CHARACTER")
    add("--encoding", metavar="NAME", help="(default: utf-8)")
    add("--sheet", type=column, metavar="NAME", help="of an Excel workbook")
    add("--nodes", metavar="FILE", help="a node table to go with an edge list")


def add_output(sub: ArgumentParser) -> None:
    add = sub.add_argument_group("output").add_argument
    add("--format", choices=("table", "csv", "json"), help="(default: table, or as the output's name ends)")
    add("--table", metavar="NAME", help="give only this one of several tables")
    add("-o", "--output", metavar="FILE", help="write here instead of to stdout")


def add_partition(sub: ArgumentParser, many: bool = False, whole: bool = False) -> None:
    """A command takes one partition or `many`. Some need the `whole` graph to have a community."""
    add = sub.add_argument_group("a partition of your own").add_argument
    if many:
        add("--partition", nargs="+", action="extend", default=[], metavar="FILE", help=_PARTITION)
    else:
        add("--partition", metavar="FILE", help=_PARTITION)
    add("--node", type=column, metavar="COLUMN", help="the file's column of nodes")
    add("--community", type=column, metavar="COLUMN", help="the file's column of communities")
    add("--partition-header", action=BooleanOptionalAction, help="whether the file has a header row")
    add("--partition-separator", metavar="CHARACTER")
    add("--partition-sheet", type=column, metavar="NAME")
    if whole:
        about = "use only the nodes that are in the graph and in each partition"
        add("--partial", action="store_const", const=True, help=about)


def add_detector(sub: ArgumentParser, *aliases: str) -> None:
    sub.add_argument("--detector", *aliases, choices=DETECTORS, metavar="NAME", help=", ".join(DETECTORS))


def add_leiden(sub: ArgumentParser, whole: bool = True) -> None:
    add = sub.add_argument_group("Leiden").add_argument
    add("--n-iterations", type=int, metavar="N", help="-1 runs until nothing improves (default: 2)")
    add("--objective", choices=OBJECTIVES)
    add("--min-size", type=int, metavar="N", help="smaller communities join their best-tied neighbour")
    add("--max-size", type=int, metavar="N")
    add("--n-communities", type=int, metavar="N", help="also for walktrap and fast_greedy")
    if whole:
        add("--resolution", type=float, help="higher gives smaller communities (default: 1)")
        add("--engine", choices=ENGINES)


def add_clpa(sub: ArgumentParser) -> None:
    add = sub.add_argument_group("C-LPA").add_argument
    add("--vote", choices=VOTES, help="(default: auto)")
    add("--max-sweeps", type=int, metavar="N")


def add_metrics(sub: ArgumentParser) -> None:
    sub.add_argument("--resolution", type=float, help="of modularity, and of --detector (default: 1)")
    sub.add_argument(
        "--self-loops", action=BooleanOptionalAction, help="count loops in the Gini metrics (default)"
    )
    sub.add_argument("--corrected", action="store_const", const=True, help="divide the edge Gini by N-1")


def add_describe(sub: ArgumentParser) -> None:
    about = "node attributes to describe each community by"
    sub.add_argument("--describe", nargs="+", action="extend", metavar="NAME", help=about)


def add_top(sub: ArgumentParser, about: str) -> None:
    sub.add_argument("-k", "--k", "--top", type=int, help=about)


def add_time(sub: ArgumentParser) -> None:
    add = sub.add_argument_group("snapshots").add_argument
    add("--time", type=column, required=True, metavar="COLUMN", help="of periods, numbers or dates")
    add("--every", metavar="STEP", help="such as 86400, day or '3 months' (default: each distinct time)")
    add("--window", metavar="LENGTH", help="(default: the step)")
    add("--cumulative", action="store_const", const=True, help="keep all earlier rows too")
    add("--origin", metavar="TIME", help="where a step starts")
    add("--time-format", metavar="PATTERN", help="of dates that could be read two ways, such as %%d/%%m/%%Y")


def add_ranking(sub: ArgumentParser, default: str) -> None:
    add_top(sub, f"how many nodes to list (default: {default})")
    sub.add_argument("--alpha", type=float, help="the weight of degree in the CD score (default: 0.3)")
    sub.add_argument("--model", choices=MODELS, help="of Burt's measures (default: whole)")


def add_comparison(sub: ArgumentParser) -> None:
    about = f"{', '.join(DETECTORS)} (default: leiden clpa)"
    sub.add_argument("--detectors", nargs="+", action="extend", metavar="NAME", help=about)
    sub.add_argument("--runs", type=int, metavar="N", help="for each detector (default: 5)")
    sub.add_argument("--truth", metavar="FILE", help=f"{_PARTITION}; it may cover only some nodes")
    sub.add_argument("--truth-cover", metavar="FILE", help="known groups that overlap, in place of --truth")


def column(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def sample(text: str) -> str | int:
    if text != "all" and not text.isdecimal():
        raise ArgumentTypeError(f"must be a whole number or 'all', not {text!r}")
    return column(text)
