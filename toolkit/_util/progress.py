"""What the person waiting sees: notes and progress bars."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

log = logging.getLogger("toolkit")
"""Python prints a warning on stderr unless logging is configured."""


def with_progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Iterate, with a progress bar on a terminal or in Jupyter once the work has taken a second."""
    ipython: Any = sys.modules.get("IPython")
    in_jupyter = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    watched = in_jupyter or (sys.stderr is not None and sys.stderr.isatty())
    if not (label and total != 1 and watched and log.isEnabledFor(logging.WARNING)):
        return iter(items)
    from tqdm import tqdm

    screen: Any = _CellLine(ipython.display) if in_jupyter else sys.stderr
    return iter(tqdm(items, desc=label, total=total, delay=1, leave=False, file=screen))


class _CellLine:
    """A line of a cell's output that tqdm can rewrite. It needs no widgets, and leaves nothing visible."""

    encoding = "utf-8"

    def __init__(self, display: Any) -> None:
        self.display, self.handle = display, None

    def write(self, text: str) -> None:
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle is not None:
            self.handle.update(content, raw=True)
        elif content:
            self.handle = self.display.display(content, raw=True, display_id=True)

    def flush(self) -> None:
        pass
