"""A report's tables, as text to show and keys to sort by."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit.core.labels import label_index, label_order
from toolkit.reporting.findings import Findings

MOST_COMMUNITIES = 30

_DETECTORS = {
    "n_communities": "Communities",
    "modularity": "Modularity",
    "weak_ties": "Weak ties",
    "disconnected": "Disconnected",
    "stability": "Stability",
    "truth_ami": "AMI with truth",
    "runs": "Runs",
    "seconds": "Seconds",
}
_COMMUNITIES = {
    "size": "Nodes",
    "inside_links": "Inside links",
    "cut_links": "Cut links",
    "density": "Density",
    "conductance": "Conductance",
    "connected": "Connected",
}
_POSITION = {"degree": "Degree", "n_communities": "Touches"}
_BURT = {"constraint": "Constraint", "effective_size": "Effective size"}
_BROKERS = {
    "community": "Community",
    "bridge": "Bridge",
    "in_top": "Runs in the top",
    "participation": "Participation",
    **_POSITION,
    **_BURT,
    "path_count": "Betweenness",
}
_SPANNERS = {"community": "Community", "score": "CD score", **_POSITION, **_BURT, "efficiency": "Efficiency"}
_COUNTS = ("n_communities", "disconnected", "effective_size")  # one decimal is enough
_METRICS = {
    "n_communities": "Number of communities",
    "weak_ties": "Links between communities",
    "destiny_community_size": "Mean size of the community that such a link arrives in",
    "modularity": "Share of links inside communities, beyond chance",
    "normalized_modularity": "Modularity as a share of the most that it could be",
    "modularity_complement": "0 when no link crosses, and higher as more do",
    "size_gini_complement": "Evenness of community sizes",
    **{
        f"degree_gini_complement_{variant}_{way}": f"Evenness of communities’ {which}{links}"
        for variant, links in (("inter", "links with others"), ("complete", "links, inside ones too"))
        for way, which in (("in", "incoming "), ("out", "outgoing "), ("und", ""), ("mutual", "mutual "))
    },
    "edge_gini_complement_inter": "Evenness of links over pairs of communities",
    "edge_gini_complement_semi_complete": "The same, with all inside links as one more pair",
    "edge_gini_complement_complete": "The same, with each community’s inside links as a pair",
}


class Cell(NamedTuple):
    """`rank` is the value's place in its column, so the page's script compares integers. None sorts last."""

    text: str
    rank: int | None


class Column(NamedTuple):
    heading: str
    numeric: bool
    cells: list[Cell]


class Table(NamedTuple):
    """The first column names the rows."""

    columns: list[Column]
    total: int  # rows before any were cut

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def tables_of(found: Findings) -> dict[str, Table]:
    metrics = found.metrics
    if not found.g.directed:  # the four orientations agree
        metrics = metrics[~metrics.index.str.endswith(("_in", "_out", "_mutual"))]
    communities = found.communities.head(MOST_COMMUNITIES)
    degree = {"degree": "Strength"} if found.g.weighted else {}
    brokers = _BROKERS | degree | {"in_top": f"Runs in top {found.k}"}
    brokers |= {"path_count": "Betweenness (estimate)"} if found.sample else {}
    explained = metrics.to_frame().assign(meaning=metrics.index.map(_METRICS))
    return {
        "detectors": _table(found.comparison.summary, "Detector", _DETECTORS),
        "communities": _table(communities, "Community", _COMMUNITIES, len(found.communities)),
        "metrics": _table(explained, "Metric", {"value": "Value", "meaning": "Meaning"}, aligned=False),
        "brokers": _table(found.brokers, "Node", brokers, found.n_brokers),
        "spanners": _table(found.spanners, "Node", _SPANNERS | degree, found.n_spanners),
    }


def _table(
    frame: pd.DataFrame, corner: str, headings: Mapping[str, str], total: int = 0, aligned: bool = True
) -> Table:
    columns = [_labels(corner, frame.index)]
    for name, heading in headings.items():
        if name not in frame:
            continue
        if frame[name].dtype == bool:
            columns.append(_labels(heading, np.where(frame[name], "yes", "no")))
        elif name in ("community", "meaning"):
            columns.append(_labels(heading, frame[name]))
        else:
            columns.append(
                _numbers(heading, frame[name].astype(float), aligned, 1 if name in _COUNTS else None)
            )
    return Table(columns, max(total, len(frame)))


def _labels(heading: str, values: Any) -> Column:
    labels = label_index(values)
    ranks = label_order(labels).argsort().tolist()
    return Column(heading, False, list(map(Cell, map(str, labels), ranks)))


def _numbers(heading: str, values: pd.Series, aligned: bool, decimals: int | None) -> Column:
    """If aligned, all get the same decimals."""
    cells = [
        Cell("n/a", None)
        if np.isnan(value)
        else Cell(_written(value, values.dropna() if aligned else value, decimals), int(rank))
        for value, rank in zip(values, values.rank(method="dense"), strict=True)
    ]
    return Column(heading, True, cells)


def _written(value: float, peers: Any, most: int | None) -> str:
    """With the decimals that its peers need: none if they are whole or large, and more if they are small."""
    sizes = np.abs(np.atleast_1d(peers))
    if abs(value) >= 1e15:
        return f"{value:.2e}"
    if sizes.max() >= 1000 or np.all(np.round(peers) == peers):
        return f"{value:z,.0f}"
    typical = np.median(sizes[sizes > 0])
    if typical < 1e-4:
        return f"{value:.2e}"
    most = most or (1 if typical >= 10 else max(3, 1 - int(np.floor(np.log10(typical)))))
    needed = next(n for n in range(most + 1) if np.all(np.round(peers, n) == np.round(peers, most)))
    return f"{value:z.{needed}f}"
