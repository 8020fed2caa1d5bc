import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse


def like_cdlib(function):
    """Gives a function the module and the kind of result that cdlib's algorithms have."""

    def algorithm(g_original, weights=None, **options):
        groups = function(g_original, weights, **options)
        return SimpleNamespace(communities=groups, overlap=False, method_name="Mock")

    algorithm.__module__, algorithm.__name__ = "cdlib.algorithms.crisp_partition", function.__name__
    return algorithm


@like_cdlib
def coin(graph, weights):
    return [random.sample(list(graph), 2 + np.random.randint(3))]  # noqa: NPY002


@like_cdlib
def heavy(graph, weights, above=1):
    return [[u, v] for u, v, w in graph.edges(data=weights, default=1) if w > above]


def test_a_run_is_seeded_whatever_the_order_and_leaves_the_generators_alone():
    case, before = parse(BARBELL), (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002
    first, second = (tk.compare_detectors(x.graph(), [coin]) for x in (case, case.shuffled(1)))
    assert first.all_partitions == second.all_partitions
    assert len(set(first.all_partitions["coin"])) > 1
    assert before == (random.getstate(), np.random.get_state()[1].tolist())  # noqa: NPY002


def test_weights_and_options_reach_it_and_nodes_left_out_are_alone():
    g = parse("cd3 ab2 bc1").graph()
    assert tk.detect(g, heavy) == tk.as_partition([set("ab"), set("cd")], g)
    assert tk.detect(g, heavy, above=2) == tk.as_partition([set("cd"), {"a"}, {"b"}], g)
    assert tk.detect(g, partial(heavy, weights=None)).n_communities == 4


def test_overlapping_groups_are_a_cover():
    c = tk.compare_detectors(parse("cb2 ab2 cd1").graph(), [heavy], runs=1)
    assert c.partitions["heavy"] == tk.as_cover([set("ab"), set("bc")])


def test_the_real_library():
    algorithms = pytest.importorskip("cdlib.algorithms")
    g = parse(BARBELL).graph()
    result = algorithms.louvain(tk.backends.to_networkx(g))
    entrants = [algorithms.louvain, algorithms.walktrap, partial(algorithms.kclique, k=3), result]
    c = tk.compare_detectors(g, entrants, runs=2, truth=HALVES)
    assert c.summary["truth_f1"].to_dict() == {"louvain": 1, "walktrap": 1, "kclique(k=3)": 1, "Louvain": 1}
