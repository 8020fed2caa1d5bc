"""Checks of arguments and of optional libraries."""

import difflib
import importlib
import math
from collections.abc import Collection
from numbers import Integral, Real
from types import ModuleType

import numpy as np

from toolkit.errors import InputError, InputTypeError, MissingDependencyError


def require(module: str, purpose: str, install: str | None = None) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        library = module.partition(".")[0]
        command = install or f"pip install {library}"
        raise MissingDependencyError(f"{purpose} needs {library}; install it with: {command}") from error


def check_choice(name: str, value: object, options: Collection[str]) -> None:
    """Refuse a value that is not among the options, and hint at the nearest one."""
    if isinstance(value, str) and value in options:
        return
    nearest = difflib.get_close_matches(str(value).lower(), list(options), n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    raise InputError(f"unknown {name} {value!r}{hint}; choose from {', '.join(options)}")


def check_number(name: str, value: object, low: float = 0, high: float = math.inf) -> None:
    """Refuse anything but a finite number from low to high."""
    _check_range(name, value, Real, "a number", low, high)


def check_integer(name: str, value: object, low: float = 0, high: float = math.inf) -> None:
    """Refuse anything but a whole number from low to high."""
    _check_range(name, value, Integral, "a whole number", low, high)


def check_seed(seed: int) -> None:
    """Seeds are explicit, and small enough for every engine."""
    check_integer("seed", seed, high=2**32 - 1)


def check_flag(name: str, value: object) -> None:
    """Refuse anything but True or False, since the text "false" would count as true."""
    if not isinstance(value, int | np.bool_) or value not in (True, False):
        raise InputTypeError(f"{name} must be True or False, not {value!r}")


def _check_range(name: str, value: object, kind: type, noun: str, low: float, high: float) -> None:
    bounds = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
    message = f"{name} must be {noun} {bounds}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, kind):
        raise InputTypeError(message)
    if not low <= value <= high or value == math.inf:  # type: ignore[operator]
        raise InputError(message)
