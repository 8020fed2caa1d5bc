"""Communities over time, under names that last."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints, inverse
from toolkit._util.caching import memo
from toolkit._util.checks import check_seed
from toolkit._util.progress import with_progress
from toolkit._util.summaries import Summarized, Summary
from toolkit._util.wording import counted
from toolkit.change.context import about
from toolkit.change.continuing import next_partition
from toolkit.change.matching import Overlap
from toolkit.convert.adapters import GRAPH_TYPES, adapter_for
from toolkit.convert.graphs import ensure_graph
from toolkit.convert.partitions import as_partition
from toolkit.core.graph import Graph
from toolkit.core.labels import label_index
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DETECTORS, DetectorLike, catalogued
from toolkit.errors import InputError, InputTypeError
from toolkit.holes.ties import Ties, bridge
from toolkit.metrics.formulas import all_metrics
from toolkit.protocol import GraphLike, PartitionLike
from toolkit.structure.mixing import mixing_of

T = TypeVar("T")

EVENTS = ("birth", "death", "merge", "split")


@dataclass(frozen=True, eq=False, repr=False)
class Tracking(Summarized):
    """What `track` found.

    Attributes:
        graphs: The graph at each time.
        partitions: The partition at each time. A community has one name for as long as it lasts.
        events: A row for each `birth`, `death`, `merge` and `split`, at the first `time` that shows it.
            `community` is the one that is born, dies, results from the merge or is split, and `others`
            are the other ones that merged into it or split from it.
        time_name: What pictures call the times, such as "book".
    """

    graphs: dict[Hashable, Graph]
    partitions: dict[Hashable, Partition]
    events: pd.DataFrame
    time_name: str = "time"

    @property
    @memo
    def metrics(self) -> pd.DataFrame:
        """A row per time: the numbers of `nodes` and `links`, and every global metric."""
        scores = [all_metrics(mixing_of(g, self.partitions[time])) for time, g in self.graphs.items()]
        table = pd.DataFrame(np.array(scores), self.times, scores[0].index.tolist())
        table.insert(0, "nodes", [g.n_nodes for g in self.graphs.values()])
        table.insert(1, "links", [g.n_edges for g in self.graphs.values()])
        return table.astype({"n_communities": np.int64})

    @property
    @memo
    def membership(self) -> pd.DataFrame:
        """Node × time: the node's community, or <NA> while it is absent."""
        return self._by_node(p.names.to_numpy()[p.codes] for p in self.partitions.values()).astype("Int64")

    @property
    @memo
    def bridge(self) -> pd.DataFrame:
        """Node × time: the node's `bridge` score under that time's partition, or NaN while it is absent."""
        return self._by_node(map(_bridge_scores, self.graphs.values(), self.partitions.values()))

    @property
    @memo
    def sizes(self) -> pd.DataFrame:
        """Community × time: the number of members, which is 0 outside the community's life."""
        count = max(p.names.to_numpy().max(initial=-1) for p in self.partitions.values()) + 1
        sizes = np.zeros((count, len(self.graphs)), np.int64)
        for column, p in zip(sizes.T, self.partitions.values(), strict=True):
            column[p.names] = p.sizes
        return pd.DataFrame(sizes, pd.RangeIndex(count, name="community"), self.times)

    @property
    def times(self) -> pd.Index:
        """The times, in order."""
        return pd.Index(list(self.graphs), name="time", tupleize_cols=False)

    @property
    @memo
    def nodes(self) -> pd.Index:
        """Every node, in order of first appearance."""
        first, *others = (g.nodes for g in self.graphs.values())
        return label_index(first.append([nodes for nodes in others if len(nodes)]).unique())

    def _by_node(self, columns: Iterable[Any]) -> pd.DataFrame:
        cells = np.full((len(self.graphs), len(self.nodes)), np.nan)
        for row, g, values in zip(cells, self.graphs.values(), columns, strict=True):
            row[self.nodes.get_indexer(g.nodes)] = values
        return pd.DataFrame(cells.T, self.nodes.view(), self.times)

    def _summary(self) -> Summary:
        kinds = self.events["event"].value_counts()
        communities = counted(len(_lasting_order(self.partitions.values())), "community", "communities")
        nodes, times = counted(len(self.nodes), "node"), counted(len(self.graphs), "time")
        return Summary(
            f"Tracking: {communities} of {nodes}, at {times}",
            {"events": ", ".join(counted(kinds.get(kind, 0), kind) for kind in EVENTS)},
            self.metrics[["nodes", "links", "n_communities", "modularity"]],
        )


def track(
    graphs: Mapping[Any, GraphLike] | Iterable[GraphLike],
    detector: DetectorLike | Mapping[Any, PartitionLike] | Iterable[PartitionLike] = "leiden",
    *,
    seed: int = 0,
    **options: Any,
) -> Tracking:
    """Follow communities through a series of graphs, whose nodes may come and go.

    Neighbouring partitions are compared on the nodes in both. Their communities are paired one to one for
    the highest total Jaccard index, among pairs of 0.3 or more (Greene, Doyle and Cunningham 2010). A paired
    community keeps its name, and any other gets a number never used before. A graph with no nodes is
    passed over, so communities outlast a weekend.

    Leiden starts from the previous partition, and an unchanged graph keeps it. `unmerge` then parts the
    communities that a few stray links have lumped. Either step is given up if it would cost more than 0.005
    of the modularity that a fresh run reaches.

    Args:
        graphs: What `snapshots` returns, or any dict or list of graphs in order of time.
        detector: As in `detect`. Or partitions of your own: a node attribute's name, or a dict or list
            with one for each graph.
        seed: For the detector.
        **options: Passed on to the detector, as `resolution=2` is.

    Examples:
        >>> import toolkit as tk
        >>> apart = {"a": ["b", "c"], "b": ["c"], "d": ["e", "f"], "e": ["f"]}
        >>> joined = {node: [other for other in "abcdef" if other > node] for node in "abcde"}
        >>> t = tk.track({2020: apart, 2021: joined})
        >>> t.events
           time  event  community others
        0  2021  merge          0   (1,)
    """
    check_seed(seed)
    series = _by_time(ensure_graph, _series(graphs))
    given = _given_partitions(detector, series, options)
    partitions: dict[Hashable, Partition] = {}
    events: list[tuple[Any, ...]] = []
    unused = itertools.count()
    last: tuple[Graph, Partition] | None = None
    for time, g in with_progress(series.items(), "Tracking", len(series)):
        p = given[time] if given else next_partition(g, last, cast(DetectorLike, detector), seed, options)
        if g.n_nodes:
            p, changes = _lasting_names(p, last[1] if last else None, unused)
            events += [(time, *change) for change in changes]
            last = g, p
        partitions[time] = p if g.n_nodes else replace(p, names=pd.RangeIndex(0, name="community"))

    lasting = _lasting_order(partitions.values())
    partitions = {
        time: replace(p, provenance={**p.provenance, "lasting": lasting}) for time, p in partitions.items()
    }
    table = pd.DataFrame(events, columns=["time", "event", "community", "others"])
    return Tracking(
        series, partitions, table.astype({"community": np.int64}), getattr(graphs, "time_name", "time")
    )


def _by_time(convert: Callable[..., T], *series: Mapping[Hashable, Any]) -> dict[Hashable, T]:
    """Convert what each time has, and name the time in an error."""
    converted = {}
    for time in series[0]:
        with about(f"at time {time!r}"):
            converted[time] = convert(*(one[time] for one in series))
    return converted


def _series(graphs: Any) -> dict[Hashable, GraphLike]:
    is_one = not isinstance(graphs, Mapping | list | tuple) and adapter_for(graphs, GRAPH_TYPES)
    if is_one or isinstance(graphs, str | set) or not isinstance(graphs, Iterable):
        raise InputTypeError(
            f"track takes a dict or list of graphs, not one {type(graphs).__name__}; "
            "toolkit.snapshots cuts a table or a file by time"
        )
    series = dict(graphs if isinstance(graphs, Mapping) else enumerate(graphs))
    if not series:
        raise InputError("there is no graph to track; give at least one")
    return series


def _given_partitions(
    x: Any, series: dict[Hashable, Graph], options: Mapping[str, Any]
) -> dict[Hashable, Partition]:
    """The caller's own partition for each time, or none if `x` is a detector."""
    if isinstance(x, str) and x not in DETECTORS and any(x in g.attributes for g in series.values()):
        x = {time: x if g.n_nodes else [] for time, g in series.items()}
    elif isinstance(x, list | tuple) and len(x) == len(series):
        x = dict(zip(series, x, strict=True))
    elif not isinstance(x, Mapping | list | tuple):
        catalogued(x)
        return {}
    if not isinstance(x, Mapping) or set(x) != set(series):
        raise InputError(f"give one partition for each of the {len(series):,} graphs, under the same times")
    if options:
        raise InputTypeError(f"partitions that are given take no options, such as {next(iter(options))}")
    return _by_time(as_partition, x, series)


def _lasting_names(
    p: Partition, previous: Partition | None, unused: Iterator[int]
) -> tuple[Partition, list[tuple[str, int, tuple[int, ...]]]]:
    """The partition under the names that it inherits or newly takes, and the events that lead to it."""
    names = np.full(p.n_communities, -1)
    if previous is not None:
        overlap, earlier = Overlap.of(previous, p), previous.names.to_numpy()
        names = np.append(earlier, -1)[overlap.predecessors()]
    names[names < 0] = list(itertools.islice(unused, int((names < 0).sum())))
    order = np.argsort(names)
    named = Partition(p.nodes, inverse(order)[p.codes], label_index(names[order], "community"), p.provenance)
    return named, [] if previous is None else sorted(_events(overlap, earlier, names))


def _events(overlap: Overlap, earlier: Ints, later: Ints) -> Iterator[tuple[str, int, tuple[int, ...]]]:
    """The kind, community and others of each event, given the two partitions' names by code."""
    dead, born = set(earlier.tolist()) - set(later.tolist()), set(later.tolist()) - set(earlier.tolist())
    for kind, wholes, parts, groups in (
        ("merge", later, earlier, overlap.merges()),
        ("split", earlier, later, overlap.splits()),
    ):
        for code, codes in groups:
            name, others = int(wholes[code]), set(parts[codes].tolist())
            yield kind, name, tuple(sorted(others - {name}))
            dead.difference_update(others, [name])
            born.difference_update(others, [name])
    yield from (("birth", name, ()) for name in born)
    yield from (("death", name, ()) for name in dead)


class _Names(tuple[int, ...]):
    """Prints as its length, to keep a partition's summary short."""

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'name')}>"


def _lasting_order(partitions: Iterable[Partition]) -> _Names:
    """All names, by their communities' total size over time. Pictures hand out colours in this order."""
    totals = np.bincount(np.concatenate([p.names.to_numpy()[p.codes] for p in partitions]))
    return _Names(np.argsort(-totals, kind="stable").tolist())


def _bridge_scores(g: Graph, p: Partition) -> Any:
    return bridge(Ties.of(g.links, g.numbered(p.codes), p.n_communities))[g.numbers]
