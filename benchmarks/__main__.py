"""Time the toolkit and its peers in one run, check that their answers agree, and print Markdown tables."""

import argparse
import importlib
import logging
import platform
from importlib.metadata import version

import toolkit as tk

SUITES = (
    "targets",
    "leiden",
    "graphs",
    "paths",
    "chance",
    "brokers",
    "change",
    "overlap",
    "peers",
    "start",
    "scale",
    "sources",
    "breadth",
    "planted",
    "larger_than_memory",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    suites = parser.parse_args().suites or SUITES
    if unknown := set(suites) - set(SUITES):
        parser.error(f"unknown suite: {', '.join(unknown)}")
    logging.getLogger("toolkit").setLevel(logging.ERROR)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "igraph", "networkit", "networkx"))
    print(
        f"{tk.get_threads()} threads, {platform.machine()}, Python {platform.python_version()}, {libraries}"
    )
    for name in suites:
        suite = importlib.import_module(f"benchmarks.{name}")
        print(f"\n## {suite.__doc__.splitlines()[0]}\n", flush=True)
        suite.main()


main()
