"""Classes of segments as the UCLA learners write them, in + and - values alone."""

from __future__ import annotations

import re
from itertools import count

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, quote
from fsa.notation.constraints import Tier
from fsa.segments.inventory import BOUNDARY_FEATURES, Inventory


class Matrices:
    """Writes classes, each a mask over labels, as feature matrices such as `[+voice,-nasal]`.

    The methods take the notation that a class was `written` in, and keep its features if they can.
    """

    def __init__(self, symbols: Inventory, gui: bool) -> None:
        for feature in symbols.features:
            if re.search(r"[\s,*\[\]]", feature):
                raise InputError(f"the UCLA learner cannot read {quote(feature)}; rename it")
        self.symbols, self.gui = symbols, gui
        self.boundary = "word_boundary" if gui else "wb"
        self._extensions = {
            sign + feature: symbols.feature(feature) == value
            for feature in (self.boundary, *symbols.features)
            for sign, value in (("+", 1), ("-", -1))
        }
        self._on_tier: dict[Tier, Array] = {}
        self._bundles: dict[tuple[bytes, Tier], str | None] = {}

    def with_class(self, members: Array) -> Matrices:
        """The same with one more feature, which just these segments have."""
        name = next(f"class{n}" for n in count(1) if not self.symbols.find_feature(f"class{n}"))
        return Matrices(self.symbols.with_feature(name, members), self.gui)

    def name(self, feature: str) -> str:
        """A feature as the table spells it, since the learners mind letter case."""
        is_boundary = feature.lower() in BOUNDARY_FEATURES
        return self.symbols.find_feature(feature) or (self.boundary if is_boundary else feature)

    def bundle(self, members: Array, tier: Tier, written: str = "") -> str | None:
        """Feature values that pick out just these members of a tier, if there are any."""
        for matrix in re.findall(r"\[\^?([^\]]*)\]", written):
            values = [value[0] + self.name(value[1:]) for value in matrix.replace(",", " ").split()]
            if self._extensions.keys() >= set(values) and self._fits(values, members, tier):
                return ",".join(values)
        if (key := (members.tobytes(), tier)) not in self._bundles:
            values = self._shared(members)
            # Drop redundant values greedily. Going from the last keeps the major features,
            # which tables list first.
            for value in values[::-1]:
                fewer = [other for other in values if other != value]
                if self._fits(fewer, members, tier):
                    values = fewer
            self._bundles[key] = ",".join(values) if self._fits(values, members, tier) else None
        return self._bundles[key]

    def matrix(self, members: Array, tier: Tier, written: str = "") -> str | None:
        """One matrix for the class, if there is one. Only the GUI reads a complement."""
        if (bundle := self.bundle(members, tier, written)) is not None:
            return f"[{bundle}]"
        others = self._having([], tier) & ~members & ~self.symbols.boundary
        if self.gui and not members[0] and (bundle := self.bundle(others, tier, written)):
            return f"[^{bundle}]"
        return None

    def split(self, members: Array, tier: Tier, written: str = "") -> list[tuple[str, Array]]:
        """The class as one matrix, or as several with no member in common, and their members."""
        if matrix := self.matrix(members, tier, written):
            return [(matrix, members)]
        # Grow a natural class from the first member, as far as it stays inside the class.
        part = np.zeros_like(members)
        for label in np.flatnonzero(members):
            grown = self._having(self._shared(part | (np.arange(len(part)) == label)), tier)
            if not (grown & ~members).any():
                part = grown
        if not part.any():
            raise InputError(
                f"no features pick out just {' '.join(self.symbols.members(members))}, and the "
                "UCLA learner needs them; add a feature that does, or export to text"
            )
        return self.split(part, tier) + self.split(members & ~part, tier)

    def _shared(self, members: Array) -> list[str]:
        return [value for value, extension in self._extensions.items() if extension[members].all()]

    def _having(self, values: list[str], tier: Tier) -> Array:
        if tier not in self._on_tier:
            self._on_tier[tier] = tier.members(self.symbols)
        return np.all([self._on_tier[tier], *(self._extensions[value] for value in values)], axis=0)

    def _fits(self, values: list[str], members: Array, tier: Tier) -> bool:
        return bool((self._having(values, tier) == members).all())
