import json
import math
from pathlib import Path

import pytest

import toolkit as tk
from tests.graphs import parse
from toolkit.io.relison import relison_metrics

REFERENCE = Path(__file__).parents[1] / "reference"
CASES = [json.loads(line) for line in (REFERENCE / "global_metrics.jsonl").read_text().splitlines()]
EVERYTHING = """\
metrics:
  Num. communities: &global
    type: global community
  Weak ties: *global
  Destiny community size: *global
  Modularity: *global
  Modularity complement: *global
  Complete size Gini: *global
  Community Size Gini: *global
  Inter-community degree Gini:
    <<: *global
    params:
      orientation: &ways {type: orientation, values: [IN,OUT,UND,MUTUAL]}
  Complete community degree Gini:
    type: global community
    params:
      orientation: *ways
      autoloops: &both {type: boolean, values: [true, false]}
  Inter-community edge Gini complement:
    type: global community
    params: {corrected: *both}
  Semi-complete community edge Gini complement: &loops
    type: global community
    params: {selfloops: *both, corrected: *both}
  Complete community edge Gini complement: *loops
"""
NAMES = {
    "n_communities": "Num. communities",
    "weak_ties": "Weak ties",
    "destiny_community_size": "Destiny community size",
    "normalized_modularity": "Modularity",
    "modularity_complement": "Modularity complement",
    "size_gini_complement": "Community Size Gini",
    "degree_gini_complement inter": "Inter-community degree Gini",
    "degree_gini_complement complete": "Complete community degree Gini",
    "edge_gini_complement inter": "Inter-community edge Gini complement",
    "edge_gini_complement semi_complete": "Semi-complete community edge Gini complement",
    "edge_gini_complement complete": "Complete community edge Gini complement",
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a configuration on two triangles of arcs, joined by 3→4, 4→3 and 1→5, with a loop at 6."""
    monkeypatch.chdir(tmp_path)
    arcs = ["12", "23", "31", "45", "56", "64", "34", "43", "15", "66"]
    Path("edges.txt").write_text("".join(f"{u}\t{v}\t2.0\n" for u, v in arcs))
    Path("halves.txt").write_text("".join(f"{node}\t{int(node > 3)}\n" for node in range(1, 7)))

    def with_config(text, partitions="halves.txt", edges="edges.txt", **options):
        Path("metrics.yml").write_bytes(text.encode())
        return relison_metrics(edges, partitions, "metrics.yml", **{"directed": True, **options})

    return with_config


def assert_matches(table, expected):
    values = table.set_index("metric")["value"]
    for row in (row for row in expected if row["metric"] != "modularity"):
        options = row["options"]
        name = NAMES[f"{row['metric']} {options.get('variant', '')}".strip()]
        if "orientation" in options:
            name += f"_{options['orientation'].upper()}"
        if options.get("variant", "inter") != "inter":
            name += f"_{'' if options['self_loops'] else 'no'}{'auto' if 'degree' in name else 'self'}loops"
        name += "_corrected" * options.get("corrected", False)
        assert values[name] == pytest.approx(math.nan if row["value"] is None else row["value"], nan_ok=True)
    assert values["Complete size Gini"] == pytest.approx(values["Community Size Gini"], nan_ok=True)
    assert len(values) == 29


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_global_metric_has_its_reference_value(run, case):
    links = [*zip(case["nodes"]), *map(tuple, case["edges"])]
    weighted = any(len(link) == 3 for link in links)
    table = run(EVERYTHING, {"p": case["membership"]}, links, directed=case["directed"], weight=weighted)
    assert_matches(table, case["expected"])


def test_relison_s_own_example(run, public):
    table = run(EVERYTHING, public / "data/twitter_partition.tsv", public / "data/twitter.txt.gz")
    assert_matches(table, map(json.loads, (REFERENCE / "twitter_metrics.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("weight", [1, 2])
def test_metrics_of_each_community(run, weight):
    ways = "{type: indiv. community, params: {orientation: {values: [IN, OUT, UND, MUTUAL]}}}"
    table = run(f"Degree: {ways}\nVolume: {ways}", weight=weight == 2)
    assert table["community"].tolist() == [0, 1] * 8
    assert (table["value"] / weight).groupby(table["metric"]).agg(list).to_dict() == {
        "Degree_IN": [1, 2],
        "Degree_OUT": [2, 1],
        "Degree_UND": [3, 3],
        "Degree_MUTUAL": [1, 1],
        "Volume_IN": [4, 6],
        "Volume_OUT": [5, 5],
        "Volume_UND": [9, 11],
        "Volume_MUTUAL": [1, 2],
    }


@pytest.mark.parametrize(("output", "summary"), [("out", "global.txt"), ("out/mine.tsv", "mine.tsv")])
def test_the_output_files(run, output, summary):
    run("Weak ties:\nDegree: {params: {orientation: IN}}", output=output)
    assert Path("out", summary).read_bytes() == (
        b"metric\tvalue\nWeak ties_halves.txt\t3.0\nAverage Degree_IN halves.txt\t1.5\n"
    )
    assert Path("out/indiv. community/Degree_IN_halves.txt").read_text() == "comm\tmetric\n0\t1.0\n1\t2.0\n"


@pytest.mark.parametrize(("weight", "printed"), [(0.00025, "2.5E-4"), (0.001, "0.001"), (1e7, "1.0E7")])
def test_numbers_are_written_as_java_does(run, weight, printed):
    partitions = {"two": ["=x", "y"], "one": [0, 0]}
    run(
        "Weak ties:\nModularity:\nSize:",
        partitions,
        [(0, 1, weight)],
        directed=False,
        weight=True,
        output=".",
    )
    rows = dict(line.split("\t") for line in Path("global.txt").read_text().splitlines())
    assert (rows["Weak ties_two"], rows["Modularity_two"], rows["Modularity_one"]) == (printed, "-1.0", "NaN")
    assert Path("indiv. community/Size_two").read_text() == "comm\tmetric\n'=x\t1.0\ny\t1.0\n"


def test_files_of_one_name_are_told_apart(run):
    for folder, last in (("leiden", 3), ("louvain", 1)):
        Path(folder).mkdir()
        Path(folder, "p.txt").write_text("".join(f"{node}\t{int(node > last)}\n" for node in range(1, 7)))
    table = run("Volume:", ["leiden/p.txt", Path("louvain/p.txt")])
    assert table.groupby("partition")["value"].min().to_dict() == {"leiden_p.txt": 9, "louvain_p.txt": 3}


def test_defaults_and_loose_spelling(run):
    text = (
        "\ufeffcomplete  community degree gini:\r\n  Type:\xa0Global Community\r\n"
        "Complete community edge Gini complement:\r\n  params: {corrected: 'TRUE'}\r\n"
        "Inter-community degree Gini:\r\n  params: {orientation: {values: [in, IN]}}\r\n"
    )
    table = run(text)
    assert table["metric"].tolist() == [
        "Complete community degree Gini_UND_autoloops",
        "Complete community edge Gini complement_selfloops",
        "Inter-community degree Gini_IN",
    ]
    assert table["value"][1] == pytest.approx(2 / 3)  # cells 1, 2, 3, 4: 1 − 10 / (3 · 10)


def test_metrics_of_other_types_are_named(run, caplog):
    table = run("Degree: {type: vertex, params: {x: 1}}\nWeak ties:\nDiameter: {type: graph}")
    assert table["metric"].tolist() == ["Weak ties"]
    assert table.attrs["skipped"] == ["Degree (vertex)", "Diameter (graph)"]
    assert "Degree (vertex), Diameter (graph)" in caplog.text


def bomb(form):
    return "a0: &a0 {x: 1}\n" + "".join(
        f"a{i}: &a{i} {form % ', '.join([f'*a{i - 1}'] * 9)}\n" for i in range(1, 12)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Week tie:", "did you mean 'Weak ties'"),
        ("Weak ties: {type: global}", "did you mean 'global community'"),
        ("Size: {type: global community}", "write type: indiv. community"),
        ("Weak ties: {param: {}}", "did you mean 'params'"),
        ("Weak ties: {params: {orientation: IN}}", "'orientation' in the params of 'Weak ties'; remove it"),
        ("Degree: {params: {orientation: {value: IN}}}", "did you mean 'values'"),
        ("Degree: {params: {orientation: {values: []}}}", "has no values"),
        ("Degree: {params: {orientation: BOTH}}", "choose from IN, OUT, UND, MUTUAL"),
        ("Diameter: {type: graph}", r"only 'Diameter \(graph\)'"),
        ("", "no metric"),
        ("- Weak ties", "name: "),
        ("Size:\nSize:", "has 'Size' twice"),
        ("metrics:\n\tSize:", "line 2.*not tabs"),
        ("Size: [", "line 1"),
        ("Size: 2020-13-45", "not valid YAML"),
        ("Size: \a", "not valid YAML"),
        ("Size: !!python/name:len", "could not determine a constructor"),
        ("Size: &a [*a]", "aliases"),
        pytest.param(bomb("[%s]"), "aliases", id="alias bomb"),
        pytest.param(bomb("{<<: [%s]}"), "aliases", id="merge bomb"),
        pytest.param("[" * 100_000, "nested more than", id="deep"),
        pytest.param("#" * 300_000, "at most", id="long"),
    ],
)
def test_a_bad_configuration_names_its_cause(run, text, message):
    with pytest.raises(tk.InputError, match=f"^metrics.yml: .*{message}") as caught:
        run(text, output="out")
    assert "\n" not in str(caught.value)
    assert not Path("out").exists()


@pytest.mark.parametrize("partitions", [[], {}, None, [0, 1], {"a": 0, "b": 1}])
def test_partitions_need_names(partitions):
    with pytest.raises(tk.InputTypeError, match="name: partition"):
        relison_metrics(parse("ab").graph(), partitions, {"Size": None})


def test_a_name_cannot_lead_out_of_the_folder(run):
    with pytest.raises(tk.InputError, match="slash"):
        run("Size:", {"/../../p": "halves.txt"}, output="out")
