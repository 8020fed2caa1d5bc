"""Classic graphs to try the toolkit on. Each one's `notes` hold its citation.

`karate` is built in, and `lfr` generates its graph. The others are not ours to redistribute, so they are
read from `NAME.gml` or `NAME.zip` in the folder `TOOLKIT_DATA` (or in its `data/`), or else downloaded once
from their publisher, Mark Newman.
`TOOLKIT_CACHE` is where downloads are kept (`~/.cache/toolkit`), and `TOOLKIT_DATA_URL` names a mirror.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from toolkit._util.progress import log
from toolkit.compare.lfr import lfr
from toolkit.convert.graphs import as_graph
from toolkit.core.graph import Graph
from toolkit.errors import FileError, InputError, ToolkitError
from toolkit.io.files import as_path, atomic_path, read_bytes
from toolkit.io.reading import read

__all__ = ["dolphins", "football", "karate", "lfr"]

_PUBLISHER = "https://public.websites.umich.edu/~mejn/netdata"
_TIMEOUT = 30  # seconds

_ZACHARY = (
    "W. W. Zachary (1977), An information flow model for conflict and fission in small groups, "
    "Journal of Anthropological Research 33, 452–473."
)
_LUSSEAU = (
    "D. Lusseau, K. Schneider, O. J. Boisseau, P. Haase, E. Slooten and S. M. Dawson (2003), The bottlenose "
    "dolphin community of Doubtful Sound features a large proportion of long-lasting associations, "
    "Behavioral Ecology and Sociobiology 54, 396–405."
)
_GIRVAN = (
    "M. Girvan and M. E. J. Newman (2002), Community structure in social and biological networks, "
    "PNAS 99, 7821–7826."
)
# Zachary's data: each member's ties to higher-numbered members, counted from 0.
_KARATE_TIES = {
    0: [1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31],
    1: [2, 3, 7, 13, 17, 19, 21, 30],
    2: [3, 7, 8, 9, 13, 27, 28, 32],
    3: [7, 12, 13],
    4: [6, 10],
    5: [6, 10, 16],
    6: [16],
    8: [30, 32, 33],
    9: [33],
    13: [33],
    14: [32, 33],
    15: [32, 33],
    18: [32, 33],
    19: [33],
    20: [32, 33],
    22: [32, 33],
    23: [25, 27, 29, 32, 33],
    24: [25, 27, 31],
    25: [31],
    26: [29, 33],
    27: [33],
    28: [31, 33],
    29: [32, 33],
    30: [32, 33],
    31: [32, 33],
    32: [33],
}
_WITH_MR_HI = {0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 16, 17, 19, 21}


def karate() -> Graph:
    """Zachary's karate club: 34 members, 78 ties, and in `club` the side that each joined. Needs no network.

    Examples:
        >>> import toolkit as tk
        >>> tk.metrics.weak_ties(karate(), "club")
        11
    """
    members = range(34)
    g = as_graph({member: _KARATE_TIES.get(member, []) for member in members})
    clubs = ["Mr. Hi" if member in _WITH_MR_HI else "Officer" for member in members]
    return replace(g, attributes={"club": clubs}, notes=(f"Cite: {_ZACHARY}",))


def dolphins() -> Graph:
    """The bottlenose dolphins of Doubtful Sound: 62 animals by name, and 159 frequent associations.

    Raises:
        FileError: There is no local copy, and the download failed.

    Examples:
        >>> dolphins().n_edges  # doctest: +SKIP
        159
    """
    return _published("dolphins", (62, 159), _LUSSEAU)


def football() -> Graph:
    """US college football in autumn 2000: 115 teams, 613 pairs that played, and each team's `conference`.

    The publisher's own name for that attribute, `value`, works too.

    Raises:
        FileError: There is no local copy, and the download failed.

    Examples:
        >>> football().node_data["conference"].nunique()  # doctest: +SKIP
        12
    """
    g = _published("football", (115, 613), _GIRVAN)
    return replace(g, attributes={**g.attributes, "conference": g.attributes.get("value")})


def _published(name: str, counts: tuple[int, int], citation: str) -> Graph:
    cache = os.environ.get("TOOLKIT_CACHE") or f"{os.environ.get('XDG_CACHE_HOME') or '~/.cache'}/toolkit"
    data = os.environ.get("TOOLKIT_DATA")
    folders = [f"{data}/data", data, cache] if data else [cache]
    paths = [as_path(folder) / f"{name}.{suffix}" for folder in folders for suffix in ("zip", "gml")]
    if path := next(filter(Path.is_file, paths), None):
        try:
            g = _checked(path, counts)
        except ToolkitError as error:
            raise FileError(f"{path} is not the {name} graph ({error}); replace or delete it") from None
    else:
        g = _downloaded(name, counts, paths[-1])
    return replace(g, notes=(*g.notes, f"Cite: {citation}"))


def _checked(path: Path, counts: tuple[int, int]) -> Graph:
    g = read(path, format="gml")
    if (g.n_nodes, g.n_edges) != counts:
        raise InputError(f"it has {g.n_nodes} nodes and {g.n_edges} links, not {counts[0]} and {counts[1]}")
    return g


def _downloaded(name: str, counts: tuple[int, int], path: Path) -> Graph:
    """Fetch a graph, and keep it only if its counts are right."""
    import pooch

    url = f"{(os.environ.get('TOOLKIT_DATA_URL') or _PUBLISHER).rstrip('/')}/{name}.zip"
    log.warning("Downloading %s to %s.", url, path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, f"{name}.zip")
            pooch.HTTPDownloader(timeout=_TIMEOUT)(url, archive, None)
            g = _checked(archive, counts)
            with atomic_path(path) as temporary:
                temporary.write_bytes(read_bytes(archive))
    except (OSError, ValueError) as error:
        raise FileError(
            f"cannot fetch the {name} graph ({error}); download {url} in a browser, and put it or its "
            f"{path.name} in {path.parent}, or in a folder that TOOLKIT_DATA names"
        ) from None
    return g
