"""The cues and memories of a speller, and the settings of its fit.

One recipe serves every language. It was chosen on the development words of SIGMORPHON 2021.
`fsa/spelling/contexts.py` explains the contexts, and `traits.py` the views and the memories.
"""

from __future__ import annotations

import math
from typing import NamedTuple


class Chain(NamedTuple):
    """Cues that each add one context to the last.

    Attributes:
        views: The kinds of trait that they weigh.
        contexts: With spaces between. Those before a `|` are no cue by themselves, as another
            chain has them.
    """

    views: tuple[str, ...]
    contexts: str


class SpellerRecipe(NamedTuple):
    """One direction of a speller.

    Attributes:
        chains: Its cues.
        memories: The names of its acceptors.
        order: That of its n-gram of pairs.
        effort: With the number of words, it sets the `epochs`.
    """

    chains: tuple[Chain, ...]
    memories: tuple[str, ...]
    order: int
    effort: float

    def epochs(self, words: int) -> int:
        """The passes over a list. A longer one needs fewer: 7 for 800 words, and 3 for 100,000."""
        return math.ceil(self.effort / max(words, 100) ** 0.2)


def _chains(views: tuple[str, ...], *lines: str) -> tuple[Chain, ...]:
    return tuple(Chain(views, line) for line in lines)


READING = SpellerRecipe(
    chains=(
        *_chains(
            ("pair",),
            # Windows of letters.
            "symbol+0 symbol+1 symbol-1 symbol+2 symbol-2 symbol+3 symbol-3 symbol+4",
            "symbol+0 symbol+1 | symbol+2 symbol+3 symbol+4 symbol+5",
            "symbol+0 | symbol-1 symbol-2 symbol-3 symbol-4 symbol-5",
            "symbol+0 symbol+1 symbol-1 symbol+2 | symbol+3 symbol+4",
            "symbol+0 symbol+1 symbol-1 | symbol-2 symbol-3 symbol-4",
            "symbol+0 symbol+1 symbol-1 symbol-2 symbol+2 | symbol+3 symbol-3",
            "symbol+0 symbol-1 symbol-2 symbol-3 | symbol+1 symbol+2",
            "symbol+0 | symbol+2 symbol+3",
            "symbol+0 | symbol-2",
            # Windows of their classes.
            "symbol+0 | sound+1 sound+2 sound+3 sound+4",
            "symbol+0 sound+1 | sound-1 sound+2 sound-2 sound+3",
            "symbol+0 | sound-1 sound-2 sound-3",
            "symbol+0 | cv+1 cv+2 cv+3 cv+4 cv+5",
            "symbol+0 | before1-1 before2-1 before1-2 before1-3",
            "symbol+0 | before2-1 before3-1",
            "symbol+0 | after1+1 after2+1 after3+1",
            # The place in the word, its affixes, and the vowel tier.
            "symbol+0 | vowels+1 edge-1 edge-2 edge-3 edge-4",
            "symbol+0 symbol+1 | vowels+1 edge-1 edge-2 edge-3",
            "symbol+0 | vowels-1 vowels+1",
            "symbol+0 symbol+1 symbol-1 | vowels-1 vowels+1",
            "symbol+0 vowels-1 | edge+1 edge+2 edge+3",
            "symbol+0 | vowel+1 vowel+2 vowel+3",
            "symbol+0 | vowel-1 vowel-2",
        ),
        # What all the vowel letters, or all the letters of a class of consonants, have in common.
        *_chains(
            ("shape", "accent"),
            "sound+0 symbol+1 symbol+2 symbol+3 symbol+4",
            "sound+0 | symbol-1 symbol+1 symbol+2 symbol-2",
            "sound+0 symbol-1 | symbol-2 symbol-3",
            "sound+0 | sound+1 sound+2 sound+3 sound+4",
            "sound+0 sound+1 | sound-1 sound+2 sound-2",
            "sound+0 | cv+1 cv+2 cv+3 cv+4 cv+5",
            "sound+0 | vowels+1 edge-1 edge-2 edge-3 edge-4 edge-5",
            "sound+0 | vowels-1 vowels+1",
            "sound+0 vowels-1 | edge+1 edge+2 edge+3 edge+4",
            "sound+0 | vowel+1 vowel+2 vowel+3",
        ),
    ),
    memories=("last pair", "accents", "last vowel", "last three"),
    order=5,
    effort=26,
)

# Its spellings are only candidates, which the other direction reads back. So it can be small.
WRITING = SpellerRecipe(
    chains=_chains(
        ("pair",),
        "symbol+0 symbol+1 symbol-1 symbol+2",
        "symbol+0 | symbol-1 symbol-2",
        "symbol+0 | sound+1 sound+2 sound+3",
    ),
    memories=("last pair", "accents"),
    order=4,
    effort=15,
)

MINIBATCH = 32  # words
DAMPING = 0.3
MEMORY_RATE = 0.3
TEMPERATURE = 1.3
"""What calibrates a speller that has no held-out words."""


def cue_rate(contexts: int) -> float:
    """The learning rate of a cue. A short one is met often, and can be trusted with large steps."""
    return 0.06 * (1 + 8 / 2**contexts)
