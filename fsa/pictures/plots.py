"""Plots of weights, of counts and of observed against predicted, and the saving of any picture."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.files import PathLike, replacing

BLUE, RED, GREY = "#2166ac", "#b2182b", "#777777"
_FORMATS = "svg", "pdf", "png"


def new_figure(width: float, height: float) -> Any:
    """A matplotlib figure that needs no screen, and that a notebook displays."""
    from matplotlib.figure import Figure

    figure = Figure((width, height), dpi=150, layout="constrained")
    figure._repr_png_ = lambda: picture_bytes(figure, "png")  # type: ignore[attr-defined]
    return figure


def new_axes(figure: Any, *place: int) -> Any:
    """Axes with no frame at the top or the right."""
    axes = figure.add_subplot(*place)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def literal(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def plot_weights(model: Any, most: int = 40) -> Any:
    """A bar for each of the heaviest weights of a model or a fit, with any standard errors.

    Args:
        model: A model, or a fit to tableaux.
        most: How many weights to show.

    Returns:
        A matplotlib figure.

    Example:
        >>> figure = fsa.plot_weights(maxent.load_model("edges"), most=5)
    """
    columns = model.show()
    weights = np.asarray(columns["weight"])
    # A learned grammar's weights for segment frequency are no constraints.
    is_constraint = np.asarray(columns.get("kind", [""] * len(weights))) != "frequency"
    finite = np.flatnonzero(np.isfinite(weights) & is_constraint)
    shown = finite[np.argsort(-abs(weights[finite]), kind="stable")[:most]][::-1]
    tiers = columns.get("tier", ["default"] * len(weights))
    names = [
        columns["constraint"][i] + ("" if tiers[i] in ("default", "cue") else f" on {tiers[i]}")
        for i in shown
    ]
    figure = new_figure(3.6 + 0.07 * max(map(len, names), default=0), 0.9 + 0.22 * len(shown))
    axes = new_axes(figure)
    errors = np.asarray(columns["standard_error"])[shown] if "standard_error" in columns else None
    axes.barh(range(len(shown)), weights[shown], xerr=errors, color=BLUE, ecolor="black")
    axes.set_yticks(range(len(shown)), list(map(literal, names)), fontsize=8)
    axes.set_ylim(-0.7, len(shown) - 0.3)
    note = f" (heaviest {len(shown)} of {len(finite):,})" if len(shown) < len(finite) else ""
    axes.set_xlabel(f"weight{'' if errors is None else ' ± standard error'}{note}")
    return figure


def plot_observed(
    predicted: Array | dict[str, Array],
    observed: Array,
    groups: Sequence[str] | None = None,
    labels: tuple[str, str] = ("predicted", "observed"),
) -> Any:
    """Observed against predicted, coloured by group, with a panel for each named prediction.

    Args:
        predicted: The predictions, of shape (items,), or several under their names.
        observed: The observations, of shape (items,).
        groups: Each item's group.
        labels: The names of the two axes.

    Returns:
        A matplotlib figure.

    Example:
        >>> figure = fsa.plot_observed([0.2, 0.8], [0.25, 0.75])
    """
    panels = predicted if isinstance(predicted, dict) else {"": predicted}
    across = min(len(panels), 3)
    down = math.ceil(len(panels) / across)
    figure, observed = new_figure(4 * across, 3.7 * down), np.asarray(observed)
    for place, (name, values) in enumerate(panels.items(), 1):
        axes, values, dots = new_axes(figure, down, across, place), np.asarray(values), []
        names = list(dict.fromkeys(groups or [""]))
        for group in names:
            chosen = np.array(groups) == group if groups else slice(None)
            style = {"s": 14, "alpha": 0.6, "linewidths": 0, "rasterized": len(values) > 10_000}
            dots.append(axes.scatter(values[chosen], observed[chosen], **style))
        if labels == ("predicted", "observed"):
            axes.axline((0, 0), (1, 1), color=GREY, linewidth=0.8, zorder=0)
        axes.set(xlabel=literal(labels[0]), ylabel=literal(labels[1]), title=literal(name))
        if groups and place == 1 and len(names) <= 10:
            axes.legend(dots, list(map(literal, names)), frameon=False)
    return figure


def plot_stacks(
    panels: Sequence[tuple[str, Sequence[str], Array, str]], parts: Sequence[str]
) -> Any:
    """Panels of bars, four across, in which each bar is a stack of the same parts.

    Args:
        panels: Each one's title, its bars' names, their (bars, parts) counts, and what is counted.
        parts: The names of the parts, of which there are at most four.
    """
    across = min(len(panels), 4)
    down, bars = math.ceil(len(panels) / across), max(len(panel[1]) for panel in panels)
    figure = new_figure(max(3.2 * across, 5), (1.1 + 0.2 * bars) * down + 0.3)
    for place, (title, names, counts, unit) in enumerate(panels, 1):
        axes, lefts = new_axes(figure, down, across, place), counts.cumsum(axis=1) - counts
        stacks = [
            axes.barh(range(len(names)), counts[:, part], left=lefts[:, part], color=colour)
            for part, colour in enumerate((BLUE, "#92c5de", RED, GREY)[: len(parts)])
        ]
        axes.set_yticks(range(len(names)), list(map(literal, names)), fontsize=9)
        axes.set(xlabel=unit, ylim=(bars - 0.4, -0.6), xlim=(0, counts.sum(axis=1).max() or 1))
        axes.set_title(literal(title), fontsize=10)
        axes.locator_params("x", nbins=4, integer=True)
    figure.legend(stacks, parts, loc="outside upper center", ncols=len(parts), frameon=False)
    return figure


def picture_bytes(picture: Any, format: str) -> bytes:
    """A matplotlib figure or a graphviz graph as SVG, PDF or PNG; a graph also as DOT."""
    is_figure = hasattr(picture, "savefig")
    if not is_figure and format in ("dot", "gv"):
        return picture.source.encode()
    if format not in _FORMATS:
        raise InputError(f"a picture cannot be saved as .{format}; name it .svg, .pdf or .png")
    if is_figure:
        picture.savefig(stream := io.BytesIO(), format=format)
        return stream.getvalue()
    import graphviz

    drawing = picture.copy()
    if format == "png":
        drawing.graph_attr["dpi"] = "150"
    try:
        return drawing.pipe(format)
    except graphviz.ExecutableNotFound:
        raise InputError(
            "drawing needs Graphviz's `dot` program; install graphviz with apt, brew or conda, "
            "or name the output .dot"
        ) from None


def save_picture(picture: Any, path: PathLike) -> None:
    """Write a picture in the format that the file's name ends in.

    Args:
        picture: What a `draw_` or a `plot_` function returned.
        path: A name that ends in .svg, .pdf or .png; for a graph, also .dot.

    Example:
        >>> fsa.save_picture(fsa.plot_observed([0.2, 0.8], [0.25, 0.75]), "fit.svg")
    """
    data = picture_bytes(picture, Path(path).suffix[1:].lower())
    with replacing(path) as stream:
        stream.write(data)
