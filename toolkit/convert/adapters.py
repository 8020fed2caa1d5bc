"""Which adapter takes which library's objects."""

import importlib
import sys
from types import ModuleType

# Adapter module: the classes that it takes. Its `load(x)` returns a Source, as does
# `load_two_mode(x)` if two modes change how x is read.
GRAPH_TYPES = {
    "igraph": ["igraph.Graph"],
    "networkx": ["networkx.Graph", "networkx.classes.reportviews.OutEdgeView"],
    "graph_tool": ["graph_tool.Graph"],
    "rustworkx": ["rustworkx.PyGraph", "rustworkx.PyDiGraph"],
    "networkit": ["networkit.Graph"],
    "matrices": ["numpy.ndarray", "scipy.sparse.sparray", "scipy.sparse.spmatrix"],
    "frames": ["pandas.DataFrame"],
    "tuples": ["builtins.list", "builtins.tuple", "builtins.set"],
    "dicts": ["collections.abc.Mapping"],  # last, since SciPy's DOK matrices are dicts too
}
# Adapter module: the classes that it takes. Its `load_partition(x, g)` returns Memberships.
PARTITION_TYPES = {
    "igraph": ["igraph.VertexClustering", "igraph.VertexDendrogram", "igraph.VertexCover"],
    "graph_tool": [
        "graph_tool.PropertyMap",
        "graph_tool.inference.EntropyState",
        "graph_tool.inference.NestedBlockState",
    ],
    "networkit": ["networkit.Partition", "networkit.graph.NodeAttribute"],
}


def adapter_for(x: object, types: dict[str, list[str]]) -> ModuleType | None:
    """The adapter that takes x. A library that the user has not imported cannot have made it."""
    for adapter, names in types.items():
        for name in names:
            library, _, attribute = name.rpartition(".")
            if isinstance(x, getattr(sys.modules.get(library), attribute, ())):
                return importlib.import_module(f"toolkit.backends.{adapter}")
    return None
