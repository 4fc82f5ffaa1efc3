"""Proposes the profile of a training list, beside whatever its user has said of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from fsa.sheets.cells import letter_count
from fsa.words import conventions, spacing, symbols
from fsa.words.evidence import Text, in_doubt
from fsa.words.lexicon import Lexicon
from fsa.words.profile import HOST, SCRIPTS, SPACE, Profile

_SYLLABIC = "\u0329"


class ProposedReading(NamedTuple):
    """How a list is to be read.

    Attributes:
        profile: Its signs.
        written: `ipa`, `spelling`, one of the `SCRIPTS`, or `symbols` for segments of its own.
        spaced: Whether spaces part its segments.
    """

    profile: Profile
    written: str
    spaced: bool


def propose(
    lexicon: Lexicon, lines: str, listed: Mapping[str, bool], needed: bool
) -> ProposedReading:
    """The user's rows hold. Unless those are a whole profile, the list's conventions add to them.

    Args:
        lexicon: What the user has said of the list.
        lines: Its words in NFC, each closed by a line end.
        listed: The segments of the user's feature table, as `Text` has them.
        needed: Whether the model needs to know which segments are vowels.
    """
    text, given = _with_layout(lexicon, Text(lines, listed))
    spaced, written = given.rows.get(SPACE) == SPACE, lexicon.written
    if lexicon.profile is not None or written in SCRIPTS:
        rows = _sampas_stress(text) if written == "xsampa" and lexicon.profile is None else {}
        profile = given | Profile(rows) | lexicon.readings
        written = written or _symbols_or_ipa(text.beyond(profile), spaced)
    else:
        written, proposed = _inferred(text, given, written, needed)
        profile = proposed | given
    if written == "spelling":
        profile = Profile(symbols.accent_rows() | symbols.capital_rows(text, profile)) | profile
    return ProposedReading(_with_digraphs(profile, text.lines, spaced), written, spaced)


def _with_layout(lexicon: Lexicon, text: Text) -> tuple[Text, Profile]:
    """The words with spaces for other separators; and the user's rows, with what spaces part."""
    given = lexicon.told
    if lexicon.profile is None and "." not in given.rows:
        given = Profile(spacing.dot_rows(text)) | given
    if separators := {g: s for g, s in given.rows.items() if s == SPACE}:
        text = Text(Profile(separators).laid_out(text.lines), text.listed)
    if SPACE not in given.rows and " " in text.signs:
        spaces = "" if lexicon.written == "spelling" else spacing.meaning_of_spaces(text)
        given = Profile({SPACE: spaces}) | given
    return text, given


def _inferred(text: Text, given: Profile, written: str | None, needed: bool) -> tuple[str, Profile]:
    """What the words are written in, and the rows for the signs that are not `given`."""
    spaced, rest = given.rows.get(SPACE) == SPACE, text.beyond(given)
    may_be_spelled = written is None and not spaced
    if written == "spelling" or (may_be_spelled and not text.listed and symbols.is_spelled(rest)):
        rest = Text(text.lines.lower(), text.listed).beyond(given)
        rows = conventions.usual_rows(rest, may_be_stress=False) | conventions.umlauts(rest)
        digits = {g: s for g, s in conventions.stray_prosody(rest).items() if g.isdigit()}
        return "spelling", Profile(digits | rows)
    vowels = {s: v for s, v in symbols.symbols_as_vowels(rest).items() if s not in text.listed}
    if written is None and (script := symbols.script_of(text, vowels)):
        # A list that only looks like X-SAMPA may use y and the apostrophe in its own way.
        rows = dict(Profile.shipped(script).rows)
        if script == "xsampa":
            for sign in "y", "j", "'", f"{HOST}'":
                del rows[sign]
        return script, Profile(rows | conventions.usual_rows(rest.beyond(Profile(rows))))
    if not spaced:  # a digit can bear no mark there
        vowels |= {sign: None for sign in filter(str.isdigit, vowels) if vowels[sign]}
    rows = _nuclei(vowels, needed)
    written = written or _symbols_or_ipa(rest, spaced)
    rest = rest.beyond(Profile(rows))
    rows |= conventions.usual_rows(rest)
    if written == "ipa":
        if may_be_spelled:
            rows |= conventions.umlauts(rest)
        rows = conventions.stray_prosody(rest.beyond(Profile(rows))) | rows
    return written, Profile(rows)


def _symbols_or_ipa(text: Text, spaced: bool) -> str:
    if text.listed:
        return "ipa"
    is_own = symbols.has_own_segments(text) if spaced else symbols.has_symbols(text)
    return "symbols" if is_own else "ipa"


def _sampas_stress(text: Text) -> conventions.ProfileRows:
    """After a consonant X-SAMPA's apostrophe is ʲ, but many lists have it for stress."""
    if not text.is_common(text.having("'")) or not conventions.are_stress(text):
        return {}
    return {f"{HOST}'": f"{HOST}ˈ"}


def _nuclei(vowels: Mapping[str, bool | None], needed: bool) -> conventions.ProfileRows:
    """The rows that mark as syllabic the symbols that stand where vowels do."""
    for symbol, is_vowel in vowels.items():
        if is_vowel is None and needed:
            answers = {
                f'`read="{symbol}=ə"`': "or the like for its sound, or with . for a syllable mark",
                "`written`": "with the alphabet's name",
                "`features`": "with its row",
            }
            raise in_doubt(f"whether {symbol}, which is not IPA, is a vowel", answers)
    return {symbol: symbol + _SYLLABIC for symbol, is_vowel in vowels.items() if is_vowel}


def _with_digraphs(profile: Profile, lines: str, spaced: bool) -> Profile:
    """With a row for each of a spaced list's digraphs that the rows would read only a part of."""
    letters = {g: s for g, s in profile.rows.items() if letter_count(g) > 0 and " " not in g}
    if not spaced or not letters:
        return profile
    parts = Profile(letters)
    digraphs = [t for t in dict.fromkeys(lines.split()) if t.isalpha() and letter_count(t) > 1]
    return Profile({t: t for t in digraphs if not profile.covers(t) and parts.counts(t)}) | profile
