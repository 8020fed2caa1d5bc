import pytest

import toolkit as tk

PATH = tk.as_graph({node: [node + 1] for node in range(1, 6)})


def groups(tmp_path, text, name="groups.txt"):
    (tmp_path / name).write_text(text)
    return tk.read_cover(tmp_path / name, PATH).communities()


def test_a_node_then_a_colon_then_its_groups(tmp_path):
    assert groups(tmp_path, "1: 1\n2: 1\n3: 1 2\n4: 2\n5: 2\n6: 2\n") == [{1, 2, 3}, {3, 4, 5, 6}]


def test_numbers_that_may_name_groups_or_be_members_ask_and_both_ways_out_work(tmp_path):
    with pytest.raises(tk.InputError, match="may name the groups or be members"):
        groups(tmp_path, "1 2 3 4\n2 4 5\n3 5 6\n")
    assert groups(tmp_path, "1: 2 3 4\n2: 4 5\n3: 5 6\n") == [{2, 3, 4}, {4, 5}, {5, 6}]
    assert groups(tmp_path, "1 2 3 4\n2 4 5\n3 5 6\n", "groups.cmty") == [{1, 2, 3, 4}, {2, 4, 5}, {3, 5, 6}]
