import pickle
import statistics
from functools import partial
from itertools import combinations

import igraph
import numpy as np
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse, random_case, random_communities
from toolkit.compare.agreement import agreement
from toolkit.compare.detectors import compare_detectors
from toolkit.detectors.catalogue import detect

KARATE = igraph.Graph.Famous("Zachary")


def broken(graph, *, seed):
    raise RuntimeError("out of\nluck")


@pytest.mark.parametrize("seed", range(8))
def test_a_fixed_partition_gets_the_numbers_of_global_metrics(seed):
    case = random_case(seed)
    g, p = case.graph(), random_communities(case, seed)
    expected = tk.global_metrics(g, p)
    row = compare_detectors(g, {"mine": p}).summary.loc["mine"]
    np.testing.assert_array_equal(row[expected.index].astype(float), expected)
    assert row["disconnected"] == (~tk.community_table(g, p)["connected"]).sum()
    assert row[["seconds", "stability"]].isna().all()


def test_the_summary_follows_from_the_runs():
    c = compare_detectors(KARATE, ["label_propagation", "clpa"], runs=6, seed=10)
    runs = [detect(KARATE, "label_propagation", seed=seed) for seed in range(10, 16)]
    scores = [KARATE.modularity(p.codes.tolist()) for p in runs]
    assert c.runs["detector"].tolist() == ["label_propagation"] * 6 + ["clpa"]
    assert c.runs["seed"].tolist() == [*range(10, 16), 10]
    assert c.runs["modularity"][:6].tolist() == pytest.approx(scores)
    assert c.summary["modularity"].iloc[0] == pytest.approx(np.mean(scores))
    assert c.summary["runs"].tolist() == [6, 1]

    def ami(p, q):
        return 1 if p == q else agreement(p, q)["ami"]

    stability = np.mean([ami(p, q) for p, q in combinations(runs, 2)])
    assert stability < 1
    assert c.summary["stability"].tolist() == pytest.approx([stability, 1])
    assert c.partitions["label_propagation"] == max(runs, key=lambda p: sum(ami(p, q) for q in runs))


def test_one_run_says_nothing_of_stability():
    assert np.isnan(compare_detectors(KARATE, "leiden", runs=1).summary.loc["leiden", "stability"])


def test_agreement_with_a_partial_truth(build):
    split = [set("abef"), set("cd")]
    c = compare_detectors(
        build(BARBELL), {"leiden": "leiden", "split": split}, truth=[{"a", "b"}, {"d", "e"}]
    )
    assert c.agreement.columns.tolist() == ["first", "second", "nmi", "ami", "ari", "vi", "nodes"]
    pairs = [["leiden", "split", 6], ["leiden", "truth", 4], ["split", "truth", 4]]
    assert c.agreement[["first", "second", "nodes"]].to_numpy().tolist() == pairs
    assert c.agreement["ari"].tolist() == pytest.approx([-8 / 37, 1, 0])
    assert c.summary["truth_ari"].tolist() == [1, 0]
    assert c.summary["disconnected"].tolist() == [0, 1]
    assert "4 of 6 nodes" in repr(c)


def test_a_failure_stays_in_its_row():
    def flaky(graph, *, seed):
        return HALVES if seed else None

    c = compare_detectors(parse(BARBELL).graph(), [broken, flaky, "leiden"], runs=3)
    assert c.summary["runs"].tolist() == [0, 2, 3]
    assert c.summary.loc["broken", "error"] == "RuntimeError: out of luck"
    assert c.summary["modularity"].tolist() == pytest.approx([np.nan, 5 / 14, 5 / 14], nan_ok=True)
    assert c.runs["error"].notna().tolist() == [True] * 4 + [False] * 5
    assert list(c.partitions) == ["flaky", "leiden"]
    assert "broken failed: RuntimeError" in repr(c)


def test_tables_keep_their_columns_when_everything_fails():
    failed, fine = (compare_detectors(KARATE, x, truth=[0, 1] * 17) for x in (broken, "leiden"))
    pd.testing.assert_series_equal(failed.summary.dtypes, fine.summary.dtypes)
    assert failed.agreement.columns.equals(fine.agreement.columns)


def test_folding_is_noted_and_scores_keep_direction():
    summary = compare_detectors(parse(BARBELL, directed=True).graph(), ["leiden", "louvain", tk.clpa]).summary
    assert summary["note"].str.contains("folded", na=False).tolist() == [False, True, True]
    assert summary["modularity"].tolist() == pytest.approx([18 / 49] * 3)
    assert summary["runs"].tolist() == [5, 5, 1]


def test_a_mixed_list_gets_distinct_names():
    g = KARATE.copy()
    g.vs["side"] = [0, 1] * 17
    entrants = [
        "leiden",
        tk.leiden(g),
        partial(tk.leiden, resolution=2),
        "side",
        [0] * 34,
        lambda g, seed: "side",
    ]
    names = ["leiden", "leiden #2", "leiden(resolution=2)", "side", "given", "lambda"]
    summary = compare_detectors(g, entrants, runs=1).summary
    assert summary.index.tolist() == names
    assert summary["error"].isna().all()


def test_the_graph_is_converted_once():
    seen = []
    compare_detectors(KARATE, lambda graph, seed: seen.append(graph) or [0] * 34, runs=3)
    assert seen[0] is seen[1] is seen[2]


@pytest.mark.parametrize("seed", range(4))
def test_backend_and_order_play_no_part(build, seed):
    case = random_case(seed, most=30)
    first, second = (compare_detectors(g, runs=3) for g in (case.graph(), build(case.shuffled(1))))
    pd.testing.assert_frame_equal(
        first.summary.drop(columns="seconds"), second.summary.drop(columns="seconds")
    )
    assert first.partitions == second.partitions


@pytest.mark.parametrize("text", ["", "a", "a b", "aa"])
def test_graphs_with_nothing_to_find(text):
    c = compare_detectors(parse(text).graph())
    assert c.summary["n_communities"].tolist() == [len(text.split())] * 2
    assert c.summary["stability"].tolist() == [1, 1]


def test_names_stay_text_and_results_pickle():
    c = compare_detectors(KARATE, {"<b>": "leiden", "<script>": broken}, runs=1)
    html = pickle.loads(pickle.dumps(c))._repr_html_()
    assert "<b>" not in html
    assert "<script>" not in html
    assert "&lt;b&gt;" in html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"detectors": ["lieden"]}, "did you mean 'leiden'"),
        ({"detectors": [{0: 1}]}, "gives no community"),
        ({"runs": 0}, "runs must be"),
        ({"seed": None}, "seed must be"),
        ({"truth": {}}, "no node a community"),
        ({"truth": {"x": 1}}, "not in the graph"),
    ],
)
def test_bad_input_is_refused_before_any_work(options, message):
    calls = []
    detectors = [lambda graph, seed: calls.append(seed), *options.get("detectors", [])]
    with pytest.raises(tk.ToolkitError, match=message):
        compare_detectors(KARATE, **options | {"detectors": detectors})
    assert not calls


@pytest.mark.parametrize(
    ("detectors", "message"), [([], "no detector"), (None, "list or a dict"), ({"truth": "clpa"}, "is taken")]
)
def test_bad_line_ups(detectors, message):
    with pytest.raises(tk.ToolkitError, match=message):
        compare_detectors(KARATE, detectors, truth=[0] * 34)


def test_the_summary_has_each_score_s_deviation():
    c = compare_detectors(KARATE, ["label_propagation", "clpa"], runs=6, truth=[0, 1] * 17)
    for name in "modularity", "n_communities", "truth_ami":
        assert c.summary[f"{name}_std"].iloc[0] == pytest.approx(statistics.stdev(c.runs[name][:6]))
        assert np.isnan(c.summary[f"{name}_std"].iloc[1])


def test_a_cover_as_the_truth():
    g = parse(BARBELL).graph()
    truth = tk.as_cover([set("abcd"), set("def")], g)
    c = compare_detectors(g, "leiden", truth=truth)
    expected = agreement(HALVES, truth, g)
    for name in "onmi", "omega", "f1":
        assert c.summary.loc["leiden", f"truth_{name}"] == pytest.approx(expected[name])
        assert c.agreement[name].tolist() == pytest.approx([expected[name]])
    assert c.summary.loc["leiden", "truth_f1"] == pytest.approx((6 / 7 + 1) / 2)
    assert "truth_onmi" in repr(c)


def test_covers_join_on_measures_that_all_entrants_share():
    g = parse(BARBELL).graph()
    wide, torn = (tk.as_cover(groups, g) for groups in ([set("abcd"), set("def")], [set("abf"), set("bc")]))
    entrants = {"leiden": "leiden", "wide": lambda g, seed: wide, "torn": torn}
    c = compare_detectors(g, entrants, runs=2, truth=HALVES)
    assert c.summary["error"].isna().all()
    assert c.summary["truth_f1"].tolist()[:2] == pytest.approx([1, 13 / 14])
    assert c.summary[["modularity", "truth_ami"]].notna().all(axis=1).tolist() == [True, False, False]
    assert c.summary[["n_communities", "disconnected"]].to_numpy().tolist() == [[2, 0], [2, 0], [2, 1]]
    assert c.summary.loc["wide", "stability"] == 1
    assert c.partitions["wide"] == wide
