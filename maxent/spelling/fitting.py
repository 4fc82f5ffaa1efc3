"""Fits a speller to a pronouncing dictionary."""

from __future__ import annotations

import unicodedata
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fsa import limits
from fsa.arrays import Array, compact
from fsa.errors import InputError, notify, plural
from fsa.formats.inventories import Features, trainable, with_encoding
from fsa.machines.trie import first_of_each
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.spelling import letters as script
from fsa.spelling.dictionary import Dictionary
from fsa.spelling.speller import Speller
from fsa.spelling.transducer import Transducer
from fsa.threads import one_thread
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from maxent.spelling.alignment import align
from maxent.spelling.calibration import calibrate
from maxent.spelling.recipe import READING, WRITING
from maxent.spelling.training import TransducerFit
from maxent.spelling.traits import Sound, described

_HELD_OUT, _MOST_HELD_OUT = 0.1, 2_000  # spellings
_LEAST_WORDS = 100  # with fewer, none can be spared for a test


@one_thread()
def fit_spellings(
    dictionary: Lexicon | Mapping[str, str] | Iterable[tuple[str, str]],
    features: Features = None,
    *,
    progress: Callable[[str], object] = lambda step: None,
) -> Speller:
    """Learn grapheme-to-phoneme (G2P) conversion, for any alphabet, abugida or syllabary.

    A tenth of the spellings are held out at first, to calibrate the probabilities and to measure
    the accuracy. Then they are learned too.

    Args:
        dictionary: A `Lexicon` that has spellings, or pairs of a spelling and its transcription.
        features: A feature table, for segments that are neither IPA nor ARPAbet.
        progress: Called with the name of each step as it begins.

    Returns:
        The speller. Its `info` has `held_out_accuracy`: the share of `held_out_words` whose
        likeliest reading was one of the dictionary's.

    Example:
        >>> words = {"casa": "k a z a", "cena": "t͡ʃ e n a", "sano": "s a n o"}
        >>> speller = maxent.fit_spellings(words)
        >>> speller.pronounce(["cano"]).transcription[0]
        'k a n o'
    """
    progress("Reading the words")
    given, lexicon, encoding = _read(dictionary, features)
    segments = encoding.segments(lexicon)
    symbols, sounds = _as_written(given, lexicon, segments, encoding)
    spellings = [unicodedata.normalize("NFC", " ".join(s.split())) for s in lexicon.spellings or ()]
    listed = Dictionary("\n".join([*spellings, ""]), symbols, compact(sounds.labels))
    keys = listed.keys
    entries = listed.take(np.array(sorted(range(len(keys)), key=keys.__getitem__)))

    letters = "".join(sorted(set("".join(keys))))
    limits.check(len(letters), limits.LETTERS, "letters", "check the column of spellings")
    spelled, too_long = script.labelled(keys, letters)
    if too_long:
        raise lexicon.error(*min(too_long.items()))
    # Each distinct entry once, in an order that is not the list's.
    both = zip(keys, sounds.strings(), range(len(keys)), strict=True)
    rows = np.array([row for _, row in sorted({(k, s): row for k, s, row in both}.items())])

    progress(f"Learning to read {len(rows):,} words")
    outputs = described(symbols, encoding.reader)
    reading, learned, info = _fit_reading(
        spelled.take(rows), sounds.take(rows), outputs, keys, rows
    )
    if len(odd := np.setdiff1d(rows, rows[learned])):
        notify(
            f"{plural(len(odd), 'word is', 'words are')} only looked up, "
            "as the letters do not go with the sounds "
            f"as other words' do: {lexicon.places(odd.tolist(), 10)}"
        )
    progress("Learning to write them")
    rows = rows[np.sort(learned)]
    writing = _fit_writing(segments.take(rows), spelled.take(rows), letters, encoding)
    return Speller(encoding, letters, entries, reading, writing, info={"words": len(rows)} | info)


def _read(
    dictionary: Lexicon | Mapping[str, str] | Iterable[tuple[str, str]], features: Features
) -> tuple[Lexicon, Lexicon, Encoding]:
    """The entries as they are written, the same in their segments' names, and their encoding."""
    if not isinstance(dictionary, Lexicon):
        pairs = list(dictionary.items() if isinstance(dictionary, Mapping) else dictionary)
        if any(isinstance(p, str) or list(map(type, p)) != [str, str] for p in pairs):
            raise InputError("give pairs of a spelling and its transcription, each a string")
        dictionary = Lexicon([word for _, word in pairs], spellings=[s for s, _ in pairs])
    given = Lexicon.of(dictionary)
    if given.spellings is None:
        raise InputError(
            "the words have no spellings; put each spelling in a column before its transcription, "
            "or head the two columns word and ipa",
            given.source,
        )
    blank = {i: "there is no spelling" for i, s in enumerate(given.spellings) if not s.strip()}
    table = features if isinstance(features, Inventory) else None
    given = trainable(replace(given, problems={**blank, **given.problems}), table)
    return given, *with_encoding(given, features, needed=False)


def _as_written(
    given: Lexicon, lexicon: Lexicon, segments: Batch, encoding: Encoding
) -> tuple[tuple[str, ...], Batch]:
    """The symbols that readings are to be written in, and the transcriptions in those.

    A list with spaces between its segments keeps its notation, as with a tone after its syllable,
    so that new entries can be added to it. Any other is written in the segments' names.
    """
    words = segments.spell(encoding.inventory.segments)
    if encoding.reader.spaced and not given.told and "tone" not in given.ignored:
        for row, (own, named) in enumerate(zip(given, lexicon, strict=True)):
            if own != named:
                parts = unicodedata.normalize("NFC", own).strip("/[] ").split()
                # It has more parts than segments if a tone or a mark stands by itself.
                if SYLLABLE_MARK not in own and len(parts) > segments.lengths[row]:
                    words[row] = " ".join(parts)
    parts = "".join(f"{word} \0 " for word in words).split()
    symbols = sorted(set(parts) - {"\0"})
    labels = {symbol: label for label, symbol in enumerate(["\0", *symbols])}
    return tuple(symbols), Batch(np.fromiter(map(labels.__getitem__, parts), np.intp, len(parts)))


def _fit_reading(
    spelled: Batch, sounds: Batch, outputs: Sequence[Sound], keys: Sequence[str], rows: Array
) -> tuple[Transducer, Array, dict[str, Any]]:
    """The transducer, the indices of the entries that it learned from, and its test's result."""
    aligned = align(spelled, sounds)
    # A word's variants are held out together.
    lots = np.array([zlib.crc32(keys[row].encode(errors="replace")) for row in rows.tolist()])
    count = len(first_of_each(spelled))
    share = min(_HELD_OUT, _MOST_HELD_OUT / count) if count >= _LEAST_WORDS else 0
    is_held = lots < share * 2**32
    first, held = np.flatnonzero(~is_held[aligned.words]), np.flatnonzero(is_held[aligned.words])
    fit = TransducerFit(READING, aligned, outputs, first)
    transducer = fit.learn(first)
    if not len(held):
        return transducer, aligned.words, {}
    tested = np.flatnonzero(is_held)
    temperature, info = calibrate(transducer, spelled.take(tested), sounds.take(tested))
    return replace(fit.learn(held), temperature=temperature), aligned.words, info


def _fit_writing(segments: Batch, spelled: Batch, letters: str, encoding: Encoding) -> Transducer:
    aligned = align(segments, spelled)
    sounds = described(encoding.inventory.segments, encoding.reader)
    kinds = np.array([0, *(sound.kind for sound in sounds)])
    every = np.arange(len(aligned.paths))
    outputs = [
        Sound(label, accent=letter, is_main=True) if script.is_accent(letter) else Sound(label)
        for label, letter in enumerate(letters, 1)
    ]
    return TransducerFit(WRITING, aligned, outputs, every, kinds).learn(every)
