"""Fits in several frameworks, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array, log_sum_exp
from fsa.errors import InputError
from fsa.formats.tables import from_records
from fsa.tables import frame
from maxent.tableaux.fit import TableauFit
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame


def compare_fits(fits: Sequence[TableauFit]) -> DataFrame:
    """One row for each fit of the same tableaux.

    Args:
        fits: Results of `fit_tableaux`.

    Returns:
        `framework`, `log_likelihood`, `parameters`, the criteria, and `mean_error`: how far a
        candidate's probability is from its observed share, on average.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> fits = [maxent.fit_tableaux(rows, framework=f) for f in ("maxent", "noisy-hg")]
        >>> maxent.compare_fits(fits).log_likelihood.round(3).tolist()
        [-2.249, -2.249]
    """
    firsts = _candidates(fits)
    return frame(
        from_records(
            {
                "framework": fit.framework,
                "log_likelihood": fit.log_likelihood,
                "parameters": fit.parameters,
                **fit.criteria,
                "mean_error": float(np.nanmean(abs(np.asarray(fit.predict()["error"])[firsts]))),
            }
            for fit in fits
        )
    )


def plot_harmony(fits: Sequence[TableauFit]) -> Any:
    """Probability against harmony difference, as observed and as each fit predicts.

    Args:
        fits: Results of `fit_tableaux`. The harmonies are those of the first in MaxEnt, or else in
            Noisy HG.

    Returns:
        A matplotlib figure with a panel for each fit, for `fsa.save_picture`.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> maxent.plot_harmony([maxent.fit_tableaux(rows)]).axes[0].get_ylabel()
        'probability'
    """
    from fsa.pictures.plots import BLUE, GREY, new_axes, new_figure

    firsts = _candidates(fits)
    weighted = min(fits, key=lambda fit: ["maxent", "noisy-hg", fit.framework].index(fit.framework))
    if weighted.framework == "stochastic-ot":
        raise InputError("a ranking has no harmonies; give a fit in maxent or noisy-hg too")
    penalties = np.asarray(weighted.predict()["penalty"])
    margins = _harmony_margins(weighted.tableaux, firsts, penalties)
    figure, is_crowded = new_figure(4 * len(fits), 3.7), len(margins) > 10_000
    for place, fit in enumerate(fits, 1):
        axes, table = new_axes(figure, 1, len(fits), place), fit.predict()
        for name, colour, size in ("observed", GREY, 24), ("predicted", BLUE, 9):
            style = {"s": size, "alpha": 0.6, "linewidths": 0, "rasterized": is_crowded}
            axes.scatter(margins, np.asarray(table[name])[firsts], c=colour, label=name, **style)
        across = f"harmony less the best rival's, in {weighted.framework}"
        axes.set(title=fit.framework, xlabel=across, ylabel="probability")
    figure.axes[0].legend(frameon=False)
    return figure


def _candidates(fits: Sequence[TableauFit]) -> Array:
    """Each candidate's first row, in the tableaux that the fits share."""
    if not fits or not all(
        np.array_equal(fit.tableaux.frequencies, fits[0].tableaux.frequencies) for fit in fits
    ):
        raise InputError("give fits of the same tableaux, read with the same `by`")
    tableaux = fits[0].tableaux
    return np.arange(len(tableaux.candidates)) if tableaux.overt is None else tableaux.overt


def _harmony_margins(tableaux: Tableaux, firsts: Array, penalties: Array) -> Array:
    """Each candidate's harmony less that of its best rival."""
    harmonies, owners = log_sum_exp(-penalties, firsts), tableaux.owners[firsts]
    order = np.lexsort([-harmonies, owners])
    starts = np.searchsorted(owners, np.arange(len(tableaux)))
    best, second = order[starts], np.append(order, 0)[starts + 1]
    margins = harmonies - harmonies[best][owners]
    margins[best] = np.where(np.bincount(owners) > 1, -margins[second], np.nan)
    return margins
