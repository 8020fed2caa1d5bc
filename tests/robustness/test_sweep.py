import igraph
import numpy as np
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, parse
from toolkit.robustness.sweep import resolution_sweep


@pytest.mark.parametrize("detector", ["leiden", "louvain", tk.leiden])
def test_the_scales_of_two_triangles(build, detector):
    sweep = resolution_sweep(build(BARBELL), [10, 0.1, 1, 0.5, 1.0], detector, truth=HALVES)
    table = sweep.table
    assert table.index.tolist() == list(sweep.partitions) == [0.1, 0.5, 1, 10]
    assert table["n_communities"].tolist() == [1, 2, 2, 6]
    assert table["modularity"].tolist() == pytest.approx([0, 5 / 14, 5 / 14, -34 / 196])
    assert table["quality"].tolist() == pytest.approx([0.9, 6 / 7 - 1 / 4, 5 / 14, -340 / 196])
    assert table["ami_previous"].tolist() == pytest.approx([np.nan, 0, 1, 0], nan_ok=True)
    assert table["truth_ari"].tolist() == [0, 1, 1, 0]
    assert sweep.partitions[1].communities() == HALVES


def test_seeds_and_options_reach_the_detector():
    g = igraph.Graph.Famous("Zachary")
    sweep = resolution_sweep(g, np.array([0.2, 0.4]), runs=1, seed=4, objective="cpm")
    assert sweep.partitions == {r: tk.leiden(g, r, seed=4, objective="cpm") for r in (0.2, 0.4)}


def test_the_default_range_and_its_summary():
    sweep = resolution_sweep(parse(BARBELL, directed=True).graph(), detector="louvain")
    assert {0.1, 1, 10} < set(sweep.table.index)
    for text in (repr(sweep), sweep._repr_html_()):
        assert "louvain at 13 resolutions" in text
        assert "folded" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resolutions": []}, "empty"),
        ({"resolutions": 2}, "list of numbers"),
        ({"resolutions": [1, np.nan]}, "a resolution must be"),
        ({"resolution": 2}, "as `resolutions`"),
        ({"detector": "clpa"}, "cannot call clpa.*resolution"),
        ({"runs": 0}, "runs must be"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(tk.ToolkitError, match=message):
        resolution_sweep(parse(BARBELL).graph(), **options)
