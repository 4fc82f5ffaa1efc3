"""Allen's exclusions (10), as rules. His own word list is not published."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from fsa.division.candidates import Divisions
from fsa.words.lexicon import Lexicon
from maxent.english.dictionary import dictionary

CLUSTER = "more than one intervocalic consonant"
DOUBLED = "consonant spelled double, or dg or tch"
MORPHEME = "a word of the lexicon and a suffix or another word"
OBSCURE = "not in the lexicon"
VARIABLE = "several pronunciations"
WORD_LISTS = {
    "all exclusions": (CLUSTER, DOUBLED, MORPHEME, OBSCURE, VARIABLE),
    "complex words kept": (CLUSTER, DOUBLED, OBSCURE, VARIABLE),
    "any word of the lexicon": (CLUSTER, OBSCURE),
    "any single consonant": (CLUSTER,),
}
_DOUBLED = re.compile(r"[aeiouy](([^aeiouy])\2|dg|tch)l?[aeiouy]")
_SHORTEST_WORD = 3  # letters
_SUFFIXES = re.compile("(ing|ed|er|ers|es|est|en|y|ey|ie|ish|ly|less|ness|ful|ment|age|al|or|ist)$")


def exclusions(
    words: Lexicon, divisions: Divisions, known: Mapping[str, list[str]]
) -> dict[str, np.ndarray]:
    """For each ground of exclusion, which of the judged words it applies to.

    `known` is the lexicon by spelling. Grounds that need spellings apply only where both the
    word and the lexicon have them. *ck* is not counted as double, as the paper keeps *wicket*.
    """

    def is_complex(spelling: str) -> bool:
        for cut in range(_SHORTEST_WORD, len(spelling)):
            stem, rest = spelling[:cut], spelling[cut:]
            if _SUFFIXES.fullmatch(rest) and (stem in known or stem + "e" in known):
                return True
            if stem in known and len(rest) >= _SHORTEST_WORD and rest in known:
                return True
        return False

    spellings = [s.lower() if " " not in s else "" for s in words.spellings or words.words]
    syllables = divisions.batch.count(divisions.vowels[divisions.batch.labels])
    return {
        CLUSTER: (np.bincount(divisions.owners, minlength=len(words)) != 2) | (syllables != 2),
        DOUBLED: np.array([bool(_DOUBLED.search(s)) for s in spellings]),
        MORPHEME: np.array(list(map(is_complex, spellings))),
        OBSCURE: np.array([bool(s and known) and s not in known for s in spellings]),
        VARIABLE: np.array([len(dictionary().get(s, ())) > 1 for s in spellings]),
    }
