"""What a speller's cues and memories can tell of a pair, and the classes of its input symbols."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fsa.arrays import Array, compact
from fsa.division.sounds import NASAL, Sounds
from fsa.machines.table import Table
from fsa.segments.inventory import SYLLABIC_FEATURES
from fsa.segments.segment import PRIMARY, Segment
from fsa.spelling.contexts import VOWEL
from fsa.spelling.pairs import PairAlphabet
from fsa.words.batch import Batch
from fsa.words.reader import WordReader

# The classes of sounds. 0 is the word's edge, and a tone or a mark that stands alone is `OTHER`.
NASALS, SONORANTS, VOICED, VOICELESS, OTHER = range(VOWEL + 1, VOWEL + 6)
_MOST_COLUMNS = 600  # of a memory. Its table is square, so the rarer ones share a column
_MOST_CLUSTERED = 200  # input symbols


class Sound(NamedTuple):
    """What an output symbol may share with others.

    Attributes:
        label: Its own label.
        kind: Its class.
        marks: Its diacritics, such as length.
        accent: Its stress and its tone.
        is_main: Whether that accent is of a kind that a word may have just one of.
    """

    label: int
    kind: int = OTHER
    marks: str = ""
    accent: str = ""
    is_main: bool = False


Chunk = tuple[Sound, ...]


def described(names: Sequence[str], reader: WordReader) -> list[Sound]:
    """Segments as a dictionary writes them, by the features of what a reader takes each for."""
    sounds, inventory = Sounds(reader.inventory), reader.inventory
    kinds = np.full(len(inventory) + 1, OTHER)
    if inventory.find_feature(*SYLLABIC_FEATURES) and sounds.has(*SYLLABIC_FEATURES).any():
        classes = inventory.vowels, sounds.sonority == NASAL, sounds.sonority > NASAL, sounds.voiced
        kinds = np.select(classes, [VOWEL, NASALS, SONORANTS, VOICED], VOICELESS)
    reading, found = reader.attempt(names), []
    for label, (name, tokens) in enumerate(zip(names, reading.batch.words(), strict=True), 1):
        segment = Segment.of(name)
        own = inventory.by_base.get(segment.base)
        if not own and label - 1 not in reading.problems:
            own = list(reader.tokens.choices[tokens[0]])
        if not own:
            found.append(Sound(label, accent=name))
            continue
        parts = unicodedata.normalize("NFD", segment.base)
        marks = "".join(part for part in parts if unicodedata.category(part) in ("Mn", "Lm", "Sk"))
        accent = f"{segment.stress or ''}{segment.tone}"
        is_main = segment.stress == PRIMARY or bool(segment.tone and not inventory.has_stress)
        found.append(Sound(label, int(kinds[own[0]]), marks, accent, is_main))
    return found


def _vowels(chunk: Chunk) -> tuple[int, ...]:
    return tuple(sound.label for sound in chunk if sound.kind == VOWEL)


VIEWS: dict[str, Callable[[int, Chunk], Hashable]] = {
    "pair": lambda pair, _: pair,
    "shape": lambda _, chunk: tuple((sound.kind, sound.marks) for sound in chunk),
    "accent": lambda _, chunk: tuple(sound.accent for sound in chunk if sound.accent),
    "vowels": lambda _, chunk: _vowels(chunk),
}
"""The kinds of trait, each a function of a pair's number and its outputs."""


class Memory(NamedTuple):
    """A deterministic acceptor of pairs, with a weight for each state and each thing that it sees.

    Attributes:
        view: What it sees of a pair.
        start: Its first state.
        step: Its next state, given a state and what it sees.
    """

    view: Callable[[int, Chunk], Hashable]
    start: Hashable
    step: Callable[[Any, Any], Hashable]


MEMORIES = {
    "last pair": Memory(VIEWS["pair"], "#", lambda _, pair: pair),
    "accents": Memory(
        lambda _, chunk: tuple((sound.accent, sound.is_main) for sound in chunk if sound.accent),
        0,
        lambda count, seen: min(2, count + sum(is_main for _, is_main in seen or ())),
    ),
    "last vowel": Memory(VIEWS["vowels"], "#", lambda last, seen: seen[-1] if seen else last),
    "last three": Memory(
        lambda _, chunk: tuple(sound.kind for sound in chunk),
        (),
        lambda last, seen: (*last, *(kind == VOWEL for kind in seen or ()))[-3:],
    ),
}


def pair_traits(chunks: Sequence[Chunk], views: Sequence[str]) -> Array:
    """(pairs, views) A number for each pair's trait of each kind."""
    traits = ((view, VIEWS[view](*pair)) for pair in enumerate(chunks) for view in views)
    return _numbers(traits).reshape(len(chunks), len(views))


def memory_table(memory: Memory, chunks: Sequence[Chunk], counts: Array) -> Table:
    """A memory's table over pairs. What is seen once, or too seldom for a column, is None."""
    seen = [memory.view(*pair) for pair in enumerate(chunks)][1:]
    numbers = _numbers(seen)
    totals = np.bincount(numbers, counts[1:])
    least = np.sort(np.append(totals, [1] * _MOST_COLUMNS))[-_MOST_COLUMNS]
    seen = [
        own if total > least else None for own, total in zip(seen, totals[numbers], strict=True)
    ]
    columns, states, rows = list(dict.fromkeys(seen)), {memory.start: 0}, list[list[int]]()
    while len(rows) < len(states):
        for state in list(states)[len(rows) :]:
            targets = [memory.step(state, own) for own in columns]
            rows.append([0, *(states.setdefault(target, len(states)) for target in targets)])
    return Table(np.append(0, 1 + _numbers(seen)), np.array(rows, np.int16))


def commonest_kinds(pairs: PairAlphabet, chunks: Sequence[Chunk]) -> Array:
    """(input symbols,) The class of the sound that each most often begins with."""
    counts = np.zeros((len(pairs.bounds) - 1, OTHER + 1))
    counts[:, OTHER] = 0.5  # for a symbol that is always silent
    for symbol, chunk, count in zip(pairs.inputs, chunks, pairs.counts, strict=True):
        if chunk:
            counts[symbol, chunk[0].kind] += count
    return np.append(0, counts[1:].argmax(axis=1))


def input_classes(kinds: Array, pairs: PairAlphabet, paths: Batch) -> dict[str, Array]:
    """The tiers of `Contexts`, given the (input symbols,) class of each one's sound."""
    classes = {"sound": kinds, "cv": np.minimum(kinds, VOWEL + 1)}
    for name, side in ("before", 1), ("after", -1):
        for number, signs in enumerate(_effects(pairs, paths, side, len(kinds)), 1):
            classes[f"{name}{number}"] = signs
    return {name: compact(values) for name, values in classes.items()}


def _effects(pairs: PairAlphabet, paths: Batch, side: int, size: int) -> Array:
    """(3, symbols) Three ways to sort the symbols by how a neighbour on one side is read.

    So e and i go together after c, and Khmer's two series of consonants part. The ways are the
    signs of the first singular vectors of the residuals, as in correspondence analysis.
    """
    inputs = pairs.inputs.astype(np.intp)
    common = np.argsort(-np.bincount(inputs, pairs.counts), kind="stable")[:_MOST_CLUSTERED]
    common = common[common > 0]
    rows, columns = np.zeros(size, np.intp), np.flatnonzero(np.isin(inputs, common))
    rows[common] = 1 + np.arange(len(common))
    cells = rows.take(inputs.take(paths.labels)) * len(pairs) + np.roll(paths.labels, -side)
    counts = np.bincount(cells, minlength=(len(common) + 1) * len(pairs))
    counts = counts.reshape(-1, len(pairs))[1:, columns]  # (symbols, the neighbour's pairs)
    neighbours = rows[inputs[columns]] - 1
    totals = (counts @ (neighbours[:, None] == np.arange(len(common))).astype(float))[:, neighbours]
    expected = totals * counts.sum(axis=0) / np.maximum(totals.sum(axis=0), 1)
    residuals = (counts - expected) / (totals + 2) * np.sqrt(np.minimum(totals, 10))
    vectors = np.linalg.eigh(residuals @ residuals.T)[1].T[::-1][:3]
    signs = np.ones((3, size), np.intp)
    signs[: len(vectors), common] += (abs(vectors) > 0.2 / len(common) ** 0.5) * (1 + (vectors > 0))
    signs[:, 0] = 0
    return signs


def _numbers(keys: Iterable[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
