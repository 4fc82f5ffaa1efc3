"""The plot of an ablation: how r changes when each family of constraints is excluded."""

from __future__ import annotations

from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.pictures.plots import BLUE, GREY, RED, literal, new_axes, new_figure


def plot_changes(changes: dict[str, Array], paper: dict[str, float]) -> Any:
    """A cloud of changes for each family, one for each resample or setting, beside the paper's."""
    figure = new_figure(6.5, 1.2 + 0.45 * len(changes))
    axes, random = new_axes(figure), np.random.default_rng(0)
    for row, (family, values) in enumerate(changes.items()):
        heights = row + random.uniform(-0.22, 0.22, len(values))
        ours = axes.scatter(values, heights, s=8, color=BLUE, alpha=0.35, linewidths=0)
        theirs = axes.scatter(paper.get(family, np.nan) - paper["none"], row, marker="D", color=RED)
    if changes:
        axes.legend([ours, theirs], ["here", "paper"], frameon=False, loc="lower left")
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(len(changes)), list(map(literal, changes)))
    axes.invert_yaxis()
    axes.set_xlabel("change in r when the family is excluded")
    return figure
