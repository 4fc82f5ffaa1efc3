"""The systematic gaps of English: sequences that a lexicon and the CMU dictionary both avoid.

Maximum likelihood cannot ban these. A constraint that nothing violates gets a weight of about the
log of its expected count, so a gap in a rare context stays cheap however firmly it holds.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile
from typing import TypeVar

import numpy as np

from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.notation.parser import natural_class
from fsa.segments.inventory import Inventory
from fsa.words.lexicon import Lexicon

COMMON = 50  # dictionary entries; names, loans and slips give fewer, such as 24 with a final HH
HANDFUL = 5  # the bar between syllables, where compounds put almost any two consonants together
SHORTFALL = 10  # a rime is avoided if chance would make it this many times as common

EDGE, VOWEL, STRESSED, ONSET = "#", "[+syllabic]", "[+stress]", "[+ONSET]"
LONG_VOWELS = "{IY,EY,OW,UW,ER,AY,AW,OY}"
SCHWA = "AH0"
# No gaps, but other ways to write what the word lists write as EH R, AO R and ER0.
RESPELLINGS = {("EY", "R/coda"), ("OW", "R/coda"), (SCHWA, "R/coda")}
_STRESSED_AT_END = re.compile(r"[12]\D*$")

Item = TypeVar("Item", bound=Hashable)
Symbols = tuple[str, ...]  # such as ("K/onset", "AE1", "T/coda")
Gap = tuple[Symbols, list[str]]  # a context, and what may not follow it


def gap_constraints(lexicon: Lexicon, dictionary: Lexicon, encoding: Encoding) -> list[Constraint]:
    """A constraint for each context, against whatever English does not put after it.

    Args:
        lexicon: Checked words. One of them, or its regular inflection, makes a sequence English.
        dictionary: Many unchecked words. It takes `COMMON` of them to do the same.
        encoding: ARPAbet with stress and syllable positions.

    Returns:
        Constraints of the family `gap`, which no word of `lexicon` violates.
    """
    english = _English.of(lexicon, dictionary, encoding)
    searches = _onsets, _codas, _contacts, _vowel_pairs
    texts = [text for search in searches for text in _notation(search(english))]
    stress = Tier.named(VOWEL)
    return [
        *(Constraint(text, family="gap") for text in texts),
        *(Constraint(f"*{run}", stress, family="gap") for run in _stress_runs(english)),
    ]


@dataclass(frozen=True)
class _Chunks:
    """A word list as counts of its chunks, which are far fewer than its words.

    Attributes:
        spans: What runs from each vowel or edge to the next, as in (EDGE, "K/onset", "AE1").
        stresses: Each word's stress digits.
    """

    spans: Counter[Symbols]
    stresses: Counter[Symbols]

    @classmethod
    def of(cls, words: Iterable[str], encoding: Encoding) -> _Chunks:
        names, is_vowel = (EDGE, *encoding.symbols.segments), encoding.symbols.vowels
        batch = encoding.encode_lexicon(Lexicon(list(dict.fromkeys(words))))
        labels = np.append(0, batch.labels)
        bounds = np.flatnonzero(is_vowel[labels] | (labels == 0)).tolist()
        text = labels.astype(np.uint8).tobytes()  # as slices of bytes are quick to count
        spans = Counter(text[start : end + 1] for start, end in pairwise(bounds))
        digits = np.array([ord(" "), *(ord(name[-1]) for name in names[1:])], np.uint8)
        stresses = Counter(digits[labels[bounds]].tobytes().decode().split())
        return cls(
            Counter({tuple(names[label] for label in span): n for span, n in spans.items()}),
            Counter({tuple(pattern): n for pattern, n in stresses.items()}),
        )


def _counted(parts: Callable[[Symbols], Iterable[Item]], chunks: Counter[Symbols]) -> Counter[Item]:
    """How often each of the chunks' `parts` occurs."""
    counts = Counter[Item]()
    for chunk, count in chunks.items():
        for part in parts(chunk):
            counts[part] += count
    return counts


@dataclass(frozen=True)
class _English:
    """The two word lists, and the symbols of each kind."""

    checked: _Chunks
    unchecked: _Chunks
    onsets: list[str]
    codas: list[str]
    vowels: list[str]
    long_vowels: list[str]

    @classmethod
    def of(cls, lexicon: Lexicon, dictionary: Lexicon, encoding: Encoding) -> _English:
        symbols, segments = encoding.symbols, encoding.inventory

        def members(text: str, inventory: Inventory = symbols) -> list[str]:
            return inventory.members(natural_class(text, inventory))

        stems = encoding.segments(lexicon).spell(segments.segments)
        voiceless, sibilants = members("[-voice]", segments), members("[+strident]", segments)
        forms = [form for stem in stems for form in _inflected(stem, voiceless, sibilants)]
        kinds = map(members, (ONSET, "[+CODA]", VOWEL, LONG_VOWELS))
        return cls(_Chunks.of(stems + forms, encoding), _Chunks.of(dictionary, encoding), *kinds)

    def attested(
        self, parts: Callable[[Symbols], Iterable[Item]], least: int = COMMON
    ) -> set[Item]:
        """The `parts` of the checked words' spans, and those that `least` unchecked ones have."""
        return _attested(parts, self.checked.spans, self.unchecked.spans, least)


def _attested(
    parts: Callable[[Symbols], Iterable[Item]],
    checked: Counter[Symbols],
    unchecked: Counter[Symbols],
    least: int,
) -> set[Item]:
    common = {part for part, count in _counted(parts, unchecked).items() if count >= least}
    return common | set(_counted(parts, checked))


def _inflected(stem: str, voiceless: list[str], sibilants: list[str]) -> list[str]:
    """A stem with -s, -ed and -ing, if it ends in a stressed syllable, as most clusters do."""
    if not _STRESSED_AT_END.search(stem):
        return []
    last = stem.rpartition(" ")[2]
    plural = "IH0 Z" if last in sibilants else "S" if last in voiceless else "Z"
    past = "IH0 D" if last in ("T", "D") else "T" if last in voiceless else "D"
    return [f"{stem} {suffix}" for suffix in (plural, past, "IH0 NG")]


def _onsets(english: _English) -> Iterator[Gap]:
    """The clusters that cannot begin a word."""

    def initial_cluster(span: Symbols) -> list[Symbols]:
        return [(*span[:-1], VOWEL)] if span[0] == EDGE != span[-1] else []

    return _shortest_gaps(english.attested(initial_cluster), english.onsets, [VOWEL])


def _codas(english: _English) -> Iterator[Gap]:
    """The clusters that cannot end a word or a syllable, or that need a short vowel."""

    def codas(span: Symbols) -> Iterator[Symbols]:
        if span[0] != EDGE:
            coda = tuple(takewhile(english.codas.__contains__, span[1:]))
            # In a compound, whatever can end a word can end a syllable.
            yield VOWEL, *coda, ONSET
            if span[-1] == EDGE:
                yield VOWEL, *coda, EDGE

    def after_long_vowels(span: Symbols) -> list[Symbols]:
        return [span[1:3]] if span[0] in english.long_vowels else []

    legal, after_long = english.attested(codas), english.attested(after_long_vowels)
    yield from _shortest_gaps(legal, english.codas, [EDGE, ONSET])
    beginnings = {coda[1:3] for coda in legal}
    for first in english.codas:
        seconds = [second for second in english.codas if (first, second) in beginnings]
        yield (LONG_VOWELS, first), [s for s in seconds if (first, s) not in after_long]


def _shortest_gaps(legal: set[Symbols], consonants: list[str], ends: list[str]) -> Iterator[Gap]:
    """The sequences that no legal cluster contains, though legal clusters contain their parts."""
    parts = {c[i:j] for c in legal for i in range(len(c)) for j in range(i, len(c) + 1)}
    yield (), [consonant for consonant in consonants if (consonant,) not in parts]
    for context in sorted(parts, key=lambda part: (len(part), part)):
        if context and context[-1] not in ends:
            missing = [s for s in [*consonants, *ends] if (*context, s) not in parts]
            yield context, [s for s in missing if (*context[1:], s) in parts]


def _contacts(english: _English) -> Iterator[Gap]:
    """What cannot begin the syllable after a coda. Geminates, which compounds make, are rare."""

    def pairs(span: Symbols) -> Iterable[tuple[str, str]]:
        return ((a, STRESSED if b[-1] in "12" else b) for a, b in pairwise(span) if b != EDGE)

    seen, common = english.attested(pairs, HANDFUL), english.attested(pairs)
    for coda in english.codas:
        banned = [
            onset
            for onset in english.onsets
            if (coda, onset) not in (common if _segment(coda) == _segment(onset) else seen)
        ]
        # Only a consonant that is never an onset, such as NG, is a coda before a vowel.
        if any((coda, vowel) in seen for vowel in english.vowels):
            banned += [] if (coda, STRESSED) in common else [STRESSED]
        if any(first == coda for first, _ in common):
            yield (coda,), banned


def _vowel_pairs(english: _English) -> Iterator[Gap]:
    """What a vowel cannot come before, and the vowels that cannot follow a consonant and Y.

    Many rimes are missing by accident, so one is a gap only if chance would have made it common.
    """

    def rimes(span: Symbols) -> Iterator[tuple[str, str]]:
        vowel, symbol = span[:2]
        if vowel != EDGE and symbol not in english.onsets:
            yield _quality(vowel), VOWEL if _is_vowel(symbol) else symbol

    def after_y(span: Symbols) -> Iterator[str]:
        if span[-2] == "Y/onset" and span[-3] in english.onsets and span[-1] != EDGE:
            yield _quality(span[-1])

    legal = english.attested(rimes) | RESPELLINGS
    counts = _counted(rimes, english.unchecked.spans)
    firsts, seconds = Counter[str](), Counter[str]()
    for (vowel, follower), count in counts.items():
        firsts[vowel] += count
        seconds[follower] += count

    def avoided(vowels: Iterable[str], follower: str) -> bool:
        expected = sum(firsts[vowel] for vowel in vowels) * seconds[follower] / counts.total()
        # The 2 keeps a count of 0 from proving anything where few were expected.
        return SHORTFALL * (sum(counts[vowel, follower] for vowel in vowels) + 2) < expected

    long_vowels = set(map(_quality, english.long_vowels))
    for vowel in sorted(firsts):
        groups = [{vowel}, long_vowels] if vowel in long_vowels else [{vowel}]
        missing = [s for s in [*english.codas, EDGE, VOWEL] if (vowel, s) not in legal]
        yield (vowel,), [s for s in missing if any(avoided(group, s) for group in groups)]
    legal_after_y = english.attested(after_y)
    yield (
        (ONSET, "Y/onset"),
        [vowel for vowel in english.vowels if _quality(vowel) not in legal_after_y],
    )


def _stress_runs(english: _English) -> Iterator[str]:
    """The shortest run of unstressed syllables, and of secondary stresses, that is too long."""

    def runs(stresses: Symbols) -> Iterator[tuple[bool, str, int]]:
        for place, (stress, run) in enumerate(groupby(stresses)):
            yield place == 0, stress, len(list(run))

    legal = _attested(runs, english.checked.stresses, english.unchecked.stresses, COMMON)
    for stress, text in ("0", "[-stress]"), ("2", "[+stress,-mainstress]"):
        lengths = [(initial, length) for initial, level, length in legal if level == stress]
        longest = max(length for _, length in lengths)
        longest_initial = max(length for initial, length in lengths if initial)
        yield text * (longest + 1)
        if longest_initial < longest:
            yield EDGE + text * (longest_initial + 1)


def _notation(gaps: Iterable[Gap]) -> Iterator[str]:
    """The gaps as constraints. Those that differ only in their first symbol share one."""
    firsts: dict[Symbols, list[str]] = defaultdict(list)
    for context, banned in gaps:
        for last in _classes(banned):
            first, *rest = *context, last
            firsts[tuple(rest)].append(first)
    for others, alike in firsts.items():
        yield from (f"*{' '.join([first, *others])}" for first in _classes(alike))


def _classes(items: list[str]) -> list[str]:
    """The same symbols and classes, with all the symbols put in one set."""
    classes = [item for item in items if item[0] in "#[{"]
    symbols = [item for item in items if item not in classes]
    return [f"{{{','.join(symbols)}}}", *classes] if len(symbols) > 1 else items


def _segment(symbol: str) -> str:
    return symbol.partition("/")[0]


def _is_vowel(symbol: str) -> bool:
    return symbol[-1].isdigit()


def _quality(vowel: str) -> str:
    """A vowel at any stress, in the notation. Schwa is a vowel apart from stressed AH."""
    if vowel.startswith("AH"):
        return SCHWA if vowel == SCHWA else "{AH1,AH2}"
    return vowel[:-1]
