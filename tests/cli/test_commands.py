import io
import json
import logging
import os
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import BARBELL, HALVES, close
from toolkit.cli import main
from toolkit.cli.messages import notes_on_stderr
from toolkit.errors import Note


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{u},{v},{1 if u + v == 'cd' else 3}\n" for u, v in BARBELL.split())
    files = {
        "b.csv": "source,target,weight\n" + rows,
        "halves.csv": "node,community\na,x\nb,x\nc,x\nd,y\ne,y\nf,y\n",
        "one.tsv": "".join(f"{node}\t0\n" for node in "abcdef"),
        "some.tsv": "a\t0\nb\t0\nd\t1\ne\t1\n",
        "metrics.yml": "metrics:\n  Weak ties:\n    type: global community\n",
        "negative.csv": "source,target,weight\na,b,-1\n",
        "empty.gml": "graph [ ]",
        "one.gml": "graph [ node [ id 0 ] ]",
        "apart.gml": "graph [ node [ id 0 ] node [ id 1 ] ]",
        "broken.gml": "graph [ node [ id 0 ",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "latin.csv").write_text("source,target\nZoë,Al\n", encoding="cp1252")


@pytest.fixture
def run(capsys):
    def output(command):
        status = main(command.split() if isinstance(command, str) else [*map(str, command)])
        out, err = capsys.readouterr()
        assert status == 0, err
        return out

    return output


def table(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


def test_analyze_runs_on_karate_without_a_file(run):
    text = run("analyze")
    for part in ("34 nodes, 78 links", "leiden", "clpa", "Spanners by CD-SHA", "bridge", "constraint"):
        assert part in text
    assert list(json.loads(run("analyze --format json"))) == ["graph", "metrics", "spanners", "bridges"]


def test_analyze_names_the_papers_spanners(run, public):
    def spanners(name):
        return table(run(["analyze", public / "data" / name, "--format", "csv"])).index.tolist()

    assert spanners("dolphins.gml") == ["SN100", "TR99"]
    assert spanners("football.gml")[0] == "NotreDame"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("", 17 / 38), ("--weight", 17 / 38), ("--unweighted", 5 / 14), ("--directed --unweighted", 18 / 49)],
)
def test_metrics(run, flags, expected):
    scores = table(run(f"metrics b.csv --partition halves.csv --format csv {flags}"))
    assert scores.loc["modularity", "value"] == close(expected)


def test_metrics_of_several_partitions(run):
    rows = json.loads(run("metrics b.csv --partition halves.csv one.tsv --format json"))
    assert rows[2] == {"metric": "destiny_community_size", "halves.csv": 3, "one.tsv": None}
    assert table(run("metrics b.csv --partition halves.csv --per-community --format csv"))[
        "size"
    ].to_dict() == {"x": 3, "y": 3}


def test_relisons_config(run, tmp_path):
    assert "Weak ties" in run("metrics b.csv --partition halves.csv --config metrics.yml")
    run("metrics b.csv --partition halves.csv --config metrics.yml -o global.txt")
    assert (tmp_path / "global.txt").read_text() == "metric\tvalue\nWeak ties_halves.csv\t1.0\n"


@pytest.mark.parametrize("flags", ["", "--unweighted", "--directed --corrected"])
def test_an_engine_gives_the_same_metrics(run, flags):
    command = f"metrics b.csv --partition halves.csv --format csv {flags}"
    expected = table(run(command))["value"].to_dict()
    assert table(run(command + " --engine duckdb --memory-limit 1GB"))["value"].to_dict() == close(expected)


@pytest.mark.parametrize("flags", ["", "--detector clpa --vote plurality", "--engine leidenalg --seed 3"])
@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.txt"])
def test_what_detect_writes_is_a_partition_file(run, flags, name):
    run(f"detect b.csv -o {name} {flags}")
    assert tk.read_partition(name, tk.read("b.csv")).communities() == HALVES


def test_detect_can_write_the_graph(run):
    run("detect b.csv -o b.gexf")
    assert tk.as_partition("community", tk.read("b.gexf")).communities() == HALVES
    assert table(run("metrics b.gexf --partition community --format csv")).loc["weak_ties", "value"] == 1


def test_spanners(run):
    found = table(run("spanners b.csv --method cd_sha --partition halves.csv --format csv"))
    assert found["communities"].to_dict() == {"c": "x;y", "d": "x;y"}
    assert table(run("spanners b.csv --method articulation -k 1 --format csv"))["score"].to_dict() == {"c": 6}
    assert "liaison" in run("spanners b.csv --all-measures")
    assert (
        table(run("spanners b.csv --unweighted --method constraint --model ego --format csv")).loc[
            "a", "constraint"
        ]
        == 1.125
    )


@pytest.mark.parametrize(
    ("method", "detector"), [("bridge", "leiden"), ("cd_sha", "clpa"), ("liaison", "leiden")]
)
def test_naming_the_default_detector_changes_nothing(run, method, detector):
    tk.write(nx.ring_of_cliques(40, 5), "ring.csv")  # whose cliques Leiden merges
    command = f"spanners ring.csv --method {method} --format csv"
    assert run(command) == run(f"{command} --detector {detector}")
    expected = tk.spanners(tk.read("ring.csv"), method=method)["score"].to_dict()
    assert table(run(command))["score"].to_dict() == close(expected)


def test_people_with_no_group_are_left_out_with_a_count(capsys):
    assert main(["spanners", "b.csv", "--partition", "some.tsv", "--format", "csv"]) == 0
    out, err = capsys.readouterr()
    assert sorted(table(out).index) == list("abde")
    assert "Left out 2 nodes" in err


def test_groups(run):
    command = "groups b.csv --unweighted --partition halves.csv --permutations 50"
    assert table(run(command + " --format csv")).loc["ei_index", "observed"] == close((1 - 6) / 7)
    assert table(run(command + " --table mixing --format csv")).to_numpy().tolist() == [[3, 1], [1, 3]]
    assert list(json.loads(run(command + " --format json"))) == [
        "segregation",
        "groups",
        "mixing",
        "ratio",
        "brokerage",
    ]
    assert table(run(command + " --table links --format csv"))["crosses"].sum() == 1
    assert "gatekeeper" in run(command)


def test_effects(run, tmp_path):
    (tmp_path / "near.txt").write_text("a\td\t0.9\na\te\t0.5\nb\tc\t0.1\n")
    command = "effects b.csv near.txt --partition halves.csv --format csv"
    assert table(run(command))[["added", "weak_ties"]].to_numpy().tolist() == [[0, 1], [2, 3]]
    assert table(run(command + " -k 1 --config metrics.yml --plot e.png"))["Weak ties"].tolist() == [1, 2]
    assert (tmp_path / "e.png").read_bytes().startswith(b"\x89PNG")
    assert "weak_ties_std" in run("effects b.csv near.txt")


def test_track(run, tmp_path):
    later = [*BARBELL.split(), "xy", "yz", "zx"]
    rows = [f"{u},{v},{year}" for year, links in ((2020, BARBELL.split()), (2021, later)) for u, v in links]
    (tmp_path / "years.csv").write_text("\n".join(["source,target,year", *rows]))
    events = table(run("track years.csv --time year --format csv --plot flows.svg"))
    assert events["event"].to_dict() == {2021: "birth"}
    assert table(run("track years.csv --time year --table metrics --format csv"))[
        "n_communities"
    ].tolist() == [2, 3]
    assert "Events" in run("track years.csv --time year")
    assert json.loads(run("track years.csv --time year --format json"))["events"][0]["event"] == "birth"


def test_explore(run, tmp_path):
    run("explore b.csv --partition halves.csv")
    assert "<title>b.csv" in (tmp_path / "explore.html").read_text(encoding="utf-8")


def test_two_modes_can_be_projected(run, tmp_path):
    (tmp_path / "boards.csv").write_text("person,board\n1,1\n2,1\n2,2\n3,2\n")
    top = table(run("spanners boards.csv --two-mode --project 0 --method articulation --format csv"))
    assert top["score"].to_dict() == {"person:2": 1, "person:1": 0, "person:3": 0}


def test_a_truth_may_overlap(run, tmp_path):
    (tmp_path / "circles.cmty").write_text("a b c d\nc d e f\n")
    summary = table(run("compare b.csv --truth-cover circles.cmty --format csv"))
    assert summary.loc["leiden", "truth_f1"] == close(6 / 7)


def test_advice_names_flags_and_leaves_names_alone(capsys, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"source": ["a"], "target": ["b"]}).to_excel(
            book, sheet_name="Pass and weight", index=False
        )
    assert main(["analyze", "book.xlsx", "--sheet", "ties"]) == 2
    message = capsys.readouterr().err
    assert "'Pass and weight'" in message
    assert "--sheet" in message


def test_compare(run):
    result = json.loads(
        run("compare b.csv --detectors leiden,louvain --partition one.tsv --truth some.tsv --format json")
    )
    assert {row["detector"]: row["n_communities"] for row in result["summary"]} == {
        "leiden": 2,
        "louvain": 2,
        "one.tsv": 1,
    }
    assert len(table(run("compare b.csv --runs 3 --table runs --format csv"))) == 4


def test_plot(run, tmp_path):
    run("plot b.csv --partition halves.csv -o b.png")
    assert (tmp_path / "b.png").read_bytes().startswith(b"\x89PNG")


def test_the_largest_component_takes_its_part_of_a_partition_file(run, tmp_path):
    for name, more in (("b.csv", "y,z,1\n"), ("halves.csv", "y,w\nz,w\n")):
        (tmp_path / name).write_text((tmp_path / name).read_text() + more)
    scores = table(run("metrics b.csv --unweighted --partition halves.csv --largest-component --format csv"))[
        "value"
    ]
    assert scores[["n_communities", "modularity"]].tolist() == close([2, 5 / 14])


def test_a_table_fits_a_terminal(run, monkeypatch):
    wide = run("spanners b.csv --all-measures")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    narrow = run("spanners b.csv --all-measures")
    assert max(map(len, narrow.splitlines())) <= 60 < max(map(len, wide.splitlines()))
    assert set(narrow.split()) - {"\\"} == set(wide.split())  # a backslash says that columns go on below


def test_report(run, tmp_path):
    run("report b.csv -o page.html --title Barbell")
    assert "<title>Barbell" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", ["table", "csv", "json"])
@pytest.mark.parametrize("file", ["empty.gml", "one.gml", "apart.gml"])
@pytest.mark.parametrize("command", ["analyze", "detect", "metrics", "spanners", "compare"])
def test_degenerate_graphs(run, command, file, form):
    text = run([command, file, "--format", form])
    assert text.endswith("\n")
    if form == "json":
        json.loads(text, parse_constant=pytest.fail)


def test_names_stay_text(run, tmp_path):
    (tmp_path / "odd.csv").write_text("source,target\n=1+1,\x1b[31mred\n")
    assert "\x1b" not in run("detect odd.csv")
    assert "\n'=1+1," in run("detect odd.csv --format csv")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "required: COMMAND"),
        ("analyze missing.csv", "missing.csv"),
        ("analyze broken.gml", "broken.gml"),
        ("analyze .", "cannot read ."),
        ("analyze --weight b.csv", "put the file first"),
        ("analyze b.csv --alpha 2", "--alpha must be a number from 0 to 1"),
        ("analyze b.csv --weight km", "'km'"),
        ("analyze b.csv --table nodes", "choose from metrics, spanners, bridges"),
        ("analyze b.csv --colour", "see 'toolkit analyze --help'"),
        ("detect b.csv -o ./b.csv", "would replace the input b.csv"),
        ("metrics b.csv --partition one.tsv halves.csv -o halves.csv", "would replace the input halves.csv"),
        ("spanners b.csv -o top.xlsx", "cannot write a table as .xlsx"),
        ("plot b.csv -o picture.doc", "choose from .png, .pdf, .svg"),
        ("analyze latin.csv", "pass --encoding"),
        ("detect b.csv --vote balanced", "its options are"),
        ("detect b.csv --threads 0", "thread count"),
        ("detect b.csv -o nowhere/p.csv", "nowhere"),
        ("spanners b.csv -o b.nodes.csv", "b.csv's node table"),
        ("detect missing.csv -o nowhere/p.gml", "no folder nowhere"),
        ("track missing.csv --time t --plot nowhere/t.png", "no folder nowhere"),
        ("effects b.csv some.tsv -o some.tsv", "would replace the input some.tsv"),
        ("groups b.csv", "name the groups with --partition"),
        ("analyze negative.csv", "--unweighted"),
        ("metrics b.csv --partition some.tsv", "no community to 'c', 'f'"),
        ("metrics b.csv --engine duckdb", "needs --partition"),
        ("metrics b.csv --memory-limit 1GB", "no effect without --engine"),
        ("spanners b.csv --method best", "invalid choice"),
        ("spanners b.csv --partition halves.csv --vote auto", "--vote has no effect"),
        ("compare b.csv --detectors lieden", "did you mean 'leiden'"),
    ],
)
def test_bad_input_gets_one_line(capsys, command, message):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    (line,) = [line for line in err.splitlines() if not line.startswith("Compiling")]
    assert message in line
    assert not out


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "toolkit", "detect", "b.csv"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("engine", ["duckdb", "polars", "dask"])
@pytest.mark.parametrize("name", ["arcs.parquet", "arcs.csv"])
def test_an_engine_follows_the_files_own_direction(run, name, engine):
    tk.write(tk.read("b.csv", directed=True, weight=False), name)
    command = f"metrics {name} --partition halves.csv --engine {engine} --threads 1 --format csv"
    assert table(run(command)).loc["modularity", "value"] == close(18 / 49)
    assert table(run(command + " --undirected")).loc["modularity", "value"] == close(5 / 14)
    tk.set_threads(None)


def test_a_table_of_spanners_can_be_written_with_its_graph():
    g = tk.read("b.csv")
    tk.write(g, "b.graphml", node_data=tk.cd_sha(g))
    assert tk.read("b.graphml").node_data["communities"].dropna().to_dict() == {"c": "0;1", "d": "0;1"}


def told(capsys, command, status=0):
    assert main(command.split()) == status
    return capsys.readouterr().err


@pytest.mark.parametrize("teams", ["a,x b,x c,x d,y e,y", "a,x b,x c,x d,y e,y f, z,y"])
def test_the_advice_on_a_partition_of_other_nodes_works(capsys, run, tmp_path, teams):
    (tmp_path / "teams.csv").write_text("\n".join(["node,community", *teams.split()]))
    command = "metrics b.csv --unweighted --partition teams.csv --format csv"
    assert "pass --partial" in told(capsys, command, status=2)
    modularity = table(run(command + " --partial")).loc["modularity", "value"]
    assert modularity == close(4 / 5 - (7 / 10) ** 2 - (3 / 10) ** 2)


def test_advice_on_a_partition_file_names_its_own_flags(capsys, run, tmp_path):
    with pd.ExcelWriter(tmp_path / "teams.xlsx") as book:
        for name, teams in (("old", "xxxxxx"), ("new", "xxxyyy")):
            frame = pd.DataFrame({"node": list("abcdef"), "team": list(teams)})
            frame.to_excel(book, sheet_name=name, index=False)
    command = "metrics b.csv --partition teams.xlsx --format csv --partition-sheet"
    assert "--partition-sheet" in told(capsys, command + " other", status=2)
    assert table(run(command + " new")).loc["n_communities", "value"] == 2


def test_two_modes_get_communities_and_advice_that_works(capsys, run, tmp_path):
    (tmp_path / "boards.csv").write_text("person,board\n1,1\n2,1\n3,2\n4,2\n")
    assert table(run("analyze boards.csv --two-mode --table communities --format csv"))["size"].tolist() == [
        3,
        3,
    ]
    for command, status in {"analyze": 0, "plot": 0, "spanners": 2, "report": 2}.items():
        assert "pass --project 0 or --project 1" in told(capsys, f"{command} boards.csv --two-mode", status)
    assert "4 nodes, 2 links" in run("analyze boards.csv --project 0")
    assert "4 nodes, 0 links" in run("analyze boards.csv --project 0 --max-degree 1")


def test_a_note_is_told_once_and_advises_no_flag_that_the_command_lacks(capsys):
    with notes_on_stderr({"header"}):
        for option in ("{header}", "{header}", "{sample}"):
            logging.getLogger("toolkit").warning(Note("Guessed.", f"pass {option}"))
    assert capsys.readouterr().err == "Guessed; pass --header.\nGuessed.\n"
