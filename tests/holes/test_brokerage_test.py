from itertools import permutations

import pandas as pd
import pytest

import toolkit as tk
from tests.graphs import close, parse, random_case, random_communities
from tests.metrics.test_groups import every_shuffle
from toolkit.holes.brokerage_test import beyond_chance

ROLES = {
    "000": "coordinator",
    "010": "itinerant",
    "011": "gatekeeper",
    "002": "representative",
    "012": "liaison",
}


def counts(case, c):
    arcs = {(u, v) for u, v, _ in case.rows} | {(v, u) for u, v, _ in case.rows if not case.directed}
    result = {(role, v): 0 for role in ROLES.values() for v in case.nodes}
    for a, v, b in permutations(case.nodes, 3):
        if (a, v) in arcs and (v, b) in arcs and (a, b) not in arcs:
            groups = [c[a], c[v], c[b]]
            result[ROLES["".join(str(groups.index(group)) for group in groups)], v] += 1
    return result


@pytest.mark.parametrize("seed", range(32))
def test_against_every_permutation(seed):
    case = random_case(seed, most=6)
    c = random_communities(case, seed)
    table = tk.brokerage_test(case.graph(), c, permutations=4000, seed=seed)
    assert table["community"].to_dict() == c
    null = pd.DataFrame([counts(case, other) for other in every_shuffle(c)])
    for (role, v), observed in counts(case, c).items():
        values, row = null[role, v], table.loc[v]
        assert row[role] == observed
        assert row[f"{role}_expected"] == close(values.mean())
        z = (observed - values.mean()) / (values.std(ddof=0) or float("nan"))
        assert row[f"{role}_z"] == pytest.approx(z, rel=0.15, abs=1e-6, nan_ok=True)
        assert row[f"{role}_p"] == pytest.approx((values >= observed).mean(), abs=0.035)


def test_backend_and_order_play_no_part(build):
    case = random_case(9, most=30)
    c = {v: v % 3 for v in case.nodes}
    first, second = (
        tk.brokerage_test(g, c, 50).sort_index() for g in (case.graph(), build(case.shuffled(1)))
    )
    pd.testing.assert_frame_equal(first, second)


def test_who_is_beyond_chance():
    g = parse("va vb vc vd ve wx wy xz").graph()
    table = beyond_chance(tk.brokerage_test(g, {v: int(v == "v") for v in g.nodes}))
    assert table[["role", "observed"]].to_dict("index") == {"v": {"role": "itinerant", "observed": 20}}
    assert table.loc["v", "expected"] == close(2)
