from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse, random_case
from toolkit.robustness.consensus import consensus


def of_ballots(ballots):
    return consensus(dict.fromkeys(range(len(ballots[0])), ()), list(ballots), runs=1)


def together(codes):
    return np.equal.outer(codes, codes)


@pytest.mark.parametrize("seed", range(30))
def test_against_the_full_table_of_pairs(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(2, 25), rng.integers(1, 6)
    base, noise = rng.integers(k, size=n), rng.random() * 0.7
    ballots = [
        np.where(rng.random(n) < noise, rng.integers(k + 1, size=n), base) for _ in range(1 + seed % 7)
    ]
    c = of_ballots(ballots)
    codes = c.partition.codes

    def disagreements(candidate):
        return sum((together(candidate) != together(ballot)).sum() for ballot in ballots)

    rivals = [np.where(np.arange(n) == v, to, codes) for v in range(n) for to in range(codes.max() + 2)]
    rivals += [np.where(codes == a, b, codes) for a, b in combinations(set(codes), 2)]
    assert disagreements(codes) <= min(map(disagreements, rivals + ballots))

    def jaccard(v, ballot):
        a, b = (set(np.flatnonzero(x == x[v])) - {v} for x in (codes, ballot))
        return len(a & b) / len(a | b) if a | b else 1

    assert c.confidence.tolist() == pytest.approx(
        [np.mean([jaccard(v, b) for b in ballots]) for v in range(n)]
    )


@pytest.mark.parametrize("seed", range(6))
def test_runs_that_flood_leave_no_better_move(seed):
    rng, n = np.random.default_rng(seed), 240
    fine = [
        np.where(rng.random(n) < 0.2, rng.integers(80, size=n), np.arange(n) // 3)
        for _ in range(3 + seed % 2)
    ]
    ballots = fine + [(rng.random(n) < 0.1).astype(int) for _ in range(2)]
    codes = of_ballots(ballots).partition.codes
    margin = (2 * sum(map(together, ballots)) - len(ballots)) * ~np.eye(n, dtype=bool)
    member = np.eye(codes.max() + 1)[codes]
    assert ((margin @ member)[np.arange(n), codes] == (margin @ member).max(axis=1).clip(min=0)).all()
    assert (np.triu(member.T @ margin @ member, 1) <= 0).all()


def test_it_finds_what_every_run_gets_partly_wrong():
    truth = np.arange(12) // 4
    c = of_ballots([np.where(np.arange(12) == v, (truth + 1) % 3, truth) for v in (0, 4, 8, 1, 5)])
    assert c.partition.codes.tolist() == truth.tolist()
    assert set(c.confidence.nsmallest(5).index) == {0, 4, 8, 1, 5}


def test_unanimous_runs_are_kept_even_if_not_connected(build):
    split = [set("abef"), set("cd")]
    c = consensus(build(BARBELL), lambda graph, seed: split)
    assert c.partition.communities() == split
    assert c.to_frame().to_dict("list") == {"community": [0, 0, 1, 1, 0, 0], "confidence": [1] * 6}


def test_each_detector_has_an_equal_say():
    c = consensus(parse(BARBELL).graph(), ["clpa", HALVES, lambda graph, seed: [0] * 6], runs=9)
    assert c.partition.communities() == HALVES
    assert c.confidence.tolist() == pytest.approx([(1 + 1 + 2 / 5) / 3] * 6)


@pytest.mark.parametrize("seed", range(4))
def test_backend_and_order_play_no_part(build, seed):
    case, detectors = random_case(seed, most=40), ["leiden", "label_propagation"]
    first, second = (consensus(g, detectors, runs=4) for g in (case.graph(), build(case.shuffled(1))))
    assert first.partition == second.partition
    pd.testing.assert_series_equal(first.confidence.sort_index(), second.confidence.sort_index())


def test_many_nodes_need_no_square_table():
    nodes = np.arange(200_000)
    c = of_ballots([nodes // 4, nodes * 0, nodes // 2])
    assert np.array_equal(c.partition.codes, nodes // 4)


def test_large_runs_that_agree_on_nothing_are_shattered():
    rng = np.random.default_rng(0)
    ballots = [rng.integers(30, size=30_000) for _ in range(7)]
    assert of_ballots(ballots).partition.sizes.max() < 20


def test_threads_change_nothing(monkeypatch):
    g = tk.as_graph(nx.gnm_random_graph(1500, 6000, seed=0))
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("TOOLKIT_THREADS", threads)
        results.append([consensus(g, runs=6).to_frame(), tk.broker_stability(g, runs=4)])
    for first, second in zip(*results, strict=True):
        pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize("text", ["", "a", "a b"])
def test_graphs_without_links(text):
    c = consensus(parse(text).graph())
    assert c.confidence.tolist() == [1] * c.partition.n_communities == [1] * len(text.split())
    assert "below 0.5: none" in repr(c)


def test_folding_is_noted():
    assert (
        "louvain cannot follow direction" in consensus(parse(BARBELL, True).graph(), "louvain")._repr_html_()
    )


def test_a_misspelt_name():
    with pytest.raises(tk.InputError, match="did you mean 'louvain'"):
        consensus(parse(BARBELL).graph(), "luvain")
