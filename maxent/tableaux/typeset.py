"""Tableaux typeset for a web page or a paper."""

from __future__ import annotations

from typing import Any

from maxent.tableaux import latex, markup
from maxent.tableaux.tableaux import Tableaux, Weights


def tableaux_html(
    tableaux: Tableaux,
    weights: Weights | None = None,
    temperature: float = 1.0,
    most: int | None = None,
    predictions: Any = None,
) -> str:
    """Typeset tableaux as HTML, with a hand at the likeliest candidate, or else the most frequent.

    Args:
        tableaux: What to show.
        weights: A list, or a dictionary by name. They add the penalties and the predictions.
        temperature: Divides the penalties in those predictions.
        most: Show only this many tableaux.
        predictions: A fit's own, if they are not plain MaxEnt's.

    Returns:
        A `table` for each tableau, after their style.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> "<th>NoCoda</th>" in maxent.tableaux_html(maxent.read_tableaux(rows))
        True
    """
    omitted = 0 if most is None else len(tableaux) - most
    return markup.html(tableaux.as_text(weights, temperature, most, predictions), omitted)


def tableaux_latex(
    tableaux: Tableaux,
    weights: Weights | None = None,
    temperature: float = 1.0,
    most: int | None = None,
    predictions: Any = None,
) -> str:
    r"""Typeset tableaux as LaTeX, with their IPA, in parts that fit the page.

    Args:
        tableaux: What to show.
        weights: A list, or a dictionary by name. They add the penalties and the predictions.
        temperature: Divides the penalties in those predictions.
        most: Show only this many tableaux.
        predictions: A fit's own, if they are not plain MaxEnt's.

    Returns:
        A file for pdfLaTeX, XeLaTeX or LuaLaTeX, to compile as it is or to `\input` in a paper.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [3, 1], "NoCoda": [0, 1]}
        >>> "pat & NoCoda & frequency" in maxent.tableaux_latex(maxent.read_tableaux(rows))
        True
    """
    return latex.document(tableaux.as_text(weights, temperature, most, predictions))
