import bz2
import gzip
import lzma
import random
import zipfile

import pandas as pd
import pytest

import toolkit as tk
from tests.io.links import column, links
from toolkit.io import files
from toolkit.io.escapes import escape, unescape
from toolkit.io.partitions import read_partition
from toolkit.io.reading import read
from toolkit.io.writing import write


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression(load, tmp_path, suffix, codec):
    packed = codec.compress(b"a,b\n")
    assert links(load(packed, f"g.csv.{suffix}")) == {("a", "b"): 1}
    with pytest.raises(tk.FileError, match="cannot read"):
        load(packed[:-9], f"g.csv.{suffix}")
    (path,) = write({"a": ["b"]}, tmp_path / f"g.gml.{suffix}")
    assert codec.decompress(path.read_bytes()).startswith(b"graph [")


def test_a_zip_with_one_graph(tmp_path):
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("g.txt", "About the data")
        archive.writestr("g.gml", "graph [ node [ id 1 ] ]")
    assert read(tmp_path / "g.zip").node_labels() == [1]
    with zipfile.ZipFile(tmp_path / "g.zip", "a") as archive:
        archive.writestr("h.csv", "a,b")
    with pytest.raises(tk.InputError, match="unpack it"):
        read(tmp_path / "g.zip")


def test_a_file_that_expands_too_far_is_refused(load, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 1000)
    with pytest.raises(tk.InputError, match="expands to more than 1,000 bytes"):
        load(gzip.compress(b"a,b\n" * 1000), "g.csv.gz")


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(tk.MissingFileError, match="there is no file"):
        read(tmp_path / "none.csv")
    with pytest.raises(tk.FileError, match="cannot read"):
        read(tmp_path)
    with pytest.raises(tk.InputTypeError):
        read(None)


def test_atomic_path_replaces_only_on_success(save, tmp_path):
    path = save("old")
    path.chmod(0o640)
    with pytest.raises(KeyError), files.atomic_path(path) as temporary:  # noqa: PT012
        temporary.write_text("half")
        raise KeyError
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with files.atomic_path(path) as temporary:
        temporary.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o640)


def test_a_new_file_has_the_usual_permissions(save, tmp_path):
    (path,) = write({}, tmp_path / "g.gml")
    assert path.stat().st_mode == save("").stat().st_mode


def test_the_escape_is_undone_after_trimming():
    rng = random.Random(0)
    for _ in range(5000):
        text = "".join(rng.choices("'' =-#a1\t\xa0e\u0308", k=rng.randint(1, 5)))
        assert unescape(escape(text).strip()) == text
        assert escape(text)[0] not in "=+-@\t"


def test_a_workbook(tmp_path):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Notes"])
    sheets = {
        "Edges": [
            ["Who knows whom"],
            [],
            [None, "From", "To", "Hours"],
            [None, 1, "007", 1.5],
            [None, 1, 2.0, 2],
        ],
        "Nodes": [
            ["Id", "Team", "Boss"],
            [1, "x", True],
            ["007", "x", False],
            [2, "y", False],
            [9, "y", False],
        ],
        "Advice": [[None, "a", "b"], ["a", 0, 1], ["b", None, 0]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "g.xlsx")
    g = read(path, weight=True)
    assert links(g) == {("007", "1"): 1.5, ("1", "2"): 2}
    assert column(g, "Boss") == [True, False, False, False]
    assert read_partition(path, g, community="team").communities() == [{"1", "007"}, {"2", "9"}]
    assert links(read(path, sheet="advice")) == {("a", "b"): 1}
    book["Edges"].title = "Ties"
    book.save(path)
    assert read(path, weight=True) == g
    with pytest.raises(tk.InputError, match="no sheet 'Links'"):
        read(path, sheet="Links")
    book["Ties"]["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(tk.InputError, match="XFD1000000"):
        read(path)


def test_parquet_from_pandas(tmp_path):
    table = pd.DataFrame({"w": [2, 3], "to": [2.0, 3.0], "from": pd.Categorical([1, 2])}, [5, 9])
    table.to_parquet(tmp_path / "g.parquet")
    assert links(read(tmp_path / "g.parquet", weight=True, directed=True)) == {(1, 2): 2, (2, 3): 3}
    table.assign(to=[2, None]).to_parquet(tmp_path / "g.parquet")
    with pytest.raises(tk.InputError, match="row 2 lacks a source or a target"):
        read(tmp_path / "g.parquet")
