"""Bokeh's part of the page: the map with its empty layers, which the script fills, and the table."""

import html
from typing import Any

import numpy as np
import pandas as pd
from bokeh import models
from bokeh.core.properties import value
from bokeh.embed import json_item
from bokeh.resources import Resources

from toolkit.plot.drawing.canvas import INK
from toolkit.plot.explorer.scene import Scene

_IN_TABLE = ("rank", "name", "p0", "bridge", "degree", "strength", "n_communities", "constraint")
_TABLE_STYLE = """
.slick-header-column { font-size: 11px; font-weight: 600; cursor: pointer; }
.slick-header-column:is(:first-child, :nth-child(n + 4)) .slick-column-name { float: right; }
.slick-column-name { max-width: 100%; overflow: hidden; text-overflow: ellipsis; }
.slick-cell { cursor: pointer; border-color: transparent !important; font-variant-numeric: tabular-nums; }
.slick-cell.selected { background: #dcebf7 !important; }
.bk-data-table { font: 12px system-ui, sans-serif; }
"""


def bokeh_scripts() -> list[str]:
    """The parts of BokehJS that the page uses, without the last script, which only writes to the console."""
    parts: list[Any] = ["bokeh", "bokeh-widgets", "bokeh-tables"]
    return list(Resources("inline", components=parts).js_raw[: len(parts)])


def bokeh_items(scene: Scene) -> dict[str, Any]:
    """The two widgets as JSON, by the id of their place in the page."""
    return {"map": json_item(_map(scene)), "table": json_item(_table(scene))}


def _map(scene: Scene) -> Any:
    wheel = models.WheelZoomTool(name="wheel", maintain_focus=False, zoom_on_axis=False, speed=1 / 400)
    buttons = [models.ZoomInTool(factor=0.4), models.ZoomOutTool(factor=0.4), models.ResetTool()]
    tools = [models.PanTool(visible=False), wheel, *buttons, models.SaveTool(filename="network")]
    wheel.visible = False
    plot = models.Plot(
        x_range=models.Range1d(),
        y_range=models.Range1d(),
        sizing_mode="stretch_both",
        min_border=0,
        outline_line_color=None,
        toolbar=models.Toolbar(tools=tools, active_scroll=wheel, logo=None),
        toolbar_location="right",
        toolbar_inner=True,
        reset_policy="event_only",
        lod_factor=20,
        lod_threshold=2000,  # a larger layer is thinned while the map moves, so that no GPU is needed
    )
    lines = models.Segment(line_color="color", line_width="width", line_alpha="alpha")
    marks = models.Scatter(
        size="size", marker="marker", fill_color="color", line_color="edge", line_width="width"
    )
    marks.update(fill_alpha="alpha", line_alpha="alpha")
    names = models.Text(
        text_font=value("system-ui, sans-serif"),
        text_font_size="12px",
        text_font_style="style",
        text_color=INK,
        text_align="center",
        text_baseline="middle",
        x_offset="dx",
        y_offset="dy",
        background_fill_color="white",
        background_fill_alpha=0.75,
        border_radius=3,
        padding=(0, 2),
    )
    layers = {"links": lines, "nodes": marks, "ties": lines.clone(), "focus": marks.clone(), "names": names}
    for name, glyph in layers.items():
        fields = [it for it in glyph.properties_with_values().values() if hasattr(it, "field")]
        plot.add_glyph(models.ColumnDataSource({it.field: [] for it in fields}, name=name), glyph)

    links, order = (
        scene.links,
        np.random.default_rng(0).permutation(len(scene.links)),
    )  # any start is a sample
    assert links.weights is not None
    ends = {"a": links.sources[order].astype(np.uint16), "b": links.targets[order].astype(np.uint16)}
    plot.tags = [models.ColumnDataSource({**ends, "weight": _packed(links.weights[order])}, name="all links")]
    return plot


def _table(scene: Scene) -> Any:
    rows, titles = scene.rows, {"rank": "#", "name": "Node"}
    titles |= {fact["column"]: fact["title"] for fact in scene.facts}
    columns = [_column(rows[name], titles[name]) for name in _IN_TABLE if name in rows]
    data = {
        name: _packed(values.to_numpy()) if values.dtype.kind in "iufb" else values.fillna("").tolist()
        for name, values in rows.items()
    }
    return models.DataTable(
        source=models.ColumnDataSource(data, name="rows"),
        columns=columns,
        sizing_mode="stretch_both",
        index_position=None,
        reorderable=False,
        row_height=24,
        margin=0,
        stylesheets=[_TABLE_STYLE],
    )


def _column(values: pd.Series, title: str) -> Any:
    name, lowest_first = str(values.name), values.name in ("rank", "name", "p0", "constraint")
    letters = int(values.head(200).map(str).str.len().quantile(0.9)) if len(values) else 0
    column = models.TableColumn(
        field=name, title=html.escape(title)
    )  # a heading is markup, and a cell is not
    column.default_sort = "ascending" if lowest_first else "descending"
    if values.dtype.kind == "f":
        known = values.dropna()
        largest = known.head(20).abs().max() or 1  # of the rows that are seen first
        decimals = 0 if (known == known.round()).all() else int(np.clip(3 - np.log10(largest), 0, 5))
        pattern = "0" if name in ("name", "p0") else f"0,0.{'0' * decimals}".rstrip(".")
        side = "left" if name in ("name", "p0") else "right"
        column.formatter = models.NumberFormatter(format=pattern, nan_format="", text_align=side)
        column.sorter = models.NanCompare(ascending_first=not lowest_first)
        letters = len(f"{known.max():,.{decimals}f}")
    column.width = min(190, 12 + int(7.2 * max(letters + 1, len(title) + 1)))
    return column


def _packed(values: Any) -> Any:
    """In single precision where that loses no digit that the page shows."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)].astype(np.float64))
    return values.astype(np.float32 if ((sizes > 1e-30) & (sizes < 1e6)).all() else np.float64)
