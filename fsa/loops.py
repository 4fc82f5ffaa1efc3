"""Plain loops over arrays, which numba compiles once there is enough work to pay for loading it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Loop = TypeVar("Loop", bound=Callable[..., Any])

BUDGET = 100_000
"""The steps that Python takes in about half of the 0.2 s that it takes to load numba."""
_spent = 0


def fast(loop: Loop, steps: int) -> Loop:
    """The loop itself while this process's jobs are small, and from then on its compiled form.

    A loop takes arrays and numbers, and calls no other function of ours. Compiled, it does not
    check its indices.

    Args:
        loop: The function.
        steps: Roughly how many times its innermost body is about to run.
    """
    global _spent
    _spent += steps
    return _compiled(loop) if _spent > BUDGET else loop


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    import numba

    try:
        return numba.njit(loop, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return numba.njit(loop, nogil=True, error_model="numpy")
