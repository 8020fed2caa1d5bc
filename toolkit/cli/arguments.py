"""The commands and their flags. A flag has the name of the Python keyword that it sets."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from typing import NoReturn

from toolkit import __version__
from toolkit.cli import commands
from toolkit.cli.output import Result
from toolkit.detectors.catalogue import DETECTORS
from toolkit.detectors.clpa import VOTES
from toolkit.detectors.leiden import ENGINES, OBJECTIVES
from toolkit.errors import InputError
from toolkit.holes.burt import MODELS
from toolkit.holes.rankings import METHODS

_PARTITION = "a partition file, or the name of a node attribute"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def parse(arguments: Sequence[str] | None) -> Namespace:
    options, unknown = _parser().parse_known_args(arguments)
    if unknown:
        raise InputError(
            f"unrecognized arguments: {' '.join(unknown)} (see 'toolkit {options.command} --help')"
        )
    return options


def _parser() -> ArgumentParser:
    top = _Parser(
        prog="toolkit", description="Judge a community partition, and find who bridges communities."
    )
    top.add_argument("--version", action="version", version=f"toolkit {__version__}")
    subparsers = top.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[Namespace], Result], *aliases: str, writes: str = "") -> ArgumentParser:
        name, summary, usage = run.__name__, run.__doc__, "%(prog)s FILE [options]"
        sub = subparsers.add_parser(name, aliases=aliases, help=summary, description=summary, usage=usage)
        sub.set_defaults(run=run, command=name)
        _add_input(sub, optional=run is commands.analyze)
        if writes:
            sub.add_argument("-o", "--output", default=writes, metavar="FILE", help=f"(default: {writes})")
        else:
            _add_output(sub)
        sub.add_argument("--seed", type=int, help="for everything random (default: 0)")
        return sub

    sub = command(commands.analyze, "analyse")
    _add_partition(sub)
    _add_ranking(sub, "10")
    _add_leiden(sub)
    _add_clpa(sub)

    sub = command(commands.detect)
    _add_detector(sub, "--method")
    _add_leiden(sub)
    _add_clpa(sub)

    sub = command(commands.metrics)
    _add_partition(sub, many=True)
    _add_detector(sub)
    _add_leiden(sub, whole=False)
    _add_clpa(sub)
    sub.add_argument("--resolution", type=float, help="of modularity, and of the detector (default: 1)")
    sub.add_argument(
        "--self-loops", action=BooleanOptionalAction, help="count loops in the Gini metrics (default)"
    )
    sub.add_argument("--corrected", action="store_const", const=True, help="divide the edge Gini by N-1")
    sub.add_argument("--per-community", action="store_true", help="a row per community")
    sub.add_argument(
        "--config", metavar="YAML", help="RELISON's list of metrics; -o then writes its global.txt"
    )
    sub.add_argument(
        "--engine", choices=("duckdb", "polars", "dask"), help="query FILE, a glob, without loading it"
    )
    sub.add_argument("--memory-limit", metavar="SIZE", help="for duckdb, such as 2GB")

    sub = command(commands.spanners)
    _add_partition(sub)
    _add_detector(sub)
    _add_ranking(sub, "all")
    sub.add_argument(
        "--method",
        choices=METHODS,
        metavar="NAME",
        help=f"{', '.join(METHODS)} (default: cd_sha); path_count is betweenness",
    )
    sub.add_argument("--all-measures", action="store_true", help="every broker measure, best bridge first")
    sub.add_argument("--sample", type=_sample, metavar="N", help="source nodes for path_count, or 'all'")
    _add_leiden(sub)
    _add_clpa(sub)

    sub = command(commands.compare)
    _add_partition(sub, many=True)
    _add_comparison(sub)

    sub = command(commands.plot, writes="network.png")
    _add_partition(sub)
    _add_detector(sub)
    sub.add_argument("-k", "--k", "--top", type=int, help="how many brokers to mark (default: 5)")
    _add_leiden(sub)
    _add_clpa(sub)

    sub = command(commands.report, writes="report.html")
    sub.add_argument("--title")
    sub.add_argument("-k", "--k", "--top", type=int, help="how many brokers to list")
    _add_partition(sub)
    _add_comparison(sub)
    return top


def _add_input(sub: ArgumentParser, optional: bool) -> None:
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
    add("--input-format", metavar="NAME", help="if the file's name does not tell")
    add("--source", type=_column, metavar="COLUMN", help="by name, or by position from 0")
    add("--target", type=_column, metavar="COLUMN")
    add("--header", action=BooleanOptionalAction, help="whether the table has a header row")
    add("--separator", metavar="CHARACTER")
    add("--decimal", metavar="CHARACTER")
    add("--encoding", metavar="NAME", help="(default: utf-8)")
    add("--sheet", type=_column, metavar="NAME", help="of an Excel workbook")
    add("--nodes", metavar="FILE", help="a node table to go with an edge list")


def _add_output(sub: ArgumentParser) -> None:
    add = sub.add_argument_group("output").add_argument
    add("--format", choices=("table", "csv", "json"), help="(default: table, or as the output's name ends)")
    add("--table", metavar="NAME", help="give only this one of several tables")
    add("-o", "--output", metavar="FILE", help="write here instead of to stdout")


def _add_partition(sub: ArgumentParser, many: bool = False) -> None:
    add = sub.add_argument_group("a partition of your own").add_argument
    if many:
        add("--partition", nargs="+", action="extend", default=[], metavar="FILE", help=_PARTITION)
    else:
        add("--partition", metavar="FILE", help=_PARTITION)
    add("--node", type=_column, metavar="COLUMN", help="the file's column of nodes")
    add("--community", type=_column, metavar="COLUMN", help="the file's column of communities")
    add("--partition-header", action=BooleanOptionalAction, help="whether the file has a header row")


def _add_detector(sub: ArgumentParser, *aliases: str) -> None:
    sub.add_argument("--detector", *aliases, choices=DETECTORS, metavar="NAME", help=", ".join(DETECTORS))


def _add_leiden(sub: ArgumentParser, whole: bool = True) -> None:
    add = sub.add_argument_group("Leiden").add_argument
    add("--n-iterations", type=int, metavar="N", help="-1 runs until nothing improves (default: 2)")
    add("--objective", choices=OBJECTIVES)
    if whole:
        add("--resolution", type=float, help="higher gives smaller communities (default: 1)")
        add("--engine", choices=ENGINES)


def _add_clpa(sub: ArgumentParser) -> None:
    add = sub.add_argument_group("C-LPA").add_argument
    add("--vote", choices=VOTES, help="(default: auto)")
    add("--max-sweeps", type=int, metavar="N")


def _add_ranking(sub: ArgumentParser, default: str) -> None:
    sub.add_argument("-k", "--k", "--top", type=int, help=f"how many nodes to list (default: {default})")
    sub.add_argument("--alpha", type=float, help="the weight of degree in the CD score (default: 0.3)")
    sub.add_argument("--model", choices=MODELS, help="of Burt's measures (default: whole)")


def _add_comparison(sub: ArgumentParser) -> None:
    about = f"{', '.join(DETECTORS)} (default: leiden clpa)"
    sub.add_argument("--detectors", nargs="+", action="extend", metavar="NAME", help=about)
    sub.add_argument("--runs", type=int, metavar="N", help="for each detector (default: 5)")
    sub.add_argument("--truth", metavar="FILE", help=f"{_PARTITION}; it may cover only some nodes")


def _column(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def _sample(text: str) -> str | int:
    if text != "all" and not text.isdecimal():
        raise ArgumentTypeError(f"must be a whole number or 'all', not {text!r}")
    return _column(text)
