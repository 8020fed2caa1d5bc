"""How weights reach each version of graph-tool, on a stand-in for it."""

import sys
from unittest.mock import MagicMock

import pytest

import toolkit as tk
from tests.graphs import parse


class WithRecs:
    def __init__(self, g, recs=(), rec_types=(), **kwargs): ...


class WithRec:
    def __init__(self, g, rec=(), rec_types=(), **kwargs): ...


class Unweighted:
    def __init__(self, g, **kwargs): ...


def fit(monkeypatch, plain, weighted):
    library = MagicMock(BlockState=plain, WeightedBlockState=weighted)
    library.minimize_blockmodel_dl().get_blocks().a = [0, 0, 1]
    monkeypatch.setitem(sys.modules, "graph_tool.all", library)
    tk.detect(parse("ab3 bc1").graph(), "sbm")
    return library.minimize_blockmodel_dl.call_args.kwargs


@pytest.mark.parametrize(
    ("plain", "weighted", "keyword"), [(WithRecs, None, "recs"), (Unweighted, WithRec, "rec")]
)
def test_weights_go_to_the_class_that_takes_them(monkeypatch, plain, weighted, keyword):
    call = fit(monkeypatch, plain, weighted)
    assert call["state"] is (weighted or plain)
    assert call["state_args"][keyword][0].a == [1.5, 0.5]


def test_weights_are_never_dropped_in_silence(monkeypatch):
    with pytest.raises(tk.InputError, match="weight=False"):
        fit(monkeypatch, Unweighted, None)
