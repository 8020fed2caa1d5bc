"""The text of RELISON's output files."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from toolkit.errors import InputError


def output_texts(table: pd.DataFrame, summary_name: str, escape: Callable[[str], str]) -> dict[str, str]:
    """Each file's text, by its path in the output folder. `escape` keeps a name text in a spreadsheet."""
    summary, texts = {}, {}
    for _, rows in table.groupby(["partition", "metric"], sort=False):
        partition, metric, community, value = rows.iloc[0]
        if community is None:
            summary[f"{metric}_{partition}"] = value
            continue
        if set(partition) & set("/\\\0"):
            raise InputError(
                f"the partition's name {partition!r} cannot be part of a file's name; drop the slash"
            )
        summary[f"Average {metric} {partition}"] = rows["value"].mean()
        names = [name if isinstance(name, int | float) else escape(str(name)) for name in rows["community"]]
        values = rows["value"].set_axis(pd.Index(names, dtype=object))
        texts[f"indiv. community/{metric}_{partition}"] = _two_columns(values, "comm", "metric")
    return texts | {summary_name: _two_columns(pd.Series(summary, dtype=float), "metric", "value")}


def _two_columns(values: pd.Series, left: str, right: str) -> str:
    return values.map(_as_java_prints).to_csv(sep="\t", index_label=left, header=[right], lineterminator="\n")


def _as_java_prints(value: float) -> str:
    """`11.0`, `2.5E-4`, `1.0E7` and `NaN`: the shortest digits that read back equal."""
    if np.isnan(value):
        return "NaN"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(value)
    digits, exponent = np.format_float_scientific(value, trim="0").split("e")
    return f"{digits}E{int(exponent)}"
