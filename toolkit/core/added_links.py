"""Links proposed for a graph: reading them, choosing among them, and finding those that are new."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from toolkit._util.arrays import Flags, Floats, Ints, run_starts
from toolkit._util.caching import memo
from toolkit._util.wording import counted, some
from toolkit.core import headings
from toolkit.core.building import build_graph
from toolkit.core.graph import Graph
from toolkit.core.labels import hashable_index
from toolkit.core.links import Links
from toolkit.core.source import Source
from toolkit.errors import InputError, InputTypeError, UnknownNodeError

_ROW = "a link is (source, target) or (source, target, score)"


@dataclass(frozen=True, eq=False)
class Proposal:
    """Rows between a graph's numbered nodes, in the order given.

    Attributes:
        weights: The column called weight, if there is one.
        others: The remaining columns, among which may be a score.
    """

    g: Graph
    sources: Ints
    targets: Ints
    weights: NDArray[Any] | None
    others: pd.DataFrame

    @classmethod
    def of(cls, g: Graph, links: Any) -> "Proposal":
        """From a DataFrame, a list of rows, a mapping from a source to its targets, or a `Graph`."""
        table = _as_table(links)
        names = [str(name).strip().lower() for name in table.columns]
        ends, rest = end_positions(list(map(str, table.columns)))
        sources, targets = (_numbers(g, table.iloc[:, at]) for at in ends)
        if g.two_mode:
            sources, targets = _across_modes(g, sources, targets)
        others = table.set_axis(names, axis=1).iloc[:, rest]
        if not others.columns.is_unique:
            raise InputError(f"the links have a column twice, among {some(others.columns, most=10)}")
        weights = others.pop("weight").to_numpy() if "weight" in others else None
        return cls(g, sources, targets, weights, others)

    def where(self, keep: Flags | Ints) -> "Proposal":
        weights = None if self.weights is None else self.weights[keep]
        return Proposal(self.g, self.sources[keep], self.targets[keep], weights, self.others.iloc[keep])

    def best(self, k: int, per_source: bool) -> "Proposal":
        """The k best rows of each source, or of all. Label order breaks a tie between scores."""
        scores = self._scores()
        keys = [np.arange(len(self.sources))] if scores is None else [self.targets, self.sources, -scores]
        if not per_source:
            return self.where(np.lexsort(keys)[:k])
        order = np.lexsort([*keys, self.sources])
        starts = run_starts(self.sources[order])
        ranks = np.arange(len(order)) - starts.repeat(np.diff(starts, append=len(order)))
        return self.where(order[ranks < k])

    def among(self, links: Links) -> "Proposal":
        """The rows that are among some links."""
        ends = np.array([self.sources, self.targets])
        return self.where(_located(links, _key(*(ends if links.directed else np.sort(ends, axis=0))))[1])

    def new_links(self) -> Links:
        """The distinct links that the graph lacks. Repeats are settled as in any table of links."""
        old = self.g.links
        links = Links.merged(old.n, self.sources, self.targets, None, old.directed)
        if self.weights is not None:
            links = self._weighed(self.weights)
        links = links.where(~_located(old, _keys(links))[1])
        return links if links.weights is None or (links.weights != 1).any() else replace(links, weights=None)

    def _weighed(self, weights: NDArray[Any]) -> Links:
        g = self.g
        used, ends = np.unique([self.sources, self.targets], return_inverse=True)
        sources, targets = ends.reshape(2, -1)
        labels = g.nodes.take(g.positions[used])
        source = Source(labels, sources, targets, None, {"weight": lambda: weights}, listing="table")
        part = build_graph(source, g.directed, "weight")
        sources, targets, settled = part.edge_arrays()
        return Links.merged(g.n_nodes, used[sources], used[targets], settled, g.directed)

    def _scores(self) -> Floats | None:
        """Higher is better: the column called score or rank, or else the only one of numbers."""
        named = [name for name in ("score", "rank") if name in self.others][:1]
        numeric = [str(name) for name, column in self.others.items() if is_numeric_dtype(column)]
        candidates = named or [name for name in numeric if name not in ("id", *headings.NOT_AN_END)]
        if not candidates:
            return None
        if len(candidates) > 1:
            raise InputError(f"the score may be any of {some(candidates)}; call that column score")
        cells = self.others[candidates[0]]
        scores: Floats = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)
        if np.isnan(scores).any():
            row = int(np.isnan(scores).argmax())
            link = _link(self.g, self.sources[row], self.targets[row])
            raise InputError(f"the link {link} has no number for a score; give every row one, or none")
        return -scores if candidates == ["rank"] else scores


def end_positions(names: Sequence[str]) -> tuple[tuple[int, int], list[int]]:
    """The columns of sources and targets, by name or else the first two; and the others but row numbers."""
    usable = [at for at, name in enumerate(names) if not headings.is_unnamed(name)]
    if len(usable) < 2:
        raise InputError(f"the links have {counted(len(usable), 'column')}, but {_ROW}")
    ends = headings.end_columns(names) or (usable[0], usable[1])
    return ends, [at for at in usable if at not in ends]


def with_links(g: Graph, links: Any) -> Graph:
    """See `Graph.with_links`."""
    new = Proposal.of(g, links).new_links()
    return replace(g, links=joined(g.links, new), notes=(*g.notes, f"Added {counted(len(new), 'link')}."))


def joined(first: Links, second: Links) -> Links:
    """The links of both, where the weights of a shared one add up. It takes no sorting."""
    at, shared = _located(first, _keys(second))
    fresh = second.where(~shared)
    sources = np.insert(first.sources, at[~shared], fresh.sources)
    targets = np.insert(first.targets, at[~shared], fresh.targets)
    if first.weights is None and second.weights is None:
        return Links(first.n, sources, targets, None, first.directed)
    weights, more = (np.ones(len(x)) if x.weights is None else x.weights.copy() for x in (first, second))
    weights[at[shared]] += more[shared]
    return Links(first.n, sources, targets, np.insert(weights, at[~shared], more[~shared]), first.directed)


def reverses(links: Links, of: Links) -> Links:
    """Those links that run opposite to one of some others."""
    at, present = _located(links, np.sort(_key(of.targets, of.sources)))
    at = at[present]
    weights = None if links.weights is None else links.weights[at]
    return Links(links.n, links.sources[at], links.targets[at], weights, links.directed)


def _located(links: Links, wanted: Ints) -> tuple[Ints, Flags]:
    """Where some keys belong among the links, and whether each is there."""
    keys = _keys(links)
    at = np.searchsorted(keys, wanted)
    return at, keys.take(at, mode="clip") == wanted if len(keys) else np.zeros(len(at), bool)


@memo
def _keys(links: Links) -> Ints:
    """The links' keys, which rise."""
    return _key(links.sources, links.targets)


def _key(sources: Ints, targets: Ints) -> Ints:
    keys = sources.astype(np.int64)
    keys <<= 32
    keys |= targets
    return keys


def _numbers(g: Graph, labels: Iterable[Hashable]) -> Ints:
    wanted = hashable_index(labels)
    at = g.nodes.get_indexer(wanted)
    if (at < 0).any():
        unknown = wanted[at < 0].unique()
        retyped = set(map(str, unknown[:5])) & set(map(str, g.nodes))
        way_out = "the graph has them with another type (text is not a number)" if retyped else "drop those"
        raise UnknownNodeError(f"the links name nodes that are not in the graph: {some(unknown)}; {way_out}")
    return g.numbers[at]


def _across_modes(g: Graph, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Turn each link to run from mode 0 to mode 1."""
    second = g.numbered(np.asarray(g.attributes["mode"]) == 1)
    within = second[sources] == second[targets]
    if within.any():
        link = _link(g, sources[within][0], targets[within][0])
        raise InputError(f"the link {link} joins nodes of the same mode, but the graph has two; drop it")
    return np.where(second[sources], targets, sources), np.where(second[sources], sources, targets)


def _link(g: Graph, source: int, target: int) -> str:
    return "–".join(map(repr, g.nodes.take(g.positions[[source, target]]).tolist()))


def _as_table(links: Any) -> pd.DataFrame:
    if isinstance(links, pd.Series) and links.index.nlevels == 2:  # scores by source and target
        links = links.to_frame(links.name or "score")
    if isinstance(links, pd.DataFrame):
        if not links.size and not links.shape[1]:
            return _as_table([])
        return links.reset_index() if links.index.nlevels == 2 else links
    if isinstance(links, Graph):
        sources, targets, weights = links.edge_arrays()
        table = pd.DataFrame({"source": links.nodes.take(sources), "target": links.nodes.take(targets)})
        return table if weights is None else table.assign(weight=weights)
    if isinstance(links, np.ndarray) and links.ndim == 2 and links.shape[1] <= 3:
        return pd.DataFrame(links)
    if isinstance(links, str | bytes | os.PathLike) or not isinstance(links, Iterable):
        raise InputTypeError(f"links must be a DataFrame or a list of rows, not {links!r:.60}")
    rows = list(_neighbour_rows(links) if isinstance(links, dict) else links)
    if not set(map(type, rows)) <= {tuple, list} or not set(map(len, rows)) <= {2, 3}:
        for row in rows:
            if isinstance(row, str | Mapping) or not isinstance(row, Sized) or len(row) not in (2, 3):
                raise InputTypeError(f"the links hold {row!r:.60}, but {_ROW}")
    cells = list(zip_longest(*rows)) or [(), ()]
    names = ("source", "target", "score")
    return pd.DataFrame(
        {name: np.fromiter(column, object) for name, column in zip(names, cells, strict=False)}
    )


def _neighbour_rows(links: Mapping[Any, Any]) -> Iterable[tuple[Any, ...]]:
    for source, targets in links.items():
        if isinstance(targets, Mapping):
            yield from ((source, *scored) for scored in targets.items())
        elif isinstance(targets, list | tuple | set | np.ndarray):
            yield from ((source, target) for target in targets)
        else:
            yield source, targets
