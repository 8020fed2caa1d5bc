import copy
import pickle

import pytest

import toolkit as tk
from toolkit.cli.messages import with_flags
from toolkit.errors import Note


def test_users_text_is_never_reworded():
    name = "Pass {header} and weight=True"
    error = tk.InputError(f"there is no sheet {name!r}", "pass {sheet:{!r}}, or one of {}", name, name)
    assert str(error) == f"there is no sheet {name!r}; pass sheet={name!r}, or one of {name}"
    assert with_flags(error.note) == f"there is no sheet {name!r}; pass --sheet {name!r}, or one of {name}"


@pytest.mark.parametrize("kind", [tk.InputError, tk.FileError, tk.MissingFileError])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_an_error_keeps_its_fact_and_advice_apart_when_copied(kind, clone):
    error = clone(kind("line 3 has {1} cell", "pass {header:False}"))
    assert str(error) == "line 3 has {1} cell; pass header=False"
    assert error.note.fact == "line 3 has {1} cell"


def test_a_prefix_joins_the_fact():
    note = Note("Took line 1 for a header.", "pass {header:False}").prefixed("a.csv: ")
    assert note.fact == "a.csv: Took line 1 for a header."
    assert with_flags(note) == "a.csv: Took line 1 for a header; pass --no-header."
