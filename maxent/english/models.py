"""The shipped English models, by name."""

from __future__ import annotations

from typing import Any

from fsa.files import PathLike, shipped
from fsa.formats.modelfile import load

SHIPPED_MODELS = ("english", "divisions", "edges", "spellings")


def load_model(name: PathLike = "english") -> Any:
    """A shipped model, or one from a file.

    Args:
        name: `english`, `divisions`, `edges`, `spellings`, or a path. Write `./edges` for a file
            so named.

    Returns:
        A `fsa.Model`, a `fsa.Divider` or a `fsa.Speller`.

    Example:
        >>> maxent.load_model("edges").parameters
        102
    """
    return load(shipped(f"models/{name}.fsa") if name in SHIPPED_MODELS else name)
