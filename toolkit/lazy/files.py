"""Parquet and CSV files as lazy frames, on an engine that runs inside this process."""

import contextlib
import glob
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolkit._util.checks import check_choice, require
from toolkit.errors import FileError, InputError, MissingFileError, ToolkitError
from toolkit.io.files import PathLike, as_path

ENGINES = {"duckdb": "duckdb narwhals", "polars": "polars narwhals", "dask": '"narwhals[dask]"'}
"""Those that run inside this process, and what to install for each."""


@contextlib.contextmanager
def scan(
    edges_pattern: PathLike,
    partition_pattern: PathLike,
    engine: str = "duckdb",
    memory_limit: str | None = None,
    *,
    source: str | None = None,
    target: str | None = None,
    node: str | None = None,
    community: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    partition_header: bool | None = None,
    partition_separator: str | None = None,
) -> Iterator[tuple[Any, Any]]:
    """Open files as the `edges` and `members` of `toolkit.lazy.global_metrics`, for a `with` block.

    A CSV file's separator, header, columns and labels are found as by `toolkit.read`.
    The engine's errors become `ToolkitError`s, inside the block too.

    Args:
        edges_pattern: A Parquet or CSV file, a glob, or a folder of such files.
        partition_pattern: The same, for the members.
        engine: "duckdb", "polars" or "dask".
        memory_limit: What DuckDB may use before it spills to a temporary folder, such as "2GB".
        source: With `target`, `node` and `community`, the column names that the query will be given.
        separator: With `header`, `partition_header` and `partition_separator`, for CSV files that do not
            make them plain.

    Examples:
        >>> import toolkit.lazy
        >>> folder = Path((scratch := tempfile.TemporaryDirectory()).name)
        >>> _ = (folder / "edges.csv").write_text("source,target\\na,b\\nb,c\\n")
        >>> _ = (folder / "members.csv").write_text("node,community\\na,1\\nb,1\\nc,2\\n")
        >>> with scan(folder / "edges.csv", folder / "members.csv", memory_limit="1GB") as (edges, members):
        ...     toolkit.lazy.community_table(edges, members)["volume"].to_dict()
        {1: 3, 2: 1}
        >>> scratch.cleanup()
    """
    check_choice("engine", engine, ENGINES)
    if memory_limit is not None and engine != "duckdb":
        raise InputError(f"{engine} takes no memory limit; leave it out, or use the engine duckdb")
    files = _matching(edges_pattern), _matching(partition_pattern)
    for library in (engine, "narwhals"):
        require(library, f"the engine {engine}", f"pip install {ENGINES[engine]}")
    from narwhals.exceptions import NarwhalsError
    from pyarrow import ArrowException

    from toolkit.io.options import Options
    from toolkit.lazy import engines
    from toolkit.lazy.reading import matched, scanned

    with (
        tempfile.TemporaryDirectory(prefix="toolkit-") as spill,
        engines.named(engine).start(spill, memory_limit) as started,
    ):
        failures: tuple[type[BaseException], ...] = (
            *started.errors,
            NarwhalsError,
            ArrowException,
            MemoryError,
            FileNotFoundError,
            PermissionError,
        )
        try:
            of_edges = Options(source=source, target=target, header=header, separator=separator)
            of_members = Options(header=partition_header, separator=partition_separator)
            edges = scanned(started, files[0], of_edges, members=False)
            members = scanned(started, files[1], of_members, members=True)
            yield matched(edges, members, (source, target), (node, community))
        except ToolkitError:
            raise
        except failures as error:
            raise _worded(engine, error) from None


def _worded(engine: str, error: BaseException) -> ToolkitError:
    cause = " ".join(str(error).strip().split("\n\n")[0].split())[:400]
    if isinstance(error, MemoryError) or cause.startswith("Out of Memory"):
        return InputError(
            f"{engine} ran out of memory or of room to spill; use duckdb with a higher memory limit, fewer "
            f"threads, or TMPDIR on a larger disk ({cause})"
        )
    return FileError(f"{engine} cannot read the files: {cause}")


def _matching(pattern: PathLike) -> list[Path]:
    """The files that a name, a glob or a folder stands for. A file's own name is never read as a glob."""
    path = as_path(pattern)
    matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    files = {file.absolute() for match in matches for file in _data_files(match, named=match == path)}
    if not files:
        raise MissingFileError(f"no file matches {path}")
    return sorted(files)


def _data_files(path: Path, named: bool) -> list[Path]:
    """Leave out what jobs write beside their data, such as `_SUCCESS` and `_temporary/`."""
    if path.is_dir():
        return [
            file
            for child in path.iterdir()
            for file in _data_files(child, False)
            if child.name[0] not in "._"
        ]
    return [path] if named or path.name not in ("_SUCCESS", "_metadata", "_common_metadata") else []
