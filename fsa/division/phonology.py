"""The graded cues that need only the junction. They name no segment, and so suit any language.

Logs are divided by a few, so that every cue varies by about 1 and one prior suits them all.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from fsa.arrays import Array
from fsa.division.junctions import COMMON_SHARE, Junctions, count
from fsa.division.sounds import FRICATIVE, GLIDE, NASAL, STOP

Measure = Callable[[Junctions], Array]

CLUSTER_CUES: dict[str, Measure] = {
    # The shapes of syllables.
    "no onset": lambda j: j.onsets == 0,
    "complex coda": lambda j: j.codas > 1,
    "complex onset after no coda": lambda j: j.complex & j.open,
    # Word edges.
    "log words with this onset": lambda j: np.log1p(j.onset_words) / 3,
    "log words with this coda": lambda j: np.log1p(j.coda_words) / 3,
    "simple onset, by how often it begins words": lambda j: j.simple * j.rate(j.onset_words),
    "complex onset, by how often it begins words": lambda j: j.complex * j.rate(j.onset_words),
    "simple coda, by how often it ends words": lambda j: (j.codas == 1) * j.rate(j.coda_words),
    "illegal coda": lambda j: j.rare(j.coda_words),
    "onset that begins no word": lambda j: (j.onsets > 0) & (j.onset_words == 0),
    "coda that ends no word": lambda j: j.closed & (j.coda_words == 0),
    "maximal onset": lambda j: j.longest(~j.rare(j.onset_words)),
    "longest common onset": lambda j: j.maximal,
    "simple onset that is rare in beginning words": lambda j: (
        j.simple & j.rare(j.onset_words, COMMON_SHARE)
    ),
    # Where else a consonant stands. One that closes a cluster is nearly always an onset.
    "simple onset that is rare in beginning words, by how much it closes clusters": lambda j: (
        j.simple * j.rare(j.onset_words, COMMON_SHARE) * j.role_bias("closes", "alone")[j.first]
    ),
    "coda before a vowel, by how much more it opens clusters than closes them": lambda j: (
        (j.onsets == 0) * j.role_bias("opens", "closes")[j.last]
    ),
    "glide after a coda, by how much more it closes clusters than begins words": lambda j: (
        j.contact * (j.sonorities[1] == GLIDE) * j.role_bias("closes", "begins")[j.first]
    ),
    "complex onset, by how much more its second goes on with words than begins them": lambda j: (
        j.complex * j.role_bias("follows", "begins")[j.second]
    ),
    # Sonority.
    "least rise of sonority in the onset": lambda j: j.rise / 3,
    "sonority rises in the coda": lambda j: j.coda_rises,
    "rise of sonority across the break": lambda j: (
        j.contact * (j.sonorities[1] - j.sonorities[0]) / 3
    ),
    "sibilant cluster as onset after no coda": lambda j: j.s_cluster & j.open,
    "onset of one place": lambda j: (
        j.complex & (j.sounds.place[j.first] == j.sounds.place[j.second])
    ),
    "coda ends in a stop": lambda j: j.closed & (j.sonorities[0] == STOP),
    "nasal before a vowel is a coda": lambda j: (j.onsets == 0) & (j.sonorities[0] == NASAL),
    "complex onset begins with a fricative": lambda j: j.complex & (j.sonorities[1] == FRICATIVE),
}
"""The value of each cue for a break among consonants that sees only them, under its name."""

VOWEL_CUES: dict[str, Measure] = {
    # Word edges.
    "log words with this rime": lambda j: (
        np.log1p(count(j.counts.endings, "words", j.before(1))) / 3
    ),
    "coda, by how well it ends words with this vowel": lambda j: j.closed * j.rime_fit,
    "no coda, by how well this vowel ends words": lambda j: j.open * j.rime_fit,
    # Stress, and the length and quality of vowels.
    "no onset after stress": lambda j: (j.onsets == 0) & j.stressed[0],
    "no onset before stress": lambda j: (j.onsets == 0) & j.stressed[1],
    "complex onset before stress": lambda j: j.complex & j.stressed[1],
    "no coda after a stressed lax vowel": lambda j: j.open & j.sounds.lax[j.left] & j.stressed[0],
    "complex onset straight after a short vowel": lambda j: (
        j.complex & j.open & ~j.sounds.long[j.left]
    ),
}
"""The same for the cues that see the nuclei too."""

JOIN_CUES: dict[str, Measure] = {
    "one nucleus": lambda j: np.array(1.0),
    "one nucleus, by how many words have a diphthong as one segment": lambda j: j.rate(
        j.shares["diphthong"] * j.shares["words"] / 10
    ),
    "one nucleus, by how many words have a glide after a vowel": lambda j: j.rate(
        j.shares["offglide"] * j.shares["words"] / 10
    ),
    "one nucleus of like vowels": lambda j: j.doubled,
    "one nucleus of like vowels, by how much of the vowel is doubled": lambda j: (
        3 * j.doubled * j.pair_share(j.left) ** 0.5
    ),
    "one nucleus of like vowels, by how many words double a vowel": lambda j: (
        3 * j.doubled * j.shares["doubled vowel"] ** 0.5
    ),
    "one nucleus, by its rise in height": lambda j: (
        j.sounds.height[j.right] - j.sounds.height[j.left]
    ),
    "one nucleus with a long part": lambda j: j.sounds.long[j.left] | j.sounds.long[j.right],
    "one nucleus, by how common the pair is": lambda j: j.rate(j.pair("junctions")),
    "one nucleus, by how much commoner the pair is than its reverse": lambda j: (
        np.log((j.pair("junctions") + 2) / (j.pair("junctions", -1) + 2)) / 3
    ),
    "one nucleus, by how often the pair is a word's only vowels": lambda j: j.rate(j.pair("words")),
    "one nucleus, by how many words have adjacent vowels": lambda j: np.array(
        j.shares["vowel pair"] ** 0.5
    ),
    "one nucleus of like vowels, by how often they are a word's only ones": lambda j: (
        j.doubled * j.rate(j.pair("words"))
    ),
    "one nucleus that ends high": lambda j: j.sounds.height[j.right] > 0,
    "one nucleus that ends high and lax": lambda j: (
        (j.sounds.height[j.right] > 0) & j.sounds.lax[j.right]
    ),
    "one nucleus that begins stressed": lambda j: j.stressed[0],
    "one nucleus that ends stressed": lambda j: j.stressed[1],
    "one nucleus, by how much of its first vowel is in it": lambda j: j.pair_share(j.left) ** 0.5,
    "one nucleus, by how much of its second vowel is in it": lambda j: j.pair_share(j.right) ** 0.5,
}
"""The same for two adjacent vowels with no break between them."""
