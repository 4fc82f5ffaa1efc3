"""Feature tables: a row for each segment and a column for each feature."""

from __future__ import annotations

from functools import cache

import numpy as np

from fsa.errors import listing, located, quote
from fsa.files import PathLike, shipped
from fsa.formats.feature_tables import FeatureGrid, find_grid, grid_values
from fsa.segments.inventory import BOUNDARY_FEATURES, Inventory
from fsa.sheets.sheet import Sheet, open_sheet

SHIPPED_TABLES = ("arpabet", "arpabet-stress", "arpabet-binary")


def read_features(path: PathLike) -> Inventory:
    """A feature table, with `+`, `-` or `0` for each segment and feature.

    It may also have the segments along the top, or use `1` and `0`. An empty cell or `?` is no
    value. Columns of remarks or counts are left out, and the UCLA learner's boundary rows and
    boundary feature are understood.

    Args:
        path: A text file or a workbook, or one of `SHIPPED_TABLES` by name.

    Returns:
        The table's segments and features.

    Example:
        >>> "NG" in fsa.read_features("arpabet").segments
        True
    """
    if path in SHIPPED_TABLES:
        return _shipped_table(str(path))
    sheet = open_sheet(path)
    grid = find_grid(sheet)
    _check_names(sheet, grid)
    features = ["_".join(name.split()) for _, name in grid.columns]
    table = dict(zip((name for _, name in grid.rows), grid_values(sheet, grid), strict=True))

    boundary_columns = [i for i, name in enumerate(features) if name.lower() in BOUNDARY_FEATURES]
    edges = [name for name, row in table.items() if any(row[i] > 0 for i in boundary_columns)]
    edge_rows = {tuple(table.pop(name)) for name in edges} or {(0,) * len(features)}
    if len(edge_rows) > 1:
        raise sheet.error(f"the boundaries {listing(edges)} differ; give them the same features")
    kept = [i for i in range(len(features)) if i not in boundary_columns]
    values = np.array([*edge_rows, *table.values()], np.int8)[:, kept]  # (1 + segments, features)
    with located(sheet.source):
        return Inventory(tuple(table), tuple(features[i] for i in kept), values)


def _check_names(sheet: Sheet, grid: FeatureGrid) -> None:
    for kind, names in ("feature", grid.columns), ("segment", grid.rows):
        seen = set()
        for line, name in names:
            if not name or name in seen:
                cause = f"{quote(name)} is listed twice" if name else f"a {kind} has no name"
                raise sheet.error(f"{cause}; give each {kind} a name of its own", line)
            seen.add(name)


@cache
def _shipped_table(name: str) -> Inventory:
    return read_features(shipped(f"features/{name}.tsv"))


def features_text(inventory: Inventory, boundary_rows: bool = False) -> str:
    """A table as the UCLA learner reads it. Its command-line version needs `boundary_rows`."""
    rows = [["", *inventory.features]]
    for name, values in zip(("#", *inventory.segments), inventory.values, strict=True):
        rows.append([name, *("0+-"[value] for value in values)])
    header, edge, *body = rows
    if boundary_rows:
        edges = [[name, "+", *edge[1:]] for name in ("<#", "#>")]
        header, body = ["", "wb", *header[1:]], edges + [[r[0], "-", *r[1:]] for r in body]
    return "".join("\t".join(row) + "\n" for row in [header, *body])
