"""Plain loops over arrays, which numba compiles once there is enough work to pay for loading it."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar

Loop = TypeVar("Loop", bound=Callable[..., Any])

BUDGET = 100_000
"""The steps that Python takes in about half of the 0.2 s that it takes to load numba."""
_spent = 0


def fast(loop: Loop, steps: int) -> Loop:
    """The loop itself while this process's jobs are small, and from then on its compiled form.

    A loop takes arrays and numbers, and of our functions it calls only those in its own
    file. Compiled, it does not check its indices.

    Args:
        loop: The function.
        steps: Roughly how many times its innermost body is about to run.
    """
    global _spent
    _spent += steps
    return _compiled(loop) if _spent > BUDGET else loop


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    from concurrent.futures import ThreadPoolExecutor

    import numba

    for helper in list(loop.__globals__.values()):
        if isinstance(helper, FunctionType) and helper.__module__ == loop.__module__:
            _register(helper)
    # numba bakes in the constants that a loop imports, but its cache watches only the loop's file.
    constants = [value for value in loop.__globals__.values() if isinstance(value, int | float)]
    loop.__qualname__ = f"{loop.__name__}_{zlib.crc32(repr(constants).encode())}"
    try:
        native = numba.njit(loop, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        native = numba.njit(loop, nogil=True, error_model="numpy")

    def run(*arguments: Any) -> Any:
        if native.overloads:
            return _call(native, arguments)
        # The compiler can swallow a Ctrl-C or crash on it, and only the main thread is given one.
        with ThreadPoolExecutor(1) as compiler:
            return compiler.submit(_call, native, arguments).result()

    return run


def _call(native: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return native(*arguments)
    except OSError:  # the disk had no room for the cache, but the code is now in memory
        return native(*arguments)


@cache
def _register(helper: Callable[..., Any]) -> None:
    """Lets a compiled loop call a function, which stays as it is for Python."""
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(helper)
