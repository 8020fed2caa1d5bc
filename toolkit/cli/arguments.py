"""The commands, and which flags each takes."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import NoReturn

from toolkit import __version__
from toolkit.cli import flags
from toolkit.cli.commands import brokers, change, metrics, pages, partitions
from toolkit.cli.output import Result
from toolkit.errors import InputError
from toolkit.holes.rankings import METHODS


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
        flags.add_input(sub, optional=run is brokers.analyze)
        if writes:
            sub.add_argument("-o", "--output", default=writes, metavar="FILE", help=f"(default: {writes})")
        else:
            flags.add_output(sub)
        sub.add_argument("--seed", type=int, help="for everything random (default: 0)")
        return sub

    sub = command(brokers.analyze, "analyse")
    flags.add_partition(sub, whole=True)
    flags.add_ranking(sub, "10")
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(partitions.detect)
    flags.add_detector(sub, "--method")
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(metrics.metrics)
    flags.add_partition(sub, many=True, whole=True)
    flags.add_detector(sub)
    flags.add_leiden(sub, whole=False)
    flags.add_clpa(sub)
    flags.add_metrics(sub)
    flags.add_describe(sub)
    sub.add_argument("--per-community", action="store_true", help="a row per community")
    sub.add_argument(
        "--config", metavar="YAML", help="RELISON's list of metrics; -o then writes its global.txt"
    )
    sub.add_argument(
        "--engine", choices=("duckdb", "polars", "dask"), help="query FILE, a glob, without loading it"
    )
    sub.add_argument("--memory-limit", metavar="SIZE", help="for duckdb, such as 2GB")

    sub = command(brokers.spanners)
    flags.add_partition(sub)
    flags.add_detector(sub)
    flags.add_ranking(sub, "all")
    sub.add_argument(
        "--method",
        choices=METHODS,
        metavar="NAME",
        help=f"{', '.join(METHODS)} (default: bridge); path_count is betweenness",
    )
    sub.add_argument("--all-measures", action="store_true", help="every broker measure, best bridge first")
    sub.add_argument("--sample", type=flags.sample, metavar="N", help="source nodes for path_count, or 'all'")
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(partitions.compare)
    flags.add_partition(sub, many=True, whole=True)
    flags.add_comparison(sub)

    sub = command(brokers.groups)
    flags.add_partition(sub)
    flags.add_describe(sub)
    flags.add_top(sub, "how many brokers to print (default: 10)")
    sub.add_argument("--permutations", type=int, metavar="N", help="(default: 1000)")

    sub = command(change.effects)
    sub.usage = "%(prog)s FILE RECOMMENDATIONS... [options]"
    about = "a file of user, candidate and score for each recommender, or a folder of them"
    sub.add_argument("recommendations", nargs="+", metavar="RECOMMENDATIONS", help=about)
    flags.add_partition(sub, many=True, whole=True)
    flags.add_top(sub, "add only this many of the best links")
    sub.add_argument("--per", choices=("source", "graph"), help="what -k counts by (default: source)")
    sub.add_argument("--only", metavar="FILE", help="add only the links that are in this test graph")
    sub.add_argument("--config", metavar="YAML", help="RELISON's list of metrics")
    sub.add_argument("--difference", action="store_const", const=True, help="give each metric's change")
    sub.add_argument("--runs", type=int, metavar="N", help="of Leiden, with no --partition (default: 5)")
    sub.add_argument("--plot", metavar="FILE", help="also draw the effects, as PNG, PDF or SVG")
    flags.add_metrics(sub)

    sub = command(change.track)
    flags.add_time(sub)
    sub.add_argument("--plot", metavar="FILE", help="also draw the flows, as PNG, PDF or SVG")
    flags.add_detector(sub)
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(pages.explore, writes="explore.html")
    sub.add_argument("--title")
    flags.add_partition(sub)
    flags.add_detector(sub)
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(pages.plot, writes="network.png")
    flags.add_partition(sub)
    flags.add_detector(sub)
    flags.add_top(sub, "how many brokers to mark (default: 5)")
    flags.add_leiden(sub)
    flags.add_clpa(sub)

    sub = command(pages.report, writes="report.html")
    sub.add_argument("--title")
    flags.add_top(sub, "how many brokers to list")
    flags.add_partition(sub)
    flags.add_describe(sub)
    flags.add_comparison(sub)
    return top
