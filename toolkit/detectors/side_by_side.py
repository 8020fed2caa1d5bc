"""Many runs of detectors, on every core where that is safe."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from toolkit._util.threads import in_parallel
from toolkit.core.cover import Cover
from toolkit.core.graph import Graph
from toolkit.core.partition import Partition
from toolkit.detectors.catalogue import DetectorLike, catalogued

T = TypeVar("T")
R = TypeVar("R")

_STEPS_PER_LINK = 40  # of one run


def side_by_side(
    task: Callable[[T], R],
    items: Sequence[T],
    g: Graph,
    detector_of: Callable[[T], DetectorLike | Partition | Cover],
    label: str = "",
    options: Mapping[str, Any] | None = None,
) -> list[R]:
    """`[task(item) for item in items]`, where each task runs `detector_of(item)` on g, with `options`.

    The toolkit's own detectors get a core each. The rest run afterwards, in order, on the caller's thread:
    other libraries hold the GIL, and a user's callable need not be thread-safe.
    """
    shared = [i for i, item in enumerate(items) if _shares_cores(detector_of(item), options or {})]
    alone = sorted(set(range(len(items))).difference(shared))
    results: dict[int, R] = {}
    for places, steps in (shared, _STEPS_PER_LINK * g.n_edges), (alone, 0):
        results.update(zip(places, in_parallel(task, [items[i] for i in places], steps, label), strict=True))
    return [results[i] for i in range(len(items))]


def _shares_cores(detector: DetectorLike | Partition | Cover, options: Mapping[str, Any]) -> bool:
    if isinstance(detector, Partition | Cover):
        return True
    entry = catalogued(detector)
    settings = {**detector.keywords, **options} if isinstance(detector, partial) else options
    return entry is not None and entry.library == "toolkit" and settings.get("engine") in (None, "native")
