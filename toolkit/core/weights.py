"""Which link attribute is the weight, for every backend, reader and lazy engine."""

from collections.abc import Collection, Hashable
from typing import TypeAlias

from toolkit._util.wording import some
from toolkit.errors import InputError

Weight: TypeAlias = str | bool | None
"""None for the weights that a source declares, True for its likeliest, a name, or False for no weights."""


def weight_attribute(
    weight: Weight, names: Collection[Hashable], declared: Hashable = None, fallback: Hashable = None
) -> Hashable | None:
    """The link attribute that a `weight` argument means, if any.

    Args:
        weight: The caller's argument.
        names: The links' attributes.
        declared: The one that the source declares to be the weight, or False if it declares none.
            By default the one called weight, in any case.
        fallback: What `weight=True` means if none is declared.

    Examples:
        >>> [weight_attribute(weight, ["km", "Weight"]) for weight in (None, "km", False)]
        ['Weight', 'km', None]
    """
    if isinstance(weight, str):
        choices: list[Hashable] = [weight]
    else:
        choices = [] if declared is False else ["weight" if declared is None else declared]
        if weight:
            choices += [name for name in (fallback, "weight") if name is not None]
        elif weight is not None:
            return None
    for choice in choices:
        if (name := _called(choice, names)) is not None:
            return name
    if weight is None:
        return None
    fact = f"the links have no attribute {weight if isinstance(weight, str) else 'weight'!r} to weigh them by"
    if names:
        raise InputError(fact, "pass one of {} as {weight}", some(names, most=10))
    raise InputError(fact, "omit {weight}, or convert again from a source that has them")


def _called(wanted: Hashable, names: Collection[Hashable]) -> Hashable | None:
    if wanted in names:
        return wanted
    alike = [name for name in names if str(name).strip().casefold() == str(wanted).casefold()]
    if len(alike) > 1:
        raise InputError(f"the links have both {some(alike)}", "pass one of them as {weight}")
    return alike[0] if alike else None
