"""Pairs made ready for fitting: read into labels, merged, and grouped by input."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array, numbered
from fsa.errors import InputError, quote
from fsa.files import PathLike
from fsa.formats.features import read_features
from fsa.formats.inventories import with_encoding
from fsa.mappings.forms import Forms, Stretches, marks_beside
from fsa.mappings.gen import PLAIN_GEN, Gen
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.reading import read_both, silent_marks
from fsa.mappings.reading import same as same
from fsa.mappings.universal import note_affricates
from fsa.notation.encoding import Encoding
from fsa.segments import affricates, ipa
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch
from fsa.words.equivalents import broadly
from fsa.words.lexicon import Lexicon
from fsa.words.profile import Profile
from maxent.mappings.features import covering, with_allophones
from maxent.tableaux.pairs import Pairs

_PUNCTUATION = tuple(',;:!?*"~')


@dataclass(frozen=True, eq=False)
class Observations:
    """Distinct pairs, with those of one input together.

    Attributes:
        encoding: What reads their segments.
        silent: The boundaries that are left out of the outputs.
        texts: Each pair as it was first written, with its line.
        inputs: The distinct inputs.
        owners: (pairs,) The input of each pair.
        outputs: The output of each pair.
        frequencies: (pairs,) How often each was observed, which may be never.
        gen: What says which marks of structure the outputs may have.
    """

    encoding: Encoding
    silent: tuple[str, ...]
    texts: Pairs
    inputs: Batch
    owners: Array
    outputs: Batch
    frequencies: Array
    gen: Gen = PLAIN_GEN

    @classmethod
    def of(cls, pairs: Pairs, features: Inventory | PathLike | None) -> Observations:
        """Read pairs, in the segments of a feature table or else as IPA."""
        table = features if isinstance(features, Inventory | None) else read_features(features)
        inputs, outputs = pairs.with_variants(table.segments if table else ())
        lines = [*inputs.lines, *inputs.lines] if inputs.lines else None
        both = replace(inputs, words=[*inputs, *outputs], spellings=None, lines=lines)
        encoding, labels = _read(both if table else _with_affricates(both), table)
        rows = np.arange(len(inputs))
        read, written = labels.take(rows), labels.take(rows + len(rows))
        edits = Forms(encoding.reader).edits
        silent = silent_marks(read, written, edits, inputs)
        names = tuple(edits.symbols.members(silent))
        return cls._merged(Pairs(inputs, outputs), read, written.select(~silent), encoding, names)

    @classmethod
    def read_by(cls, grammar: MappingGrammar, pairs: Pairs) -> tuple[MappingGrammar, Observations]:
        """Read pairs as a grammar reads words. The grammar that knows their segments comes too."""
        pairs = pairs.with_variants(grammar.inventory.segments)
        own, read, written = read_both(grammar, *pairs)
        return own, replace(
            cls._merged(pairs, read, written, own.encoding, own.silent), gen=own.gen
        )

    @classmethod
    def _merged(
        cls, pairs: Pairs, read: Batch, written: Batch, encoding: Encoding, silent: tuple[str, ...]
    ) -> Observations:
        (inputs, outputs), (owners, first_inputs) = pairs, _numbered(read)
        numbers, firsts = numbered(owners * len(read) + _numbered(written)[0])
        order = np.argsort(owners[firsts], kind="stable")
        kept, counts = firsts[order], np.bincount(numbers, outputs.weights("token"))[order]
        texts = Pairs(inputs.take(kept.tolist()), outputs.take(kept.tolist()))
        return cls(
            encoding=encoding,
            silent=silent,
            texts=texts,
            inputs=read.take(first_inputs),
            owners=owners[kept],
            outputs=written.take(kept),
            frequencies=counts,
        )

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def forms(self) -> Forms:
        """Reads and writes the words."""
        return Forms(self.encoding.reader, self.gen)

    @cached_property
    def starts(self) -> Array:
        """(inputs,) The first pair of each input."""
        return np.searchsorted(self.owners, np.arange(len(self.inputs)))

    @cached_property
    def totals(self) -> Array:
        """(inputs,) How often each input was observed."""
        return np.bincount(self.owners, self.frequencies)

    def take(self, pairs: Array) -> Observations:
        """The chosen pairs, which must be in order."""
        words, owners = np.unique(self.owners[pairs], return_inverse=True)
        return replace(
            self,
            texts=Pairs(*(side.take(pairs.tolist()) for side in self.texts)),
            inputs=self.inputs.take(words),
            owners=owners,
            outputs=self.outputs.take(pairs),
            frequencies=self.frequencies[pairs],
        )


def _with_affricates(words: Lexicon) -> Lexicon:
    """IPA as a grammar without a table reads it: tʃ is one segment, unless the list has t͡ʃ too."""
    text = "\n".join(word for word in words if isinstance(word, str))
    if words.profile or words.written not in (None, "ipa"):
        return words
    told = {*words.readings.rows}
    unspaced = (word for word in words if isinstance(word, str) and " " not in word)
    note_affricates(word for word in unspaced if told.isdisjoint(affricates.in_doubt(word)))
    untied = (pair for pair in affricates.TIED if not re.search(f"[{ipa.TIES}]".join(pair), text))
    whole = Profile({pair: pair for pair in untied if pair in text})
    return replace(words, readings=whole | words.readings)


def _read(
    words: Lexicon, table: Inventory | None, profile: Profile | None = None
) -> tuple[Encoding, Batch]:
    """The encoding for some words, the inputs and then as many outputs; and their labels."""
    own = table.segments if table else ()
    marks = marks_beside(own, profile)
    stretches = Stretches.of(words.words, marks, own)
    texts = replace(words.take(stretches.first_words.tolist()), words=stretches.texts)
    respelled, encoding = with_encoding(Lexicon.of(texts), table and covering(table, texts))
    if profile is None and marks_beside(own, encoding.reader.profile) != marks:
        return _read(words, table, encoding.reader.profile)  # as X-SAMPA's t_h has no boundary
    # Whether aa becomes aː is for the grammar to say, and not for the reader.
    profile = encoding.reader.profile
    narrow = {form: own for form, own in profile.notations.items() if broadly(own) == form}
    reader = replace(encoding.reader, profile=replace(profile, notations=narrow))
    encoding = replace(encoding, reader=reader)
    if table is None:
        _check_punctuation(words, encoding.inventory)
    forms = Forms(encoding.reader)
    if len(respelled) != len(texts) or forms.marks != marks:
        raise InputError(
            "some input has variants, or a word has signs with no segment among them; write one "
            "input on each row, in segments and the boundaries . + - = _",
            words.source,
        )
    with respelled.locating():
        read = forms.reader.read(respelled.words)
    if table is None:
        of_inputs = read.take(np.flatnonzero(stretches.first_words < len(words) // 2))
        underlying = np.bincount(of_inputs.labels, minlength=len(encoding.inventory) + 1) > 0
        encoding = with_allophones(encoding, underlying)
    with words.locating():
        return encoding, stretches.joined(read, len(encoding.inventory))


def _check_punctuation(words: Lexicon, inventory: Inventory) -> None:
    for name in inventory.sounds:
        if name in _PUNCTUATION:
            row = next(row for row, word in enumerate(words) if name in word)
            cause = f"{quote(name)} in {quote(words.words[row])} is no segment"
            cure = f'remove it, or say what it stands for, as in `read="{name}=ʔ"`'
            raise words.error(row, f"{cause}; {cure}")


def _numbered(words: Batch) -> tuple[Array, Array]:
    seen: dict[tuple[int, ...], int] = {}
    return numbered(np.array([seen.setdefault(word, len(seen)) for word in words.words()]))
