"""A report's methods paragraph: what was run, with which versions and seeds, and whom to cite."""

import platform
from importlib.metadata import version
from typing import NamedTuple

from toolkit import __version__
from toolkit._util.wording import counted
from toolkit.core.partition import Partition
from toolkit.reporting.findings import Findings

_WORKS = {
    "leiden": "V. A. Traag, L. Waltman and N. J. van Eck (2019). From Louvain to Leiden: guaranteeing "
    "well-connected communities. Scientific Reports 9, 5233.",
    "clpa": "Z. Liao, L. Gu, X. Fan, Y. Zhang and C. Tang (2020). Detecting the structural hole for social "
    "communities based on conductance–degree. Applied Sciences 10, 4525.",
    "louvain": "V. D. Blondel, J.-L. Guillaume, R. Lambiotte and E. Lefebvre (2008). Fast unfolding of "
    "communities in large networks. Journal of Statistical Mechanics, P10008.",
    "infomap": "M. Rosvall and C. T. Bergstrom (2008). Maps of random walks on complex networks reveal "
    "community structure. PNAS 105, 1118–1123.",
    "label_propagation": "U. N. Raghavan, R. Albert and S. Kumara (2007). Near linear time algorithm to "
    "detect community structures in large-scale networks. Physical Review E 76, 036106.",
    "fast_propagation": "V. A. Traag and L. Šubelj (2023). Large network community detection by fast label "
    "propagation. Scientific Reports 13, 2701.",
    "ei_index": "D. Krackhardt and R. N. Stern (1988). Informal networks and organizational crises: an "
    "experimental simulation. Social Psychology Quarterly 51, 123–140.",
    "brokerage": "R. V. Gould and R. M. Fernandez (1989). Structures of mediation: a formal approach to "
    "brokerage in transaction networks. Sociological Methodology 19, 89–126.",
    "walktrap": "P. Pons and M. Latapy (2005). Computing communities in large networks using random walks. "
    "arXiv:physics/0512106.",
    "fast_greedy": "A. Clauset, M. E. J. Newman and C. Moore (2004). Finding community structure in very "
    "large networks. Physical Review E 70, 066111.",
    "sbm": "T. P. Peixoto (2014). Efficient Monte Carlo and greedy heuristic for the inference of stochastic "
    "block models. Physical Review E 89, 012804.",
    "ami": "N. X. Vinh, J. Epps and J. Bailey (2010). Information theoretic measures for clusterings "
    "comparison. Journal of Machine Learning Research 11, 2837–2854.",
    "modularity": "M. E. J. Newman and M. Girvan (2004). Finding and evaluating community structure in "
    "networks. Physical Review E 69, 026113.",
    "relison": "J. Sanz-Cruzado and P. Castells (2022). RELISON: a framework for link recommendation in "
    "social networks. SIGIR 2022.",
    "burt": "R. S. Burt (1992). Structural Holes: The Social Structure of Competition. "
    "Harvard University Press.",
    "roles": "R. Guimerà and L. A. N. Amaral (2005). Functional cartography of complex metabolic networks. "
    "Nature 433, 895–900.",
    "igraph": "G. Csárdi and T. Nepusz (2006). The igraph software package for complex network research. "
    "InterJournal, Complex Systems, 1695.",
}


class Methods(NamedTuple):
    paragraph: str
    references: list[str]


def methods_of(findings: Findings) -> Methods:
    """References are numbered in the order that the paragraph cites them."""
    cited: dict[object, int] = {}

    def cite(work: object) -> str:
        return f" [{cited.setdefault(work, len(cited) + 1)}]" if work in _WORKS else ""

    def cite_detector(p: Partition) -> str:
        is_fast = p.provenance.get("variant") == "fast"
        return cite(p.provenance.get("method")) + (cite("fast_propagation") if is_fast else "")

    origin = dict(findings.p.provenance)
    method = origin.pop("method", "given")
    if findings.given:
        settings = ", ".join(f"{name}={value}" for name, value in origin.items() if name != "quality")
        source = "was given" if method == "given" else f"was found by {method}{cite_detector(findings.p)}"
        source += f" ({settings})" if settings else ""
    else:
        source = (
            f"is the consensus of {counted(origin['runs'], 'run')} of Leiden{cite('leiden')} "
            f"(seed {findings.seed}), in each of which groups barely tied to the rest of their community "
            "were split off"
        )
    detectors = ", ".join(f"{name}{cite_detector(p)}" for name, p in findings.comparison.partitions.items())
    last = findings.seed + findings.runs - 1
    seeds = f"seeds {findings.seed} to {last}" if findings.runs > 1 else f"seed {findings.seed}"
    paths = "exact"
    if findings.sample:
        paths = f"estimated from {findings.sample:,} random source nodes (seed {findings.seed})"
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "pandas", "matplotlib"))
    sentences = [
        f"The partition {source}.",
        f"The comparison covers {detectors or 'no detector that worked'}; each detector that is not "
        f"deterministic had {counted(findings.runs, 'run')}, with {seeds}.",
        f"Agreement and stability are adjusted mutual information{cite('ami')}.",
        f"Modularity is Newman’s{cite('modularity')}, and the other global metrics follow RELISON’s "
        f"manual{cite('relison')}.",
        "Brokers are ranked by the bridge score: participation times degree, over those of a node’s ties "
        "into each community that exceed what the graph’s stray ties would give.",
        f"CD-SHA{cite('clpa')} ran on {'the same' if findings.given else 'C-LPA’s'} partition, with α = 0.3.",
        f"Constraint and effective size are Burt’s{cite('burt')}, and participation and roles are "
        f"Guimerà and Amaral’s{cite('roles')}.",
        f"Betweenness is {paths}.",
    ]
    if findings.known:
        sentences.append(
            f"The known groups’ E-I index{cite('ei_index')} and brokerage roles{cite('brokerage')} are "
            f"tested against {findings.known.permutations:,} permutations of the groups over the nodes "
            f"(seed {findings.seed})."
        )
    sentences += [
        f"The layout has seed {findings.seed}.",
        f"Computed with toolkit {__version__} on Python {platform.python_version()}, with igraph "
        f"{version('igraph')}{cite('igraph')}, {libraries}.",
    ]
    return Methods(" ".join(sentences), [_WORKS[str(work)] for work in cited])
