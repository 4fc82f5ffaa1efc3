"""Unmarked diphthongs as rows of a profile: those that a divider finds, or is told."""

from __future__ import annotations

import unicodedata
from collections import Counter

import numpy as np

from fsa.division.divider import Divider
from fsa.division.pairs import Told
from fsa.division.sounds import NON_SYLLABIC, Sounds
from fsa.errors import listing, notify
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.sheets.cells import letter_count
from fsa.words.batch import Batch
from fsa.words.profile import Profile

_LISTED = 24


def found_rows(divider: Divider, words: Batch) -> dict[str, str]:
    """A row for each pair of vowels that the divider mostly joins in the words, commonest first.

    As `a i` would match in `a iː` too, such a longer pair gets a row that keeps it apart.
    """
    every = divider.candidates(words)
    pairs = every.take(np.flatnonzero(every.joinable))
    is_joined = divider.probabilities(pairs)[pairs.joined] > 0.5  # (pairs,)
    signs = ["", *(segment.letters for segment in divider.inventory.parsed)]
    sounds = ["", *(Segment.of(sound).letters for sound in divider.inventory.sounds)]
    space = " " * divider.reader.spaced
    votes, sizes, vowels = Counter[str](), Counter[str](), {}
    seen = np.column_stack([words.labels[pairs.lefts], words.labels[pairs.rights], is_joined])
    for (left, right, joined), count in Counter(map(tuple, seen.tolist())).items():
        grapheme = signs[left] + space + signs[right]
        votes[grapheme] += count * joined
        sizes[grapheme] += count
        vowels[grapheme] = sounds[left], sounds[right]
    order = sorted(sizes, key=lambda grapheme: (-sizes[grapheme], grapheme))
    rows = {g: _diphthong(*vowels[g]) for g in order if 2 * votes[g] > sizes[g]}
    longer = [g for g in order if g not in rows and g.startswith(tuple(rows))]
    return rows | {grapheme: " ".join(vowels[grapheme]) for grapheme in longer}


def tell_of_rows(divider: Divider, words: Batch) -> None:
    """Name the diphthongs that a fit has found, or say that a whole profile has settled them."""
    if divider.cues and divider.cues.counts.shares["whole profile"]:
        if divider.candidates(words).joinable.any():
            notify(
                "adjacent vowels that no row of the profile joins are two nuclei; "
                "`phonofsa profile --diphthongs` proposes such rows"
            )
    elif rows := [f"{g} → {s}" for g, s in found_rows(divider, words).items() if " " not in s]:
        grapheme, sound = rows[0].replace(NON_SYLLABIC, "").split(" → ")
        notify(
            f"diphthongs with no mark: {listing(rows, _LISTED)} (`phonofsa profile --diphthongs` "
            f'has all); to part one, give `read="{grapheme}={" ".join(ipa.split_letters(sound))}"`'
        )


def told_by(profile: Profile, sounds: Sounds, is_whole: bool) -> Told:
    """What a profile's rows, such as `uo=uo̯` and `ia=i a`, say of adjacent vowels."""
    segments = enumerate(map(Segment.of, sounds.inventory.sounds), 1)
    labels: dict[str, list[int]] = {}  # a vowel has a label for each of its tones
    for label, segment in segments:
        if sounds.vocoids[label] and sounds.plain[label] == label:
            labels.setdefault(segment.base, []).append(label)
    joined: dict[int, tuple[int, int]] = {}
    parted = []
    for grapheme, sound in profile.rows.items():
        letters = ipa.split_letters(_unmarked(sound).replace(" ", ""))
        if len(letters) != 2:
            continue
        lefts, rights = (labels.get(Segment.of(letter).base, []) for letter in letters)
        if len(sound.split()) == 2 and _unmarked(sound) == sound:
            parted += [(left, right) for left in lefts for right in rights]
        elif lefts and rights and letter_count(grapheme) > 1 and _unmarked(grapheme) == grapheme:
            joined |= dict.fromkeys(labels.get(Segment.of(sound).base, []), (lefts[0], rights[0]))
    return Told(joined, tuple(parted), is_whole)


def _diphthong(first: str, second: str) -> str:
    return unicodedata.normalize("NFC", first + second[0] + NON_SYLLABIC + second[1:])


def _unmarked(text: str) -> str:
    """Without the marks that make one segment of two vowels."""
    return "".join(sign for sign in text if sign not in NON_SYLLABIC + ipa.TIES)
