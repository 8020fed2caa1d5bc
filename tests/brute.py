"""Every measure straight from its definition, in exact fractions and with none of the toolkit's code."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations

import networkx as nx

NAN = math.nan


def divide(top, bottom):
    return Fraction(top) / bottom if bottom else NAN


def links_of(case):
    return [(u, v, Fraction(str(w))) for u, v, w in case.rows]


def arcs_of(case):
    links = links_of(case)
    return links if case.directed else links + [(v, u, w) for u, v, w in links]


def tie_strengths(case):
    """Burt's z."""
    z = {node: Counter() for node in case.nodes}
    for u, v, w in links_of(case):
        if u != v:
            z[u][v] += w
            z[v][u] += w
    return z


def view_of(case):
    z = tie_strengths(case)
    return z if case.weighted else {u: Counter(dict.fromkeys(row, 1)) for u, row in z.items()}


# Global metrics


def gini_complement(values, divisor):
    values, n = sorted(values), len(values)
    return 1 - divide(sum((2 * i - n - 1) * x for i, x in enumerate(values, 1)), divisor * sum(values))


def modularity_terms(arcs, c):
    m = sum(w for *_, w in arcs)
    inside = sum(w for u, v, w in arcs if c[u] == c[v])
    leaving, entering = Counter(), Counter()
    for u, v, w in arcs:
        leaving[c[u]] += w
        entering[c[v]] += w
    return inside, divide(sum(leaving[x] * entering[x] for x in leaving), m), m


def modularity(arcs, c, resolution=1):
    inside, expected, m = modularity_terms(arcs, c)
    return (inside - resolution * expected) / m if m else NAN


def degree_gini(case, c, variant, orientation, self_loops):
    arcs = [(u, v, w) for u, v, w in arcs_of(case) if c[u] != c[v] or variant == "complete"]
    arcs = [(u, v, w) for u, v, w in arcs if u != v or self_loops]
    weight = {(u, v): w for u, v, w in arcs}
    degree = dict.fromkeys(c.values(), 0)
    for u, v, w in arcs:
        degree[c[u]] += {"out": w, "und": w, "in": 0, "mutual": min(w, weight.get((v, u), 0))}[orientation]
        degree[c[v]] += w if orientation in ("in", "und") else 0
    return gini_complement(degree.values(), len(degree) - 1)


def edge_gini(case, c, variant, self_loops, corrected):
    names = sorted(set(c.values()))
    cells = dict.fromkeys((permutations if case.directed else combinations)(names, 2), 0)
    inside = dict.fromkeys(names, 0)
    for u, v, w in links_of(case):
        if c[u] != c[v]:
            cells[(c[u], c[v]) if case.directed else tuple(sorted((c[u], c[v])))] += w
        elif u != v or self_loops:
            inside[c[u]] += w
    extra = {"inter": [], "semi_complete": [sum(inside.values())], "complete": inside.values()}[variant]
    values = [*cells.values(), *extra]
    return gini_complement(values, len(values) - corrected)


def global_metrics(case, c, resolution=1, self_loops=True, corrected=False):
    arcs, sizes = arcs_of(case), Counter(c.values())
    cut = [(v, w) for u, v, w in arcs if c[u] != c[v]]
    inside, expected, m = modularity_terms(arcs, c)
    normalized = divide(inside - expected, m - expected) if m else NAN
    values = {
        "n_communities": len(sizes),
        "weak_ties": sum(w for u, v, w in links_of(case) if c[u] != c[v]),
        "destiny_community_size": divide(sum(w * sizes[c[v]] for v, w in cut), sum(w for _, w in cut)),
        "modularity": modularity(arcs, c, resolution),
        "normalized_modularity": normalized,
        "modularity_complement": (1 - normalized) / 2,
        "size_gini_complement": gini_complement(sizes.values(), len(sizes) - 1),
    }
    for variant in ("inter", "complete"):
        for way in ("in", "out", "und", "mutual"):
            values[f"degree_gini_complement_{variant}_{way}"] = degree_gini(case, c, variant, way, self_loops)
    for variant in ("inter", "semi_complete", "complete"):
        values[f"edge_gini_complement_{variant}"] = edge_gini(case, c, variant, self_loops, corrected)
    return values


# Burt's measures


def burt(z, i, ego=False):
    if ego:
        members = {i, *z[i]}
        z = {u: Counter({v: w for v, w in z[u].items() if v in members}) for u in members}
    around, n = list(z[i]), len(z[i])
    if not n:
        return [NAN] * 5

    def p(u, v):
        return z[u][v] / z[u].total()

    dyadic = [(p(i, j) + sum(p(i, q) * p(q, j) for q in around)) ** 2 for j in around]
    size = sum(1 - sum(p(i, q) * z[j][q] / max(z[j].values()) for q in around) for j in around)
    linked = sum(q in z[j] for j, q in combinations(around, 2))
    ratios = [n * x / sum(dyadic) for x in dyadic]
    hierarchy = sum(r * math.log(r) for r in ratios) / (n * math.log(n)) if n > 1 else NAN
    return [sum(dyadic), size, size / n, divide(linked, math.comb(n, 2)), hierarchy]


# Conductance, C-LPA and CD-SHA


def conductance(view, v):
    if not view[v]:
        return NAN
    members = {v, *view[v]}
    volume = sum(view[u].total() for u in members)
    rest = sum(row.total() for row in view.values()) - volume
    cut = sum(w for u in members for x, w in view[u].items() if x not in members)
    return Fraction(cut) / min(volume, rest) if rest else 1


def local_minima(view):
    phi = {v: conductance(view, v) for v in view}
    return {v for v in view if view[v] and all(phi[v] <= phi[u] for u in view[v])}


def cd_scores(view, alpha):
    largest = max(row.total() for row in view.values())
    return {v: alpha * divide(view[v].total(), largest) + (1 - alpha) * conductance(view, v) for v in view}


def cd_sha(view, c, alpha):
    score = cd_scores(view, alpha)
    peaks = [v for v in view if all(score[u] <= score[v] for u in view[v])]
    return sorted((v for v in peaks if any(c[u] != c[v] for u in view[v])), key=lambda v: (-score[v], v))


def view_arcs(view):
    return [(u, v, w) for u in view for v, w in view[u].items()]


def clpa(view, vote):
    """Each node's community, as a frozenset."""
    if vote == "auto":
        plurality, balanced = clpa(view, "plurality"), clpa(view, "balanced")
        better = modularity(view_arcs(view), balanced) > modularity(view_arcs(view), plurality)
        return balanced if better else plurality
    degree = {v: row.total() for v, row in view.items()}
    ranking = sorted((v for v in view if view[v]), key=lambda v: (conductance(view, v), -degree[v], v))
    label, centres = {}, local_minima(view)
    for rank, v in enumerate(ranking):
        if v in centres and v not in label:
            label |= {u: (0, rank) for u in (v, *view[v]) if u not in label}
    order = [v for v in ranking if v in label] + [v for v in ranking if v not in label]
    label = {v: label.get(v, (1, rank)) for rank, v in enumerate(ranking)}
    volume, total, changed = Counter(), sum(degree.values()), True
    for v in label:
        volume[label[v]] += degree[v]
    while changed:
        changed = False
        for v in order:
            volume[label[v]] -= degree[v]
            votes = defaultdict(int, {label[v]: 0})
            for u, w in view[v].items():
                votes[label[u]] += w
            if vote == "balanced":
                votes = {x: ties - Fraction(degree[v] * volume[x]) / total for x, ties in votes.items()}
            most = max(votes.values())
            if votes[label[v]] < most:
                label[v], changed = min(x for x in votes if votes[x] == most), True
            volume[label[v]] += degree[v]
    kept = nx.Graph({v: [u for u in view[v] if label[u] == label[v]] for v in view})
    return {v: frozenset(piece) for piece in nx.connected_components(kept) for v in piece}


# Broker measures


def ties_into(view, c, v):
    ties = defaultdict(list)
    for u, w in view[v].items():
        ties[c[u]].append(w)
    return ties


def participation(view, c, v):
    return 1 - divide(sum(sum(ws) ** 2 for ws in ties_into(view, c, v).values()), view[v].total() ** 2)


def within_degree_z(view, c, v):
    inside = {u: sum(ties_into(view, c, u)[c[v]]) for u in view if c[u] == c[v]}
    mean = Fraction(sum(inside.values())) / len(inside)
    variance = sum((x - mean) ** 2 for x in inside.values()) / len(inside)
    return (inside[v] - mean) / math.sqrt(variance) if variance else NAN


def modularity_vitality(view, c, v):
    arcs = view_arcs(view)
    return modularity(arcs, c) - modularity([arc for arc in arcs if v not in arc[:2]], c)


def bridge(view, c, v):
    ties = ties_into(view, c, v)
    if len(ties) < 2:
        return 0
    volume = Counter()
    for u in view:
        volume[c[u]] += view[u].total()
    lone = [ws[0] for u in view for x, ws in ties_into(view, c, u).items() if len(ws) == 1 and x != c[u]]
    rate, unit = Fraction(sum(lone)) / volume.total(), Fraction(volume.total()) / len(view_arcs(view))
    k = {x: sum(ws) / unit for x, ws in ties.items()}
    degree = sum(k.values())
    strays = {x: rate * degree * volume[x] / volume.total() for x in k}
    firm = [max(0, k[x] - e - 2 * math.sqrt(e)) * (1 - 1 / len(ties[x])) for x, e in strays.items()]

    def across(amounts):
        return 2 * sum(a * b for a, b in combinations(amounts, 2)) / (sum(amounts) or 1)

    outside = 1 - max(k.values()) / degree
    return across(firm) * max(0, 1 - rate / outside) + across(list(k.values())) / 1000


def articulation(view, v):
    def joined_pairs(graph):
        return sum(math.comb(len(piece - {v}), 2) for piece in nx.connected_components(graph))

    graph = nx.Graph({u: list(row) for u, row in view.items()})
    return joined_pairs(graph) - joined_pairs(graph.subgraph(set(view) - {v}))


def brokerage(case, c, v):
    arcs = {(a, b) for a, b, _ in arcs_of(case)}
    names = {"AAA": "coordinator", "ABA": "itinerant", "ABB": "gatekeeper", "AAB": "representative"}
    counts = dict.fromkeys([*names.values(), "liaison"], 0)
    for a, b in permutations(set(case.nodes) - {v}, 2):
        if (a, v) in arcs and (v, b) in arcs and (a, b) not in arcs:
            groups = [c[a], c[v], c[b]]
            letters = "".join("ABC"[list(dict.fromkeys(groups)).index(x)] for x in groups)
            counts[names.get(letters, "liaison")] += 1
    return counts
