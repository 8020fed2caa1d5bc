"""Node labels: holding any hashable in an index, and label order."""

import contextlib
import re
from collections.abc import Hashable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from toolkit._util.arrays import Ints
from toolkit._util.wording import some
from toolkit.errors import InputError, InputTypeError

_TEXT: Any = pd.Index([""]).dtype  # Python objects before pandas 3
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


def label_index(labels: Iterable[Hashable], name: str = "node") -> pd.Index:
    """Hold labels as they are: tuples stay tuples, and `1` stays apart from `"1"`."""
    if isinstance(labels, range):
        return pd.RangeIndex(labels.start, labels.stop, labels.step, name=name)
    if isinstance(labels, np.ndarray | pd.Index | pd.Series) and labels.ndim == 1:
        if isinstance(labels.dtype, np.dtype) and labels.dtype.kind == "i":
            return pd.Index(np.array(labels, np.int64), name=name, copy=False)
        if labels.dtype == _TEXT != np.dtype(object):
            return pd.Index(labels, name=name)
        labels = labels.tolist()
    values = np.fromiter(labels, object)
    kind = pd.api.types.infer_dtype(values, skipna=False)
    with contextlib.suppress(OverflowError, UnicodeError):  # huge integers and lone surrogates stay objects
        if kind == "integer":
            return pd.Index(values.astype(np.int64), name=name, copy=False)
        if kind == "string":
            text: pd.Index = pd.Index(values, dtype=_TEXT, name=name, copy=False)
            return text
    index: pd.Index = pd.Index(values, dtype=object, name=name, tupleize_cols=False, copy=False)
    return index


def hashable_index(labels: Iterable[Hashable]) -> pd.Index:
    """`label_index`, after checking what the labels are."""
    try:
        index = label_index(labels)
        if index.dtype == object:
            set(index)
    except TypeError as error:
        raise InputTypeError(
            f"node labels must be a list of hashable values, such as tuples: {error}"
        ) from None
    return index


def node_index(labels: Iterable[Hashable]) -> pd.Index:
    """An index of labels that are fit to name nodes: hashable, distinct and not NaN."""
    index = hashable_index(labels)
    if index.hasnans and any(label is not None for label in index[index.isna()]):
        raise InputError("a node's label is missing (NaN); give every node a name")
    if not index.is_unique:
        raise InputError(f"node labels must be distinct, but these repeat: {some(repeats(index))}")
    return index


def repeats(index: pd.Index) -> pd.Index:
    """The labels that occur more than once."""
    return index[index.duplicated()].unique()


def are_names(values: Iterable[Any], or_none: bool = False) -> bool:
    """Whether every node has a distinct value, so that the values can serve as labels."""
    try:
        return not node_index(values).hasnans or or_none
    except (InputError, InputTypeError):
        return False


def label_order(index: pd.Index) -> Ints:
    """The positions that sort labels: numbers, then text, tuples, frozensets, and other types by name."""
    if index.dtype != object:
        return index.argsort().astype(np.int32)
    if index.inferred_type == "string":
        return _sorted_positions(index.tolist())
    try:
        return _sorted_positions([_sort_key(label, by_repr=False) for label in index])
    except TypeError:  # objects with no order of their own
        return _sorted_positions([_sort_key(label, by_repr=True) for label in index])


def _sorted_positions(keys: list[Any]) -> Ints:
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)


def _sort_key(label: object, by_repr: bool) -> tuple[Any, ...]:
    if isinstance(label, str):
        return 1, label
    if isinstance(label, int | Real):
        return 0, label
    if isinstance(label, tuple):
        return 2, [_sort_key(part, by_repr) for part in label]
    if isinstance(label, frozenset):
        return 3, sorted(_sort_key(part, by_repr) for part in label)
    return 4, type(label).__qualname__, repr(label) if by_repr else label


def factorize(values: Iterable[Hashable], name: str = "node") -> tuple[Ints, pd.Index]:
    """Number values by first appearance: each one's code (-1 if missing), and the distinct values."""
    try:
        codes, distinct = label_index(values, name).factorize()
    except TypeError as error:
        raise InputTypeError(f"every {name} must have a hashable name: {error}") from None
    return codes, label_index(distinct, name)


def zeros_and_ones(values: Any) -> Ints | None:
    """A node attribute as integers, if every value is 0 or 1."""
    if values is None or not (column := pd.Series(values)).isin([0, 1, False, True]).all():
        return None
    return column.to_numpy(np.int64)


def are_consecutive(labels: pd.Index) -> bool:
    """Whether distinct labels are a run of integers in any order, so that they could pass for positions."""
    if labels.dtype.kind != "i" or not len(labels):
        return False
    values = np.asarray(labels)
    return int(values.max()) - int(values.min()) < len(values)


def as_numbers(labels: pd.Index) -> pd.Index:
    """Labels as integers if all are plainly written ones or whole floats, and otherwise as they are."""
    if labels.dtype.kind == "O" and all(map(_is_integer, labels)):
        return label_index(map(int, labels))
    return labels


def _is_integer(label: object) -> bool:
    if isinstance(label, str):
        return _INTEGER.fullmatch(label) is not None
    return isinstance(label, float) and label.is_integer()


def in_id_order(labels: pd.Index, codes: Ints) -> tuple[pd.Index, Ints]:
    """Put labels that are consecutive integers in rising order, as `labels=` and membership lists expect."""
    if not are_consecutive(labels):
        return labels, codes
    return labels.sort_values(), (labels - labels.min()).to_numpy()[codes]
