"""`explore`: one self-contained page, for a notebook or a file."""

import html
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from toolkit._util.checks import check_seed, require
from toolkit.convert.covers import as_partition_or_cover
from toolkit.convert.graphs import ensure_graph
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.errors import InputError, InputTypeError
from toolkit.holes import ties
from toolkit.holes.partition import broker_partition
from toolkit.holes.spanners import brokers
from toolkit.io.files import PathLike, as_path, atomic_path
from toolkit.plot.drawing.colors import largest_first
from toolkit.plot.drawing.groups import Groups
from toolkit.plot.explorer.scene import Scene
from toolkit.protocol import GraphLike, PartitionLike

_SUFFIXES = (".html", ".htm")
_HEIGHT = 680  # pixels, in a notebook


@dataclass(frozen=True)
class Explorer:
    """What `explore` returns with no path. A notebook shows it, and keeps it when saved.

    Attributes:
        html: The whole page.
    """

    html: str = field(repr=False)

    def save(self, path: PathLike) -> Path:
        """Write the page, and return its path."""
        path = _page_path(path)
        with atomic_path(path) as temporary:
            temporary.write_text(self.html, "utf-8", errors="backslashreplace")
        return path

    def _repr_html_(self) -> str:
        """A frame has its own scripts and styles, so it needs nothing from the notebook or its kernel."""
        style = f"width: 100%; height: {_HEIGHT}px; border: 1px solid #d9dce0; box-sizing: border-box"
        return f'<iframe title="Network explorer" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def explore(
    g: GraphLike,
    p: PartitionLike = None,
    path: PathLike | None = None,
    *,
    title: str | None = None,
    seed: int = 0,
) -> Explorer | Path:
    """A network to zoom, search and click, beside the table of its brokers. It needs no network or kernel.

    A click on a node or a row shows that node's ties, and how many go into each community. Colour can show
    any partition or node attribute, and size any measure. Positions follow from the graph alone. Above
    50,000 nodes or a million links, the page shows the communities and the top 300 brokers.

    Args:
        g: The graph.
        p: A partition or a cover, by default `broker_partition`'s. Or several by name, as in
            `{"Leiden": tk.leiden(g), "Office": "office"}`, of which the brokers are scored on the first.
        path: The page to write, ending in .html or .htm.
        title: The page's heading.
        seed: For the layout and the default partition.

    Returns:
        The path, if there is one. Otherwise an `Explorer`, which a notebook shows.

    Examples:
        >>> import toolkit as tk
        >>> tk.explore(tk.datasets.karate(), "club").html[:15]
        '<!doctype html>'
    """
    require("bokeh", "the explorer")
    check_seed(seed)
    if isinstance(p, str | os.PathLike) and Path(p).suffix.lower() in _SUFFIXES:
        raise InputTypeError(f"{os.fspath(p)} is not a partition", "pass the page to write as {path}")
    if not isinstance(title, str | None):
        raise InputTypeError(f"title must be text, not {type(title).__name__}")
    g = ensure_graph(g)
    if path is None:
        return Explorer(_scored_page(g, p, title or "", seed))
    path = _page_path(path)
    with atomic_path(path) as temporary:  # first, so that a bad path fails before the work
        temporary.write_text(_scored_page(g, p, title or "", seed), "utf-8", errors="backslashreplace")
    return path


def explorer_page(
    g: Graph,
    partitions: Mapping[str, Partition | Cover],
    brokers: pd.DataFrame,
    *,
    title: str = "",
    seed: int = 0,
) -> str:
    """The whole page, from partitions by name and the table of `brokers` on the first of them."""
    require("bokeh", "the explorer")
    import jinja2

    from toolkit.plot.explorer.widgets import bokeh_items, bokeh_scripts

    scene, folder = Scene.of(g, partitions, brokers, seed), files(__package__)
    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": ",:"}  # unsorted: Bokeh defines, and then refers
    return templates.from_string(folder.joinpath("page.html").read_text("utf-8")).render(
        title=title,
        scene=scene,
        items=bokeh_items(scene),
        bokeh=bokeh_scripts(),
        script=folder.joinpath("explorer.js").read_text("utf-8"),
    )


def _page_path(path: PathLike) -> Path:
    path = as_path(path)
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"the explorer is an HTML page, so its name must end in .html, unlike {str(path)!r}")
    return path


def _scored_page(g: Graph, p: PartitionLike, title: str, seed: int) -> str:
    partitions = {name: as_partition_or_cover(x, g) for name, x in _by_name(g, p, seed).items()}
    first = next(iter(partitions.values()))
    if g.two_mode:
        table = _reach(Groups.of(g, first))
    else:
        table = brokers(g, first.to_partition(g) if isinstance(first, Cover) else first, seed=seed)
    return explorer_page(g, partitions, table, title=title, seed=seed)


def _by_name(g: Graph, p: PartitionLike, seed: int) -> dict[str, Any]:
    if p is None:
        return {"Community": broker_partition(g, seed=seed)}
    if isinstance(p, Mapping) and any(
        isinstance(x, Partition | Cover | Mapping | pd.Series) for x in p.values()
    ):
        return {str(name): x for name, x in p.items()}
    return {p if isinstance(p, str) else "Community": p}


def _reach(groups: Groups) -> pd.DataFrame:
    """In place of `brokers`, which refuses two modes: the measures that need no tie between peers."""
    g = groups.g
    spread = ties.Ties.of(g.links, groups.codes, groups.none + 1)
    degree = g.links.undirected.degrees[0]
    columns = {
        "strength" if g.weighted else "degree": degree,
        "n_communities": spread.touched,
        "participation": ties.participation(spread),
    }
    return g.table(columns, largest_first(degree))
