"""The notation of faithfulness: which edits a constraint counts, and where in the input."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.mappings.edits import DELETE, INSERT, KEEP, ON_CORRESPONDENCE, Edits
from fsa.mappings.environments import Environment
from fsa.notation.constraints import Constraint
from fsa.notation.parser import natural_class
from fsa.segments.inventory import SIGNS

_CLASS = r"\[[^\[\]]*\]|\{[^{}]*\}"
_HEAD = re.compile(
    r"\*?\s*(max|dep|ident|map|contig(?:uity)?|anchor[- ]?[lr](?:eft|ight)?)(?:-?io)?"
    r"(?=$|\s*[\[({/])\s*([^/]*?)\s*(?:/(.*))?",
    re.IGNORECASE,
)
_FORMS = {
    "max": "Max, Max[+syllabic] or Max(t)",
    "dep": "Dep, Dep[-syllabic] or Dep(ə)",
    "ident": "Ident, Ident[voice], Ident[^voice] or Ident[voice]([+nasal])",
    "map": "*Map(p,v) or *Map([+nasal],[-nasal])",
}


def family(text: str) -> str | None:
    """`max`, `dep`, `ident`, `map` or one of `ON_CORRESPONDENCE`; or None for markedness."""
    if (match := _HEAD.fullmatch(text.strip())) is None:
        return None
    name = match[1].lower()
    if name.startswith("anchor"):
        return "anchor-" + name[6:].strip("- ")[0]
    return "contiguity" if name.startswith("contig") else name


@dataclass(frozen=True, eq=False)
class Faithfulness:
    """A constraint against some edits.

    Attributes:
        counts: (labels, edits) The violations of each edit at each input symbol.
        environment: Where in the input they count, unless they do everywhere.
    """

    counts: Array
    environment: Environment | None

    @classmethod
    def of(cls, constraint: Constraint, edits: Edits) -> Faithfulness:
        """Read `Max`, `Dep`, `Ident` or `*Map`, with its classes and its environment."""
        name, match = family(constraint.text), _HEAD.fullmatch(constraint.text.strip())
        if match is None or name not in _FORMS:
            raise InputError(
                f"{quote(constraint.text)} names no edit; write Max, Dep, Ident or *Map"
            )
        counts = _counts(name, match[2], edits)
        if counts is None:
            raise InputError(f"cannot read {quote(constraint.text)}; write it as {_FORMS[name]}")
        if match[3] is None:
            return cls(counts * edits.possible, None)
        environment = Environment.of(match[3], constraint.tier, edits, between=name == "dep")
        return cls(counts * edits.possible, environment)


def check_bare(constraint: Constraint) -> None:
    """Refuse a class or an environment after one of the `ON_CORRESPONDENCE` constraints."""
    match = _HEAD.fullmatch(constraint.text.strip())
    if (
        match
        and family(constraint.text) in ON_CORRESPONDENCE
        and (match[2] or match[3] is not None)
    ):
        raise InputError(
            f"{match[1]} takes no class or context; write it alone, or use Max and Dep with one"
        )


def _counts(name: str, arguments: str, edits: Edits) -> Array | None:
    """The (labels, edits) violations, or None if the arguments are not of the family's form."""

    def members(text: str | None) -> Array:
        return natural_class(text or "[]", edits.symbols)

    one_class = rf"(?:({_CLASS})|\((.+)\))?"
    if name in ("max", "dep") and (match := re.fullmatch(one_class, arguments)):
        chosen = members(match[1] or match[2])
        if name == "max":
            return np.outer(chosen, edits.kinds == DELETE)
        return np.tile((edits.kinds == INSERT) & chosen[edits.outputs], (len(chosen), 1))
    changes = None  # (input labels, output labels)
    side = rf"\s*({_CLASS}|[^,\[\]{{}}]+?)\s*"
    if name == "map" and (match := re.fullmatch(rf"\({side},{side}\)", arguments)):
        changes = np.outer(members(match[1]), members(match[2]))
    features = r"(?:\(?\[([^\[\]]+)\]\)?|\(([^\[\]()]+)\))?\s*"
    if name == "ident" and (match := re.fullmatch(features + one_class, arguments)):
        changed = _changed(match[1] or match[2], edits)
        changes = changed * members(match[3] or match[4])[:, None]
    if changes is None:
        return None
    np.fill_diagonal(changes, 0)
    return changes[:, edits.outputs] * (edits.kinds == KEEP)


def _changed(features: str | None, edits: Edits) -> Array:
    """(labels, labels) How many of the features differ; after `^`, whether any other does."""
    symbols = edits.symbols
    changed = np.zeros((len(symbols) + 1,) * 2, int)
    if features is None:
        return changed + 1
    names = features.replace("^", " ", 1).replace(",", " ").split()
    for name in names:
        sign = SIGNS.get(name[0]) if symbols.find_feature(name) is None else None
        values = symbols.feature(name if sign is None else name[1:])
        changed += (values[:, None] != values) & (sign is None or (values == sign)[:, None])
    if not features.lstrip().startswith("^"):
        return changed
    differences = (symbols.values[:, None] != symbols.values).sum(axis=2)
    # Two segments that the table does not tell apart differ in something that it leaves out.
    return ((differences > changed) | (differences == 0)).astype(int)
