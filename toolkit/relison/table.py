"""The table of values that a RELISON configuration asks for."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from toolkit._util.progress import log
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.relison.config import Configuration
from toolkit.structure.mixing import mixing_of


def value_table(g: Graph, partitions: Mapping[str, Partition], config: Configuration) -> pd.DataFrame:
    """A row for each partition, requested metric and, if the metric has a value for each, community."""
    parts = []
    for name, p in partitions.items():
        mixing = mixing_of(g, p)
        for request in config.requests:
            communities = pd.Series(p.names if request.per_community else [None], dtype=object)
            values = np.asarray(request.compute(mixing), np.float64)
            columns = {"partition": name, "metric": request.name, "community": communities, "value": values}
            parts.append(pd.DataFrame(columns))
    table = pd.concat(parts, ignore_index=True)
    table.attrs["skipped"] = config.skipped
    if config.skipped:
        log.warning(
            "Only community metrics are computed, so these were left out: %s.", ", ".join(config.skipped)
        )
    return table
