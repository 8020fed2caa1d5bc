import math
from itertools import permutations

import igraph
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse
from toolkit.compare.agreement import agreement


@pytest.mark.parametrize("seed", range(30))
def test_matches_scikit_learn_and_igraph(seed):
    metrics = pytest.importorskip("sklearn.metrics")
    rng = np.random.default_rng(seed)
    n = rng.choice([12, 100, 3000])
    a = rng.zipf(1.5, n) % rng.integers(2, min(n, 200))
    b = np.where(rng.random(n) < rng.random(), a, rng.integers(rng.integers(2, 9), size=n))
    expected = {
        "nmi": metrics.normalized_mutual_info_score(a, b),
        "ami": metrics.adjusted_mutual_info_score(a, b),
        "ari": metrics.adjusted_rand_score(a, b),
        "vi": igraph.compare_communities(a.tolist(), b.tolist(), "vi"),
        "nodes": n,
    }
    assert agreement(a, b).to_dict() == pytest.approx(expected, abs=1e-10)
    assert agreement(b, a).to_dict() == pytest.approx(expected, abs=1e-10)


def test_adjusted_measures_average_zero_over_all_shuffles():
    rows = [agreement([0, 0, 0, 0, 1, 2], b) for b in set(permutations([0, 0, 0, 1, 1, 2]))]
    assert pd.DataFrame(rows)[["ami", "ari"]].mean().tolist() == pytest.approx([0, 0], abs=1e-12)


def test_a_million_nodes_in_pairs_and_fours():
    n = 1_000_000
    result = agreement(np.arange(n) // 2, np.arange(n) // 4)
    by_chance = 3 / (n - 1)  # that a pair falls inside one four
    assert result["ami"] == pytest.approx((1 - by_chance) / (1.5 - by_chance), rel=1e-12)
    assert result["ari"] == pytest.approx((1 - by_chance) / (2 - by_chance), rel=1e-12)
    assert result["vi"] == pytest.approx(math.log(2))


def test_large_communities_do_not_overflow():
    nodes = np.arange(1_000_000)
    assert agreement(nodes % 2, nodes // 2 % 2)["ari"] == pytest.approx(-1 / (len(nodes) - 2))


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("aaaa", "bbbb", [np.nan, np.nan, np.nan, 0]),
        ("a", "b", [np.nan, np.nan, np.nan, 0]),
        ("abcd", "dcba", [1, np.nan, np.nan, 0]),
        ("aaaa", "aabb", [0, 0, 0, math.log(2)]),
        ("abcd", "aaaa", [0, 0, 0, math.log(4)]),
        ("abcd", "aabb", [2 / 3, 0, 0, math.log(2)]),
        ("aabbb", "bbaaa", [1, 1, 1, 0]),
    ],
)
def test_degenerate_cases(a, b, expected):
    assert agreement(list(a), list(b)).tolist() == pytest.approx([*expected, len(a)], nan_ok=True, abs=1e-15)


@pytest.mark.parametrize(
    "truth",
    [
        [{"a", "b"}, {"d", "e"}],
        {"e": "y", "a": "x", "d": "y", "b": "x"},
        pd.Series([1, 1, None, 2, 2, None], list("abcdef")),
        [1, 1, None, 2, 2, None],
    ],
)
def test_a_partial_truth_is_compared_on_the_shared_nodes(truth):
    g = parse(BARBELL).graph()
    p = tk.as_partition(HALVES, g)
    for result in (agreement(HALVES, truth, g), agreement(p, truth), agreement(truth, p)):
        assert result.to_dict() == {"nmi": 1, "ami": 1, "ari": 1, "vi": 0, "nodes": 4}


def test_labels_are_matched_as_they_are():
    p = {1: 0, "1": 1, (0, 1): 0, (1, 0): 1, "only here": 2}
    q = [[(1, 0), "1"], [(0, 1), 1], ["only there"]]
    assert agreement(p, q)[["ari", "nodes"]].tolist() == [1, 4]


@pytest.mark.parametrize(
    ("p", "q", "message"),
    [
        ({1: 0, 2: 1}, {"1": 0, "2": 1}, "share no node"),
        ([0, 1], [0, 1, 1], "2 entries for 3 nodes"),
        ([0, 1], {"a": 0, "b": 1}, "no labels to match by"),
        ("club", [0, 1], "needs its graph"),
        ([{1, 2}, {2}], [{1, 2}], "more than one community"),
        (3, [0], "cannot make a partition"),
        ([], [], "share no node"),
    ],
)
def test_bad_input(p, q, message):
    with pytest.raises(tk.ToolkitError, match=message):
        agreement(p, q)
