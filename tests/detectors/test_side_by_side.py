import threading
import time

import networkx as nx
import pandas as pd
import pytest

import toolkit as tk
from toolkit.detectors.side_by_side import side_by_side


@pytest.fixture(scope="module")
def g():
    return tk.as_graph(nx.powerlaw_cluster_graph(1500, 5, 0.5, seed=0))


@pytest.fixture(autouse=True)
def _three_threads():
    tk.set_threads(3)
    yield
    tk.set_threads(None)


def test_only_the_toolkit_s_detectors_leave_the_caller_s_thread(g):
    detectors = ["leiden", "louvain", lambda g, seed: None, "clpa"]
    threads = side_by_side(lambda _: threading.current_thread(), detectors, g, lambda x: x)
    assert [thread is threading.current_thread() for thread in threads] == [False, True, True, False]


def test_results_do_not_depend_on_the_threads(g):
    def everything():
        comparison, sweep = tk.compare_detectors(g, runs=3), tk.resolution_sweep(g, [0.5, 2], runs=2)
        tables = (
            comparison.runs,
            comparison.summary,
            sweep.table,
            pd.DataFrame(tk.modularity_test(g, rewirings=4).null),
        )
        return [table.drop(columns="seconds", errors="ignore") for table in tables]

    several = everything()
    tk.set_threads(1)
    for first, second in zip(several, everything(), strict=True):
        pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_user_s_callable_runs_in_order_and_is_timed_by_the_wall_clock(g):
    seeds = []

    def waits(graph, seed):
        time.sleep(0.02)
        seeds.append(seed)
        return [0] * graph.n_nodes

    runs = tk.compare_detectors(g, [waits, "leiden"], runs=3).runs
    assert seeds == [0, 1, 2]
    assert (runs["seconds"][:3] > 0.015).all()
