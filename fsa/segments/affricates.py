"""Affricates without a tie bar, where no feature table says what the segments are."""

from __future__ import annotations

import re

from fsa.segments.ipa import TIE

TIED = {pair: TIE.join(pair) for pair in ("tʃ", "dʒ", "tɕ", "dʑ")}
"""The pairs of letters that are one segment even when they are not tied, each with its tie."""

_IN_DOUBT = re.compile("ts|dz|[tʈ]ʂ|[dɖ]ʐ|tɬ|pf")


def tied(text: str) -> str:
    """The text with a tie bar in each of those pairs."""
    return re.sub("|".join(TIED), lambda pair: TIED[pair[0]], text)


def in_doubt(text: str) -> list[str]:
    """The pairs in a text that are read as two segments, though many languages have them as one."""
    return list(dict.fromkeys(_IN_DOUBT.findall(text)))
