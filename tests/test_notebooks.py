"""The notebooks run, their saved output is clean, and what their prose says still holds."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"

# Run after each notebook's last cell. If one fails, run the notebook again and rewrite its prose.
CLAIMS = {
    "1_tour": """
table = tk.community_table(g, p)
assert sorted(p[x] for x in "Valjean Enjolras Thenardier Fantine Myriel Judge".split()) == [*table.index]
assert (table["conductance"].idxmax(), round(table["conductance"].max(), 1)) == (p["Valjean"], 0.3)
assert (round(test.observed, 3), test.p_value) == (0.567, 1 / 101)
assert abs(test.null.mean() - 0.43) < 0.01
assert brokers.index[:5].tolist() == ["Valjean", "Marius", "Thenardier", "Javert", "Enjolras"]
assert brokers["strength"].idxmax() == brokers["path_count"].idxmax() == "Valjean"
assert brokers.query("n_communities == 6").index.tolist() == ["Valjean"]
assert brokers.loc[["Enjolras", "Javert"], "strength"].tolist() == [91, 47]
assert round(brokers.loc["Enjolras", "outside_share"], 1) == 0.2
assert set(stability.query("stability == 1").index) == {"Marius", "Valjean"}
assert tk.read(output / "lesmis.gexf").node_data["bridge"].idxmax() == "Valjean"
""",
    "2_backends": """
assert all(answer == analyse(stored) for answer in answers.values())
assert set(analyse(stored)["top brokers"][:2]) == {0, 33}
assert len(theirs) > len(ours) == 1
""",
    "3_detectors": """
assert c.partitions["infomap"] == c.partitions["clpa"] == truth
lumpers = c.summary.loc[["leiden", "louvain"]]
assert set(c.summary["modularity"].nlargest(2).index) == set(lumpers.index)
assert lumpers["n_communities"].max() < 11
assert c.summary.loc["fast_greedy", "truth_ami"] < lumpers["truth_ami"].min()
assert 1.5 <= sweep.table["truth_ami"].idxmax() <= 2 and sweep.table["truth_ami"].max() < 0.99
assert 1.3 < sweep.table.loc[2, "n_communities"] / sweep.table.loc[0.7, "n_communities"] < 1.9
assert table.loc["modularity"].idxmax() == "leiden" and (table.loc["modularity"].iloc[2:].abs() < 0.01).all()
assert table.loc["weak_ties"].idxmin() == "one node apart"
ginis = table.filter(like="gini", axis=0)
assert (ginis["random halves"] == ginis.max(axis=1)).all()
ami = curves.pivot_table("ami", "mixing", "detector")
assert ami.loc[:0.5, ["leiden", "infomap"]].min(axis=None) > max(0.97, ami.loc[0.5, "clpa"])
assert ami.loc[0.8].max() < 0.15 and ami.loc[0.6, "label_propagation"] < ami.loc[0.6, "infomap"]
assert ami.loc[0.8, ["infomap", "label_propagation"]].abs().max() < 1e-9
assert set(against_clubs.summary[["truth_onmi", "truth_omega", "truth_f1"]].idxmax()) == {"overlapping"}
assert sum(cover.shared < 100) >= 90
""",
    "4_structural_holes": """
assert (dolphin_spanners.index.tolist(), pods.n_communities) == (["SN100", "TR99"], 5)
assert (football_spanners.index[0], leagues.n_communities) == ("NotreDame", 8)
assert "cd_sha" not in best.to_numpy() and set(best["football"]) == {"path_count"}
for scores in (on_dolphins, on_football):
    low = scores[["constraint", "clustering"]]
    assert ((low.loc["path_count"] < low.loc["cd_sha"]) & (low.loc["cd_sha"] < low.loc["pagerank"])).all()
    assert scores.loc["cd_sha", "efficiency"] > scores.loc["pagerank", "efficiency"]
assert c.summary["modularity"].idxmin() == "plain LPA" and c.summary["truth_ami"].idxmin() == "C-LPA"
assert recovered["planted brokers found"].sum() == recovered.loc["bridge", "planted brokers found"] >= 34
assert recovered.loc["cd_sha", "median degree"] == 2
left = curves.groupby("method")["weak_ties"].min()
assert left[["path_count", "two_step", "pagerank"]].max() < left["bridge"]
""",
    "5_change": """
sets = changes.drop("before")
assert sets["weak_ties"].idxmin() == sets["modularity"].idxmax() == "Jaccard"
assert set(sets["weak_ties"].nlargest(2).index) == {"popularity", "random"}
assert abs(sets.loc["popularity", "weak_ties"] / sets.loc["random", "weak_ties"] - 1) < 0.1
evenness = sets["edge_gini_complement_inter"]
assert evenness["random"] > 2 * evenness["popularity"] > 0
happened = [(time.month, event) for time, event in zip(t.events["time"], t.events["event"])]
assert happened == [(4, "merge"), (7, "birth"), (9, "split"), (11, "death")]
assert sorted(t.bridge.loc["Ada"].nlargest(4).index.month) == [5, 6, 7, 8]
""",
}


def load(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


def test_every_notebook_has_claims():
    assert sorted(path.stem for path in FOLDER.glob("*.ipynb")) == list(CLAIMS)


@pytest.mark.parametrize("name", CLAIMS)
def test_it_was_saved_after_one_clean_run(name):
    notebook = load(name)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in outputs)
    text = "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)
    assert not re.search(r"(?<!\w)/\w+/|[A-Z]:\\", text), "a path of the machine that ran it"


@pytest.mark.parametrize("name", CLAIMS)
def test_it_runs_and_its_prose_holds(name, tmp_path, request, monkeypatch):
    if name == "4_structural_holes":
        monkeypatch.setenv("TOOLKIT_DATA", str(request.getfixturevalue("public")))
    else:
        monkeypatch.delenv("TOOLKIT_DATA", raising=False)
    monkeypatch.setenv("TOOLKIT_DATA_URL", tmp_path.as_uri())  # an empty mirror, so nothing is downloaded
    monkeypatch.setenv("TOOLKIT_CACHE", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = load(name)
    pictures = str(notebook).count("'image/png'")
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[name]))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert str(notebook).count("'image/png'") == pictures


def test_a_progress_bar_shows_in_a_cell_and_leaves_nothing():
    code = """
import time
from toolkit._util.progress import with_progress
for step in with_progress(range(8), "Working"):
    time.sleep(0.25)
"""
    cells = [nbformat.v4.new_code_cell(code)]
    client = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120)
    seen, process = [], client.process_message
    client.process_message = lambda message, *rest: (
        seen.append(str(message["content"])) or process(message, *rest)
    )
    (output,) = client.execute().cells[0].outputs
    assert any("Working" in message and "/8" in message for message in seen)
    assert output.data == {}
