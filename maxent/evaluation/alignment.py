"""Test words read in the segments of a training lexicon, so that the two can be compared."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify
from fsa.formats.inventories import with_encoding
from fsa.models.completion import completed
from fsa.models.model import Model
from fsa.notation.encoding import Encoding
from fsa.segments import ipa
from fsa.segments.inventory import Inventory
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.segmenter import Transcript
from fsa.words.tokenizer import UNKNOWN
from maxent.english.dictionary import is_arpabet
from maxent.english.models import load_model
from maxent.english.spellings import transcribed
from maxent.phonotactics.ngram import fit_ngram
from maxent.phonotactics.training import Words

_MOST_LETTERS = 3  # in one segment


@dataclass(frozen=True, eq=False)
class Aligned:
    """Two lists with one set of labels.

    Attributes:
        lexicon: The training words.
        inventory: Their segments.
        given: The test words, ready to be read.
        train: The training words' labels.
        test: The test words' labels.
        names: The segments from label 1: the `seen` ones of training, then the others.
        seen: How many segments the training words use.
        respelled: The test words that were respelled, or given a stress or a tone.
        problems: Under the index of each test word that cannot be read, why.
    """

    lexicon: Lexicon
    inventory: Inventory
    given: Lexicon
    train: Batch
    test: Batch
    names: list[str]
    seen: int
    respelled: Array
    problems: dict[int, str]

    @classmethod
    def of(cls, train: Words, test: Words) -> Aligned:
        """Read both lists as a model of the first would."""
        lexicon, encoding = with_encoding(train, needed=False)
        inventory, tokens = encoding.inventory, encoding.reader.tokens
        known, given = encoding.segments(lexicon), transcribed(test, encoding.reader)
        if not given.words:
            raise InputError("there are no words; put one word on each line", given.source)
        transcript = encoding.reader.transcribe(given.words)
        problems = _unmeasurable(given, transcript, encoding)
        if problems:  # any word will do in their places
            filler = Transcript(tokens.sounds, Batch.of([[known.labels[0]]] * len(problems)))
            transcript = transcript.with_words(np.array(list(problems)), filler)
        labels = tokens.of(transcript).labels  # (positions,)
        kept = labels != tokens.mark
        unknown = labels[kept] == UNKNOWN
        batch = Batch(np.where(unknown, 1, labels[kept]))
        names = np.array(["", *transcript.names], object)[transcript.batch.labels[kept]]
        opened = np.flatnonzero(batch.count(batch.labels > tokens.mark))
        if len(opened):
            batch = completed(batch, _stress_model(lexicon, encoding), known)
        segments = np.array(["", *inventory.segments], object)
        names = np.where(unknown, names, segments[batch.labels])
        used = sorted(segments[np.unique(known.labels)[1:]])
        if unseen := sorted(set(names) - {"", *used}):
            notify(
                f"the training words never use {listing(unseen)}; words with them get -inf, so "
                "check that both lists use one alphabet"
            )
        numbers = {name: label for label, name in enumerate(["", *used, *unseen])}
        train_labels = np.array([numbers.get(name, 0) for name in segments])[known.labels]
        test_labels = np.fromiter(map(numbers.__getitem__, names), np.intp)
        respelled = np.unique([*opened, *transcript.respelled, *given.changed]).astype(int)
        return cls(
            lexicon=lexicon,
            inventory=inventory,
            given=given,
            train=Batch(train_labels),
            test=Batch(test_labels),
            names=used + unseen,
            seen=len(used),
            respelled=respelled,
            problems=problems,
        )


def _unmeasurable(words: Lexicon, transcript: Transcript, encoding: Encoding) -> dict[int, str]:
    """The words' problems. A new segment is none, but a word that was not cut into segments is."""
    problems, batch = {}, transcript.batch
    for index, cause in encoding.reader.attempt(words.words).problems.items():
        labels = batch.labels[batch.starts[index] : batch.ends[index]]
        written = (transcript.names[label - 1] for label in labels)
        new = [name for name in written if name not in encoding.reader.tokens.sounds]
        if not 0 < max((len(ipa.split_letters(name)) for name in new), default=0) <= _MOST_LETTERS:
            problems[index] = cause
    return problems


def _stress_model(lexicon: Lexicon, encoding: Encoding) -> Model:
    """The model that chooses the stress of a word that is not in the lexicon."""
    if is_arpabet(encoding.inventory):
        english = load_model()
        if english.inventory.segments == encoding.inventory.segments:
            return english
    return fit_ngram(replace(lexicon, counted=False), encoding, order=3)
