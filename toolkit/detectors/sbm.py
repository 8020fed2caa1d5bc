"""The stochastic block model, on graph-tool."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from toolkit._util.checks import check_flag, require
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.membership import detected_partition
from toolkit.errors import InputError
from toolkit.structure.igraph_calls import relative_weights, seeded


def sbm(g: Graph, *, seed: int = 0, degree_corrected: bool = True) -> Partition:
    """The block model with the shortest description (Peixoto 2014). Weights are exponential covariates.

    A block holds nodes that link alike, which need not link to each other.
    """
    check_flag("degree_corrected", degree_corrected)
    # graph_tool.inference cannot be imported alone, and the whole warns if it has nothing to draw with.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        graph_tool = require("graph_tool.all", "sbm", "conda install -c conda-forge graph-tool")
    settings: dict[str, Any] = {"method": "sbm", "degree_corrected": degree_corrected, "seed": seed}
    if not g.n_edges:
        return detected_partition(g, np.arange(g.n_nodes), **settings, description_length=np.nan)

    graph = graph_tool.Graph(g.n_nodes, directed=g.directed)
    graph.add_edge_list(np.column_stack([g.links.sources, g.links.targets]))
    model: dict[str, Any] = {"deg_corr": degree_corrected}
    state_class = graph_tool.BlockState
    if (weights := relative_weights(g.links)) and min(weights) < max(weights):
        covariate = graph.new_edge_property("double")
        covariate.a = weights  # the array is in the order of insertion
        state_class, keyword = _weighted_model(graph_tool)
        model |= {keyword: [covariate], "rec_types": ["real-exponential"]}
    with _reproducible(graph_tool, seed):
        state = graph_tool.minimize_blockmodel_dl(graph, state=state_class, state_args=model)
        return detected_partition(
            g, state.get_blocks().a, **settings, description_length=float(state.entropy())
        )


def _weighted_model(graph_tool: ModuleType) -> tuple[Any, str]:
    """The class and the keyword that take covariates. A class only warns of a keyword that it lacks."""
    for name, keyword in (("WeightedBlockState", "rec"), ("BlockState", "recs")):
        state_class = getattr(graph_tool, name, None)
        if state_class and keyword in inspect.signature(state_class.__init__).parameters:
            return state_class, keyword
    raise InputError(
        "this version of graph-tool has no known way to take a block model's weights",
        "install graph-tool 2.98, or load the graph with {weight:False}",
    )


@contextmanager
def _reproducible(graph_tool: ModuleType, seed: int) -> Iterator[None]:
    """One caller and one thread, since graph-tool has a generator per thread and also draws from NumPy's."""
    with seeded(seed), graph_tool.openmp_context(nthreads=1):
        graph_tool.seed_rng(int(seed) + 1)  # 0 would ask for the system's entropy
        state = np.random.get_state(legacy=False)  # noqa: NPY002
        np.random.seed(seed)  # noqa: NPY002
        try:
            yield
        finally:
            np.random.set_state(state)  # noqa: NPY002
