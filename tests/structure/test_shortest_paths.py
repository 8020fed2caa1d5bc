import signal
import threading

import igraph
import networkx as nx
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import Case, close, parse, random_case
from toolkit.structure import shortest_paths
from toolkit.structure.shortest_paths import betweenness


def by_igraph(links):
    graph = igraph.Graph(links.n, np.column_stack([links.sources, links.targets]).tolist(), links.directed)
    return graph.betweenness(weights=None if links.weights is None else (1 / links.weights).tolist())


def social(n, directed=False, weighted=False):
    graph, rng = nx.dual_barabasi_albert_graph(n, 1, 5, 0.4, seed=0), np.random.default_rng(0)
    rows = [(*rng.permutation(ends).tolist(), rng.integers(1, 4) if weighted else 1) for ends in graph.edges]
    return Case(list(graph), rows, directed, weighted)


@pytest.mark.parametrize("seed", range(200))
def test_exact_values_match_igraph(seed):
    links = random_case(seed, most=50).graph().links
    result = betweenness(links)
    assert result.exact
    assert result.note is None
    assert result.values.tolist() == close(by_igraph(links))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_threads_and_row_order_change_no_digit(directed, weighted, monkeypatch):
    case, values = social(600, directed, weighted), []
    for threads in 1, 3:
        monkeypatch.setattr("toolkit._util.threads._threads", threads)
        links = case.shuffled(threads).graph().links
        values.append([betweenness(links, sample).values.tolist() for sample in ("all", 100)])
    assert values[0] == values[1]
    assert values[0][0] == close(by_igraph(links))


@pytest.mark.parametrize("seed", range(8))
def test_estimates_average_to_the_exact_value(seed):
    links = social(25, bool(seed & 1), bool(seed & 2)).graph().links
    exact = np.array(by_igraph(links))
    mean = np.mean([betweenness(links, 8, 1000 * seed + i).values for i in range(300)], axis=0)
    assert np.abs(mean - exact).sum() < 0.05 * exact.sum()


def test_a_large_graph_gets_a_marked_estimate_and_its_small_components_stay_exact(monkeypatch):
    monkeypatch.setattr(shortest_paths, "_EXACT_STEPS", 1e5)
    monkeypatch.setattr(shortest_paths, "_ESTIMATE_STEPS", 1e5)
    case = social(500)
    ring = [(500 + i, 500 + (i + 1) % 5, 1) for i in range(5)]
    links = Case(list(range(505)), case.rows + ring).graph().links
    result = betweenness(links)
    assert not result.exact
    assert result.note.fact == "path_count is estimated from 64 of 505 source nodes."
    assert result.values[500:].tolist() == close([1] * 5)
    assert np.corrcoef(result.values, by_igraph(links))[0, 1] > 0.97
    assert result.values.tolist() != betweenness(links, seed=1).values.tolist()


def test_a_tree_of_any_size_is_exact():
    n = 200_000
    result = betweenness(tk.as_graph([(v, v + 1) for v in range(n - 1)]).links)
    assert result.exact
    assert result.values.tolist() == [v * (n - 1 - v) for v in range(n)]


def test_more_paths_than_a_float_can_count_from_one():
    diamonds = 1100  # in a row, so 2¹¹⁰⁰ paths from end to end
    rows = [(3 * i + end, 3 * i + side) for i in range(diamonds) for end in (0, 3) for side in (1, 2)]
    values = betweenness(tk.as_graph(rows).links).values
    assert values[3 * 550] == close(1650**2 + 1)


def test_uneven_weights_are_refused_only_if_a_shortest_path_mixes_them():
    assert betweenness(parse("ab1 bc1 ac1e-30").graph().links).values.tolist() == [0, 1, 0]
    with pytest.raises(tk.InputError, match="compress the weights"):
        betweenness(parse("ab bc ca de ef fd cd1e-30").graph().links)


def test_ctrl_c_is_heard():
    links = tk.as_graph([(v, (v + step) % 100_000) for v in range(100_000) for step in (1, 317)]).links
    betweenness(links, 1)
    timer = threading.Timer(0.3, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        betweenness(links, "all")
