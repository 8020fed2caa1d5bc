import math
import random
from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import pytest

import toolkit as tk
from tests.builders import library
from tests.graphs import BARBELL, HALVES, close, parse


def by_definition(first, second):
    nodes = set().union(*first) & set().union(*second)
    first, second = ([group & nodes for group in cover if group & nodes] for cover in (first, second))
    n, sides = len(nodes), [(first, second), (second, first)]

    def h(*counts):
        return -sum(count / n * math.log2(count / n) for count in counts if count)

    def entropy(x):
        return h(len(x), n - len(x))

    def given(x, y):
        alike, unlike = h(len(x & y), n - len(x | y)), h(len(x - y), len(y - x))
        return alike + unlike - entropy(y) if alike >= unlike else entropy(x)

    information = sum(entropy(x) - min(given(x, y) for y in ys) for xs, ys in sides for x in xs) / 2
    largest = max(sum(map(entropy, first)), sum(map(entropy, second)))
    a, b = ([sum({u, v} <= x for x in cover) for u, v in combinations(nodes, 2)] for cover in (first, second))
    observed = sum(x == y for x, y in zip(a, b, strict=True)) / len(a)
    expected = sum(count * b.count(shared) for shared, count in Counter(a).items()) / len(a) ** 2
    best = [[max(2 * len(x & y) / (len(x) + len(y)) for y in ys) for x in xs] for xs, ys in sides]
    return {
        "onmi": information / largest if largest else math.nan,
        "omega": (observed - expected) / (1 - expected) if expected < 1 else math.nan,
        "f1": sum(sum(scores) / len(scores) for scores in best) / 2,
        "nodes": n,
    }


def random_cover(rng, n):
    sizes = [n * 2 // 3, *rng.choices([1, 1, 2, 5, n // 3, n - 2], k=rng.randint(0, 8))]
    return [set(rng.sample(range(n), size)) for size in sizes]


@pytest.mark.parametrize("seed", range(60))
def test_the_measures_equal_their_definitions(seed):
    rng = random.Random(seed)
    n = rng.choice([9, 20, 70])
    first, second = random_cover(rng, n), random_cover(rng, n)
    expected = close(by_definition(first, second))
    assert tk.agreement(tk.as_cover(first), second).to_dict() == expected
    assert tk.agreement(second, tk.as_cover(first), {node: [] for node in range(n)}).to_dict() == expected


def test_a_disjoint_community_can_be_the_most_telling():
    first, second = [{0}, set(range(100))], [set(range(1, 90)), set(range(100))]
    expected = by_definition(first, second)
    assert expected["onmi"] > 0
    assert tk.agreement(tk.as_cover(first), second).to_dict() == close(expected)


def test_omega_of_partitions_is_the_adjusted_rand_index_however_many_pairs():
    nodes = {node: [] for node in range(100_000)}
    g = tk.as_graph(nodes)
    p, q = [node % 3 for node in nodes], [node % 6 // 2 + node // 90_000 for node in nodes]
    assert tk.agreement(tk.as_cover(p, g), q, g)["omega"] == close(tk.agreement(p, q)["ari"])


def test_cdlib_s_results_are_covers_only_if_they_overlap():
    g = parse(BARBELL).graph()
    overlapping = SimpleNamespace(communities=[list("abcd"), list("def")], overlap=False)
    assert tk.agreement(overlapping, overlapping).to_dict() == close(
        {"onmi": 1, "omega": 1, "f1": 1, "nodes": 6}
    )
    assert tk.agreement(SimpleNamespace(communities=HALVES, overlap=False), HALVES, g)["nmi"] == close(1)
    assert tk.agreement(tk.as_partition(HALVES, g), tk.as_cover(HALVES))["omega"] == 1
    with pytest.raises(tk.InputError, match="share no node"):
        tk.agreement(overlapping, [{1, 2}])


def test_onmi_and_omega_equal_cdlib_s():
    """The values are cdlib 0.4.1's `overlapping_normalized_mutual_information_MGH` and `omega`."""
    first = [
        [1, 4, 5, 7, 13, 24, 27, 30, 38],
        [3, 9, 10, 12, 14, 15, 26, 32, 39],
        [8, 16, 17, 18, 19, 20, 22, 36],
        [0, 2, 11, 15, 21, 24, 25, 26, 28, 29, 34],
        [0, 5, 6, 12, 17, 21, 23, *range(31, 40)],
    ]
    second = [
        [0, 1, 3, 4, 5, 6, 7, 10, 12, 25, 26, 38],
        [2, 8, 9, 10, 11, 13, 14, 15, 20, 22, 30, 32, 33],
        [12, 16, 17, 18, 19, 20, 21, 28],
        [0, 22, 24, 25, 26, 27, 28, 29, 31],
        [2, 13, 21, 23, *range(32, 40)],
    ]
    scores = tk.agreement(tk.as_cover(first), second)
    assert [scores["onmi"], scores["omega"]] == close([0.16344288232620577, 0.16894934435257733])


def test_f1_equals_networkit_s():
    nk, rng = library("networkit"), random.Random(0)
    covers = [[*random_cover(rng, 40), set(range(25)), set(range(20, 40))] for _ in range(2)]
    theirs = [nk.Cover(40) for _ in covers]
    for groups, cover in zip(covers, theirs, strict=True):
        cover.setUpperBound(len(groups))
        for code, group in enumerate(groups):
            for node in group:
                cover.addToSubset(code, node)
    graph = nk.Graph(40)
    means = [
        nk.community.CoverF1Similarity(graph, *pair).run().getUnweightedAverage()
        for pair in (theirs, theirs[::-1])
    ]
    assert tk.agreement(*map(tk.as_cover, covers))["f1"] == close(sum(means) / 2)
