"""A report's pictures, as images that the page carries within it."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from matplotlib import rcParams, style
from matplotlib.axes import Axes

from toolkit import plot
from toolkit._util.progress import log
from toolkit.core.partition import Partition
from toolkit.plot.drawing.canvas import blank
from toolkit.plot.explorer.page import explorer_page
from toolkit.reporting.findings import GIVEN, Findings

_MISSING_LETTER = "Glyph .* missing from|Matplotlib currently does not support"
_NAMED = 8  # brokers in a picture
_PIXELS_PER_INCH = 118  # on the page; the image has more


class Figure(NamedTuple):
    source: str
    width: int
    height: int
    caption: str


def figures_of(findings: Findings) -> dict[str, Figure]:
    """The pictures that have something to show for this graph."""
    g, p, top = findings.g, findings.p, findings.brokers.head(_NAMED)
    several, compared = p.n_communities > 1 and g.n_edges > 0, findings.comparison
    marked = top.index.tolist()
    ringed = " The top brokers are ringed and named." if marked else ""
    known, ties = findings.known, "Weight" if g.weighted else "Links"
    wanted: dict[str, tuple[bool, Callable[..., Axes], str]] = {
        "network": (
            g.n_nodes > 0,
            partial(plot.network, g, p, top, seed=findings.seed, describe=findings.describe),
            f"The network by community.{ringed}",
        ),
        "metrics": (g.n_edges > 0, partial(plot.metrics, compared), "Each detector’s mean over its runs."),
        "agreement": (
            len(compared.agreement) > 1 and bool(compared.agreement["ami"].notna().any()),
            partial(plot.agreement, compared),
            "Agreement between each detector’s most typical run: 1 is the same partition, and 0 is chance.",
        ),
        "heatmap": (several, partial(plot.heatmap, g, p), f"{ties} within and between communities."),
        "ratio": (
            known is not None,
            partial(plot.heatmap, *(known or (g, p))[:2], values="ratio"),
            f"{ties} between groups, over what each group’s total alone would give.",
        ),
        "lorenz": (
            several,
            partial(plot.lorenz, g, p),
            "The curves behind the Gini metrics. The further one sags, the less even the communities are.",
        ),
        "roles": (
            several,
            partial(plot.roles, g, p, top),
            "Every node’s role. “Peripheral” only means a participation of at most 0.62, and a broker "
            f"between two communities has at most 0.5.{ringed}",
        ),
        "ego": (
            bool(marked),
            lambda ax: plot.ego(g, marked[0], p, ax),
            "The neighbours of the top broker. Where two have no tie, it spans a structural hole.",
        ),
    }
    # The page is white whatever style the user's own plots have, but their fonts may be needed for names.
    with style.context(["default", {"font.family": rcParams["font.family"]}]), _one_note_on_fonts():
        return {
            name: _figure(draw(ax=blank()), caption)
            for name, (useful, draw, caption) in wanted.items()
            if useful
        }


def explorer_of(findings: Findings) -> str:
    """The page of `explore`, with every compared partition to colour by."""
    if not findings.g.n_nodes:
        return ""
    partitions = {str(findings.p.provenance.get("attribute", "Community")): findings.p}
    for name, p in findings.comparison.partitions.items():
        if isinstance(p, Partition) and name != GIVEN:
            partitions.setdefault(str(name), p)
    return explorer_page(findings.g, partitions, findings.everyone, seed=findings.seed)


@contextmanager
def _one_note_on_fonts() -> Iterator[None]:
    """Matplotlib warns of each missing letter, each time that it is drawn."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _MISSING_LETTER)
        yield
    others = [warning for warning in caught if not re.match(_MISSING_LETTER, str(warning.message))]
    for warning in others:
        warnings.showwarning(warning.message, warning.category, warning.filename, warning.lineno)
    if len(others) < len(caught):
        log.warning(
            "The pictures show boxes for letters that their font lacks; the tables have the full names. "
            "To draw them, install a font such as Noto Sans CJK, or add one to matplotlib's font.family."
        )


def _figure(ax: Axes, caption: str) -> Figure:
    figure, image = ax.figure.figure, io.BytesIO()
    figure.savefig(image, format="png", dpi=180, metadata={"Software": None})
    width, height = (round(inches * _PIXELS_PER_INCH) for inches in figure.get_size_inches())
    return Figure(
        f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}", width, height, caption
    )
