"""A made-up language whose spelling follows rules, so that every reading is known."""

import re

import numpy as np

ONSETS = ["p", "t", "c", "m", "n", "l", "s", "sh", "x", "pr", "cl"]


def reading(spelling, noise=None):
    """c is s before e and i, x is k s, a last e is silent, and the last vowel but one is stressed.

    With `noise`, a random generator, an unstressed o is u three times in ten.
    """
    text = re.sub("(?<=[aeiou][^aeiou])e$", "", re.sub("c(?=[ei])", "s", spelling))
    segments = list(text.replace("sh", "ʃ").replace("c", "k").replace("x", "ks"))
    vowels = [place for place, segment in enumerate(segments) if segment in "aeiou"]
    segments[vowels[-2:][0]] = "ˈ" + segments[vowels[-2:][0]]
    return " ".join("u" if s == "o" and noise and noise.random() < 0.3 else s for s in segments)


def spellings(count, seed):
    random, found = np.random.default_rng(seed), {}
    while len(found) < count:
        size = random.integers(2, 5)
        found[
            "".join(random.choice(ONSETS) + random.choice(list("aeiou")) for _ in range(size))
        ] = 0
    return list(found)


def dictionary(count=1500, seed=0, noise=None):
    return {word: reading(word, noise) for word in spellings(count, seed)}


def dictionary_text(count=600):
    return "".join(f"{word}\t{said}\n" for word, said in dictionary(count).items())
