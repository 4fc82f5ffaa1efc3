"""A speller: it pronounces spellings, and spells transcriptions so that they are read as meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.errors import InputError, listing, notify, quote, tally
from fsa.models.base import BaseModel
from fsa.spelling import letters as script
from fsa.spelling.dictionary import Dictionary
from fsa.spelling.transducer import PATHS, Transducer, Transductions
from fsa.spelling.writer import Writer
from fsa.tables import frame
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.reader import non_strings
from fsa.words.rows import prepared, results, with_empty_rows

if TYPE_CHECKING:
    from pandas import DataFrame

    from fsa.machines.openfst import Fst

LOOKED_UP, PREDICTED = "looked up", "predicted"
_Predictions = dict[str, tuple[str, float | None]]
"""Under each spelling, its reading and that one's probability; or else why it has none."""
_STRAY = 0.001  # of the words


@stored_as("speller")
@dataclass(frozen=True, eq=False, repr=False)
class Speller(BaseModel):
    """A grapheme-to-phoneme (G2P) model and its inverse, as `maxent.fit_spellings` learns them.

    Attributes:
        letters: The letters, for labels from 1.
        dictionary: The words that it learned from.
        reading: From letters to the dictionary's `symbols`.
        writing: From the `inventory`'s segments to letters.

    Example:
        >>> maxent.load_model("spellings").pronounce(["florp"]).transcription[0]
        'F L AO1 R P'
    """

    letters: str
    dictionary: Dictionary
    reading: Transducer
    writing: Transducer
    CANNOT_SCORE: ClassVar[str] = "this model is a speller; use it with `pronounce` or `spell`"

    @property
    def parameters(self) -> int:
        return self.reading.parameters + self.writing.parameters

    @cached_property
    def alphabet(self) -> str:
        """The `letters` that are the language's own, and not those of a few entries for signs."""
        counts = np.bincount(self.reading.pairs.inputs, self.reading.pairs.counts)
        return "".join(compress(self.letters, counts[1:] > _STRAY * counts[0]))

    def show(self) -> DataFrame:
        """What each `letter` is read as: its `segments`, their `count` and their `probability`."""
        pairs = self.reading.pairs
        inputs, counts = pairs.inputs[1:], pairs.counts[1:].astype(int)
        order = np.lexsort([-counts, inputs])
        return frame(
            {
                "letter": [self.letters[label - 1] for label in inputs[order].tolist()],
                "segments": pairs.chunks.take(order + 1).spell(self.dictionary.symbols),
                "count": counts[order],
                "probability": (counts / np.bincount(inputs, counts)[inputs])[order],
            }
        )

    def score(self, *words: Any, **options: Any) -> Any:
        """Refuses: a speller does not score words."""
        raise InputError(self.CANNOT_SCORE)

    def pronounce(self, words: Iterable[str], best: int = 1) -> DataFrame:
        """Predict how spellings are read, whether or not the dictionary has them.

        Args:
            words: Spellings, or a `Lexicon` that has them.
            best: The most readings to give for each.

        Returns:
            `word`, `transcription` and `probability`, with each word's likeliest reading first.
            If the dictionary has any of the words, `listed` has its transcriptions of them.
        """
        _check_best(best)
        lexicon = spellings_in(words)
        keys = self._keys(lexicon)
        found, problems = self._readings(keys, best)
        columns = {
            "transcription": found.words.spell(self.dictionary.symbols),
            "probability": found.probabilities,
        }
        owners, columns = with_empty_rows(found.owners, columns, problems)
        entries = list(map(self.dictionary.find, lexicon.words, keys))
        if any(entries):
            texts = iter(self.dictionary.transcriptions([e for own in entries for e in own]))
            listed = [", ".join(dict.fromkeys([next(texts) for _ in own])) for own in entries]
            columns["listed"] = [listed[owner] for owner in owners.tolist()]
        return results(lexicon, columns, problems, owners=owners)

    def transcribe(self, words: Lexicon, rows: Sequence[int]) -> Lexicon:
        """A list with some rows' spellings looked up, or else given their likeliest reading.

        Args:
            words: A list that has been `prepared`.
            rows: The indices of its spellings.
        """
        texts, spelled = list(words), words.take(rows)
        spelled = replace(spelled, words=list(map(str.strip, spelled)))
        keys = self._keys(spelled)
        entries = list(map(self.dictionary.find, spelled, keys))
        known = [row for row, own in zip(rows, entries, strict=True) if own]
        new = [place for place, own in enumerate(entries) if not own]
        listed = self.dictionary.transcriptions([own[0] for own in entries if own])
        sources, problems, doubtful = dict.fromkeys(known, LOOKED_UP), {}, Counter[str]()
        predicted = self._likeliest([keys[place] for place in new])
        for place in new:
            text, probability = predicted[keys[place]]
            if probability is None:
                problems[rows[place]] = text
                continue
            sources[rows[place]] = PREDICTED
            listed.append(text)
            if probability < 0.5:
                doubtful[f"{spelled.words[place]} as {text}"] += 1
        if doubtful:
            tally("doubtful readings", doubtful, _less_likely_than_not)
        for row, text in [*zip(sources, listed, strict=True), *((row, "") for row in problems)]:
            texts[row] = text
        return replace(
            words,
            words=texts,
            problems={**problems, **words.problems},
            changed=words.changed | {*sources},
            sources={**words.sources, **sources},
        )

    def spell(self, words: Iterable[str], best: int = 1) -> DataFrame:
        """Spell words so that readers will pronounce them as meant.

        They go by `probability` × `read_back`, but one that looks like the language and has the
        word as its likeliest reading comes first. None is the spelling of another real word.

        Args:
            words: Transcriptions. One that leaves its stress open may be read back with any.
            best: The most spellings to give for each.

        Returns:
            `word` and `spelling`; `probability`, that a writer would choose it; and `read_back`,
            the probability that a reader would say the word.

        Example:
            >>> maxent.load_model("spellings").spell(["F L AO1 R P"]).spelling[0]
            'florp'
        """
        _check_best(best)
        lexicon = prepared(words, self.reader)
        found, problems = self.writer.spellings(lexicon.words, best)
        columns = {
            "spelling": found.texts.tolist(),
            "probability": found.probabilities,
            "read_back": found.read_back,
        }
        owners, columns = with_empty_rows(found.owners, columns, problems)
        return results(lexicon, columns, problems, owners=owners)

    @cached_property
    def writer(self) -> Writer:
        """What chooses among a word's spellings."""
        return Writer(self.reader, self.writing, self.reading, self.letters, self.dictionary)

    def with_regular_first(self) -> Speller:
        """The speller that looks up the variant which it finds likeliest, and not the list's first.

        It suits a list whose variants are in no order of preference.
        """
        entries = self.dictionary
        keys = np.array(entries.keys, object)
        words = np.cumsum(np.append(True, keys[1:] != keys[:-1]))  # (entries,)
        varied = np.flatnonzero(np.bincount(words)[words] > 1)
        spelled = self.labelled(keys[varied].tolist()).words
        varied, spelled = varied[spelled.lengths > 0], spelled.take(np.flatnonzero(spelled.lengths))
        found, chances = self.reading.best(spelled, PATHS), np.zeros(len(keys))
        listed = entries.words.take(varied[found.owners]).strings()
        is_listed = np.array(found.words.strings(), object) == np.array(listed, object)
        chances[varied[found.owners[is_listed]]] = found.probabilities[is_listed]
        return replace(self, dictionary=entries.take(np.lexsort([-chances, words])))

    def to_fst(self, words: Iterable[str] | None = None) -> Fst:
        """A pynini transducer from letters to segments, with its symbol tables attached.

        Args:
            words: The spellings that it is to read. It then has just the readings and the
                probabilities of `pronounce`. Without them it reads any word, but by the n-gram of
                pairs alone, since the cues look too far ahead for a transducer of any useful size.
        """
        from fsa.spelling.export import ngram_transducer, readings_transducer

        if words is None:
            return ngram_transducer(self.reading, self.letters, self.dictionary.symbols)
        lexicon = spellings_in(words)
        keys = self._keys(lexicon)
        found, problems = self._readings(keys, PATHS)
        if problems := {**problems, **lexicon.problems}:
            raise lexicon.error(*min(problems.items()))
        inputs = self.labelled(keys).words.take(found.owners)
        return readings_transducer(inputs, found, self.letters, self.dictionary.symbols)

    def labelled(self, keys: Sequence[str]) -> script.LabelledSpellings:
        """Spellings that have been `folded`, as labels."""
        return script.labelled(keys, self.writer.readable)

    def _keys(self, lexicon: Lexicon) -> list[str]:
        """Spellings `folded`. One with an unknown accent loses that, or all if it is listed so."""
        keys = script.folded(lexicon.words, self.dictionary.dotless)
        if "".join(keys).isascii():
            return keys
        accents = set(filter(script.is_accent, {*"".join(keys)}))
        foreign, rows = accents - {*self.writer.readable}, []
        for row, key in enumerate(keys):
            if not foreign.isdisjoint(key) and key not in self.dictionary:
                plain = "".join(sign for sign in key if sign not in accents)
                rest = "".join(sign for sign in key if sign not in foreign)
                keys[row] = plain if plain in self.dictionary else rest
                rows.append(row)
        if rows:
            said = "accents that the speller has not learned to read are left out"
            notify(f"{said}: {listing(quote(lexicon.words[row]) for row in rows)}")
        return keys

    def _likeliest(self, keys: Sequence[str]) -> _Predictions:
        """The likeliest reading of some `folded` spellings, and perhaps of others.

        The latest are kept, since a job may need its words for each model, table and plot.
        """
        known = self._latest[0]
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            found, failed = self._readings(new, 1)
            texts = found.words.spell(self.dictionary.symbols)
            known = {key: known[key] for key in keys if key in known}
            for place, text, chance in zip(found.owners, texts, found.probabilities, strict=True):
                known[new[place]] = text, float(chance)
            known |= {new[place]: (cause, None) for place, cause in failed.items()}
            self._latest[0] = known
        return known

    @cached_property
    def _latest(self) -> list[_Predictions]:
        """One item, which is replaced and never changed, so that two jobs may share a speller."""
        return [{}]

    def _readings(self, keys: Sequence[str], best: int) -> tuple[Transductions, dict[int, str]]:
        """The likeliest readings of some `folded` spellings, and why any has none."""
        words, problems = self.labelled(keys)
        rows = np.flatnonzero(words.lengths)
        found = self.reading.best(words.take(rows), best)
        for row in np.setdiff1d(rows, rows[found.owners]).tolist():
            problems[row] = f"every letter of {quote(keys[row])} is silent; give a word"
        return found._replace(owners=rows[found.owners]), problems


def spellings_in(words: Iterable[str]) -> Lexicon:
    """A list's spellings: its words, or if those are transcriptions the spellings beside them."""
    lexicon = as_lexicon(words)
    if lexicon.spellings is not None:
        lexicon = replace(lexicon, words=lexicon.spellings, problems={}, spellings=None)
    problems = {**lexicon.problems, **non_strings(lexicon.words)}
    texts = ["" if index in problems else word.strip() for index, word in enumerate(lexicon)]
    return replace(lexicon, words=texts, typed=lexicon.words, problems=problems)


def _less_likely_than_not(readings: Counter[str]) -> str:
    return (
        f"{len(readings):,} of the predictions are less likely than not: {listing(readings)}; give "
        "a transcription where you mean another"
    )


def _check_best(best: int) -> None:
    if best < 1:
        raise InputError("`best` must be at least 1")
    limits.check(best, limits.READINGS, "readings or spellings for one word", "lower `best`")
