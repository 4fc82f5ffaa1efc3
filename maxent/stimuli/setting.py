"""The language that nonce words are made for: its model, its lexicon and its syllables."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify
from fsa.files import PathLike
from fsa.formats.alphabets import alphabet_of
from fsa.formats.inventories import trainable, with_encoding
from fsa.models.completion import completed
from fsa.models.model import Model
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import SYLLABIC_FEATURES
from fsa.segments.phonetics import is_ipa, is_nucleus
from fsa.segments.segment import Segment
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader
from fsa.words.rows import prepared, retold
from maxent.english.dictionary import cmudict, is_arpabet
from maxent.english.models import load_model
from maxent.english.spellings import transcribed
from maxent.phonotactics.ngram import fit_ngram
from maxent.phonotactics.training import Words
from maxent.stimuli.letters import with_vowels, written_kind
from maxent.wordlikeness.recipe import words_to_an_onset

ONSET, NUCLEUS, CODA = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Setting:
    """The language of the matches.

    Attributes:
        model: It draws and scores them. Its features say which segments are vowels.
        lexicon: The real words, as the model's segments.
        transcriptions: Under each spelling that the lexicon gives, its first transcription.
        spelled: Whether the words are spellings.
    """

    model: Model
    lexicon: Batch
    transcriptions: dict[str, str] = field(default_factory=dict)
    spelled: bool = False

    @classmethod
    def of(cls, model: Model | PathLike | None, words: Words | None) -> Setting:
        """By default English. A lexicon with no model gets a trigram model of its own."""
        if model is None and words is not None:
            lexicon, encoding = with_encoding(words, needed=False)
            spelled = lexicon.written == "spelling"
            real = encoding.segments(lexicon)
            encoding = with_vowels(encoding, real, spelled)
            trigram = fit_ngram(replace(lexicon, counted=False), encoding, order=3)
            return cls(trigram, real, _transcriptions(lexicon), spelled)
        loaded = model if isinstance(model, Model) else load_model(model or "english")
        if not isinstance(loaded, Model):
            raise InputError("this model only divides words; give one that scores them")
        if model is not None and _is_of_onsets(loaded):
            raise InputError(
                "the model's words have no vowels, as in a model of onsets, and `match` makes "
                "whole words; give a model of those, or only a word list with `lexicon`",
                None if loaded is model else str(model),
            )
        if words is None and not is_arpabet(loaded.inventory):
            raise InputError("the model is not of English; give its word list with `lexicon`")
        lexicon = cmudict() if words is None else Lexicon.of(words)
        lexicon = retold(trainable(lexicon, loaded.inventory), loaded.reader)
        with lexicon.locating():
            reading = loaded.reader.attempt(lexicon.words)
        if 2 * len(reading.problems) > len(lexicon):
            raise lexicon.error(*min(reading.problems.items()))
        if reading.problems:
            places = lexicon.places(sorted(reading.problems))
            notify(f"words of the lexicon that the model cannot read are no neighbours: {places}")
        real = completed(_readable(reading.batch, reading.problems, loaded), loaded)
        if (encoding := with_vowels(loaded.encoding, real)) is not loaded.encoding:
            loaded = replace(loaded, encoding=encoding)
        return cls(loaded, real, {} if words is None else _transcriptions(lexicon))

    def read(self, words: Lexicon) -> Batch:
        """Words as segments, without any that cannot be read."""
        return self.attempt(prepared(words, self.model.reader))[0]

    def attempt(self, templates: Lexicon) -> tuple[Batch, dict[int, str]]:
        """The readable templates as segments, and under each other one's index what is wrong.

        The stress and tone that they leave open are filled in.
        """
        typed = templates.typed or templates.words
        found = {word: self.transcriptions.get(str(word).lower()) for word in typed}
        if spelled := [f"{word} as {text}" for word, text in found.items() if text]:
            notify(f"templates that the lexicon spells so are read from it: {listing(spelled)}")
        words = [found[word] or own for word, own in zip(typed, templates, strict=True)]
        templates = transcribed(replace(templates, words=words), self.model.reader)
        reading = self.model.reader.attempt(templates.words)
        problems = {**reading.problems, **templates.problems}
        if len(problems) == len(templates):
            raise templates.error(0, problems[0])
        return completed(
            _readable(reading.batch, problems, self.model), self.model, self.lexicon
        ), problems

    def penalties(self, words: Batch) -> Array:
        """The penalty of words given as segments."""
        return self.model.penalties(self.model.encoding.annotate(words))

    def spell(self, words: Batch) -> list[str]:
        """Words as text, with spaces between their segments only if the lexicon has them."""
        spaced = words.spell(self.model.inventory.segments)
        return spaced if self.model.reader.spaced else [word.replace(" ", "") for word in spaced]

    def are_real(self, words: Batch) -> Array:
        """Whether each word is in the lexicon, with any stress."""
        return np.array([text in self._real for text in self._plain(words)], bool)

    def roles(self, words: Batch) -> Array:
        """`ONSET`, `NUCLEUS` or `CODA` at each position of the words, by maximal onset."""
        symbols = self._parser.symbols
        roles = np.where(
            symbols.vowels, NUCLEUS, np.where(symbols.feature("CODA") > 0, CODA, ONSET)
        )
        return roles[self._parser.annotate(words).labels]

    @cached_property
    def kinds(self) -> Array:
        """For each label a number, which segments share if one may take the other's place."""
        numbers: dict[object, int] = {None: 0}
        inventory = self.model.inventory
        keys: list[object] = [None]
        for segment, is_vowel in zip(inventory.parsed, inventory.vowels[1:].tolist(), strict=True):
            written = written_kind(segment.letters, is_vowel, self.spelled)
            keys.append((is_vowel, segment.stress or 0, segment.tone, written))
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    @cached_property
    def _parser(self) -> Encoding:
        encoding = self.model.encoding
        if encoding.onsets is not None:
            return replace(encoding, rules=()) if encoding.rules else encoding
        plain = Encoding(WordReader(encoding.inventory))
        return plain.with_maximal_onset(self.lexicon, words_to_an_onset(len(self.lexicon)))

    @cached_property
    def _real(self) -> set[str]:
        return set(self._plain(self.lexicon))

    @cached_property
    def _stressless(self) -> Array:
        """For each label, the first that differs from it only in stress."""
        firsts: dict[Segment, int] = {}
        parsed = enumerate(self.model.inventory.parsed, 1)
        return np.array([0, *(firsts.setdefault(s.plain(tone=False), i) for i, s in parsed)])

    def _plain(self, words: Batch) -> list[str]:
        return Batch(self._stressless[words.labels]).strings()


def _readable(tokens: Batch, problems: dict[int, str], model: Model) -> Batch:
    """The words that have no problem, without their syllable marks."""
    kept = np.delete(np.arange(len(tokens)), list(problems))
    return tokens.take(kept).without(model.reader.tokens.mark)


def _is_of_onsets(model: Model) -> bool:
    """Whether the model has no vowel among its segments, or hardly ever draws one."""
    inventory = model.inventory
    if syllabic := inventory.find_feature(*SYLLABIC_FEATURES):
        vowels = set(inventory.members(inventory.feature(syllabic) > 0))
        return sum(not vowels.isdisjoint(word.split()) for word in model.sample(100, 0)) < 10
    names = set(inventory.segments)
    if alphabet := alphabet_of(names):
        table = alphabet.table(names, False)
        return names.isdisjoint(table.members(table.vowels))
    return all(
        is_ipa(segment.base) and not is_nucleus(segment.base) for segment in inventory.parsed
    )


def _transcriptions(lexicon: Lexicon) -> dict[str, str]:
    """Each spelling's first transcription, unless the spelling is one of the transcriptions."""
    found: dict[str, str] = {}
    for spelling, word in zip(lexicon.spellings or (), lexicon.words, strict=False):
        found.setdefault(spelling.lower(), word)
    for word in lexicon.words:
        found.pop(word.replace(" ", ""), None)
    return found
