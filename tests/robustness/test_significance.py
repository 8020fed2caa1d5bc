import random
from collections import Counter
from itertools import combinations, permutations

import igraph
import numpy as np
import pytest
from scipy.stats import chisquare

import toolkit as tk
from tests.graphs import BARBELL, HALVES, Case, parse, random_case
from toolkit.robustness.significance import modularity_test, rewired


def pairs(links):
    return list(zip(links.sources.tolist(), links.targets.tolist(), strict=True))


def degrees(ends, directed):
    leaving, entering = Counter(u for u, _ in ends), Counter(v for _, v in ends)
    return (leaving, entering) if directed else leaving + entering


@pytest.mark.parametrize("seed", range(32))
def test_rewiring_keeps_degrees_loops_and_weights(seed):
    links = random_case(seed, most=40).graph().links
    other = rewired(links, np.random.default_rng(seed), 10)
    assert degrees(pairs(other), links.directed) == degrees(pairs(links), links.directed)
    assert len(set(pairs(other))) == len(links)
    assert [u for u, v in pairs(other) if u == v] == [u for u, v in pairs(links) if u == v]
    if links.weights is not None:
        assert sorted(other.weights) == sorted(links.weights)
    if links.directed:
        np.testing.assert_allclose(other.degrees[0], links.degrees[0])


@pytest.mark.parametrize(("text", "directed"), [("ab ac ad bc de ef", False), ("ab ac bc cd de", True)])
def test_every_graph_with_those_degrees_is_equally_likely(text, directed):
    links, rng = parse(text, directed).graph().links, np.random.default_rng(0)
    possible = (permutations if directed else combinations)(range(links.n), 2)
    wanted = degrees(pairs(links), directed)
    graphs = {ends for ends in combinations(possible, len(links)) if degrees(ends, directed) == wanted}
    seen = Counter(tuple(pairs(rewired(links, rng, 10))) for _ in range(3000))
    assert set(seen) == graphs
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_karate_stands_out():
    g = igraph.Graph.Famous("Zachary")
    test = modularity_test(g, rewirings=49, seed=2)
    assert test.partition == tk.leiden(g, seed=2)
    assert test.observed == pytest.approx(g.modularity(test.partition.codes.tolist()))
    assert test.null.min() > 0.2  # the old partition would score near 0
    assert test.p_value == 1 / 50
    assert test.z_score == pytest.approx((test.observed - np.mean(test.null)) / np.std(test.null, ddof=1))
    assert "the least that" in repr(test)


def test_a_random_graph_scores_well_but_does_not_stand_out():
    rng = random.Random(0)
    rows = [(u, v, 1) for u, v in combinations(range(150), 2) if rng.random() < 0.025]
    test = modularity_test(Case(list(range(150)), rows).graph(), rewirings=40)
    assert test.observed > 0.45
    assert abs(test.z_score) < 3


@pytest.mark.parametrize("seed", range(4))
def test_only_the_seed_matters(build, seed):
    case = random_case(seed + 8, most=40)
    first, second = (modularity_test(g, rewirings=4) for g in (case.graph(), build(case.shuffled(1))))
    np.testing.assert_allclose(first.null, second.null)
    assert not np.allclose(first.null, modularity_test(case.graph(), rewirings=4, seed=1).null)


def test_graphs_that_cannot_be_rewired():
    for text in ("ab ac ad", "ab", "ab ac ad bc bd cd"):
        test = modularity_test(parse(text).graph(), rewirings=5)
        assert test.p_value == 1
        assert np.isnan(test.z_score)
    assert np.isnan(modularity_test(parse("a b").graph(), rewirings=2).p_value)


def test_a_fixed_partition_is_scored_on_every_rewiring():
    test = modularity_test(parse(BARBELL + " ax").graph(), HALVES, rewirings=400)
    assert (test.observed, test.left_out) == (pytest.approx(5 / 14), 1)
    assert test.partition.communities() == HALVES
    wanted = degrees(pairs(parse(BARBELL).graph().links), False)
    graphs = [ends for ends in combinations(combinations(range(6), 2), 7) if degrees(ends, False) == wanted]
    scores = [sum(u // 3 == v // 3 for u, v in ends) / 7 - 1 / 2 for ends in graphs]
    assert set(test.null.round(9)) == set(np.round(scores, 9))
    assert test.null.mean() == pytest.approx(np.mean(scores), abs=0.03)
    assert "stayed fixed" in repr(test)


def test_an_attribute_names_a_fixed_partition():
    test = modularity_test(tk.datasets.karate(), "club", rewirings=19)
    assert (test.detector, test.p_value) == ("club", 0.05)


def test_collisions_in_the_hash_leave_a_dense_graph_well_mixed():
    rows = [(u, v, 1) for u, v in combinations(range(400), 2) if u // 100 == v // 100]
    other = rewired(Case(list(range(400)), rows).graph().links, np.random.default_rng(0), 10)
    assert len(other) == len(rows)
    assert np.mean(other.sources // 100 == other.targets // 100) == pytest.approx(99 / 399, abs=0.01)


def test_folding_is_noted():
    assert "folded" in modularity_test(parse(BARBELL, True).graph(), "clpa", 2)._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rewirings": 1}, "rewirings must be"),
        ({"swaps_per_link": 0}, "swaps_per_link must be"),
        ({"detector": "lieden"}, "did you mean"),
        ({"detector": HALVES, "resolution": 2}, "takes no options"),
        ({"seed": 0.5}, "seed must be"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        modularity_test(parse(BARBELL).graph(), **options)
