"""The graded cues that need only the junction. They name no segment, and so suit any language.

Logs are divided by a few, so that every cue varies by about 1 and one prior suits them all.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from fsa.arrays import Array
from fsa.division.junctions import COMMON_SHARE, Junctions, count
from fsa.division.sounds import FRICATIVE, GLIDE, NASAL, RHOTIC, STOP

Measure = Callable[[Junctions], Array]

CLUSTER_CUES: dict[str, Measure] = {
    # The shapes of syllables.
    "no onset": lambda j: j.onsets == 0,
    "complex coda": lambda j: j.codas > 1,
    "complex onset after no coda": lambda j: j.complex & j.open,
    "complex coda, by how many words end with one": lambda j: (
        (j.codas > 1) * 3 * (j.shares["complex coda"] ** 0.5 - 0.3)
    ),
    "legal complex onset after no coda, by how many words begin with one": lambda j: (
        (j.complex & j.open & ~j.rare(j.onset_words) & ~j.liquid_onset)
        * 4
        * (j.shares["complex onset"] ** 0.5 - 0.4)
    ),
    "obstruent parted from a liquid, by how many words end in a vowel": lambda j: (
        j.liquid_split * j.shares["no coda"]
    ),
    # Word edges.
    "complex onset after no coda, by how often it begins words": lambda j: (
        (j.complex & j.open) * j.rate(j.onset_words)
    ),
    "coda that is rare in ending words, before a vowel": lambda j: (
        (j.onsets == 0) & j.rare(j.coda_words, COMMON_SHARE)
    ),
    "coda that is rare in ending words, before an onset": lambda j: (
        j.contact & j.rare(j.coda_words, COMMON_SHARE)
    ),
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
    "simple onset that ends words and begins few, by how much it closes clusters": lambda j: (
        (j.simple & j.rare(j.onset_words, COMMON_SHARE) & ~j.rare(j.onset_as_coda, COMMON_SHARE))
        * j.role_bias("closes", "alone")[j.first]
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
    "onset of one place, with no rhotic second": lambda j: (
        j.complex
        & (j.sounds.place[j.first] == j.sounds.place[j.second])
        & (j.sonorities[2] != RHOTIC)
    ),
    "geminate split": lambda j: j.contact & (j.last == j.first),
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
    "one nucleus with a long part": lambda j: j.sounds.long[j.left] | j.sounds.long[j.right],
    "one nucleus of like vowels, by how often they are a word's only ones": lambda j: (
        j.doubled * j.rate(j.pair("words"))
    ),
    "one nucleus that ends high": lambda j: j.sounds.height[j.right] > 0,
    "one nucleus that ends high and lax": lambda j: (
        (j.sounds.height[j.right] > 0) & j.sounds.lax[j.right]
    ),
    "one nucleus that begins stressed": lambda j: j.stressed[0],
    "one nucleus that ends stressed": lambda j: j.stressed[1],
    "one nucleus that ends low": lambda j: j.sounds.height[j.right] < 0,
    "one nucleus that begins high": lambda j: j.begins_high,
    # Where the pair stands, and how often. `pairs.py` says why that matters.
    "one nucleus, by how much commoner the pair is than chance": lambda j: j.pair_fit / 3,
    "one nucleus, by how much the pair comes first in words": lambda j: j.pair_bias("first"),
    "one nucleus, by how much the pair has a coda": lambda j: j.pair_bias("closed"),
    "one nucleus, by how much such pairs come first in words": lambda j: j.kind_first,
    "one nucleus that begins high, by how much such pairs come first in words": lambda j: (
        j.begins_high * j.kind_first
    ),
    "one nucleus like ie or uo, by how much such pairs come first in words": lambda j: (
        (j.begins_high & (j.sounds.height[j.right] == 0))
        * (j.sounds.backness[j.left] == j.sounds.backness[j.right])
        * j.kind_first
    ),
    "one nucleus, by how much more such vowels are adjacent than apart": lambda j: (
        np.log((j.of_kind("adjacent") + 1) / (j.of_kind("apart") + 1)) / 3
    ),
    "one nucleus, by how much more its first vowel closes pairs than opens them": lambda j: (
        j.closing_bias(j.left) / 3
    ),
    "one nucleus, by how much more its second vowel closes pairs than opens them": lambda j: (
        j.closing_bias(j.right) / 3
    ),
    "one nucleus, by how much of its second vowel closes pairs": lambda j: (
        (j.of_vowel("closes", j.right) / (j.of_vowel("all", j.right) + 5)) ** 0.5
    ),
    "one nucleus, by how many pairs have no reverse": lambda j: np.array(j.shares["one-way"]),
    "one nucleus, by how many glides follow vowels for each pair": lambda j: np.log1p(
        j.shares["offglides to a pair"]
    ),
    # What outweighs the cues above, which take it that the list has unmarked diphthongs.
    "one nucleus, by the doubt that the list has any": lambda j: np.array(j.shares["doubt"]),
    "one nucleus that the list never has, or would have marked": lambda j: (
        (j.pair("junctions") == 0) | (~j.doubled & bool(j.shares["marks diphthongs"]))
    ),
    "one nucleus that the profile parts": lambda j: j.verdict("parted"),
    # As a profile's row does not match across a stress mark.
    "one nucleus that the profile joins": lambda j: j.verdict("joined") & ~j.stressed[1],
}
"""The same for two adjacent vowels with no break between them."""
