"""What a reader would check in a saved figure."""

import io
from itertools import combinations

import numpy as np
from matplotlib.text import Text


def layer(ax, gid):
    return next(artist for artist in ax.get_children() if artist.get_gid() == gid)


def caption(ax):
    return " ".join(" ".join(text.get_text() for text in ax.texts if text.get_gid() == "caption").split())


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def counts(ax):
    """The legend without its leaders."""
    return [text.partition(": ")[0] for text in legend(ax)]


def names(ax):
    """The text inside the Axes that a saved figure shows."""
    ax.figure.savefig(io.BytesIO())
    return [text for text in ax.texts if text.get_visible() and text.get_gid() != "caption"]


def written(ax):
    return {text.get_text() for text in names(ax)}


def colours(ax, g):
    """Each node's colour, by label. Nodes are drawn in label order."""
    return dict(zip(sorted(g.nodes), map(tuple, layer(ax, "nodes").get_facecolors()), strict=True))


def assert_finished(ax):
    """Nothing reaches past the page, no upright name covers another, and the legend hides nothing."""
    shown = names(ax)
    page, drawn = ax.figure.bbox.padded(1), ax.get_tightbbox()
    assert np.all(drawn.min >= page.min), "clipped at the left or bottom"
    assert np.all(drawn.max <= page.max), "clipped at the right or top"
    boxes = {text: Text.get_window_extent(text) for text in shown}
    for text, box in boxes.items():
        assert page.contains(*box.min), text
        assert page.contains(*box.max), text
    upright = [text for text in shown if not text.get_rotation()]
    for a, b in combinations(upright, 2):
        assert not boxes[a].padded(-1).overlaps(boxes[b].padded(-1)), (a, b)
    if key := ax.get_legend():
        assert not key.get_window_extent().overlaps(ax.bbox)
