"""Parses the parts of a rule: patterns in a textbook's spelling, with no spaces needed."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NoReturn

from fsa import limits
from fsa.errors import InputError, quote
from fsa.notation.parser import NotationError
from fsa.rules.matrices import MARKED, matrix_values
from fsa.rules.rule import Term
from fsa.rules.sounds import STRESS_PLACE, WORD_MARK, Sounds
from fsa.segments import ipa
from fsa.segments.segment import Segment

_WORD_LABEL = r"(?:[Ww]ord|Wd|ω)(?![a-z])"
_SIGNS = {
    "any": r"\.{3,}|…",
    "syllable": r"\] ?σ|σ ?\[|\[ ?σ|[.$]",
    "edge": rf"#+|\] ?{_WORD_LABEL}|{_WORD_LABEL} ?\[|\[ ?{_WORD_LABEL}",
    "focus": r"[_＿—–]+|--+",
    "morpheme": r"[-+=]",
    "nothing": r"[∅Ø⌀]|0(?!\d)",
    "copy": r"\d",
    "quoted": r'"[^"\s]+"',
    "matrix": r"\[[^\[\]]*\]",
    "opening": r"[({]",
    "letters": r'[^\s\d\[\](){}|*+?#".$,;/_＿—–…=∅Ø⌀<>⟨⟩₀-₉ᵢⱼₖ-]+',
}
_SIGN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _SIGNS.items()))
_LETTERS = {"C": "C", "V": "V", "N": "C,+nasal", "G": "C,-consonantal,+sonorant"}
_SEPARATOR = re.compile(r"\s*(?:[,;|/]|(?<=\s)or(?=\s))")
_SUBSCRIPT = re.compile(r"([*?])|([ᵢⱼₖ])|([⁰¹²³⁴-⁹]?)([0-9₀-₉])([⁰¹²³⁴-⁹]?)")
WORD = re.compile(r"[a-z]{4,}|\b(?:not|and|end|if)\b")
"""What is taken for a stray word, and not for a string of segments."""


class TermParser:
    """Parses stretches of one line, which is in NFD so that a mark stands apart from its letter.

    Attributes:
        shown: The line as errors show it, with its name and options.
        numbers_are_indices: Whether `C1` is a particular consonant, and not one or more.
        is_in_result: Whether `[ts]` is a string, as it cannot be meant for a class.
        counted: Where each subscript above 0 stands that was read as a count.
        runs: Each run of letters that was cut into several segments.
    """

    def __init__(self, line: str, sounds: Sounds, defined: Mapping[str, Term]) -> None:
        self.line, self.sounds, self.defined = line, sounds, defined
        self.shown, self.numbers_are_indices, self.is_in_result = line, False, False
        self.counted: list[int] = []
        self.runs: list[str] = []
        self._place = self._stop = self._depth = 0
        own = sounds.table.variants if sounds.table else {}
        names = sorted({*defined, *(letter for letter in _LETTERS if letter not in own)}, key=len)
        letter = "|".join(map(re.escape, reversed(names))) or "(?!)"
        self._class = re.compile(f"([ˈˌ]?)({letter})([{ipa.DIACRITICS}]*)")

    def fail(self, cause: str, place: int) -> NoReturn:
        """Refuse the line, pointing at a place in it."""
        before, line = (unicodedata.normalize("NFC", t) for t in (self.shown[:place], self.shown))
        raise NotationError(cause, line, len(before) + 1)

    def parse(self, start: int, stop: int) -> Term:
        """The term from `start` to `stop`, which is a choice if commas part it."""
        self._place, self._stop = start, stop
        parts = self._alternatives()
        if self._place < stop:
            self._refuse_sign()
        return _choice(parts, start)

    def _take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self.line, self._place, self._stop):
            self._place = found.end()
        return found

    def _refuse_sign(self) -> NoReturn:
        sign = self.line[self._place]
        cure = {
            "[": "close it, with no brackets inside",
            "?": "write ʔ for a glottal stop",
        }.get(sign, "remove it, or quote it if it is a segment")
        self.fail(f"{sign!r} cannot stand here; {cure}", self._place)

    def _alternatives(self) -> list[Term]:
        parts = [self._sequence()]
        while self._take(_SEPARATOR):
            parts.append(self._sequence())
        return parts

    def _sequence(self) -> Term:
        parts: list[Term] = []
        while not _SEPARATOR.match(self.line, self._place, self._stop):
            self._take(r"\s*")
            if (sign := self._take(_SIGN)) is None:
                break
            *before, last = self._terms(sign)
            parts += [*before, self._subscripted(last)]
        if not parts:
            if self._place < self._stop and self.line[self._place] not in ",;|/)} \t":
                self._refuse_sign()
            self.fail("something is missing here; write ∅ for nothing", self._place)
        return parts[0] if len(parts) == 1 else Term("sequence", tuple(parts), start=parts[0].start)

    def _terms(self, sign: re.Match[str]) -> list[Term]:
        """The terms that begin with a sign, which has just been taken."""
        text, start = sign[0], sign.start()
        match sign.lastgroup:
            case "letters":
                return self._letters(text, start)
            case "opening":
                return [self._group(text, start)]
            case "matrix":
                return [self._matrix(text[1:-1], start)]
            case "quoted" | "morpheme" if text.strip('"') not in self.sounds.boundaries:
                return [self._segment(unicodedata.normalize("NFC", text.strip('"')), start)]
            case "quoted" | "morpheme":
                signs = {"+": "+-_", "-": "-+_"}.get(text, text.strip('"'))
                return [Term("boundary", text=signs, start=start)]
            case "syllable":
                return [
                    Term("boundary", text=ipa.SYLLABLE_MARK + STRESS_PLACE + WORD_MARK, start=start)
                ]
            case "edge":
                return [Term("boundary", text=WORD_MARK, start=start)]
            case "any":
                return [Term("*", (Term("outside", start=start),), start=start)]
            case "copy":
                return [self._copy(text, start)]
        return [Term("focus" if sign.lastgroup == "focus" else "nothing", start=start)]

    def _copy(self, number: str, start: int) -> Term:
        """A number in the result, with any marks or features of its own, as in 1ː and 2[+nasal]."""
        marks = self._take(f"[{''.join(MARKED)}]*")
        values = self._marked(marks[0] if marks else "", start) + self._attached()
        return Term("copy", text=number, values=values, start=start)

    def _group(self, opening: str, start: int) -> Term:
        self._depth += 1
        limits.check(self._depth, limits.PATTERN_NESTING, "nested brackets", "simplify the rule")
        is_outside = opening == "{" and self._take(r"\s*\^")
        parts, closing = self._alternatives(), {"(": ")", "{": "}"}[opening]
        if not self._take(rf"\s*\{closing}"):
            if self._place < self._stop and self.line[self._place] not in ")}":
                self._refuse_sign()
            self.fail(f"this {opening} is never closed; close it", start)
        self._depth -= 1
        if is_outside:
            if not all(part.is_one_segment for part in parts):
                self.fail("{^…} takes single segments; put commas between them", start)
            return Term("outside", tuple(parts), start=start)
        is_repeated = _SUBSCRIPT.match(self.line, self._place, self._stop)
        if opening == "{" and len(parts) == 1 and parts[0].kind == "sequence" and not is_repeated:
            self.fail("put commas between the alternatives, as in {p, t}", start)
        if opening == "{" or (len(parts) > 1 and "|" in self.line[start : self._place]):
            return _choice(parts, start)
        if len(parts) > 1:
            self.fail("write {a, b} for a choice, or ({a, b}) for an optional one", start)
        # The brackets of (C V)₀ only group.
        return parts[0] if is_repeated else Term("?", tuple(parts), start=start)

    def _matrix(self, inside: str, start: int) -> Term:
        if not inside.strip():
            edge = Term("boundary", text=WORD_MARK, start=start)
            return Term("choice", (Term("outside", start=start), edge), start=start)
        try:
            values = matrix_values(inside.lstrip().removeprefix("^"), self.sounds)
        except InputError as error:
            if WORD.search(inside) or not re.fullmatch(r"[^-+−–αγδ^0A-Z]+", inside):
                self.fail(error.message, start + 1)
            return self._bracketed(start)
        term = Term("class", values=values, start=start)
        return Term("outside", (term,), start=start) if inside.lstrip()[0] == "^" else term

    def _bracketed(self, start: int) -> Term:
        """The segments in the brackets that have just been taken, as in [ɾ] or [β, ð, ɣ]."""
        after, stop = self._place, self._stop
        term = self.parse(start + 1, after - 1)
        if term.kind == "sequence" and not self.is_in_result:
            self.fail("write {p, t} for any one of these, or leave out [ ] for a string", start)
        self._place, self._stop = after, stop
        return term

    def _letters(self, run: str, start: int) -> list[Term]:
        """A class's letter, or else the segments up to the next one."""
        whole = re.compile(rf"{re.escape(run)}\d*").match(self.line, start, self._stop)
        name, table = unicodedata.normalize("NFC", whole[0] if whole else run), self.sounds.table
        if table and name not in self.defined and Segment.of(name).base in table.by_base:
            if (
                name[-1].isdigit()
                and name not in table.variants
                and Segment.of(name).stress is None
            ):
                name = name.rstrip(ipa.DIGITS)  # the digits are a subscript
            self._place = start + len(unicodedata.normalize("NFD", name))
            return [self._segment(name, start)]
        if run[-2:] == "Co" and "Co" not in self.defined:
            self.fail("write C0 for any number of consonants, or C o for those two", start)
        found = self._class.search(self.line, start, start + len(run))
        if found is None or found.start() > start:
            self._place = found.start() if found else self._place
            return self._segments(self.line[start : self._place], start)
        self._place, marked = found.end(), self._marked(found[1] + found[3], start)
        term = self.defined.get(found[2])
        term = _placed(term or Term("class", values=self._values(_LETTERS[found[2]], start)), start)
        if term.kind == "class":
            term = replace(term, text=found[2])
        term = self._subscripted(self._narrowed(term, marked, marked), indices_only=True)
        return [self._narrowed(term, self._attached())]

    def _marked(self, marks: str, start: int) -> tuple[str, ...]:
        """The values that some marks stand for, as in Vː."""
        if unknown := [mark for mark in marks if mark not in MARKED]:
            self.fail(f"a class cannot have the mark ◌{unknown[0]}; give it features", start)
        return self._values(",".join(MARKED[mark] for mark in marks), start)

    def _attached(self) -> tuple[str, ...]:
        """The values of a matrix that follows with no space, as in V[+high]."""
        found = self._take(r"\[([^\[\]]*)\]")
        return self._values(found[1], found.start(1)) if found else ()

    def _values(self, inside: str, start: int) -> tuple[str, ...]:
        try:
            return matrix_values(inside, self.sounds)
        except InputError as error:
            self.fail(error.message, start)

    def _narrowed(self, term: Term, values: tuple[str, ...], marked: tuple[str, ...] = ()) -> Term:
        if values and not term.is_one_segment:
            self.fail("only a class of single segments can be given features", term.start)
        if values and term.kind != "class":
            term = Term("class", (term,), start=term.start)
        return replace(term, values=term.values + values, marked=term.marked + marked)

    def _segments(self, text: str, start: int) -> list[Term]:
        text = unicodedata.normalize("NFC", text)
        if word := WORD.search(text):
            cure = "start a comment with %, put a name before a colon, or space the segments"
            if self._take("="):
                cure = "rules have no tiers, so write what may stand between, as in V C0 _"
            self.fail(f"{quote(word[0])} looks like a word; {cure}", start)
        cut = self.sounds.cut([text])
        names = [cut.names[label - 1] for label in cut.batch.labels[:-1]]
        before, after = (Counter(_signs(t)) for t in (text, "".join(names)))
        is_translated = self.sounds.reader and self.sounds.reader.from_ipa
        if not names or (before - after and not is_translated):
            self.fail(f"{quote(text)} is not segments; put a mark on its letter, as in ˈV", start)
        self.runs += [text] if len(names) > 1 else []
        return [self._segment(name, start) for name in names]

    def _segment(self, name: str, start: int) -> Term:
        table = self.sounds.table
        try:
            is_family = table and name in table.variants and name not in table.labels
            is_family = is_family and not self.sounds.adds_prosody
            return Term(
                "segment", text=name if is_family else self.sounds.own_name(name), start=start
            )
        except InputError as error:
            if name[0].isupper() and not (table and any(map(str.isupper, table.segments))):
                cure = f"define it on a line above, as in {name[0]} = [+lateral], or give it a row"
                cure = "write ... for any string" if name in "WXYZ" else f"{cure} in `features`"
                self.fail(f"{name} is no class or segment; {cure}", start)
            self.fail(error.message, start)

    def _subscripted(self, term: Term, indices_only: bool = False) -> Term:
        found = _SUBSCRIPT.match(self.line, self._place, self._stop)
        if found is None or term.kind in ("copy", "focus", "nothing"):
            return term
        sign, letter, before, digit, after = found.groups()
        least = unicodedata.digit(digit) if digit else 0
        is_index = letter or (least and self.numbers_are_indices and not before + after)
        if indices_only and not is_index:
            return term
        self._place = found.end()
        if least and term.kind == "segment":
            self.fail('a segment takes no number but 0; quote a tone, as in "a55"', found.start())
        if is_index:
            if term.kind != "class":
                self.fail("only a class of single segments can have an index", found.start())
            return replace(term, index=letter or str(least))
        if sign == "?":
            return Term("?", (term,), start=term.start)
        more = [Term("*", (term,), start=term.start)]
        if not sign and before + after:
            more = [Term("?", (term,))] * (unicodedata.digit((before + after)[0]) - least)
        elif least:
            self.counted.append(found.start())
        return Term("sequence", (*[term] * least, *more), start=term.start)


def _choice(parts: list[Term], start: int) -> Term:
    if len(parts) == 1:
        return parts[0]
    kind: Literal["class", "choice"] = "choice"
    if all(part.is_one_segment and not part.index for part in parts):
        kind = "class"
    return Term(kind, tuple(parts), start=start)


def _placed(term: Term, start: int) -> Term:
    """A defined term, as it stands where its name is used."""
    return replace(term, parts=tuple(_placed(part, start) for part in term.parts), start=start)


def _signs(text: str) -> str:
    return unicodedata.normalize("NFD", text).replace(" ", "")
