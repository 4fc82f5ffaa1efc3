"""The notation of faithfulness: which edits a constraint counts, and where in the input."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.mappings.conjunction import conjuncts
from fsa.mappings.edits import ADVANCE, DELETE, FUSE, INSERT, KEEP, Edits
from fsa.mappings.environments import Environment
from fsa.mappings.structure import POSITIONS, names_position
from fsa.notation.constraints import Constraint
from fsa.notation.parser import natural_class, parse
from fsa.segments.geometry import features_under, followers, is_node
from fsa.segments.inventory import SIGNS, Inventory

_CLASS = r"\[[^\[\]]*\]|\{[^{}]*\}"
_SIDE = rf"\s*({_CLASS}|[^,\[\]{{}}]+?)\s*"
_ONE_CLASS = rf"(?:({_CLASS})|\((.+)\))?"
_FEATURES = r"(?:\(?\[([^\[\]]+)\]\)?|\(([^\[\]()]+)\))?\s*"
_HEAD = re.compile(
    r"\*?\s*(max|dep|ident|map|linearity|uniformity|contig(?:uity)?|anchor[- ]?[lr](?:eft|ight)?"
    r"|allfeet(?:left|right))(?:-?io)?(?=$|\s*[\[({/])\s*([^/]*?)\s*(?:/(.*))?",
    re.IGNORECASE,
)
FORMS = {
    "max": "Max, Max[+syllabic] or Max(t)",
    "dep": "Dep, Dep[-syllabic] or Dep(ə)",
    "ident": "Ident, Ident[voice], Ident[^voice] or Ident[voice]([+nasal])",
    "map": "*Map(p,v) or *Map([+nasal],[-nasal])",
    "linearity": "Linearity or Linearity[+nasal]",
    "uniformity": "Uniformity or Uniformity[+syllabic]",
    "conjunction": "Ident[high] & Ident[low]",
}
"""The families that count single edits, with the ways to write each."""
_OF_INPUTS = {"max": DELETE, "linearity": ADVANCE, "uniformity": FUSE}


def family(text: str) -> str | None:
    """One of `FORMS`, of `ON_CORRESPONDENCE` or of gradient alignment; or None for a pattern."""
    parts = conjuncts(text)[0] if "&" in text else [text]
    if len(parts) > 1:
        return "conjunction" if any(map(family, parts)) else None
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
        features: Those whose changes it counts, if it is `Ident[F]`.
        spared: Those whose changes it does not, if it is `Ident[^F]`.
    """

    counts: Array
    environment: Environment | None
    features: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()

    @classmethod
    @lru_cache(maxsize=64)  # a grammar's is asked for by its reader, its machine and its GEN
    def of(cls, constraint: Constraint, edits: Edits) -> Faithfulness:
        """Read a constraint of one of the `FORMS`, with its classes and its environment."""
        name, match = family(constraint.text), _HEAD.fullmatch(constraint.text.strip())
        if name == "conjunction":
            return cls._conjoined(constraint, edits)
        if match is None or name not in FORMS:
            raise InputError(
                f"{quote(constraint.text)} names no edit; write Max, Dep, Ident or *Map"
            )
        counts, listed = _counts(name, match[2], edits)
        if counts is None:
            raise InputError(f"cannot read {quote(constraint.text)}; write it as {FORMS[name]}")
        environment = None
        if match[3] is not None:
            _check_input(match[3], edits)
            environment = Environment.of(match[3].strip(), constraint.tier, edits, name == "dep")
        named = tuple(f for _, features in _named(listed or "", edits.symbols) for f in features)
        if (listed or "").lstrip().startswith("^"):
            return cls(counts * edits.possible, environment, spared=named)
        return cls(counts * edits.possible, environment, features=named)

    @classmethod
    def _conjoined(cls, constraint: Constraint, edits: Edits) -> Faithfulness:
        """The edits that violate each part. A part that is markedness is about what they write."""
        texts, domain = conjuncts(constraint.text)
        if domain != "segment":
            raise InputError("faithfulness is conjoined within one segment; take the domain out")
        parts = [cls.of(Constraint.of(text), edits) for text in texts if family(text)]
        violated = np.all([part.counts > 0 for part in parts], axis=0)
        for text in (text for text in texts if not family(text)):
            if (pattern := parse(text, edits.symbols)).kind != "class":
                raise InputError(
                    f"beside faithfulness, markedness is one class, and {quote(text)} is more; "
                    "write a coda as *[+coda], and put a context on the faithfulness"
                )
            violated &= np.isin(edits.outputs, pattern.labels) & (edits.outputs > 0)
        environments = list({part.environment for part in parts} - {None})
        if len(environments) > 1:
            raise InputError("the parts have different contexts; put the whole context on one")
        features = tuple(feature for part in parts for feature in part.features)
        return cls(violated.astype(int), next(iter(environments), None), features)


def check_bare(constraint: Constraint) -> None:
    """Refuse a class or an environment after a constraint that is of none of the `FORMS`."""
    match = _HEAD.fullmatch(constraint.text.strip())
    if match and (match[2] or match[3] is not None):
        raise InputError(
            f"{match[1]} takes no class or context; write it alone, or use Max and Dep with one"
        )


def _counts(name: str, arguments: str, edits: Edits) -> tuple[Array | None, str | None]:
    """The (labels, edits) violations, unless the arguments are ill-formed; and Ident's features."""

    def written(text: str | None) -> Array:
        return natural_class(text or "[]", edits.symbols)[edits.outputs]

    def read(text: str | None) -> Array:
        _check_input(text or "", edits)
        return natural_class(text or "[]", edits.symbols)[:, None]

    if name in ("dep", *_OF_INPUTS) and (match := re.fullmatch(_ONE_CLASS, arguments)):
        if name != "dep":
            # The edit that begins a swap reads one of the two segments, and writes the other.
            involved = read(match[1] or match[2]) | (
                written(match[1] or match[2]) & (name != "max")
            )
            return involved & (edits.kinds == _OF_INPUTS[name]), None
        return read(None) & written(match[1] or match[2]) & (edits.kinds == INSERT), None
    if name == "map" and (match := re.fullmatch(rf"\({_SIDE},{_SIDE}\)", arguments)):
        features, before, after = None, match[1], match[2]
    elif name != "ident":
        return None, None
    elif match := re.fullmatch(rf"(?=.+?[\])]\s*\(){_FEATURES}\({_SIDE},{_SIDE}\)", arguments):
        features, before, after = match[1] or match[2], match[3], match[4]
    elif match := re.fullmatch(_FEATURES + _ONE_CLASS, arguments):
        features, before, after = match[1] or match[2], match[3] or match[4], None
    else:
        return None, None
    changed = _changed(features, edits.symbols)
    np.fill_diagonal(changed, 0)
    kept = read(before) & written(after) & (edits.kinds == KEEP)
    return changed[:, edits.bases[edits.outputs]] * kept, features


def _check_input(text: str, edits: Edits) -> None:
    if edits.structure and names_position(text, edits.table):
        raise InputError(
            "an input has no syllables, so only an output's class can name their parts; write "
            "Ident[voice]([],[+onset]), or a context such as / _ V"
        )


def _named(listed: str, symbols: Inventory) -> list[tuple[str, list[str]]]:
    """Each item of `Ident[...]`, with the table's features that it stands for."""
    items = listed.replace("^", " ", 1).replace(",", " ").split()
    signed = [item[0] in SIGNS and symbols.find_feature(item) is None for item in items]
    return [(i, features_under(symbols, i[sign:])) for i, sign in zip(items, signed, strict=True)]


def _changed(listed: str | None, symbols: Inventory) -> Array:
    """(labels, labels) How many of the features differ; after `^`, whether any other does."""
    changed = np.zeros((len(symbols) + 1,) * 2, int)
    if listed is None:
        return changed + 1
    differs = symbols.values[:, None] != symbols.values  # (labels, labels, features)
    others = differs & ~np.isin(symbols.features, POSITIONS)
    is_alike = ~others.any(axis=2)
    for item, features in _named(listed, symbols):
        counted = differs & np.isin(symbols.features, features)
        if item[0] in SIGNS and symbols.find_feature(item) is None:
            counted &= (symbols.values == SIGNS[item[0]])[:, None]
        changed += counted.any(axis=2)
        others &= ~counted
        if is_node(symbols, item):  # what depends on the place changes with it
            following = np.isin(symbols.features, followers(symbols, features[0]))
            others &= ~(counted.any(axis=2, keepdims=True) & following)
    # Two segments that the table does not tell apart differ in something that it leaves out.
    return (others.any(axis=2) | is_alike).astype(int) if listed.lstrip()[:1] == "^" else changed
