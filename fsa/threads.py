"""Threads: several for the parts of a large job, and just one for numpy's linear algebra.

The matrices here are too small to gain from more, and idle threads spin, which makes a job on a
busy computer many times slower.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")
_MOST_THREADS = 8  # more would only wait for Python's lock
_lock, _limit = Lock(), ExitStack()
_running = 0


@cache
def _libraries() -> Any:
    """Finding them takes longer than a small fit, and scoring needs none."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread in a block, or in a function that this decorates.

    The setting belongs to the whole process, so the last block to end gives the old one back.
    """
    global _running
    with _lock:
        if not _running:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _running += 1
    try:
        yield
    finally:
        with _lock:
            _running -= 1
            if not _running:
                _limit.close()


def in_threads(function: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """A function's result for each part, on all cores. It should be mostly compiled loops."""
    if len(parts) < 2:
        return list(map(function, parts))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(function, parts))
