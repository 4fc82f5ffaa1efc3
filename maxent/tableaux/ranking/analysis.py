"""The ranking that some winners call for, with the arguments for it or the reason there is none."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import listing, notify, quote
from fsa.formats.mappings import Constraints, Features
from fsa.formats.tables import from_records
from fsa.inequalities import winning_weights
from fsa.tables import frame
from maxent.tableaux.counted import tableaux_for
from maxent.tableaux.given import GivenForms
from maxent.tableaux.ranking import arguments, winners
from maxent.tableaux.ranking.arguments import Argument, members
from maxent.tableaux.ranking.bounding import bounds
from maxent.tableaux.ranking.demotion import Demotion, as_pairs, demote, read_fixed
from maxent.tableaux.ranking.weighting import whole_weights
from maxent.tableaux.ranking.winners import Interpretation
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame


def rank(
    data: GivenForms,
    fixed: Iterable[str] = (),
    *,
    constraints: Constraints | None = None,
    features: Features = None,
) -> Ranking:
    """Rank constraints by recursive constraint demotion. The most frequent candidates win.

    Args:
        data: Tableaux, or whatever `read_tableaux` takes. With `constraints`, pairs will do.
        fixed: Rankings that must hold, as in `"Max >> Dep, NoCoda"`.
        constraints: A grammar, to count the violations as `counted_tableaux` does.
        features: Its feature table.

    Returns:
        Whether the winners are `consistent`, the `strata`, the ranking `arguments`, and more.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [1, 0]}
        >>> maxent.rank(rows | {"Max": [1, 0], "NoCoda": [0, 1]}).strata
        [['NoCoda'], ['Max']]
    """
    tableaux = tableaux_for("rank", data, constraints, {}, features=features)
    tableaux.check_usable()
    _note_winners(tableaux)
    choices = list(winners.readings(tableaux))
    ranking = Ranking(tableaux, choices, read_fixed(tableaux, fixed))
    if ties := ranking.ties:
        notify(
            f"no constraint tells {quote(ties[0]['winner'])} from {quote(ties[0]['loser'])}, so "
            f"they tie under every ranking; `ties` lists such pairs ({len(ties):,} in all)"
        )
    if ranking.consistent and any(len(choice) > 1 for choice in choices):
        notify("the ranking and its arguments hold for the parses shown; others may work too")
    return ranking


def _note_winners(tableaux: Tableaux) -> None:
    frequencies, starts = tableaux.frequencies, tableaux.starts
    observed = np.add.reduceat(frequencies > 0, starts)
    level = np.add.reduceat(winners.most_frequent(tableaux), starts) > 1
    for chosen, message in [
        (observed == 0, "no candidate was observed for {}, which is left out"),
        ((observed > 1) & ~level, "the output varies for {}; the most frequent is the winner"),
        (level, "outputs are equally frequent for {}; each is a winner, and must beat the other"),
    ]:
        if chosen.any():
            names = dict.fromkeys(
                quote(tableaux.inputs[i]) for i in np.flatnonzero(chosen).tolist()
            )
            notify(message.format(listing(names, 3)))


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """What `rank` finds. Each part is worked out when first asked for."""

    tableaux: Tableaux
    choices: Sequence[Sequence[Interpretation]]
    fixed: list[tuple[int, int]]

    @property
    def consistent(self) -> bool:
        """Whether some ranking gives all the winners."""
        return self._demotion.consistent

    @property
    def strata(self) -> list[list[str]]:
        """The constraints, highest first. If inconsistent, only those that could be placed."""
        return list(map(self._names, self._demotion.strata))

    @property
    def unranked(self) -> list[str]:
        """The constraints that a conflict leaves without a place."""
        placed = {name for stratum in self.strata for name in stratum}
        return [name for name in self.tableaux.constraints if name not in placed]

    @property
    def values(self) -> dict[str, int]:
        """Ranking values for one total ranking that keeps to the strata, 10 apart."""
        order = [name for stratum in self.strata for name in stratum] + self.unranked
        return {name: 10 * (len(order) - place) for place, name in enumerate(order)}

    @property
    def arguments(self) -> list[dict[str, Any]]:
        """All that is necessary: one of `higher` dominates `lower`, as a pair shows."""
        return [
            {"higher": self._names(members(higher)), "lower": self._names(members(lower))[0]}
            | self._forms(pair)
            for higher, lower, pair in self._basis
        ]

    @cached_property
    def hasse(self) -> list[list[str]]:
        """The [higher, lower] pairs that hold in every ranking, and follow from no two others."""
        size = len(self.tableaux.constraints)
        below = [arguments.kept_below(self._basis, 1 << place) for place in range(size)]
        return [
            self._names([higher, lower])
            for higher, lowers in enumerate(below)
            for lower in members(lowers)
            if not any(below[between] >> lower & 1 for between in members(lowers))
        ]

    @cached_property
    def conflict(self) -> list[dict[str, Any]]:
        """A smallest set of pairs that no ranking satisfies, with what prefers each side."""
        left = self._demotion.unexplained
        if self.consistent:
            return []
        return [
            self._forms(pair)
            | {
                "prefer_winner": self._names(np.flatnonzero(self._differences[pair] > 0)),
                "prefer_loser": self._names(np.flatnonzero(self._differences[pair] < 0)),
            }
            for pair in left[arguments.smallest_conflict(self._differences[left])].tolist()
        ]

    @cached_property
    def weights(self) -> dict[str, int] | None:
        """Weights that give all the winners in Harmonic Grammar, or None if there are none."""
        chosen = winners.best_readings(self.choices, winners.by_weighting, self._given)
        if chosen is None:
            return None
        differences = self._stacked(chosen)
        differences = differences[differences.any(axis=1)]
        if (weights := winning_weights(differences)) is None:
            return None
        return dict(
            zip(self.tableaux.constraints, whole_weights(weights, differences), strict=True)
        )

    @property
    def ties(self) -> list[dict[str, Any]]:
        """The pairs that no constraint tells apart."""
        return list(map(self._forms, np.flatnonzero(~self._differences.any(axis=1)).tolist()))

    @cached_property
    def bounded(self) -> list[dict[str, Any]]:
        """The candidates that no ranking picks, as one of `bounded_by` always beats them."""
        tableaux, found = self.tableaux, []
        for index in tableaux.unrepeated:
            start = int(tableaux.starts[index])
            found += [
                {
                    "input": tableaux.inputs[index],
                    "candidate": tableaux.row_name(start + row),
                    "bounded_by": [tableaux.row_name(start + rival) for rival in rivals],
                    "wins_by_weights": weighted,
                }
                for row, rivals, weighted in bounds(tableaux.blocks[index])
            ]
        return found

    def summary(self) -> dict[str, Any]:
        """Everything, as plain lists and dictionaries."""
        names = "consistent", "strata", "unranked", "arguments", "hasse", "conflict", "ties"
        return {name: getattr(self, name) for name in names} | {
            "consistent_with_weights": self.weights is not None,
            "weights": self.weights,
            "harmonically_bounded": self.bounded,
        }

    def show(self) -> DataFrame:
        """A table of `constraint` and `stratum`, which is empty for one that is unranked."""
        rows: list[dict[str, Any]] = [
            {"constraint": name, "stratum": number}
            for number, stratum in enumerate(self.strata, 1)
            for name in stratum
        ]
        rows += [{"constraint": name, "stratum": ""} for name in self.unranked]
        return frame(from_records(rows))

    def __repr__(self) -> str:
        strata = " >> ".join("{" + ", ".join(stratum) + "}" for stratum in self.strata)
        return f"<{strata}>" if self.consistent else "<No ranking gives all the winners>"

    @cached_property
    def _given(self) -> Array:
        return as_pairs(self.fixed, len(self.tableaux.constraints))

    @cached_property
    def _readings(self) -> list[Interpretation]:
        """Consistent parses; failing that, the first of each, which then hold a conflict."""
        found = winners.best_readings(self.choices, winners.by_ranking, self._given)
        if found is None and any(len(choice) > 1 for choice in self.choices):
            notify("no choice of parses has a ranking; the conflict shown is that of one choice")
        return found or [winners.without_ties(choice)[0] for choice in self.choices]

    def _stacked(self, readings: Iterable[Interpretation]) -> Array:
        return np.vstack([self._given, *(reading.differences for reading in readings)])

    @cached_property
    def _differences(self) -> Array:
        return self._stacked(self._readings)

    @cached_property
    def _rows(self) -> list[tuple[int, int]]:
        return [(r.winner, loser) for r in self._readings for loser in r.losers.tolist()]

    @cached_property
    def _demotion(self) -> Demotion:
        return demote(self._differences)

    @cached_property
    def _basis(self) -> list[Argument]:
        return arguments.basis(self._differences) if self.consistent else []

    def _names(self, places: Iterable[int]) -> list[str]:
        return [self.tableaux.constraints[place] for place in places]

    def _forms(self, pair: int) -> dict[str, Any]:
        """A pair's input, winner and loser, and the winner's line."""
        if pair < len(self.fixed):
            return {"input": "(fixed)", "winner": "", "loser": "", "line": None}
        tableaux, (winner, loser) = self.tableaux, self._rows[pair - len(self.fixed)]
        return {
            "input": tableaux.inputs[tableaux.owners[winner]],
            "winner": tableaux.row_name(winner),
            "loser": tableaux.row_name(loser),
            "line": None if tableaux.lines is None else int(tableaux.lines[winner]),
        }
