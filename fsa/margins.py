"""How a fact about a whole file is inferred: by a wide margin, or not at all."""

from typing import NamedTuple


class Margin(NamedTuple):
    """A share of at most `low` says no, and one of at least `high` says yes.

    Between them the reader refuses, and gives the option for each reading. The gap is wider than
    one row in a hundred, so a few rows can never turn one reading into the other.
    """

    low: float
    high: float

    def says(self, count: float, total: float = 1) -> bool | None:
        """The verdict on `count` out of `total`, or None if it is in doubt."""
        if count <= self.low * total:
            return False
        return True if count >= self.high * total else None


MOST = Margin(1 / 3, 2 / 3)
"""For a question whose two answers are equally ordinary."""
