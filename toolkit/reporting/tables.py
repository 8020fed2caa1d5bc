"""A report's tables, as text to show and keys to sort by."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from toolkit.core.labels import label_index, label_order
from toolkit.metrics.formulas import distinct_metrics
from toolkit.reporting.findings import Findings

MOST_COMMUNITIES = 30

_DETECTORS = {
    "n_communities": "Communities",
    "modularity": "Modularity",
    "weak_ties": "Weak ties",
    "disconnected": "Disconnected",
    "stability": "Stability",
    "truth_ami": "AMI with truth",
    "truth_onmi": "Overlapping NMI with truth",
    "runs": "Runs",
    "seconds": "Seconds",
}
_MEMBERS = {"size": "Nodes", "leaders": "Leading members"}
_LINKS = {"inside_links": "Inside links", "cut_links": "Cut links"}
_WEIGHTS = {"inside_weight": "Inside weight", "cut_weight": "Cut weight"}
_SHAPE = {"density": "Density", "conductance": "Conductance", "connected": "Connected"}
_CHANCE = {"observed": "Observed", "expected": "Expected", "z_score": "z", "p_value": "p"}
_SEGREGATION = {"ei_index": "E-I index", "assortativity": "Assortativity", "modularity": "Modularity"}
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
_COUNTS = ("n_communities", "disconnected", "effective_size", "z_score")  # one decimal is enough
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
_WEIGHTED_METRICS = {name: text.replace("links", "weight") for name, text in _METRICS.items()} | {
    "weak_ties": "Weight of the links between communities",
    "destiny_community_size": "Mean size of the community that such a link arrives in, by weight",
}


class Cell(NamedTuple):
    """`rank` is the value's place in its column, so the page's script compares integers. None sorts last."""

    text: str
    rank: int | None


class Column(NamedTuple):
    heading: str
    numeric: bool
    cells: list[Cell]


class PageTable(NamedTuple):
    """The first column names the rows."""

    columns: list[Column]
    total: int  # rows before any were cut

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def tables_of(findings: Findings) -> dict[str, PageTable]:
    g, k, known = findings.g, findings.k, findings.known
    metrics = distinct_metrics(findings.metrics, g.directed)
    meanings = metrics.index.map(_WEIGHTED_METRICS if g.weighted else _METRICS)
    detectors = _DETECTORS | ({"weak_ties": "Weight between"} if g.weighted else {})
    amounts = _WEIGHTS if g.weighted else _LINKS
    shape = _SHAPE | ({"density": "Weight per pair"} if g.weighted else {})
    described: dict[Any, str] = {}
    for name in findings.describe:
        described |= {name: f"Commonest {name}", f"{name}_share": "Its share"}
    degree = {"degree": "Strength"} if g.weighted else {}
    brokers = _BROKERS | degree | {"in_top": f"Runs in top {k}"}
    brokers |= {"path_count": "Betweenness (estimate)"} if findings.sample else {}
    explained = metrics.to_frame().assign(meaning=meanings)
    tables = {
        "detectors": _table(findings.comparison.summary, "Detector", detectors),
        "communities": _table(
            findings.communities, "Community", _MEMBERS | described | amounts | shape, MOST_COMMUNITIES
        ),
        "metrics": _table(explained, "Metric", {"value": "Value", "meaning": "Meaning"}, aligned=False),
        "brokers": _table(findings.brokers, "Node", brokers)._replace(total=findings.n_brokers),
        "spanners": _table(findings.spanners, "Node", _SPANNERS | degree, k),
    }
    if known is None:
        return tables
    return tables | {
        "segregation": _table(known.segregation.rename(_SEGREGATION), "Measure", _CHANCE),
        "groups": _table(known.groups, "Group", _MEMBERS | amounts | {"ei_index": "E-I"}, MOST_COMMUNITIES),
        "brokerage": _table(known.brokers, "Node", {"community": "Group", "role": "Role"} | _CHANCE, k),
    }


def _table(
    whole: pd.DataFrame,
    corner: str,
    headings: Mapping[Any, str],
    most: int | None = None,
    aligned: bool = True,
) -> PageTable:
    frame = whole.iloc[:most]
    columns = [_labels(corner, frame.index)]
    for name, heading in headings.items():
        if name not in frame:
            continue
        values = frame[name]
        if values.dtype == bool:
            columns.append(_labels(heading, np.where(values, "yes", "no")))
        elif name == "leaders":
            columns.append(_labels(heading, [", ".join(map(str, leaders)) for leaders in values]))
        elif name == "community" or f"{name}_share" in frame or not is_numeric_dtype(values):
            columns.append(_labels(heading, values))
        else:
            columns.append(_numbers(heading, values.astype(float), aligned, 1 if name in _COUNTS else None))
    return PageTable(columns, len(whole))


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
    if np.ndim(peers) == 0:  # on its own, where a lost zero would pass for less precision
        return f"{value:z.{most}f}"
    needed = next(n for n in range(most + 1) if np.all(np.round(peers, n) == np.round(peers, most)))
    return f"{value:z.{needed}f}"
