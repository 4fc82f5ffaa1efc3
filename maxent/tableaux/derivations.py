"""Derivations as textbooks set them: a column for each input, and a row for each step."""

from __future__ import annotations

from typing import Any

from fsa.errors import InputError
from fsa.formats.tables import rounded
from maxent.tableaux import latex, markup

_NO_CHANGE, _NO_OUTPUT = "—", "?"


def derivations_html(table: Any) -> str:
    """Typeset derivations as HTML.

    Args:
        table: What `OrderedRules.derive` or `derive_strata` gave, or some of its rows.

    Returns:
        A `table`, after its style.

    Example:
        >>> table = fsa.OrderedRules.compile("Devoicing: d → t / _ #").derive(["bad", "bada"])
        >>> "<td>Devoicing</td><td>bat</td><td>—</td>" in maxent.derivations_html(table)
        True
    """
    return markup.html([_as_text(table)])


def derivations_latex(table: Any) -> str:
    r"""Typeset derivations as LaTeX, with their IPA, in parts that fit the page.

    Args:
        table: What `OrderedRules.derive` or `derive_strata` gave, or some of its rows.

    Returns:
        A file for pdfLaTeX, XeLaTeX or LuaLaTeX, to compile as it is or to `\input` in a paper.

    Example:
        >>> table = fsa.OrderedRules.compile("Devoicing: d → t / _ #").derive(["bad", "bada"])
        >>> "Devoicing & bat & —" in maxent.derivations_latex(table)
        True
    """
    return latex.document([_as_text(table)])


def derivation_rows(table: Any) -> list[list[str]]:
    """The underlying forms, each step's forms, and the surface forms, each after its label."""
    names = list(table)
    if names[:1] != ["input"] or "output" not in names or not len(table["input"]):
        raise InputError("these are no derivations; give rows from `derive_strata` or `derive`")
    outputs = list(table["output"])
    steps = []
    for name in names[1 : names.index("output")]:
        cells = zip(map(rounded, table[name]), outputs, strict=True)
        steps.append([name, *(cell or _NO_CHANGE * bool(output) for cell, output in cells)])
    return [
        ["underlying", *(f"/{word.strip(' /[]')}/" for word in table["input"])],
        *steps,
        ["surface", *(f"[{output}]" if output else _NO_OUTPUT for output in outputs)],
    ]


def _as_text(table: Any) -> markup.TableauText:
    head, *body = derivation_rows(table)
    return markup.TableauText([head], body, constraints=0, ruled=False)
