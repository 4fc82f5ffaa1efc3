"""Bias files: a constraint's name, its μ and its spread on each row."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any, Literal, get_args

import numpy as np

from fsa.errors import InputError, listing, located, notify, quote
from fsa.files import PathLike
from fsa.sheets.cells import cell, looks_numeric
from fsa.sheets.numbers import number
from fsa.sheets.schema import Role, Schema, first
from fsa.sheets.sheet import open_sheet
from fsa.sheets.table import DataTable
from maxent.fitting.prior import Prior
from maxent.tableaux.rows import Rows

Spread = Literal["sigma", "variance", "grammar-tool"]
_INFINITE = "inf", "infinity", "∞"
_ROWS = "there are no biases, so write a constraint, its μ and its σ on each row"
BIASES = Schema(
    (
        Role("constraints", ("constraint",), "text", first, _ROWS),
        Role("means", ("mu",), "number", first, _ROWS),
        Role("spreads", ("sigma", "variance"), "number", first, _ROWS),
    ),
    ("constraints",),
    _ROWS,
    is_value=lambda text: looks_numeric(text) or text.lower() in _INFINITE,
)


def read_bias(
    path: PathLike, tableaux: Rows, spread: Spread | None = None, default: Prior | None = None
) -> Prior:
    r"""Read a prior for each constraint, matching them by name or abbreviation.

    Args:
        path: A table of constraint, μ and spread.
        tableaux: Those whose constraints it names.
        spread: What the third column is, if no header says: `"sigma"`, `"variance"`, or
            `"grammar-tool"` for that program's files, whose sigma^2 is 2σ² and whose mu is -μ.
        default: The prior of any constraint that the file leaves out.

    Returns:
        A prior with a μ and a σ for each constraint.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("bias.csv").write_text("Constraint,Mu,Variance\nNoCoda,1,4\n")
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> maxent.read_bias("bias.csv", maxent.read_tableaux(rows)).sigma
        array([2.])
    """
    sheet, default, size = open_sheet(path), default or Prior(), len(tableaux.constraints)
    table = DataTable(sheet, BIASES)
    headed: list[Any] = sorted(table.roles["spreads"].kinds & {"sigma", "variance"})
    spread = spread or next(iter(headed), None)
    if spread is None or spread not in get_args(Spread):
        raise sheet.error(
            "the third column is σ for maxent.ot and σ² for the MaxEnt Grammar Tool, and the file "
            "does not say which; add the header `Constraint, Mu, Sigma`, or give `spread` "
            "sigma, variance or grammar-tool"
        )
    mu, sigma = (np.array(np.broadcast_to(v, size), float) for v in (default.mu, default.sigma))
    given = np.zeros(size, bool)
    means, widths = (table.numerals(table.roles[role].place) for role in ("means", "spreads"))
    for line, cells in table.rows():
        name, mean, width = (cell(cells, column.place) for column in table.roles.values())
        with located(sheet.source, line):
            place = tableaux.place(name)
            if given[place]:
                raise InputError(f"{quote(name)} is listed twice; remove one row")
            mu[place], sigma[place] = _mu_and_sigma(means(mean), read_sigma(width, widths), spread)
        given[place] = True
    table.tell()
    if not given.all():
        missing = listing(compress(tableaux.constraints, ~given))
        notify(f"{sheet.source} has no row for {missing}, so `mu` and `sigma` apply there")
    if spread == "grammar-tool" and (backwards := given & (mu < 0)).any():
        notify(
            f"{sheet.source}: the Grammar Tool's weights are negative, so a positive mu pulls "
            f"{listing(compress(tableaux.constraints, backwards))} down, there and here; "
            "write -2 to prefer a weight of 2"
        )
    return Prior(mu, sigma, default.negative)


def read_sigma(text: str, read: Callable[[str], float] = number) -> float:
    """A prior's spread as people write it: a number above 0, or inf for no prior."""
    text = text.strip()
    value = np.inf if text.lower() in _INFINITE else read(text)
    if value <= 0:
        raise InputError(f"the spread must be above 0, not {text}; inf means no prior")
    return value


def _mu_and_sigma(mean: float, width: float, spread: Spread) -> tuple[float, float]:
    if spread == "grammar-tool":
        # The Tool adds (λ - mu)² / sigma^2 for its own λ ≤ 0, and prints |λ| as the weight.
        return 0 - mean, (width / 2) ** 0.5
    return mean, width if spread == "sigma" else width**0.5
