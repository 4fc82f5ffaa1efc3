"""Opens a model file of any kind and any released version."""

from __future__ import annotations

from typing import Any

# Importing a model's class tells the schema of it.
import fsa.division.divider
import fsa.mappings.grammar
import fsa.models.class_bigram
import fsa.models.grammar
import fsa.models.ngram
import fsa.models.pdfa
import fsa.models.wordlikeness
import fsa.spelling.speller  # noqa: F401
from fsa.archive import container
from fsa.files import PathLike


def load(path: PathLike) -> Any:
    """The model in a file.

    Args:
        path: A file that a model's `save`, or a command's `-o`, wrote.

    Returns:
        A `Model` of the kind that was saved, a `Divider` or a `Speller`.

    Example:
        >>> maxent.fit_ngram(["p a", "t a"]).save("bigram.fsa")
        >>> fsa.load("bigram.fsa").inventory.segments
        ('a', 'p', 't')
    """
    return container.read(path)
