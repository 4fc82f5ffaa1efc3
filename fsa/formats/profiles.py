"""Tells the user how a training list was read: in a line or two, or as its whole profile."""

from __future__ import annotations

import unicodedata
from collections import Counter

import numpy as np

from fsa.errors import listing, notify, quote
from fsa.segments import ipa
from fsa.segments.segment import Segment
from fsa.sheets.cells import letter_count
from fsa.tables import Columns
from fsa.words.batch import Batch
from fsa.words.chunks import joined
from fsa.words.lexicon import Lexicon
from fsa.words.profile import HOST, NOTHING, SCRIPTS, SPACE, Profile
from fsa.words.reader import WordReader
from fsa.words.signs import sound_of
from fsa.words.survey import Survey

_LISTED = 12  # a notice names so many rows or symbols
_ALPHABETS = SCRIPTS | {"ipa": "IPA", "spelling": "spellings", "symbols": "symbols of their own"}
_SPACES = {SPACE: "", ".": "spaces part syllables", "": "the words of a phrase are run together"}


def account(
    survey: Survey, names: list[str], not_ipa: list[bool] | None, has_prosody: bool
) -> None:
    """One notice of how a list was read, and another if some of it is not IPA or was left out.

    Args:
        survey: The list.
        names: Its segments in its own signs.
        not_ipa: Whether each is not IPA, if the features are the automatic ones.
        has_prosody: Whether stress and tone have been given features.
    """
    profile, written, spaced = survey.proposal
    segments, total = list(map(Segment.of, survey.names)), len(survey.lexicon)
    heading = f"read as {'spaced' if spaced else 'unspaced'} {_ALPHABETS[written]}"
    if rows := _notable_rows(survey):
        heading += f", with {listing(rows, _LISTED)} (`profile_table` has all)"
    said = []
    is_plain = written == "spelling" or (written == "ipa" and not spaced and survey.text.isascii())
    if is_plain and not survey.lexicon.told:
        said.append("each letter is a segment, unless `read` gives a digraph such as ng=ŋ")
    if spaces := _SPACES.get(profile.rows.get(SPACE, SPACE)):
        said.append(spaces)
    if profile.rows.get(".") == SPACE:
        said.append("dots part segments")
    joiners = [m for m in ipa.JOINERS if m in survey.text and not survey.uses[m]]
    if dropped := [mark for mark in joiners if mark not in "".join(names)]:
        said.append(f"the marks {' '.join(dropped)} are left out")
    marks = {
        "stress": [s.has_stress_mark for s in segments],
        "tone": [bool(s.tone) for s in segments],
    }
    for name, chosen in marks.items():
        if (marked := len(survey.words_with(chosen))) and has_prosody and written != "symbols":
            said.append(
                f"{name} is marked in {marked:,} of {total:,} words "
                f"(`without_{name}` leaves it out)"
            )
    if not_ipa is not None:
        said.append(
            "the table adds to Hayes's features" if survey.table else "the features are Hayes's"
        )
    if said or rows or not spaced:
        notify("; ".join([heading, *said]))
    _name_oddities(survey, names, not_ipa or [])


def _notable_rows(survey: Survey) -> list[str]:
    """The rows that change a sign of the list, commonest first; then a few of its notations."""
    profile, written, _ = survey.proposal
    usual = Profile.shipped(written).rows if written in SCRIPTS else {}
    rows = [
        f"{grapheme} → {sound or 'nothing'}"
        for grapheme, _ in survey.uses.most_common()
        if (sound := profile.rows.get(grapheme, grapheme)) not in (grapheme, usual.get(grapheme))
        if written != "spelling" or (grapheme[0] != HOST and grapheme == grapheme.lower())
    ]
    return rows + [f"{broad} → {narrow}" for broad, narrow in profile.notations.items()][:3]


def _name_oddities(survey: Survey, names: list[str], not_ipa: list[bool]) -> None:
    listed = survey.table.sounds if survey.table else ()
    strange = [i for i in np.flatnonzero(not_ipa) if survey.names[i] not in listed]
    reports = [
        f"{quote(names[i])} × {survey.counts[i]:,} "
        f"({survey.lexicon.places(survey.words_with([j == i for j in range(len(not_ipa))]), 3)})"
        for i in sorted(strange, key=lambda i: -survey.counts[i])[:_LISTED]
    ]
    if len(strange) > _LISTED:
        reports.append(f"and {len(strange) - _LISTED:,} more")
    said = []
    if strange:
        said.append(
            "symbols that are not IPA have no phonetic features, unless `written` or `read` gives "
            f"their sounds: {'; '.join(reports)}"
        )
    if len(empty := survey.left_out):
        said.append(f"words with no segments are left out: {empty.places(range(len(empty)))}")
    if said:
        notify("; ".join(said))


def printed(given: Lexicon, reader: WordReader, words: Batch) -> Columns:
    """A list's whole profile: its own rows, a row for each other segment, and its notations.

    Args:
        given: The words as they were written.
        reader: What a fit would read them with.
        words: Their segments.
    """
    profile, inventory = reader.profile, reader.inventory
    text = unicodedata.normalize("NFC", joined(given.words))
    counts = profile.uses(text)
    rows = dict(profile.rows)
    for grapheme, sound in rows.items():
        if SPACE in (grapheme, sound):
            counts[grapheme] += text.count(grapheme.replace(SPACE, " "))
    found = Counter[str]()
    for sound, count in zip(inventory.sounds, np.bincount(words.labels)[1:].tolist(), strict=False):
        found[Segment.of(sound).letters] += count
    made = {sound_of(g, Profile({g: sound})) for g, sound in rows.items() if g != sound}
    for letters, count in (+found).items():
        is_written = reader.from_ipa or (letters not in made and letters in text)
        is_changed = profile.counts(letters) and profile.apply(letters) != letters
        if letters not in rows and is_written and not is_changed:
            rows[letters], counts[letters] = letters, count
    for form, sound in profile.notations.items():
        grapheme = form.replace(" ", "")
        uses = Profile(rows | {grapheme: sound}).counts(text)[grapheme] if grapheme in text else 0
        # As a row, a sequence that the list has would be rewritten in its own words too.
        if grapheme not in rows and (letter_count(form) < 2 or not uses):
            rows[grapheme], counts[grapheme] = sound, uses
    order = sorted(rows, key=lambda g: (not counts[g], rows[g] == g, -counts[g], g))
    return {
        "Grapheme": order,
        "IPA": [rows[grapheme] or NOTHING for grapheme in order],
        "count": np.array([counts[grapheme] for grapheme in order]),
    }
