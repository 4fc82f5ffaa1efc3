"""Orthography profiles (Moran and Cysouw 2018): graphemes and their IPA, by longest match."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.errors import InputError, quote
from fsa.files import PathLike, shipped
from fsa.segments import ipa
from fsa.sheets.cells import cell, letter_count
from fsa.sheets.schema import Role, Schema, after
from fsa.sheets.sheet import open_sheet
from fsa.sheets.table import DataTable

SPACE, HOST, NOTHING = "␣", "◌", "NULL"
"""In a row: a space; the vowel under an accent, or the consonant before a sign; and no sound."""
SCRIPTS = {"xsampa": "X-SAMPA", "lexique": "Lexique's code", "disc": "CELEX's DISC"}
"""The alphabets whose profiles are shipped, besides ARPAbet's."""

_ACCENTS = "".join(ipa.TONE_ACCENTS)
_ACCENTED = re.compile(f"[{ipa.ACCENTED_VOWELS}]")
_AFTER_CONSONANT = re.compile(rf"{ipa.CONSONANT}[{ipa.DIACRITICS}]*$")
_ON_VOWEL = re.compile(f"[{ipa.VOWELS}][\u0300-\u036f]*$")
_PROFILE = Schema(
    (
        Role("graphemes", ("grapheme",), "any", after(), "head the first column Grapheme"),
        Role("sounds", ("transcription", "mapping"), "any", after("graphemes")),
    ),
    ("graphemes",),
    "write a grapheme, a tab and its IPA on each line",
)


@stored_as("profile")
@dataclass(frozen=True, eq=False)
class Profile:
    """How a list's signs are read. What no row matches is read as the IPA.

    Attributes:
        rows: Under each grapheme its IPA: a segment, several with spaces between, a mark that goes
            with the segment before, or nothing.
        notations: Under other ways to write a sound, the list's own. These match whole segments,
            once the `rows` have been applied. Two segments have a space between them.
        diphthongs: A divider's rows such as `uo → uo̯`. They leave the two vowels as they are
            written, and the divider makes one nucleus of them.

    Example:
        >>> fsa.Profile.of(["ng=ŋ", "x=k s"]).apply("angax")
        'aŋak s'
    """

    rows: Mapping[str, str] = field(default_factory=dict)
    notations: Mapping[str, str] = field(default_factory=dict)
    diphthongs: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Iterable[str]) -> Profile:
        """The profile of rows such as `ng=ŋ`, or `h=` for a sign that is no sound."""
        found = {}
        for row in [rows] if isinstance(rows, str) else rows:
            grapheme, _, sound = row.rpartition("→" if "→" in row else "=")
            if not grapheme:
                raise InputError(f"`read` takes a sign and its IPA, as in ng=ŋ, not {quote(row)}")
            found[grapheme.strip() or SPACE] = sound
        return cls._checked(found)

    @classmethod
    def read(cls, path: PathLike) -> Profile:
        """The profile in a file with the columns `Grapheme` and `IPA`, as `segments` has them."""
        table = DataTable(open_sheet(path), _PROFILE)
        found: dict[str, str] = {}
        for line, cells in table.rows():
            grapheme = cell(cells, table.key.place) or SPACE
            sound = cell(cells, table.place("sounds")) if "sounds" in table.roles else grapheme
            if not cell(cells, table.key.place) and sound != NOTHING and letter_count(sound) > 0:
                raise table.sheet.error(f"the grapheme is missing; write {SPACE} for a space", line)
            found.setdefault(grapheme, sound)  # the first holds, as in `segments`
            if max(len(grapheme), len(sound)) > limits.GRAPHEME_CHARACTERS:
                raise table.sheet.error("this is too long for a grapheme; split it", line)
        if not any(found.values()):
            raise table.sheet.error("no grapheme has its IPA; fill that column in, or remove it")
        table.tell()
        return cls._checked(found)

    @staticmethod
    @cache
    def shipped(name: str) -> Profile:
        """The profile of one of the `SCRIPTS`, or of ARPAbet's variants."""
        lines = shipped(f"profiles/{name}.tsv").read_text(encoding="utf-8").splitlines()
        return Profile._checked(dict(line.split("\t") for line in lines[1:]))

    @classmethod
    def _checked(cls, rows: Mapping[str, str]) -> Profile:
        limits.check(len(rows), limits.GRAPHEMES, "rows in a profile", "remove the unused ones")
        # CLDF's profiles keep the source's sign before a slash, and part words with _.
        sounds = (ipa.GRAPHEME.sub("", sound).split() for sound in rows.values())
        cleaned = (" ".join(s for s in parts if s not in (NOTHING, "_")) for parts in sounds)
        return cls({_composed(g): _composed(s) for g, s in zip(rows, cleaned, strict=True)})

    def __or__(self, other: Profile) -> Profile:
        """The rows of both. Where both have a grapheme, the other's holds."""
        return Profile(
            {**self.rows, **other.rows},
            {**self.notations, **other.notations},
            {**self.diphthongs, **other.diphthongs},
        )

    def without(self, graphemes: Container[str]) -> Profile:
        """The same without some of its `rows`."""
        return replace(self, rows={g: s for g, s in self.rows.items() if g not in graphemes})

    def __bool__(self) -> bool:
        return bool(self.rows or self.notations)

    def __repr__(self) -> str:
        return f"<Profile of {len(self.rows) + len(self.notations) + len(self.diphthongs):,} rows>"

    @cached_property
    def graphemes(self) -> dict[str, str]:
        """The rows that `apply` matches, with their accents apart from their vowels."""
        rows = {_accents_apart(g): s for g, s in self.rows.items() if SPACE not in (g, s)}
        return {"^": "", "$": ""} | rows if self.is_anchored else rows

    @cached_property
    def phrases(self) -> Profile:
        """The rows whose graphemes are several of a spaced word's tokens, as `t s` is."""
        return Profile(
            {grapheme: sound for grapheme, sound in self.rows.items() if " " in grapheme}
        )

    @cached_property
    def is_anchored(self) -> bool:
        """Whether `^` and `$` are a word's edges, as in Lexibank's profiles, and not sounds."""
        has_anchors = any(g[0] == "^" or g[-1] == "$" for g in self.rows)
        return has_anchors and not self.rows.get("^") and not self.rows.get("$")

    def laid_out(self, text: str) -> str:
        """Words, each closed by a line end, with the rows about spaces and edges applied."""
        for grapheme, sound in self.rows.items():
            if sound == SPACE and grapheme != SPACE:
                text = text.replace(grapheme, " ")
        if self.rows.get(SPACE) == ipa.SYLLABLE_MARK:
            text = re.sub(rf"({ipa.NUCLEUS}[^\s.]*) +(?=[^\s.]*{ipa.NUCLEUS})", r"\1.", text)
        return "^" + text.replace("\n", "$\n^")[:-1] if self.is_anchored else text

    def apply(self, text: str, used: list[str] | None = None) -> str:
        """Text as IPA, in which the IPA's rule finds the segments that the rows give.

        Args:
            text: Some words, or a part of one.
            used: Gets each grapheme that is read as something else.
        """
        if not self.graphemes:
            return text
        text = _accents_apart(text)
        if not self._pattern.search(text):
            return _composed(text)
        result, end = "", 0
        for match in self._pattern.finditer(text):
            result, end = result + text[end : match.start()], match.end()
            grapheme, accents = self._grapheme(match[0], result)
            if grapheme not in self.graphemes:
                result += match[0]
                continue
            sound = _kept_whole(self.graphemes[grapheme].replace(HOST, ""), " " in grapheme)
            # An accent inside a digraph, as in úo, stays on the first vowel.
            result += re.sub(f"[{ipa.VOWELS}]", rf"\g<0>{accents}", sound, count=1)
            if used is not None and self.graphemes[grapheme] != _composed(grapheme):
                used.append(_composed(grapheme.replace(HOST, "")))
        # Accents go before a length mark, and a mark below that a row has doubled is kept once.
        result = re.sub(r"(ː)([\u0300-\u035b]+)", r"\2\1", result + text[end:])
        return _composed(re.sub(r"([\u0316-\u0333])\1", r"\1", _composed(result)))

    def matches(self, word: str) -> bool:
        """Whether some row matches in a word, whatever accents its vowels have."""
        return bool(self.graphemes and self._pattern.search(_accents_apart(word)))

    def counts(self, text: str) -> Counter[str]:
        """How often each grapheme matches in some text."""
        found = Counter(self._pattern.findall(_accents_apart(text)) if self.graphemes else ())
        counts = Counter[str]()
        for match, count in found.items():
            grapheme = self._grapheme(match, "")[0]
            counts[_composed(grapheme if grapheme in self.graphemes else HOST + match)] += count
        return counts

    def uses(self, words: str) -> Counter[str]:
        """The `counts` in whole words, each closed by a line end."""
        return self.counts(self.laid_out(words)) if self.graphemes else Counter()

    def rest(self, text: str) -> str:
        """Text with `a` for each vowel that a row matches, and `t` for each consonant."""
        if not self.graphemes:
            return text
        skeleton = cache(
            lambda match: _cv_skeleton(self.apply(match) if match in self.graphemes else match)
        )
        return _composed(self._pattern.sub(lambda match: skeleton(match[0]), _accents_apart(text)))

    def covers(self, text: str) -> bool:
        """Whether rows match all of a text but its spaces and brackets."""
        if not self.graphemes:
            return False
        return not self._pattern.sub("", _accents_apart(text)).strip(" /[]")

    def _grapheme(self, match: str, before: str) -> tuple[str, str]:
        """The row for a match, and the accents that the match has besides."""
        host = _ON_VOWEL if match[0] in _ACCENTS else _AFTER_CONSONANT
        if HOST + match in self.graphemes and host.search(before[-limits.SEGMENT_CHARACTERS :]):
            return HOST + match, ""
        for extra in "", _ACCENTS.replace("\u0304", ""), _ACCENTS:
            grapheme = "".join(sign for sign in match if sign not in extra)
            if grapheme in self.graphemes:
                return grapheme, "".join(dict.fromkeys(sign for sign in match if sign in extra))
        return match, ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """The longest grapheme, unless it is half of a tied segment."""
        choices = []
        signs = {g.removeprefix(HOST) or HOST: sound for g, sound in self.graphemes.items()}
        for sign in sorted(signs, key=len, reverse=True):
            parts = [self._letter(c, after) for c, after in zip(sign, [*sign[1:], ""], strict=True)]
            choice = "".join(parts)
            if letter_count(sign) > 0 and " " not in sign:
                choice = f"{choice}(?<![{ipa.TIES}].)(?![{ipa.DIACRITICS}]*[{ipa.TIES}])"
            elif signs[sign] in ipa.STRESS_MARKS:  # in `k' a` it belongs to its letter
                choice += r"(?:(?<!\S.)|(?![^\S\n]))"
            choices.append(choice)
        return re.compile("|".join(choices))

    def _letter(self, letter: str, after: str) -> str:
        """A grapheme's letter. The row `uo` matches `úo` too, unless `ú` has a row of its own."""
        if letter not in ipa.VOWELS:
            return re.escape(letter)
        taken = "".join(a for a in _ACCENTS if a != after and letter + a in self.graphemes)
        pattern = f"{letter}(?![{taken}])" if taken else letter
        return f"{pattern}[{_ACCENTS}]*?" if after else pattern


@cache
def _kept_whole(sounds: str, is_phrase: bool) -> str:
    """A row's segments, marked where the IPA's rule would cut them otherwise.

    So `ts` gets a joiner between its letters, and `ⁿd` a space to keep it off the vowel before.
    """
    whole = (ipa.JOIN.join(ipa.split_letters(s)) if _is_plain(s) else s for s in sounds.split())
    text = " ".join(whole)
    if letter_count(text) <= 0:
        return text
    leans_back = ipa.split_letters(f"a{text}")[0] != "a" or (is_phrase and text[0] in ipa.LEADING)
    return f" {text}" if leans_back else text


def _is_plain(sound: str) -> bool:
    """Whether a segment has only letters and their marks, and no stress, tone or boundary."""
    return all(letter_count(part) > 0 for part in ipa.split_letters(sound))


def _cv_skeleton(sounds: str) -> str:
    parts = ipa.split_letters(sounds.replace(ipa.JOIN, ipa.TIE))
    segments = (part for part in parts if ipa.bears_tone(part) or letter_count(part) > 0)
    return "".join("a" if ipa.bears_tone(segment) else "t" for segment in segments)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _accents_apart(text: str) -> str:
    """Text in which a vowel's tone accents follow it, so that a row for `a` matches `á`."""
    return text if text.isascii() else _ACCENTED.sub(_vowel_and_accents, _composed(text))


def _vowel_and_accents(vowel: re.Match[str]) -> str:
    parts = unicodedata.normalize("NFD", vowel[0])
    accents = "".join(part for part in parts if part in _ACCENTS)
    return _composed("".join(part for part in parts if part not in _ACCENTS)) + accents
