"""A speller: it pronounces spellings, and spells transcriptions so that they are read as meant."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fsa import limits
from fsa.archive.schema import stored_as
from fsa.arrays import Array, places_in_runs
from fsa.errors import InputError, listing, notify, quote
from fsa.models.base import BaseModel
from fsa.spelling import letters as script
from fsa.spelling.dictionary import Dictionary
from fsa.spelling.transducer import PATHS, Transducer, Transductions
from fsa.tables import Columns, frame
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.reader import non_strings
from fsa.words.rows import prepared, results

if TYPE_CHECKING:
    from pandas import DataFrame

    from fsa.machines.openfst import Fst

LOOKED_UP, PREDICTED = "looked up", "predicted"
_STRAY = 0.001  # of the words
_USUAL, _UNUSUAL = 5, 60  # spellings that are tried: at first, and if none of those is read back


class Spellings(NamedTuple):
    """Some spellings of each of some words, with a word's best first.

    Attributes:
        owners: (spellings,) The index of each one's word.
        texts: The spellings.
        probabilities: (spellings,) P(spelling | word).
        read_back: (spellings,) P(word | spelling).
        is_faithful: (spellings,) Whether the word is the spelling's likeliest reading.
    """

    owners: Array
    texts: Array
    probabilities: Array
    read_back: Array
    is_faithful: Array

    def take(self, chosen: Array) -> Spellings:
        """Those at some indices, or in a mask."""
        return Spellings(*(column[chosen] for column in self))


@stored_as("speller")
@dataclass(frozen=True, eq=False, repr=False)
class Speller(BaseModel):
    """A language's spelling, as `maxent.fit_spellings` learns it.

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
        owners, columns = _with_empty_rows(found.owners, columns, problems)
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
        sources, problems = dict.fromkeys(known, LOOKED_UP), {}
        if new:
            found, failed = self._readings([keys[place] for place in new], 1)
            problems = {rows[new[place]]: cause for place, cause in failed.items()}
            sources |= {rows[new[place]]: PREDICTED for place in found.owners.tolist()}
            listed += found.words.spell(self.dictionary.symbols)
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

        A spelling whose likeliest reading is the word comes before any other, and among those the
        one with the highest `probability` × `read_back`. None is that of another real word.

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
        found, problems = self.spellings(lexicon.words, best)
        columns = {
            "spelling": found.texts.tolist(),
            "probability": found.probabilities,
            "read_back": found.read_back,
        }
        owners, columns = _with_empty_rows(found.owners, columns, problems)
        return results(lexicon, columns, problems, owners=owners)

    def spellings(self, words: Sequence[str], best: int = 1) -> tuple[Spellings, dict[int, str]]:
        """What `spell` finds; and under the index of each word that has no spelling, why."""
        reading = self.reader.attempt(words)
        meant, problems = reading.batch.without(self.reader.tokens.mark), dict(reading.problems)
        segments = self.concrete(meant)
        for place in np.flatnonzero(~self.writing.pairs.has(segments.labels)).tolist():
            name = quote(self.inventory.segments[segments.labels[place] - 1])
            cause = f"the speller has not learned to spell {name}; use a commoner segment"
            problems.setdefault(int(segments.owners[place]), cause)
        rows = np.delete(np.arange(len(words)), list(problems))
        found = self._tried(meant, segments, rows, _USUAL)
        if len(again := rows if best > 1 else np.setdiff1d(rows, found.owners[found.is_faithful])):
            more = self._tried(meant, segments, again, max(_UNUSUAL, 2 * best))
            usual = set(zip(found.owners.tolist(), found.texts, strict=True))
            is_new = [
                pair not in usual for pair in zip(more.owners.tolist(), more.texts, strict=True)
            ]
            more = more.take(np.array(is_new, bool))
        else:
            more = found.take(again)
        is_unusual = np.arange(len(found.owners) + len(more.owners)) >= len(found.owners)
        found = Spellings(*map(np.concatenate, zip(found, more, strict=True)))
        merit = found.probabilities * found.read_back
        keys = -found.probabilities, -merit, is_unusual & found.is_faithful, ~found.is_faithful
        found = found.take(np.lexsort([*keys, found.owners]))
        for row in np.setdiff1d(rows, found.owners).tolist():
            problems[row] = "every likely spelling is that of another word; change a segment"
        return found.take(places_in_runs(found.owners) < best), problems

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

    def concrete(self, tokens: Batch) -> Batch:
        """Tokens as segments. One that is open gets the commonest stress and tone that it may."""
        totals = np.bincount(self.writing.pairs.inputs, self.writing.pairs.counts)
        counts, choices = dict(enumerate(totals.tolist())), self.reader.tokens.choices
        commonest = [max(own or [0], key=lambda label: counts.get(label, 0)) for own in choices]
        return tokens.with_labels(np.take(commonest, tokens.labels))

    def labelled(self, keys: Sequence[str]) -> script.LabelledSpellings:
        """Spellings that have been `folded`, as labels."""
        return script.labelled(keys, self._readable)

    def _keys(self, lexicon: Lexicon) -> list[str]:
        """Spellings `folded`. Unless one is listed so, any accent that is no letter is left out."""
        keys = script.folded(lexicon.words, self.dictionary.dotless)
        if "".join(keys).isascii():
            return keys
        foreign = dict.fromkeys(map(ord, {*script.ACCENTS} - {*self._readable}))
        bare = {row: key.translate(foreign) for row, key in enumerate(keys)}
        rows = [r for r, key in enumerate(keys) if bare[r] != key and key not in self.dictionary]
        for row in rows:
            keys[row] = bare[row]
        if rows:
            said = "accents that the speller has not learned to read are left out"
            notify(f"{said}: {listing(quote(lexicon.words[row]) for row in rows)}")
        return keys

    @cached_property
    def _readable(self) -> str:
        """The `letters`, with a line end in the place of any that has no pairs."""
        known = self.reading.pairs.has(np.arange(1, len(self.letters) + 1))
        return "".join(
            c if is_known else "\n" for c, is_known in zip(self.letters, known, strict=True)
        )

    def _readings(self, keys: Sequence[str], best: int) -> tuple[Transductions, dict[int, str]]:
        """The likeliest readings of some `folded` spellings, and why any has none."""
        words, problems = self.labelled(keys)
        rows = np.flatnonzero(words.lengths)
        found = self.reading.best(words.take(rows), best)
        for row in np.setdiff1d(rows, rows[found.owners]).tolist():
            problems[row] = f"every letter of {quote(keys[row])} is silent; give a word"
        return found._replace(owners=rows[found.owners]), problems

    def _tried(self, meant: Batch, segments: Batch, rows: Array, count: int) -> Spellings:
        """So many likely spellings of some words, less those of other words, each read back."""
        tried = self.writing.best(segments.take(rows), count)
        owners, texts = rows[tried.owners], script.written(tried.words, self.letters)
        keys = script.folded(texts, self.dictionary.dotless)
        words = self.labelled(keys).words
        is_kept = (words.lengths > 0) & np.array(list(map(script.is_well_formed, texts)), bool)

        entries = list(map(self.dictionary.find, texts, keys))
        real = np.repeat(np.arange(len(texts)), list(map(len, entries))).astype(np.intp)
        listed = self.dictionary.transcriptions([entry for own in entries for entry in own])
        is_own = np.bincount(real, self._are_meant(listed, meant.take(owners[real])), len(texts))
        is_kept[real] &= is_own[real] > 0

        kept = np.flatnonzero(is_kept)
        owners, read = owners[kept], self.reading.best(words.take(kept), PATHS // 2)
        said = read.words.spell(self.dictionary.symbols)
        is_meant = self._are_meant(said, meant.take(owners[read.owners]))
        read_back = np.bincount(read.owners, read.probabilities * is_meant, len(kept))
        firsts = np.bincount(read.owners, is_meant & (places_in_runs(read.owners) == 0), len(kept))
        spelled = np.array(texts, object)[kept]
        return Spellings(owners, spelled, tried.probabilities[kept], read_back, firsts > 0)

    def _are_meant(self, said: Sequence[str], meant: Batch) -> Array:
        """Whether each transcription is a reading of the tokens beside it, in any notation."""
        reading, choices = self.reader.attempt(said), self.reader.tokens.choices
        found = reading.batch.lengths == meant.lengths
        found[list(reading.problems)] = False
        rows = np.flatnonzero(found)
        one, other = reading.batch.take(rows), meant.take(rows)
        for place in np.flatnonzero(one.labels != other.labels).tolist():
            row = rows[one.owners[place]]
            if found[row] and not {*choices[one.labels[place]]} <= {*choices[other.labels[place]]}:
                found[row] = False
        return found


def spellings_in(words: Iterable[str]) -> Lexicon:
    """A list's spellings: its words, or if those are transcriptions the spellings beside them."""
    lexicon = as_lexicon(words)
    if lexicon.spellings is not None:
        lexicon = replace(lexicon, words=lexicon.spellings, problems={}, spellings=None)
    problems = {**lexicon.problems, **non_strings(lexicon.words)}
    texts = ["" if index in problems else word.strip() for index, word in enumerate(lexicon)]
    return replace(lexicon, words=texts, typed=lexicon.words, problems=problems)


def _check_best(best: int) -> None:
    if best < 1:
        raise InputError("`best` must be at least 1")
    limits.check(best, limits.READINGS, "readings or spellings for one word", "lower `best`")


def _with_empty_rows(
    owners: Array, columns: Columns, problems: dict[int, str]
) -> tuple[Array, Columns]:
    """The rows' words and the columns, with a row in its place for each word that has a problem."""
    if not problems:
        return owners, columns
    owners = np.append(owners, list(problems))
    order, filled = np.argsort(owners, kind="stable"), {}
    for name, cells in columns.items():
        if isinstance(cells, list):
            filled[name] = np.array(cells + [""] * len(problems), object)[order].tolist()
        else:
            filled[name] = np.append(cells, np.zeros(len(problems)))[order]
    return owners[order], filled
