"""The only Numba code: arrays in, arrays out.

`_kernels.adjacency` and its siblings are imported on first use, since importing Numba is slow. A kernel
calls helpers from its own file only, because Numba's cache does not notice changes elsewhere.
`weights` may be None, for which Numba compiles an unweighted version of the same source.
"""

import importlib.util
import threading
from types import ModuleType
from typing import TYPE_CHECKING

from toolkit._util.threads import wait_at_fork

if TYPE_CHECKING:
    from toolkit._kernels import adjacency as adjacency
    from toolkit._kernels import brokerage as brokerage
    from toolkit._kernels import consensus as consensus
    from toolkit._kernels import dendrograms as dendrograms
    from toolkit._kernels import ego_networks as ego_networks
    from toolkit._kernels import embeddedness as embeddedness
    from toolkit._kernels import influence as influence
    from toolkit._kernels import information as information
    from toolkit._kernels import leiden as leiden
    from toolkit._kernels import pairs as pairs
    from toolkit._kernels import paths as paths
    from toolkit._kernels import permutations as permutations
    from toolkit._kernels import projection as projection
    from toolkit._kernels import propagation as propagation
    from toolkit._kernels import reciprocity as reciprocity
    from toolkit._kernels import rewiring as rewiring
    from toolkit._kernels import triangles as triangles
else:
    _importing = threading.RLock()
    wait_at_fork(_importing)

    def __getattr__(name: str) -> ModuleType:
        if not importlib.util.find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        with _importing:
            return importlib.import_module(f"{__name__}.{name}")
