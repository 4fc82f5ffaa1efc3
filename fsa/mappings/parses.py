"""The structures that a written output may have, when it does not show them all.

`bada` is `ba.da` or `bad.a`, and `baˈdata` may be footed in two ways. What is not shown is hidden
structure (Tesar and Smolensky 2000), which a probability sums over and a ranking chooses among.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, pairwise, product
from math import prod

import numpy as np

from fsa import limits
from fsa.arrays import Array, owners_of
from fsa.mappings.edits import Edits
from fsa.mappings.structure import CLOSE, FOOT_MARKS, MAIN, OPEN, SECONDARY
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.words.batch import Batch

Word = tuple[int, ...]
Footing = tuple[tuple[str, str], ...]
"""For each syllable, the marks of feet and stress before it and after it."""

_STRESSES = MAIN, SECONDARY
_SYLLABLES = 100


def parses(outputs: Batch, edits: Edits) -> tuple[Batch, Array]:
    """Every well-formed word that some outputs may stand for, and (parses,) the output of each."""
    if not edits.structure:
        return outputs, np.arange(len(outputs))
    parser = _Parser(edits)
    found = list(map(parser.parses, outputs.words()))
    sizes = np.array(list(map(len, found)), np.intp)
    return Batch.of(word for some in found for word in some), owners_of(sizes)


class _Parser:
    def __init__(self, edits: Edits) -> None:
        symbols = edits.symbols
        self.feet = edits.structure == "feet"
        self.marks = {symbols.labels[mark]: mark for mark in symbols.members(edits.built)}
        self.labels = {mark: label for label, mark in self.marks.items()}
        self.bases, self.copied = edits.bases.tolist(), edits.marks.tolist()
        self.vowels = edits.nuclei.tolist()
        self.codas = {self.bases[i]: int(i) for i in np.flatnonzero(symbols.feature("CODA") > 0)}
        self.marking = lru_cache(None)(lambda marks: tuple(map(self.labels.__getitem__, marks)))

    def parses(self, word: Word) -> list[Word]:
        """A word's parses. It has none if its marks are ill-formed."""
        plain: list[int] = []  # the segments and morpheme boundaries
        nuclei: list[int] = []  # the vowels' places in those
        shown: list[list[tuple[int, str]]] = [[]]  # the marks before each vowel, with their places
        for label in word:
            if label in self.marks:
                shown[-1].append((len(plain), self.marks[label]))
                continue
            if self.vowels[label]:
                nuclei.append(len(plain))
                shown.append([])
            plain.append(self.bases[label])
        if not nuclei:
            return [tuple(plain)] if all(self.copied[label] for label in plain) else []
        gaps = ["".join([mark for _, mark in marks]) for marks in shown]
        cuts = self._cuts(plain, nuclei, shown, SYLLABLE_MARK in "".join(gaps))
        footings = _footings(tuple(gaps)) if self.feet else [(("", ""),) * len(nuclei)]
        cure = "write its syllable marks, its stress or its feet"
        limits.check(prod(map(len, cuts)) * len(footings), limits.CONTENDERS, "parses", cure)
        found, dot = [], self.marking(SYLLABLE_MARK)
        for places in product(*cuts):
            syllables = [
                (*plain[start : vowel + 1], *[self.codas.get(i, i) for i in plain[vowel + 1 : end]])
                for (start, end), vowel in zip(pairwise(places), nuclei, strict=True)
            ]
            for footing in footings:
                parse: Word = ()
                for syllable, (before, after) in zip(syllables, footing, strict=True):
                    parse += self.marking(before) + syllable + self.marking(after) + dot
                found.append(self._in_order(parse[:-1]) if self.copied[plain[0]] else parse[:-1])
        return found

    def _cuts(
        self, plain: list[int], nuclei: list[int], shown: list[list[tuple[int, str]]], dotted: bool
    ) -> list[list[int]]:
        """Where each syllable may begin among the `plain` symbols, and where the last may end."""
        cuts = []
        for gap, marks in enumerate(shown):
            vowel = nuclei[gap] if gap < len(nuclei) else len(plain)
            inner = 0 < gap < len(nuclei)
            # Stress may be written at the vowel, and then does not say where its syllable begins.
            places = {at for at, mark in marks if at < vowel or mark not in _STRESSES}
            places = {self._past_boundaries(plain, at) for at in places}
            if not inner:
                edge = vowel if gap else 0
                cuts.append([edge] if places <= {self._past_boundaries(plain, edge)} else [])
            elif places or (dotted and not marks):  # in `pai.ta`, a syllable has two vowels
                cuts.append(list(places) if len(places) == 1 else [])
            else:
                free = range(nuclei[gap - 1] + 1, vowel + 1)
                cuts.append([at for at in free if not self.copied[plain[at]]])
        return cuts

    def _past_boundaries(self, plain: list[int], place: int) -> int:
        while place < len(plain) and self.copied[plain[place]]:
            place += 1
        return place

    def _in_order(self, parse: Word) -> Word:
        """The word with the morpheme boundaries that begin it put before any other mark."""
        first = next(place for place, label in enumerate(parse) if not self.copied[label])
        return (*sorted(parse[:first], key=self.marks.__contains__), *parse[first:])


@lru_cache(maxsize=4096)
def _footings(gaps: tuple[str, ...]) -> list[Footing]:
    """The footings that agree with the marks before each vowel and after the last."""
    count, written = len(gaps) - 1, set("".join(gaps))
    # A word that shows any stress shows it all, and likewise for brackets.
    compared = [mark for kind in (_STRESSES, (OPEN, CLOSE)) if written & set(kind) for mark in kind]
    before = [sorted(m for m in gap if m in FOOT_MARKS and m != CLOSE) for gap in gaps]
    closes = [gap.count(CLOSE) for gap in gaps]
    limits.check(count, _SYLLABLES, "syllables in a word with feet", "split it")
    if before[-1] or closes[0]:
        return []

    def fits(syllable: int, opening: str, closing: str) -> bool:
        return sorted(mark for mark in opening if mark in compared) == before[syllable] and (
            CLOSE not in compared or len(closing) == closes[syllable + 1]
        )

    @cache
    def beginnings(first: int, has_main: bool) -> list[tuple[Footing, bool]]:
        """The foot or stray syllable that may come next, and whether the main stress is past."""
        pieces: list[tuple[Footing, bool]] = [((("", ""),), has_main)]
        for stress in _STRESSES[has_main:]:
            feet: list[Footing] = [((OPEN + stress, CLOSE),)]
            feet += [((OPEN + stress, ""), ("", CLOSE)), ((OPEN, ""), (stress, CLOSE))]
            pieces += [(foot, has_main or stress == MAIN) for foot in feet]
        return [
            (piece, main)
            for piece, main in pieces
            if first + len(piece) <= count
            and all(fits(i, *marks) for i, marks in enumerate(piece, first))
            and (main if first + len(piece) == count else beginnings(first + len(piece), main))
        ]

    def rest(first: int, has_main: bool) -> Iterator[Footing]:
        if first == count:
            yield ()
        for piece, main in beginnings(first, has_main):
            yield from (piece + later for later in rest(first + len(piece), main))

    return list(islice(rest(0, False), limits.CONTENDERS + 1))
