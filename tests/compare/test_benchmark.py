import numpy as np
import pytest

import toolkit as tk
from toolkit.compare.lfr import lfr

networkit = pytest.importorskip("networkit")


@pytest.mark.parametrize("mixing", [0, 0.1, 0.5, 0.9])
def test_a_graph_has_the_settings_asked_for(mixing):
    g = lfr(1200, mixing, mean_degree=12, max_degree=30, min_size=25, max_size=60)
    sources, targets, _ = g.edge_arrays()
    truth, degrees = g.node_data["community"].to_numpy(), np.bincount(np.r_[sources, targets])
    assert g.nodes.tolist() == list(range(1200))
    assert np.mean(truth[sources] != truth[targets]) == pytest.approx(mixing, abs=0.01)
    assert degrees.mean() == pytest.approx(12, abs=1)
    assert degrees.max() <= 30
    assert 25 <= np.bincount(truth).min() <= np.bincount(truth).max() <= 60


@pytest.mark.parametrize("n", [50, 100, 250])
def test_the_defaults_suit_small_graphs(n):
    assert {lfr(n, mixing, seed).n_nodes for mixing in (0.1, 0.8) for seed in range(5)} == {n}


def test_a_seed_fixes_the_graph_and_networkit_keeps_its_threads():
    usual, graphs = networkit.getMaxNumberOfThreads(), []
    for threads in 1, 3:
        networkit.setNumberOfThreads(threads)
        graphs.append(lfr(seed=4))
        assert networkit.getMaxNumberOfThreads() == threads
    networkit.setNumberOfThreads(usual)
    assert graphs[0] == graphs[1] != lfr(seed=5)
    assert graphs[0].node_data.equals(graphs[1].node_data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mixing": 1.5}, "mixing must be"),
        ({"n": 50, "mixing": 0.01, "seed": 6}, "too few links"),
        ({"n": 5}, "n must be"),
        ({"mean_degree": 60}, "cannot pass max_degree"),
        ({"mean_degree": 1}, "have a mean of"),
        ({"max_size": 22}, "do not fit"),
    ],
)
def test_impossible_settings(options, message):
    with pytest.raises(tk.InputError, match=message):
        lfr(**options)


def test_a_row_can_be_repeated_by_hand():
    table = tk.benchmark(iter(["louvain", "leiden"]), mixing=[0.6, 0.1], graphs=2, seed=3, n=300)
    keys = [[name, mixing, i] for name in ("louvain", "leiden") for mixing in (0.1, 0.6) for i in (0, 1)]
    assert table[["detector", "mixing", "graph"]].to_numpy().tolist() == keys
    for row in table.itertuples():
        g = lfr(300, row.mixing, 3 + row.graph)
        p = tk.detect(g, row.detector, seed=3 + row.graph)
        assert [row.nmi, row.ami, row.ari, row.vi] == pytest.approx(
            tk.agreement(p, "community", g).tolist()[:4]
        )
        assert (row.n_communities, row.true_communities) == (
            p.n_communities,
            g.node_data["community"].nunique(),
        )


def test_a_failure_stays_in_its_rows(caplog):
    table = tk.benchmark({"broken": lambda g, seed: 1 / 0, "leiden": "leiden"}, 0.1, graphs=2, n=100)
    assert table["error"].notna().tolist() == table["ami"].isna().tolist() == [True, True, False, False]
    assert caplog.text.count("broken failed: ZeroDivisionError") == 1


def test_a_fixed_partition_is_refused():
    with pytest.raises(tk.InputTypeError, match="no fixed partition"):
        tk.benchmark([[0] * 100], n=100)
