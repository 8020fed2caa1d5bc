"""Small files that once took gigabytes or minutes, and damaged ones."""

import gzip
import io
import random
import subprocess
import sys

import pandas as pd
import pytest

import toolkit as tk

UNDER_A_CAP = """
import resource, sys, toolkit as tk
tk.read(sys.argv[1])
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (1 << 30),) * 2)
for path in sys.argv[2:]:
    for read in (tk.read, lambda path: tk.read_partition(path, {"a": ["b"]})):
        try:
            read(path)
        except tk.ToolkitError:
            pass
"""
AWKWARD = [
    "(" + "," * 100_000,
    "a," + "{'" * 50_000 + "\nb,c\n",
    "{'" * 50_000 + "},b\n",
    "a" + " " * 100_000 + "b\n",
    " " * 100_000 + "a,b\n",
    '"' * 100_001,
    ',"' * 50_000,
    "a," * 100_000,
    "1," * 100_000 + "\n1,2\n",
    "#" + " " * 100_000 + "x\na,b\n",
    "A" * 100_000 + ",b\nc,d\n",
    "1" * 100_000 + "x,2\n3,4\n",
    "1" * 100_000 + ",2\n3,4\n",
    "\n" * 3_000_000 + "a,b\n",
]


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_small_files_take_little_memory_and_time(save):
    paths = [save(text, f"{at}.csv") for at, text in enumerate(["a,b\n", *AWKWARD])]
    for at, line in enumerate([b"\n", b"\r", b" \n", b"#\n", b",,\n"]):
        packed = gzip.compress(b"a,b\n") + gzip.compress(line * (1_000_000 // len(line))) * 60
        paths.append(save(packed, f"{at}.csv.gz"))
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr[-2000:]


def workbook():
    pytest.importorskip("python_calamine")
    pytest.importorskip("openpyxl")
    pd.DataFrame({"from": ["a", "b"], "to": ["b", "c"]}).to_excel(file := io.BytesIO(), index=False)
    return file.getvalue()


SAMPLES = {
    "links.csv": 'Survey\n\nSource,Target,Type,Weight\na,b,Directed,1\nb,"c, d",Undirected,2.5\n',
    "roles.csv": "mentor;mentee;hours\na;b;1,5\nb;c;2\n",
    "snap.txt": "# Directed\n# t i j\n20 1 2\n40 2 3\n60 3 4\n",
    "out.konect": "% sym dynamic\n1 2 +1 100\n2 3 +1 200\n1 2 -1 300\n",
    "out.modes": "% bip posweighted\n1 1 2\n1 2 1\n",
    "networkx.txt": "a b {'weight': 2}\nb c {}\n",
    "tuples.txt": "('a', 'b')\n('b', 'c')\n",
    "cytoscape.csv": '"SUID","shared name"\n"1","a (pp) b"\n',
    "matrix.csv": ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "bare.txt": "0 1 0 0 1\n1 0 0 0 0\n0 0 0 1 0\n0 0 1 0 0\n1 0 0 0 0\n",
    "seats.csv": "who,X,Y\na,1,0\nb,0,1\nc,1,1\nTotal,2,2\n",
    "g.adjlist": "a b c\nb c\nc\n",
    "g.sif": "a pp b c\nb pp c\n",
    "g.ncol": "a b 2\nb c\n",
    "teams.csv": "name,team,age\na,x,1\nb,x,2\nc,y,3\n",
    "groups.txt": "a b\nb c a\n",
    "list.txt": "0\n0\n1\n",
    "g.xlsx": workbook,
}
ROUNDS = 10


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_table_raises_only_our_errors(save, name):
    good = SAMPLES[name]() if callable(SAMPLES[name]) else SAMPLES[name].encode()
    g, rng, messages = tk.as_graph({"a": ["b"], "b": ["c"]}), random.Random(name), []
    links, matrix = save("a,b\nb,c\n"), save("0 1 0\n0 0 1\n0 0 0\n", "m.txt")
    readers = [
        tk.read,
        lambda path: tk.read(path, weight=True, missing="skip", header=rng.choice([True, False, None])),
        lambda path: tk.read(path, two_mode=True, format=rng.choice([None, "matrix"])),
        lambda path: tk.read(rng.choice([links, matrix]), nodes=path),
        lambda path: tk.read_partition(path, g, partial=rng.random() < 0.5),
        lambda path: tk.read_cover(path, g),
    ]
    for _ in range(ROUNDS):
        data = good
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            noise = "".join(rng.choices(" \n\t\"',;#%({}=-.019aé²", k=rng.randint(0, 3))).encode()
            data = data[:at] + noise + data[at + rng.choice([0, 1, 1, 4, 20, 9999]) :]
        path = save(data, name)
        for reader in readers:
            try:
                reader(path)
            except tk.ToolkitError as error:
                messages.append(str(error))
    assert messages
    assert not [message for message in messages if "\n" in message]
