"""The figures and sentences at the top of a report."""

import numpy as np

from toolkit._util.wording import counted
from toolkit.reporting.findings import Findings


def headline_of(findings: Findings) -> dict[str, str]:
    """A few figures, by name."""
    g, modularity = findings.g, findings.metrics["modularity"]
    return {
        "nodes": f"{g.n_nodes:,}",
        "links": f"{g.n_edges:,}",
        "communities": f"{len(findings.communities):,}",
        **({"isolates": f"{findings.isolates:,}"} if findings.isolates else {}),
        "modularity": "n/a" if np.isnan(modularity) else f"{modularity:.3f}",
    }


def abstract_of(findings: Findings) -> str:
    """The graph and the main results, in a few sentences."""
    sentences = [_graph(findings)]
    if findings.g.n_edges:
        sentences.append(_partition(findings))
    if split := int((~findings.communities["connected"]).sum()):
        sentences.append(f"{counted(split, 'community is', 'communities are')} not connected.")
    if len(findings.brokers):
        sentences.append(_brokers(findings))
    return " ".join(sentences)


def _graph(findings: Findings) -> str:
    g, counts = findings.g, findings.g.summary()
    kind = f"{'' if g.directed else 'un'}directed and {'' if g.weighted else 'un'}weighted"
    odd = {"self-loop": counts["self_loops"], "isolate": counts["isolates"]}
    if g.n_edges and odd["isolate"] == findings.isolates:
        del odd["isolate"]  # they are counted with the communities
    extras = " and ".join(counted(count, noun) for noun, count in odd.items() if count)
    return f"The graph is {kind}, with {extras}." if extras else f"The graph is {kind}."


def _partition(findings: Findings) -> str:
    share = findings.metrics["weak_ties"] / findings.g.links.total
    what = "of the links’ weight runs" if findings.g.weighted else "of the links run"
    parts = counted(len(findings.communities), "community", "communities")
    if findings.isolates:
        parts += f" and {counted(findings.isolates, 'isolate')}"
    whose = "" if findings.given else ", which runs of Leiden agree on,"
    return f"The partition described here{whose} has {parts}, and {share:.1%} {what} between communities."


def _brokers(findings: Findings) -> str:
    top = findings.brokers.head(3)
    names = list(map(str, top.index))
    for i, times in enumerate(top.get("in_top", [])):
        often = f"{times:.0f} of {counted(findings.all_runs, 'run')}"
        names[i] += f" ({often})" if i else f" (in the top {findings.k} in {often})"
    return f"The highest bridge scores go to: {', '.join(names)}."
