"""The files that a command writes, which are checked before any work."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from toolkit._util.checks import check_choice
from toolkit.errors import InputError
from toolkit.io.files import atomic_path
from toolkit.io.formats.node_file import beside
from toolkit.io.writing import check_output, check_writable

TABLE_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".json": "json", ".txt": "table"}
_PICTURE_SUFFIXES = (".png", ".pdf", ".svg")
_INPUTS = ("file", "nodes", "partition", "truth", "truth_cover", "config", "recommendations", "only")


def writes_graph(options: Namespace) -> bool:
    """Whether the output is a graph file, as that of `detect` may be."""
    return options.command == "detect" and _names_no_table(options)


def check_destinations(options: Namespace) -> None:
    """Refuse an output that cannot be written, would replace an input, or promises another format."""
    outputs = [Path(name) for name in (options.output, getattr(options, "plot", None)) if name]
    if picture := options.output if options.command == "plot" else getattr(options, "plot", None):
        check_choice("picture format", Path(picture).suffix.lower(), _PICTURE_SUFFIXES)
    if writes_graph(options):
        outputs = check_output(options.output)
    elif hasattr(options, "table") and _names_no_table(options) and outputs[0].suffix:
        kinds = ", ".join(TABLE_SUFFIXES)
        raise InputError(f"cannot write a table as {outputs[0].suffix}", "use {}, or {}", kinds, "--format")
    for path in outputs:
        _check_is_no_input(path, options)
        if not (getattr(options, "config", None) and path.is_dir()):  # RELISON's output is a folder
            check_writable(path)


def _names_no_table(options: Namespace) -> bool:
    suffix = Path(options.output or "").suffix.lower()
    return bool(options.output) and not options.format and suffix not in TABLE_SUFFIXES


def _check_is_no_input(path: Path, options: Namespace) -> None:
    values = (getattr(options, name, None) for name in _INPUTS)
    for name in (
        name for value in values if value for name in (value if isinstance(value, list) else [value])
    ):
        if path.is_file() and Path(name).exists() and path.samefile(name):
            raise InputError(f"the output would replace the input {name}; choose another name")
    if options.file and path.resolve() == beside(Path(options.file)).resolve():
        raise InputError(f"{path} is the place of {options.file}'s node table; choose another name")


def save_picture(ax: Any, path: str) -> None:
    from matplotlib import pyplot

    with atomic_path(path) as temporary:
        ax.figure.savefig(temporary)
    pyplot.close(ax.figure)
