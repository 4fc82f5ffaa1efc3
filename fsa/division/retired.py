"""The graded cues that older model files have and that no fit uses, so that those files open whole.

Their values must never change. What they alone count is in `LexiconCounts.retired`.
"""

from __future__ import annotations

import numpy as np

from fsa.arrays import Array
from fsa.division import morphemes
from fsa.division.junctions import COMMON_SHARE, Junctions, count
from fsa.division.morphemes import PartMeasure, WordPart
from fsa.division.phonology import Measure
from fsa.division.sounds import FRICATIVE, GLIDE, LATERAL, NASAL, RHOTIC, SONORITIES, STOP
from fsa.machines.trie import Trie

_OBSTRUENT, _LIQUID = (STOP, FRICATIVE), (LATERAL, RHOTIC)


def _of_sonority(level: int) -> dict[str, Measure]:
    name = SONORITIES[level]
    return {
        f"coda ends in a {name}": lambda j: j.closed & (j.sonorities[0] == level),
        f"{name} before a vowel is a coda": lambda j: (j.onsets == 0) & (j.sonorities[0] == level),
        f"complex onset begins with a {name}": lambda j: j.complex & (j.sonorities[1] == level),
        f"complex onset goes on with a {name}": lambda j: j.complex & (j.sonorities[2] == level),
    }


def _onset_of(j: Junctions, firsts: tuple[int, int], seconds: tuple[int, int]) -> Array:
    """Whether the onset begins with two consonants in these ranges of sonority."""
    _, first, second = j.sonorities
    inside = (firsts[0] <= first) & (first <= firsts[1]) & (seconds[0] <= second)
    return j.complex & inside & (second <= seconds[1])


def _edge_penalty(j: Junctions, side: int) -> Array:
    """That of the beginning (0) of the part after the break, or the end (1) of that before."""
    segments, stressed = (j.first, j.last)[side], j.stressed[1 - side]
    return j.counts.retired["edges"][side, segments, stressed.astype(int)] / 5


def _medial(j: Junctions, side: int) -> tuple[Trie, Array]:
    """The trie of the lexicon's junctions from one end, and the state of the rime (0) or body."""
    trie = j.counts.retired["backward" if side else "onward"]
    return trie, trie.walk((j.after if side else j.before)(1, j.plain).reversed())


def _surprise(j: Junctions, side: int) -> Array:
    trie, states = _medial(j, side)
    junctions, across = trie.counts["junctions"], j.sounds.plain[j.last if side else j.first]
    return (
        j.contact * np.log((junctions[states] + 2) / (junctions[trie.step(states, across)] + 1)) / 3
    )


def _variety(j: Junctions, side: int) -> Array:
    trie, states = _medial(j, side)
    return j.contact * np.log1p(trie.degrees[states].astype(float)) / 2


def _edge_bias(j: Junctions, side: int) -> Array:
    trie, states = _medial(j, side)
    words, own = (j.counts.prefixes, j.bodies) if side else (j.counts.suffixes, j.rimes)
    return np.log((words.counts["longer"][own] + 1) / (trie.counts["junctions"][states] + 1)) / 3


def _is_long_word(part: WordPart) -> Array:
    return part.is_word & (part.beyond(1) > 0) & (part.beyond(2) > 0)


def _suffixes(part: WordPart) -> Array:
    """Those files count a word as 1 + the number of common suffixes that it takes."""
    return np.maximum(part.count("stem") - 1.0, 0) / 4


def _reliability(part: WordPart) -> Array:
    return part.count("affixed") / (part.count("longer") + 10)


CLUSTER_CUES: dict[str, Measure] = {
    "complex onset": lambda j: j.complex,
    "onset of three or more": lambda j: j.onsets > 2,
    "coda": lambda j: j.closed,
    "coda of three or more": lambda j: j.codas > 2,
    "complex coda, by how often it ends words": lambda j: (j.codas > 1) * j.rate(j.coda_words),
    "complex onset, by how much more it begins words than stands between vowels": lambda j: (
        j.complex
        * np.log(
            (j.onset_words + 0.5)
            / (count(j.counts.retired["clusters"], "junctions", j.after()) + 0.5)
        )
        / 3
    ),
    "simple onset that is rare in beginning words, by how much it closes clusters": lambda j: (
        j.simple * j.rare(j.onset_words, COMMON_SHARE) * j.role_bias("closes", "alone")[j.first]
    ),
    "illegal onset": lambda j: j.rare(j.onset_words),
    "rare onset": lambda j: (j.onsets > 0) & j.rare(j.onset_words, COMMON_SHARE),
    "velar nasal as onset, and rare in beginning words": lambda j: (
        j.simple
        & j.rare(j.onset_words, COMMON_SHARE)
        & (j.sonorities[1] == NASAL)
        & ~j.sounds.coronal[j.first]
    ),
    "glottalised consonant as a simple onset": lambda j: (
        j.simple & j.sounds.has("constricted_glottis", "cg")[j.first]
    ),
    "sonority does not rise in the onset": lambda j: j.complex & (j.rise <= 0),
    "sibilant cluster as onset": lambda j: j.s_cluster,
    "obstruent and liquid as onset": lambda j: _onset_of(j, _OBSTRUENT, _LIQUID),
    "coronal and lateral as onset": lambda j: (
        _onset_of(j, _OBSTRUENT, (LATERAL, LATERAL)) & j.sounds.coronal[j.first]
    ),
    "sibilant and liquid or glide as onset": lambda j: (
        _onset_of(j, _OBSTRUENT, (LATERAL, GLIDE)) & j.sounds.sibilant[j.first]
    ),
    "sonorant and glide as onset": lambda j: _onset_of(j, (NASAL, RHOTIC), (GLIDE, GLIDE)),
    "nasal and obstruent as onset": lambda j: _onset_of(j, (NASAL, NASAL), _OBSTRUENT),
    "coda ends in a voiced obstruent": lambda j: (
        j.closed & (j.sonorities[0] <= FRICATIVE) & j.sounds.voiced[j.last]
    ),
    "geminate as onset": lambda j: j.complex & (j.first == j.second),
    "long consonant as onset": lambda j: (j.onsets > 0) & j.sounds.long[j.first],
    **{name: cue for level in range(GLIDE + 1) for name, cue in _of_sonority(level).items()},
}
VOWEL_CUES: dict[str, Measure] = {
    "log words with this body": lambda j: (
        np.log1p(count(j.counts.beginnings, "words", j.after(1))) / 3
    ),
    "edge grammar's penalty for the beginning": lambda j: _edge_penalty(j, 0),
    "edge grammar's penalty for the end": lambda j: _edge_penalty(j, 1),
    "surprise of the onset after this rime": lambda j: _surprise(j, 0),
    "surprise of the coda before this body": lambda j: _surprise(j, 1),
    "variety of what follows this rime": lambda j: _variety(j, 0),
    "variety of what precedes this body": lambda j: _variety(j, 1),
    "coda, by how much more its rime ends words than stands inside them": lambda j: (
        j.closed * _edge_bias(j, 0)
    ),
    "onset, by how much more its body begins words than stands inside them": lambda j: (
        (j.onsets > 0) * _edge_bias(j, 1)
    ),
    "no coda after stress": lambda j: j.open & j.stressed[0],
    "no coda before stress": lambda j: j.open & j.stressed[1],
    "complex onset after stress": lambda j: j.complex & j.stressed[0],
    "no coda after a long vowel": lambda j: j.open & j.sounds.long[j.left],
    "complex coda after a long vowel": lambda j: (j.codas > 1) & j.sounds.long[j.left],
    "no coda after a lax vowel": lambda j: j.open & j.sounds.lax[j.left],
    "no onset before a syllabic consonant": lambda j: (j.onsets == 0) & ~j.sounds.vocoids[j.right],
}
JOIN_CUES: dict[str, Measure] = {
    "one nucleus, by its rise in height": lambda j: (
        j.sounds.height[j.right] - j.sounds.height[j.left]
    ),
    "one nucleus, by how common the pair is": lambda j: j.rate(j.pair("junctions")),
    "one nucleus, by how much commoner the pair is than its reverse": lambda j: (
        np.log((j.pair("junctions") + 2) / (j.pair("junctions", -1) + 2)) / 3
    ),
    "one nucleus, by how often the pair is a word's only vowels": lambda j: j.rate(j.pair("words")),
    "one nucleus, by how many words have adjacent vowels": lambda j: np.array(
        j.shares["vowel pair"] ** 0.5
    ),
    "one nucleus that the list or its profile parts": lambda j: (
        j.pair("parted") + j.shares["whole profile"] + j.shares["marks diphthongs"] * ~j.doubled > 0
    ),
    "one nucleus, by how much of its first vowel is in it": lambda j: j.pair_share(j.left) ** 0.5,
    "one nucleus, by how much of its second vowel is in it": lambda j: j.pair_share(j.right) ** 0.5,
}
WORD_CUES: dict[str, PartMeasure] = {
    **morphemes.BEFORE_ONSET,
    **morphemes.BEFORE_VOWEL,
    "left is a word": lambda p: p.left.is_word,
    "left is a long word": lambda p: _is_long_word(p.left),
    "right is a long word": lambda p: _is_long_word(p.right),
    "both are words": lambda p: p.left.is_word & p.right.is_word,
    "left takes suffixes": lambda p: _suffixes(p.left),
    "right takes suffixes": lambda p: _suffixes(p.right),
    "both take suffixes": lambda p: np.sqrt(_suffixes(p.left) * _suffixes(p.right)),
    "left is reliably a prefix": lambda p: _reliability(p.left),
    "right is reliably a suffix": lambda p: _reliability(p.right),
    "log words with this suffix": lambda p: p.right.affixed,
    "stem and reliable suffix": lambda p: 2 * _suffixes(p.left) * _reliability(p.right),
    "stem and common suffix": lambda p: _suffixes(p.left) * p.right.affixed,
    "reliable prefix and stem": lambda p: 2 * _suffixes(p.right) * _reliability(p.left),
    "both recur with other parts": lambda p: (p.left.variety > 0) & (p.right.variety > 0),
    "surprise of what precedes the right": lambda p: p.right.surprisal,
    "a word begins at the break": lambda p: p.right.borders_word,
    "log words that end with the rime and two before": lambda p: p.left.at_edges(2),
    "log words that end with the rime and three before": lambda p: p.left.at_edges(3),
}
"""Each of these was a cue before an onset, and another before a vowel."""
