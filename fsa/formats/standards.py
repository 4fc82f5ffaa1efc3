"""The library of standard constraints as a table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fsa.errors import InputError
from fsa.files import PathLike
from fsa.formats.features import read_features
from fsa.formats.mappings import unweighted_grammar
from fsa.mappings.library import ANY_FEATURE, Standard, standards
from fsa.segments.inventory import Inventory
from fsa.tables import frame

if TYPE_CHECKING:
    from pandas import DataFrame


def standard_constraints(features: Inventory | PathLike | None = None) -> DataFrame:
    """The constraints that a grammar from input to output may use by name.

    Args:
        features: A feature table, to list only those whose features and classes it has.

    Returns:
        `name`, `notation`, `family`, other `spellings`, what each is `violated_by`, and its
        `source`. In a name such as `Agree[F]`, any feature may stand for F.

    Example:
        >>> table = fsa.standard_constraints()
        >>> table.notation[table.name == "NoCoda"].item()
        '*[C] {#,.}'
    """
    rows = standards()
    if features is not None:
        table = features if isinstance(features, Inventory) else read_features(features)
        rows = [
            row
            for row in rows
            if any(_applies(name, table) for name in _instances(row, table.features))
        ]
    return frame({name: [getattr(row, name) for row in rows] for name in Standard._fields})


def _instances(row: Standard, features: Iterable[str]) -> list[str]:
    if row.name.endswith(ANY_FEATURE):
        return [row.of_feature(feature).name for feature in features]
    return [row.name]


def _applies(name: str, table: Inventory) -> bool:
    try:
        unweighted_grammar([name], table)
    except InputError:
        return False
    return True
