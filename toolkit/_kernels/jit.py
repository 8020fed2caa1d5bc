"""The one place that calls Numba."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from toolkit._util.progress import log
from toolkit._util.threads import interrupts_held, wait_at_fork

F = TypeVar("F", bound=Callable[..., Any])

CACHED_NODES = 200_000
"""Arrays by node stay in the processor's caches below this, so reading far ahead only costs time."""


def kernel(function: F) -> F:
    """Compile on first call, release the GIL, and keep the machine code on disk where that is possible."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _ForgivingCache(function)
    return cast(F, compiled)


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, in which a damaged file or a failed write costs only a compilation."""

    @contextmanager
    def _guard_against_spurious_io_errors(self) -> Iterator[None]:
        """Numba loads and saves under this. The index goes, since it may name a bad or an outdated file."""
        try:
            yield
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()


def inlined(function: F) -> F:
    """A kernel's helper that is compiled into it, because passing arrays in a hot loop counts references."""
    return cast(F, numba.njit(inline="always")(function))


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, int32(0), int32(3), int32(1)])  # to read, into every cache, as data
        return context.get_dummy_value()

    return numba.void(array, numba.int64), generate


prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)
"""`prefetch(array, index)` starts to load an element that a kernel will soon read. It cannot fault."""


class _Compilation(event.Listener):  # type: ignore[misc]
    """Explains the pause, and holds Ctrl-C back until a kernel is done, since LLVM loses it or breaks.

    Numba compiles under a lock, and sends no event when it loads a kernel from its cache.
    """

    def __init__(self) -> None:
        self.announced = False
        self.under_way: list[ExitStack] = []

    def on_start(self, started: Any) -> None:
        self.under_way.append(stack := ExitStack())
        if started.data["dispatcher"].py_func.__globals__.get("__package__") == __package__:
            stack.enter_context(interrupts_held())
            if not self.announced:
                self.announced = True
                log.warning(
                    "Compiling the kernels that this needs. It takes some seconds, and they are kept."
                )

    def on_end(self, ended: Any) -> None:
        if self.under_way:
            self.under_way.pop().close()


event.register("numba:compile", _Compilation())
wait_at_fork(global_compiler_lock)
