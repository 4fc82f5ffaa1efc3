"""A training list as text, in which a fit looks for evidence of how it is written."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fsa.errors import InputError
from fsa.margins import Margin
from fsa.sheets.cells import has_ipa_letter
from fsa.words.profile import Profile

RARE = 0.02
"""A sign that is in no more than this share of the words is a slip or a loan, and no convention."""


@dataclass(frozen=True)
class Text:
    """The words, and what the user's feature table says.

    Attributes:
        lines: The words, each closed by a line end.
        listed: Under each of the table's segments, whether it is a vowel.
    """

    lines: str
    listed: Mapping[str, bool] = field(default_factory=dict)

    @cached_property
    def words(self) -> list[str]:
        """Each word."""
        return self.lines.split("\n")[:-1]

    @cached_property
    def signs(self) -> set[str]:
        """The characters that the words have."""
        codes = np.frombuffer(self.lines.encode("utf-32-le", "surrogatepass"), "<u4")
        return set(map(chr, np.flatnonzero(np.bincount(codes)).tolist()))

    @cached_property
    def in_ipa(self) -> int:
        """How many words have one of the IPA's own letters."""
        letters = "".join(filter(has_ipa_letter, self.signs))
        return self.having(f"[{letters}]") if letters else 0

    def beyond(self, profile: Profile) -> Text:
        """The same words, in which what a profile has settled is no evidence of anything else."""
        lines = profile.rest(self.lines)
        return self if lines == self.lines else Text(lines, self.listed)

    def count(self, pattern: str) -> int:
        """How often a pattern matches."""
        return len(re.findall(pattern, self.lines, re.MULTILINE))

    def having(self, pattern: str) -> int:
        """How many words have a match of a pattern."""
        return self.count(f"(?:{pattern}).*")  # each match takes the rest of its word

    def shows(self, margin: Margin, count: float, total: float) -> bool | None:
        """A margin's verdict on a sign's tokens, which may be few. So no few words can say yes."""
        verdict = margin.says(count, total)
        without_a_few = count - RARE / 2 * len(self.words)
        if verdict and margin.says(without_a_few, total) is False:
            return None
        return verdict

    def is_common(self, count: float) -> bool:
        """Whether so many words are more than a few."""
        return count > RARE * len(self.words)


def in_doubt(question: str, answers: dict[str, str]) -> InputError:
    """The refusal of a list that could be read in several ways, with the option for each."""
    options = "; ".join(f"{option} {answer}" for option, answer in answers.items())
    return InputError(f"it is not clear {question}. Give {options}")
