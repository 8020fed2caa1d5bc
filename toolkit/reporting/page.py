"""`report`: one self-contained page about a graph."""

import os
from collections.abc import Hashable, Sequence
from importlib.resources import files
from pathlib import Path

from toolkit._util.checks import require
from toolkit.compare.runs import Entrants
from toolkit.convert.graphs import ensure_graph
from toolkit.core.graph import Graph
from toolkit.errors import FileError, InputError, InputTypeError
from toolkit.io.files import PathLike, as_path, atomic_path
from toolkit.io.partitions import read_partition
from toolkit.io.reading import read
from toolkit.protocol import GraphLike, PartitionLike

_SUFFIXES = (".html", ".htm")


def report(
    g: GraphLike,
    path: PathLike,
    p: PartitionLike = None,
    *,
    detectors: Entrants = ("leiden", "clpa"),
    runs: int | None = None,
    truth: PartitionLike = None,
    k: int = 25,
    title: str | None = None,
    seed: int = 0,
    describe: Sequence[Hashable] = (),
) -> Path:
    """Write one HTML page on a graph's communities and brokers. It works offline and without scripts.

    It holds the graph's summary, the comparison of detectors, the communities, the brokers, known groups
    against chance, pictures of each, the view of `explore`, and a methods paragraph with versions, seeds and
    citations. Where a large graph is cut down to fit, the page says so.

    Args:
        g: The graph, or the path of a file to `read` with default options.
        path: The page to write, ending in .html or .htm. It is replaced only once the new one is complete.
        p: The partition to describe, or its file. It joins the comparison, and nodes that it lacks are
            left out. By default it is `broker_partition`.
        detectors: As for `compare_detectors`.
        runs: For each detector. By default 5, or 2 above 250,000 links.
        truth: A known partition or its file, which may cover only some nodes.
        k: How many brokers to list.
        title: The page's heading. By default it names the file, if `g` is one.
        seed: For every random step.
        describe: Node attributes by which to say what each community is made of.

    Returns:
        The page's path.

    Examples:
        >>> import tempfile, toolkit as tk
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     tk.report(tk.datasets.karate(), f"{folder}/karate.html", truth="club").name
        'karate.html'
    """
    jinja2 = require("jinja2", "a report")
    require("matplotlib", "a report")
    require("bokeh", "a report")
    from toolkit.reporting.abstract import abstract_of, headline_of
    from toolkit.reporting.figures import explorer_of, figures_of
    from toolkit.reporting.findings import Findings
    from toolkit.reporting.methods import methods_of
    from toolkit.reporting.tables import tables_of

    if _is_page(p) and not _is_page(path):
        raise InputTypeError('the page comes before the partition: call report(g, "report.html", p)')
    path = as_path(path)
    if not isinstance(title, str | None):
        raise InputTypeError(f"title must be text, not {type(title).__name__}")
    if path.is_dir():
        raise FileError(f"cannot write {path}: it is a folder; name a file such as report.html")
    for source in (g, p, truth):
        if isinstance(source, str | os.PathLike) and _same_file(path, source):
            raise InputError(f"the report would overwrite its own input, {path}; give it another name")
    if not _is_page(path):
        raise InputError(
            f"a report is an HTML page, so name it {path.with_suffix('.html').name}, not {path.name}"
        )
    default_title = "Communities and brokers"
    if isinstance(g, str | os.PathLike):
        default_title += f" in {as_path(g).name}"
        g = read(g)
    g = ensure_graph(g)
    p, truth = _loaded(p, g), _loaded(truth, g)
    template = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    ).from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    with atomic_path(path) as temporary:  # first, so that a bad path fails before the work
        findings = Findings.of(g, p, detectors, runs, truth, describe, k, seed)
        page = template.render(
            title=title or default_title,
            findings=findings,
            headline=headline_of(findings),
            abstract=abstract_of(findings),
            explorer=explorer_of(findings),
            tables=tables_of(findings),
            figures=figures_of(findings),
            methods=methods_of(findings),
        )
        temporary.write_text(page, "utf-8", errors="backslashreplace")
    return path


def _is_page(x: object) -> bool:
    return isinstance(x, str | os.PathLike) and Path(x).suffix.lower() in _SUFFIXES


def _same_file(path: Path, other: PathLike) -> bool:
    return path.exists() and (source := as_path(other)).exists() and path.samefile(source)


def _loaded(x: PartitionLike, g: Graph) -> PartitionLike:
    """Text that names no node attribute is a file, if there is one or it has a suffix."""
    named = isinstance(x, str) and x not in g.attributes and (Path(x).suffix or Path(x).is_file())
    return read_partition(x, g, partial=True) if named or isinstance(x, os.PathLike) else x
