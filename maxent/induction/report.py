"""A grammar as a page to read: its constraints by kind, tier and edge, and its fit by size."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from fsa.errors import InputError, plural
from fsa.models.grammar import Grammar
from fsa.notation.constraints import Constraint
from fsa.pictures.plots import BLUE, new_axes, new_figure
from fsa.segments.inventory import Inventory
from fsa.tables import Columns, plain_tables
from maxent.induction.statements import BAN
from maxent.report import Report, Section

PLACES = (
    "single segments",
    "at the start of the word",
    "at the end of the word",
    "the whole word",
    "anywhere in the word",
)
_FIT = (
    "The mean log probability of a training word, as constraints were added. In the tables below, "
    "observed and expected are violations in the whole list, which the weights bring close. "
    "Expected before is what the grammar expected before it had the constraint. Examples are "
    "words of the list that violate it, and classes are the segments in each of its places."
)
_STATED = "constraint", "tier", "statement", "weight", "oe", "observed", "examples"
_KINDS = {  # each kind's section: its name, title, text and columns
    "ban": (
        "bans",
        "Bans",
        f"These have an O/E of {BAN} or less. O is the violations in the list, and E those "
        "that the grammar expected before it had the constraint. Examples are exceptions.",
        _STATED,
    ),
    "tendency": ("tendencies", "Tendencies", "These have more exceptions.", _STATED),
    "frequency": (
        "frequencies",
        "Segment frequency",
        "These weights say how rare each segment is, given the constraints. None is below 0.",
        ("constraint", "weight", "observed"),
    ),
}


def grammar_report(grammar: Grammar) -> Report:
    """Lay out a grammar with its constraints grouped by tier and by the edge that they refer to.

    A learned grammar has its bans first, then its tendencies, and the segments' frequencies last.

    Args:
        grammar: Any constraint grammar. One from `learn` also gets a plot of fit against size.

    Returns:
        A report. Its `html()` is a page that needs no other file, and a notebook displays it.
        `report[name]` is a section's table.

    Example:
        >>> grammar = fsa.Grammar.compile(fsa.read_features("arpabet"), {"*# NG": 4.0})
        >>> maxent.grammar_report(grammar)["default: at the start of the word"].weight.tolist()
        [4.0]
    """
    if not isinstance(grammar, Grammar):
        raise InputError("only a constraint grammar has this report; `show` lists other models")
    symbols, sections = grammar.encoding.symbols, {}
    if history := grammar.info.get("history"):
        sizes, totals = np.array(history).T
        fit = {"constraints": sizes.astype(int), "mean_logprob": totals / grammar.info["tokens"]}
        sections["fit"] = Section("Fit against size", _FIT, fit, lambda: _plot(fit), folded=True)

    with plain_tables():
        shown = grammar.show()
    kinds = list(shown.get("kind", [""] * grammar.parameters))

    def section(kind: str) -> dict[str, Section]:
        name, title, text, columns = _KINDS[kind]
        rows = [row for row, own in enumerate(kinds) if own == kind]
        if not rows:
            return {}
        table = {key: [shown[key][row] for row in rows] for key in columns}
        return {name: Section(title, text, table, folded=kind == "frequency")}

    sections = section("ban") | section("tendency") | sections
    tiers = {constraint.tier.name: constraint.tier for constraint in grammar.constraints}
    groups = defaultdict(list)  # the rows for each tier and place
    for row, constraint in enumerate(grammar.constraints):
        if kinds[row] != "frequency":
            groups[constraint.tier.name, _place(constraint, symbols)].append(row)
    for name, tier in tiers.items():
        heading, text = "All segments", ""
        if name != "default":
            members = dict.fromkeys(symbols.members(tier.members(symbols))[1:])
            heading, text = f"Tier {name}", f"This tier sees only {' '.join(members)}."
        for place in PLACES:
            if rows := groups.get((name, place)):
                table = {key: [shown[key][row] for row in rows] for key in shown if key != "tier"}
                table = {key: cells for key, cells in table.items() if set(cells) != {""}}
                title = f"{heading}: {place}"
                sections[f"{name}: {place}"] = Section(title, text, table, folded="kind" in shown)
    size = len(kinds) - kinds.count("frequency")
    figures = {"constraints": size, "tiers": list(tiers)}
    title = f"A grammar of {plural(size, 'constraint')}"
    return Report(title, figures, sections | section("frequency"))


def _place(constraint: Constraint, symbols: Inventory) -> str:
    """Which of `PLACES` a constraint is about."""
    single, start, end, whole, anywhere = PLACES
    if constraint.acceptor is not None:
        return anywhere
    classes = constraint.pattern(symbols).classes()
    if len(classes) == 1:
        return single
    opens, closes = (list(classes[side]) == [0] for side in (0, -1))
    if opens:
        return whole if closes else start
    return end if closes else anywhere


def _plot(fit: Columns) -> Any:
    figure = new_figure(6, 3.2)
    axes = new_axes(figure)
    axes.plot(fit["constraints"], fit["mean_logprob"], ".-", color=BLUE)
    axes.set(xlabel="constraints", ylabel="mean log probability")
    return figure
