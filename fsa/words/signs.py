"""Names segments in their user's own signs, while their features go by the IPA."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.segments.segment import Segment
from fsa.words.profile import HOST, Profile


def sound_of(name: str, profile: Profile) -> str | None:
    """The one segment that a profile makes of a name, if it makes just one."""
    sounds = profile.apply(name).replace(ipa.JOIN, "").split()
    return sounds[0] if len(sounds) == 1 else None


def with_signs_of(profile: Profile, table: Inventory, given: Profile) -> tuple[Profile, Inventory]:
    """A profile that keeps all of a table's segments apart, and the table with their IPA.

    The rows that the user has `given` hold even so, and the table's row for the sound is used.
    """
    rows = dict(profile.rows)
    sounds = {name: sound_of(name, profile) for name in table.segments}
    shared = Counter(sounds.values())
    for name, sound in sounds.items():
        is_lost = sound is None or shared[sound] > 1 or not ipa.segment_pattern().search(sound)
        if sound != name and is_lost and not given.counts(name):
            rows[name] = name
    profile, signs = replace(profile, rows=rows), {}
    # A name that the user reads as another of the table's segments gives way to that.
    kept = [
        name
        for name in table.segments
        if not given.counts(name) or sound_of(name, profile) not in table.labels.keys() - {name}
    ]
    for name in kept:
        if (sound := sound_of(name, profile)) and sound != name:
            # The sign is what the name has besides the stress and the tone that the sound shows.
            segment = Segment.of(sound)
            signs[sound] = name if segment == segment.plain() else _without_prosody(name, segment)
    table = table.subset(kept) if len(kept) < len(table) else table
    return profile, replace(table, signs={**table.signs, **signs})


def _without_prosody(name: str, segment: Segment) -> str:
    letters = unicodedata.normalize("NFD", name.lstrip("ˈˌ") if segment.stress else name)
    letters = letters.translate(str.maketrans(ipa.RAISED_DIGITS, ipa.DIGITS))
    for mark in reversed(segment.tone):
        letters = "".join(letters.rsplit(mark, 1))
    return unicodedata.normalize("NFC", letters)


def signed(
    inventory: Inventory, profile: Profile, text: str, uses: Counter[str], table: Inventory | None
) -> Inventory:
    """An inventory of IPA segments under the signs that a table has, or a text `uses` most."""
    inverse = _commonest_signs(profile, text, uses)
    longest_first = sorted(inverse, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, longest_first)) or "$^")  # "$^" matches no letters
    listed = {segment.base: segment.letters for segment in table.parsed} if table else {}
    signs = {}
    for name, segment in zip(inventory.segments, inventory.parsed, strict=True):
        sign = unicodedata.normalize("NFC", pattern.sub(lambda m: inverse[m[0]], segment.letters))
        # A sign must read back as its sound, which `s` and `h` in a row may not.
        if sound_of(sign, profile) != segment.letters:
            sign = segment.letters
        sign = listed.get(segment.base, sign)
        is_free = table is None or name not in table.labels or name in table.signs
        if sign != segment.letters and is_free:
            signs[name] = sign
    renamed = {name: replace(Segment.of(name), letters=sign).name for name, sign in signs.items()}
    names = [renamed.get(name, name) for name in inventory.segments]
    if not signs or len(set(names)) < len(names):
        return inventory
    return replace(inventory, segments=tuple(names), signs=signs)


def _commonest_signs(profile: Profile, text: str, counts: Counter[str]) -> dict[str, str]:
    """Under each sound that a text mostly writes otherwise than the IPA does, that grapheme."""
    signs: dict[str, str] = {}
    for grapheme in sorted(counts, key=lambda g: (g[0] == HOST, -counts[g], g)):
        sound = profile.rows.get(grapheme, "").replace(HOST, "")
        is_capital = grapheme != grapheme.lower() and profile.apply(grapheme.lower()) == sound
        is_edge = profile.is_anchored and (grapheme[0] == "^" or grapheme[-1] == "$")
        if not sound or " " in sound + grapheme or is_capital or is_edge or sound in "ˈˌ.":
            continue
        direct = 0 if sound in profile.rows else text.count(sound)
        if counts[grapheme] > direct and (grapheme[0] != HOST or sound != "ː"):
            signs.setdefault(sound, grapheme.replace(HOST, ""))
    return signs
