"""Damaged and bloated graph files give a graph or one of our errors, in memory that fits their size."""

import json
import random
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import toolkit as tk

TYPED = {
    "dl": "dl n=2 format=fullmatrix\nlabels embedded\ndata:\na b\na 0 1\nb 1 0\n",
    "list.dl": "dl nr=2 nc=3 nm=2 format=el2\nrow labels:\na b\ndata:\n1 2 3\n2 3\n!\n1 1\n",
    "mtx": "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 1.5\n2 2 1\n",
    "array.mtx": "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1.5\n1\n",
    "metis": "% a\n3 2 11\n7 2 1\n8 1 1 3 4\n9 2 4\n",
    "json": '{"directed": true, "nodes": [{"id": 1, "a": [1]}, {"id": [2], "name": "b"}], '
    '"links": [{"source": 1, "target": [2], "weight": 2}]}',
    "modes.net": '*Vertices 3 1\n1 "a" 0.1 0.2 box\n*Arcs :1 "x"\n2: 1 2\n*Edgeslist\n1 2 3\n*Matrix\n1 0\n',
    "clu": "*Vertices 3\n1\n2\n2\n1 = a\n",
}
WRITTEN = ["graphml", "gexf", "gml", "net", "paj", "parquet", "nodes.parquet", "nodes.csv"]


@pytest.mark.parametrize("extension", [*TYPED, *WRITTEN])
def test_mutations(tmp_path, extension):
    g = tk.as_graph({"a": {"b": 1, "c d": 2.5}, "b": {"c d": 3}})
    path, graph_file = tmp_path / f"g.{extension}", tmp_path / f"g.{extension.removeprefix('nodes.')}"
    path.write_text(TYPED[extension]) if extension in TYPED else tk.write(g, graph_file, [0, 0, 1])
    good, rng, messages = path.read_bytes(), random.Random(0), []
    for _ in range(100):
        at = rng.randrange(len(good))
        noise = bytes(rng.choices(b' \n",:#%*[]{<>/=-019a\xff', k=rng.randint(0, 3)))
        path.write_bytes(good[:at] + noise + good[at + rng.choice([0, len(noise), len(noise), 20, 9999]) :])
        try:
            tk.read_partition(path, g) if extension == "clu" else tk.read(graph_file)
        except tk.ToolkitError as error:
            messages.append(str(error))
    assert messages
    assert not [message for message in messages if "\n" in message]


def bloated_files(folder):
    n, keys = 100_000, range(4900)
    nodes = [(node, node % len(keys)) for node in range(n)]
    declarations = "".join(f'<key id="{key}"/>' for key in keys)
    hints = json.dumps({"kinds": {f"k{key}": "text" for key in keys}})
    plain_nodes = "".join(f'<node id="{node}"/>' for node in range(n))
    texts = {
        "wide.net": "*Vertices 10000000\n1 a " + " ".join(f"k{key} 1" for key in range(100)) + "\n*Edges\n",
        "hinted.net": f"% toolkit {hints}\n*Vertices 1000000\n*Edges\n",
        "sparse.gml": "graph [" + "".join(f"node [ id {node} k{key} 1 ]" for node, key in nodes) + "]",
        "sparse.graphml": f"<graphml>{declarations}<graph>"
        + "".join(f'<node id="{node}"><data key="{key}">1</data></node>' for node, key in nodes)
        + "</graph></graphml>",
        "default.graphml": f'<graphml><key id="k"><default>{"x" * n}</default></key>'
        f"<graph>{plain_nodes}</graph></graphml>",
        "sparse.json": json.dumps({"nodes": [{"id": node, key: 1} for node, key in nodes], "links": []}),
        "named.dl": "dl n=10000000 format=el1 labels embedded data:\na b\n",
        "modes.dl": "dl nr=10000000 nc=10000000 format=el2 data:\n1 1\n",
        "wide.metis": "10000000 0 10 999\n",
        "dense.mtx": "%%MatrixMarket matrix array real general\n100000 100000\n1\n",
        "blank.dl": "dl n=2 labels:" + "\n" * 3 * n + "embedded" + " " * n + "x\ndata:\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    long = pa.DictionaryArray.from_arrays(np.zeros(n, np.int32), ["x" * n])
    parquet.write_table(pa.table([long, long], ["a", "b"]), folder / "long.parquet", store_schema=False)
    zeros = pa.chunked_array([np.zeros(10**6, np.int8)] * 20)
    parquet.write_table(pa.table([zeros, zeros], ["a", "b"]), folder / "tall.parquet", compression="zstd")
    return [*texts, "long.parquet", "tall.parquet"]


UNDER_A_CAP = """
import resource, sys
import toolkit as tk
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
for name in sys.argv[1:]:
    try:
        tk.read(name)
    except tk.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_bloated_files_are_refused_under_a_cap_on_memory(tmp_path):
    paths = [str(tmp_path / name) for name in bloated_files(tmp_path)]
    result = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [line.partition(": ")[0] for line in result.stdout.splitlines()] == paths
    assert "malloc" not in result.stdout
