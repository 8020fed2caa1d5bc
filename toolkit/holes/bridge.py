"""Participation and the bridge score, as arithmetic that NumPy arrays and query expressions both follow.

A caller supplies the sums. An *entry* is one node's ties into one community. Weights are counted in ties of
the graph's mean weight, so their unit drops out. The *stray rate* is the share of the graph's volume in
entries that are a single tie into a community other than the node's own.
"""

from typing import Any, TypeVar

Column = TypeVar("Column", bound=Any)

_DEVIATIONS = 2  # by which an entry must exceed the strays that it expects
_LONE_TIES = 0.001  # the weight of the term that ranks the nodes with no firm ties across
_TINY = 1e-300


def participation(squared_shares: Column) -> Column:
    """1 − Σ_c (k_vc / d)², from that sum."""
    result: Column = 1 - squared_shares.clip(0, 1)
    return result


def firm_ties(
    share: Column, count: Column, degree: Column, volume_share: Column, stray_rate: float
) -> Column:
    """The part of an entry that strays do not explain. A lone tie is never firm.

    Args:
        share: The entry's part of its node's degree.
        count: Its number of ties.
        degree: The node's.
        volume_share: The community's part of the graph's volume, by which strays fall on it.
        stray_rate: The graph's.
    """
    strays = degree * volume_share * stray_rate
    excess = share * degree - strays - strays**0.5 * _DEVIATIONS
    result: Column = excess.clip(0) * (1 - 1 / count.clip(1))
    return result


def bridge_score(
    degree: Column,
    largest_share: Column,
    squared_shares: Column,
    firm: Column,
    squared_firm: Column,
    stray_rate: float,
) -> Column:
    """Participation × degree on a node's firm ties, as far as it is more divided than strays would make it.

    Args:
        degree: The node's.
        largest_share: The largest share among its entries.
        squared_shares: The sum of their squared shares.
        firm: The sum of their `firm_ties`.
        squared_firm: The sum of the squares of those.
        stray_rate: The graph's.
    """
    outside: Any = 1 - largest_share
    beyond_strays = (outside - stray_rate).clip(0) / outside.clip(_TINY)
    across = firm * participation(squared_firm / (firm * firm).clip(_TINY))
    result: Column = across * beyond_strays + degree * participation(squared_shares) * _LONE_TIES
    return result
