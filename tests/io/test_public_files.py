import igraph
import pandas as pd
import pytest

from tests.io.links import links
from toolkit import InputError, as_partition
from toolkit.io.partitions import read_cover, read_partition
from toolkit.io.reading import read


@pytest.mark.parametrize(
    ("name", "directed", "nodes", "ties"),
    [
        ("dolphins.gml", None, 62, 159),
        ("football.gml", None, 115, 613),
        ("polbooks.gml", None, 105, 441),
        ("polblogs.gml.gz", None, 1490, 19025),
        ("lesmis.gml", None, 77, 254),
        ("email-Eu-core.txt.gz", True, 1005, 25571),
        ("ca-GrQc.txt.gz", None, 5242, 14496),
        ("wiki-Vote.txt.gz", True, 7115, 103689),
        ("facebook_combined.txt.gz", None, 4039, 88234),
        ("lastfm_asia_edges.csv.gz", None, 7624, 27806),
        ("github_edges.csv.gz", None, 37700, 289003),
        ("twitter.txt.gz", True, 9528, 170425),
    ],
)
def test_public_graphs(public, name, directed, nodes, ties):
    g = read(public / "data" / name, directed)
    assert (g.n_nodes, g.n_edges) == (nodes, ties)


def test_sample_files(public):
    for name, *expected in pd.read_csv(public / "formats/expected.csv").itertuples(index=False):
        g = read(public / "formats" / name)
        assert [g.n_nodes, g.n_edges, g.directed] == expected, name


@pytest.mark.parametrize(
    ("graph", "partition", "communities"),
    [
        ("data/dolphins.gml", "data/dolphins_groups.csv", 2),
        ("data/lastfm_asia_edges.csv.gz", "data/lastfm_asia_target.csv", 18),
        ("data/email-Eu-core.txt.gz", "data/email-Eu-core-department-labels.txt.gz", 42),
        ("data/twitter.txt.gz", "data/twitter_partition.tsv", 11),
        ("formats/Sawmill.net", "formats/Sawmill.kcore.clu", 3),
    ],
)
def test_public_partitions(public, graph, partition, communities):
    assert read_partition(public / partition, read(public / graph)).n_communities == communities


def test_the_strikes_groups(public):
    g = read(public / "formats/strike.paj")
    p = read_partition(public / "formats/strike.paj", g)
    assert p == as_partition("Strike_groups", g)
    assert {(a, b) for a, b in links(g) if p[a] != p[b]} == {
        ("Alejandro", "Bob"),
        ("Bob", "Norm"),
        ("Karl", "Ozzie"),
    }


def test_weights_match_igraphs(public):
    theirs = igraph.Graph.Read_GML(str(public / "data/lesmis.gml"))
    weights = {tuple(sorted(theirs.vs[edge.tuple]["label"])): edge["value"] for edge in theirs.es}
    assert links(read(public / "data/lesmis.gml", weight=True)) == weights


@pytest.mark.parametrize(
    ("name", "nodes", "ties", "directed"),
    [
        ("data/wiki-Vote.txt.gz", 7115, 103689, True),
        ("data/ca-GrQc.txt.gz", 5242, 14496, False),
        ("data/hospital_contacts.dat.gz", 75, 1139, False),
        ("cases/kumu.xlsx", 4, 3, False),
        ("cases/nodexl.xlsx", 3, 3, True),
    ],
)
def test_with_no_options(public, name, nodes, ties, directed):
    g = read(public / name)
    assert (g.n_nodes, g.n_edges, g.directed) == (nodes, ties, directed)


def test_lazegas_people_get_their_own_rows(public):
    people = pd.read_csv(public / "data/lazega_people.csv", index_col="id")
    g = read(public / "data/lazega_advice.dat", nodes=public / "data/lazega_people.csv")
    assert (g.n_edges, g.node_data["age"].to_dict()) == (892, people["age"].to_dict())
    assert {b for a, b in links(g) if a == 1} == {2, 17, 20}


def test_reveres_clubs(public):
    with pytest.raises(InputError, match="two_mode=True"):
        read(public / "data/revere.csv")
    g = read(public / "data/revere.csv", two_mode=True)
    assert (g.node_data["mode"].value_counts().tolist(), g.n_edges) == ([254, 7], 319)


def test_a_bare_list_of_countries(public, tmp_path):
    g = read(public / "data/lastfm_asia_edges.csv.gz")
    pd.read_csv(public / "data/lastfm_asia_target.csv")["target"].to_csv(
        tmp_path / "p", header=False, index=False
    )
    assert read_partition(tmp_path / "p", g) == read_partition(public / "data/lastfm_asia_target.csv", g)


def test_facebooks_circles(public):
    path = public / "data/overlap/facebook.groups.tsv.gz"
    cover = read_cover(path, read(public / "data/overlap/facebook.edges.tsv.gz"), partial=True)
    expected = pd.read_csv(path, sep="\t", dtype={"community": str}).groupby("community")["node"].agg(set)
    assert dict(zip(cover.names, cover.communities(), strict=True)) == expected.to_dict()
