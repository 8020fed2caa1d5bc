"""What the page shows: a row for each mark on the map, the links between rows, and the menus."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from toolkit._util.arrays import Floats, Ints, inverse, totals
from toolkit._util.wording import counted
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.links import Links
from toolkit.core.partition import Partition
from toolkit.plot import layouts
from toolkit.plot.drawing import canvas, forces, marks
from toolkit.plot.drawing.colors import GREY, NO_COMMUNITY, SLOTS, Styles
from toolkit.plot.drawing.discs import disc_centres
from toolkit.plot.drawing.groups import Groups
from toolkit.structure.mixing import Tally

MOST_NODES, MOST_LINKS = 50_000, 1_000_000
"""The largest graph that is shown node by node."""

_SUMMARY_BROKERS, _SUMMARY_COMMUNITIES = 300, 60
_MOST_ATTRIBUTES = 30
_MOST_RINGED = 10
_RAMP = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")  # viridis, for the fifths of a number
_TITLES = {
    "n_communities": "Communities",
    "path_count": "Betweenness",
    "pagerank": "PageRank",
    "cd_sha": "CD-SHA spanner",
    "cd_score": "CD score",
    "his": "HIS",
    "in_degree": "In-degree",
    "out_degree": "Out-degree",
    "in_strength": "In-strength",
    "out_strength": "Out-strength",
    "within_degree_z": "Within-degree z",
}


@dataclass(frozen=True, eq=False)
class Scene:
    """Rows are in the order of the brokers table. No column is named by users' text, which Bokeh would parse.

    Attributes:
        rows: `name`, `x`, `y`, a `disc`'s radius, whether it is `square` or `ringed`, and the columns below.
        links: Between rows.
        colorings: For each its `title`, its `column` of codes, their `names` and `colors`, and a `legend`.
        facts: For each its `title`, its `column`, and its `kind`: "partition", "attribute" or "measure".
        notes: What the page leaves out.
    """

    rows: pd.DataFrame
    links: Links
    colorings: list[dict[str, Any]]
    facts: list[dict[str, str]]
    notes: list[str]
    size: str
    weighted: bool

    @classmethod
    def of(
        cls, g: Graph, partitions: Mapping[str, Partition | Cover], brokers: pd.DataFrame, seed: int
    ) -> "Scene":
        ranked = g.numbers[g.nodes.get_indexer(brokers.index)]
        order = np.r_[ranked, np.setdiff1d(np.arange(g.n_nodes), ranked)]
        whole = g.n_nodes <= MOST_NODES and g.n_edges <= MOST_LINKS
        nodes = order if whole else order[:_SUMMARY_BROKERS]
        used = [p.provenance.get("attribute") for p in partitions.values()]
        attributes = g.node_data.iloc[:, :_MOST_ATTRIBUTES].drop(columns=used, errors="ignore")
        first, *others = partitions.items()
        groups = Groups.of(g, first[1])
        styles = [(first[0], Styles.of(groups))]
        if whole:
            styles += [(name, Styles.of(Groups.of(g, p), like=first[1])) for name, p in others]
            styles += _attribute_styles(g, attributes)

        columns, facts = _facts(g, partitions, attributes, brokers, nodes)
        columns |= {f"c{i}": style.groups.codes[nodes] for i, (_, style) in enumerate(styles)}
        rows = pd.DataFrame(columns).assign(disc=0.0, square=False, ringed=False, shared=groups.shared[nodes])
        if g.two_mode:
            rows["square"] = g.numbered(np.asarray(g.attributes["mode"]))[nodes] == _square_mode(g)
        if "bridge" in rows:
            rows["ringed"] = (rows.index < min(_MOST_RINGED, max(2, g.n_nodes // 10))) & (rows["bridge"] > 0)
        colorings = [_coloring(f"c{i}", title, style) for i, (title, style) in enumerate(styles)]
        notes = _notes(g, brokers)
        scene = cls(rows, g.links.undirected, colorings, facts, notes, marks.size_of(g), g.weighted)
        if not whole:
            return scene._summarised(groups, nodes, seed)
        rows[["x", "y"]] = layouts.positions(g, seed=seed)[order]
        return replace(scene, links=_contracted(scene.links, inverse(order), len(order)))

    def _summarised(self, groups: Groups, brokers: Ints, seed: int) -> "Scene":
        """Add a disc for each large community and one for the rest, which take their members' links."""
        largest = groups.largest_first()[:_SUMMARY_COMMUNITIES]
        disc_of = pd.Index(largest).get_indexer(pd.Index(groups.codes)) % (len(largest) + 1)
        sizes = np.bincount(disc_of)
        row_of = len(brokers) + disc_of
        row_of[brokers] = np.arange(len(brokers))
        links = _contracted(self.links, row_of, len(brokers) + len(sizes))

        homes = np.r_[disc_of[brokers], np.arange(len(sizes))].astype(np.int32)
        radii = np.maximum(25 * np.sqrt(sizes / sizes.sum()), 0.7 * np.sqrt(np.bincount(homes)))
        centres = disc_centres(radii, Tally.of(links, homes, len(sizes)).between, 3, seed)[homes]
        room = np.r_[radii[disc_of[brokers]], np.zeros(len(sizes))]
        x, y = _towards_ties(links, centres, homes, room, seed).T

        names = [*(f"Community {groups.name(c)}" for c in largest), "All other nodes"][: len(sizes)]
        codes = np.r_[largest, groups.none + 1][: len(sizes)]
        discs = pd.DataFrame({"name": names, "c0": codes, "disc": radii, "members": sizes})
        labels = _plain(groups.g.nodes.take(groups.g.positions[brokers]).to_series(), numbers="")
        rows = pd.concat([self.rows.assign(name=labels), discs], ignore_index=True).assign(x=x, y=y)
        (coloring,) = self.colorings
        coloring = coloring | {"names": [*coloring["names"], "others"], "colors": [*coloring["colors"], GREY]}
        note = (
            f"Above {MOST_NODES:,} nodes or {MOST_LINKS:,} links, only the top {len(brokers):,} brokers are "
            f"drawn. The other {groups.g.n_nodes - len(brokers):,} nodes are in the discs, which show the "
            f"{len(largest):,} largest of {groups.none:,} communities. Other colourings are left out."
        )
        facts = [*self.facts, {"title": "Nodes", "column": "members", "kind": "partition"}]
        return replace(
            self, rows=rows, links=links, colorings=[coloring], facts=facts, notes=[note, *self.notes]
        )


def _contracted(ties: Links, row_of: Ints, count: int) -> Links:
    """The links between rows, each of which may stand for many nodes."""
    ends = row_of[ties.sources], row_of[ties.targets]
    return Links.merged(count, *ends, ties.weights, directed=False, count=True).loopless


def _towards_ties(links: Links, centres: Floats, homes: Ints, room: Floats, seed: int) -> Floats:
    """Move each row from its disc's centre towards those that it has ties into, as far as it has room."""
    assert links.weights is not None
    ends = links.sources, links.targets
    strength = totals(np.r_[ends], np.tile(links.weights, 2), links.n).clip(1e-300)[:, None]
    drift = forces.pull(centres, *ends, links.weights) / strength
    start = centres + drift + np.random.default_rng(seed).normal(0, 0.3, centres.shape)
    return forces.relaxed(start, links, homes, centres, room, tension=0)


def _facts(
    g: Graph,
    partitions: Mapping[str, Partition | Cover],
    attributes: pd.DataFrame,
    brokers: pd.DataFrame,
    nodes: Ints,
) -> tuple[dict[str, Any], list[dict[str, str]]]:
    """The columns that the page can tell of some nodes, and what it calls them."""
    labels = g.nodes.take(g.positions[nodes])
    columns: dict[str, Any] = {"name": _plain(labels.to_series(), numbers="i")}
    columns["rank"] = np.where(np.arange(len(nodes)) < len(brokers), np.arange(1, len(nodes) + 1), np.nan)
    facts = []

    def add(kind: str, column: str, title: Hashable, values: pd.Series) -> None:
        at = values.index.get_indexer(labels)
        columns[column] = _plain(values.reset_index(drop=True).convert_dtypes().reindex(at))
        facts.append({"title": canvas.short_label(title), "column": column, "kind": kind})

    for i, (name, p) in enumerate(partitions.items()):
        communities = p.to_series()
        if isinstance(p, Cover):
            communities = communities.map(lambda names: ", ".join(map(str, names)))
        add("partition", f"p{i}", name, communities)
    for i, (attribute, values) in enumerate(attributes.items()):
        add("attribute", f"a{i}", attribute, values)
    repeats = ["community", "communities"]
    if "strength" in brokers:
        repeats += ["degree", "in_degree", "out_degree"]
    for measure, values in brokers.drop(columns=repeats, errors="ignore").items():
        measure = str(measure)
        add("measure", measure, _TITLES.get(measure, measure.replace("_", " ").capitalize()), values)
    return columns, facts


def _plain(values: pd.Series, numbers: str = "iuf") -> Any:
    """Floats for numbers that JavaScript can hold, and otherwise text. A gap is NaN or empty."""
    if values.dtype.kind in numbers:
        floats = values.to_numpy(np.float64, na_value=np.nan)
        if values.dtype.kind == "f" or not (np.abs(floats) > 2**53).any():
            return floats
    if values.dtype.kind == "b":
        values = values.map({True: "yes", False: "no"})
    texts = ("" if gap else str(x) for x, gap in zip(values, values.isna(), strict=True))
    return np.array([text.encode(errors="replace").decode() for text in texts], object)  # no half characters


def _attribute_styles(g: Graph, attributes: pd.DataFrame) -> Iterator[tuple[str, Styles]]:
    """An attribute is a colouring if nodes share its values. A number with many values is cut in fifths."""
    for name, column in attributes.items():
        values = column.dropna().convert_dtypes()
        texts = values.map(str)
        distinct = texts.nunique()
        if _is_quantity(values, distinct):
            numbers = values.astype(float)
            fifths = numbers.groupby((numbers.rank(method="min") - 1) * len(_RAMP) // len(numbers))
            spans = [fifths.transform(end).map(canvas.number) for end in ("min", "max")]
            texts = spans[0] + " to " + spans[1]
            ramp = dict(zip(texts.iloc[numbers.argsort()].unique(), _RAMP, strict=False))
            yield str(name), Styles.chosen(Groups.of(g, Partition.of(texts.index, texts)), ramp)
        elif 0 < distinct <= max(min(SLOTS, len(values) - 1), len(values) / 2):
            yield str(name), Styles.of(Groups.of(g, Partition.of(texts.index, texts)))


def _is_quantity(values: pd.Series, distinct: int) -> bool:
    """Whole numbers are more often codes, such as a department's, unless few nodes share each."""
    if values.dtype.kind in "iu":
        return distinct > max(SLOTS, len(values) / 4)
    return values.dtype.kind == "f" and distinct > len(_RAMP)


def _coloring(column: str, title: str, styles: Styles) -> dict[str, Any]:
    groups, sizes = styles.groups, styles.groups.sizes
    order = groups.largest_first()
    named = order[styles.slots[order] >= 0]
    if not styles.shaped:  # a ramp, which reads in its own order
        named = named[styles.slots[named].argsort()]
    legend = [
        {"code": int(c), "name": groups.name(c), "count": int(sizes[c]), "leaders": leaders}
        for c, leaders in zip(named, groups.descriptions(named), strict=True)
    ]
    grey = np.setdiff1d(np.arange(groups.none), named)
    if len(grey):
        legend.append({"code": -1, "name": counted(len(grey), "other"), "count": int(sizes[grey].sum())})
    if sizes[groups.none]:
        legend.append({"code": groups.none, "name": "None", "count": int(sizes[groups.none])})
    palette = np.array([to_hex(color) for color in styles.palette])
    return {
        "title": canvas.short_label(title),
        "column": column,
        "names": [*map(str, groups.p.names), "None"],
        "colors": [*palette[styles.slots[:-1]].tolist(), NO_COMMUNITY],
        "legend": legend,
        "grey": GREY,
    }


def _square_mode(g: Graph) -> int:
    """The one with fewer nodes, as in `plot.network`."""
    return int(2 * np.count_nonzero(g.attributes["mode"]) <= g.n_nodes)


def _notes(g: Graph, brokers: pd.DataFrame) -> list[str]:
    notes = []
    if sources := brokers.attrs.get("path_count_sources"):
        notes.append(f"Betweenness is estimated from {sources:,} source nodes.")
    if unscored := g.n_nodes - len(brokers):
        notes.append(f"The scores leave out {counted(unscored, 'node')} with no community.")
    if g.two_mode:
        square = _square_mode(g)
        notes.append(f"Circles are mode {1 - square} and squares mode {square}.")
        notes.append("For brokers, explore a projection.")
    elif g.directed:
        notes.append("Direction is not drawn, and a mutual pair is one tie.")
    if loops := g.n_edges - len(g.links.loopless):
        notes.append(f"Not drawn: {counted(loops, 'self-loop')}.")
    if len(g.attributes) > _MOST_ATTRIBUTES:
        notes.append(f"The first {_MOST_ATTRIBUTES} of {len(g.attributes):,} attributes are shown.")
    return notes
