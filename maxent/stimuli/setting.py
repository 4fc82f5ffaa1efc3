"""The language that nonce words are made for: its model, its lexicon and its syllables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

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
from fsa.spelling.speller import Speller
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.reader import Reading, WordReader
from fsa.words.rows import prepared, retold
from maxent.english.dictionary import cmudict, is_arpabet
from maxent.english.models import load_model
from maxent.english.spellings import english_speller, transcribed
from maxent.phonotactics.ngram import fit_ngram
from maxent.phonotactics.training import Words
from maxent.stimuli.letters import with_vowels, written_kind
from maxent.stimuli.orthography import Orthography
from maxent.stimuli.vocabulary import Vocabulary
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
        spellings: That of each word of the lexicon, if it gives them.
        excluded: Further words to avoid, as the model's tokens. They are no neighbours.
        excluded_spellings: Whatever in the excluded lists may be a spelling,
            whether or not its transcription is known.
        speller: What reads the templates' spellings and spells the matches, if there is one.
    """

    model: Model
    lexicon: Batch
    transcriptions: dict[str, str] = field(default_factory=dict)
    spelled: bool = False
    spellings: Sequence[str] = ()
    excluded: Batch = field(default_factory=lambda: Batch.of([]))
    excluded_spellings: frozenset[str] = frozenset()
    speller: Speller | None = None

    @classmethod
    def of(cls, model: Model | PathLike | None, words: Words | None) -> Setting:
        """By default English. A lexicon with no model gets a trigram model of its own."""
        if model is None and words is not None:
            lexicon, encoding = with_encoding(words, needed=False)
            spelled = lexicon.written == "spelling"
            real = encoding.segments(lexicon)
            encoding = with_vowels(encoding, real, spelled)
            trigram = fit_ngram(replace(lexicon, counted=False), encoding, order=3)
            return cls(trigram, real, _transcriptions(lexicon), spelled, lexicon.spellings or ())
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
        spellings = lexicon.spellings or ()
        if reading.problems:
            spellings = [text for i, text in enumerate(spellings) if i not in reading.problems]
        transcriptions = {} if words is None else _transcriptions(lexicon)
        return cls(loaded, real, transcriptions, spellings=spellings)

    def spelled_by(self, speller: Speller | None) -> Setting:
        """The setting with a speller. Words in ARPAbet have the English one."""
        if speller is None:
            is_english = is_arpabet(self.model.inventory)
            return replace(self, speller=english_speller()) if is_english else self
        if self.spelled:
            raise InputError("the lexicon is of spellings already; leave out `speller`")
        common = self.lexicon.take(np.arange(0, len(self.lexicon), 1 + len(self.lexicon) // 200))
        if 2 * len(
            speller.reader.attempt(common.spell(self.model.inventory.segments)).problems
        ) > len(common):
            raise InputError(
                "the speller is of another language; give its `lexicon` or its `model`"
            )
        return replace(self, speller=speller, transcriptions={})

    @cached_property
    def orthography(self) -> Orthography | None:
        """The spellings of the matches."""
        return Orthography(self.speller, self.excluded_spellings) if self.speller else None

    def excluding(self, lists: Iterable[Lexicon]) -> Setting:
        """The setting with more words to avoid. They are read as templates are."""
        labels, spellings = [self.excluded.labels], set(self.excluded_spellings)
        for listed in lists:
            words = prepared(listed.with_variants(self.model.inventory.segments), self.model.reader)
            reading = self._looked_up(self.pronounced(words))
            if reading.problems:
                cause = min(reading.problems.items())[1].partition(";")[0]
                notify(
                    f"{words.source or '`exclude`'}: no transcription is known for "
                    f"{words.places(sorted(reading.problems))} ({cause}); give one to exclude "
                    "that sound"
                )
            labels.append(_readable(reading.batch, reading.problems, self.model).labels)
            typed = () if words.is_ipa else words.typed or ()
            bare = (w for w in typed if isinstance(w, str) and " " not in w and w[:1] not in "/[")
            spellings.update(filter(None, words.spellings or bare))
        excluded = Batch(np.concatenate(labels))
        return replace(self, excluded=excluded, excluded_spellings=frozenset(spellings))

    def read(self, words: Lexicon) -> Batch:
        """Words as segments, without any that cannot be read."""
        return self.attempt(self.pronounced(prepared(words, self.model.reader)))[0]

    def attempt(self, templates: Lexicon) -> tuple[Batch, Array, dict[int, str]]:
        """The readable templates as segments, their penalties, and what is wrong with the others.

        They have been `pronounced`. The stress and tone that they leave open are filled in.
        Syllable marks count in the penalties, as they do in `score`.
        """
        typed = map(str, templates.typed or templates.words)
        found = {word: self.transcriptions.get(word.lower()) for word in typed}
        if spelled := [f"{word} as {text}" for word, text in found.items() if text]:
            notify(f"templates that the lexicon spells so are read from it: {listing(spelled)}")
        reading = self._looked_up(templates)
        problems, mark = reading.problems, self.model.reader.tokens.mark
        if len(problems) == len(templates):
            raise templates.error(0, problems[0])
        tokens = reading.batch.take(np.delete(np.arange(len(templates)), list(problems)))
        words = completed(tokens.without(mark), self.model, self.lexicon)
        marked = tokens.labels.copy()
        marked[marked != mark] = words.labels
        return words, self.penalties(Batch(marked)), problems

    def pronounced(self, words: Lexicon) -> Lexicon:
        """Words that have been `prepared`, with each spelling's transcription in its place."""
        found = (self.transcriptions.get(str(word).lower()) for word in words.typed or words.words)
        texts = [text or own for text, own in zip(found, words, strict=True)]
        words = replace(words, words=texts, speller=words.speller or self.speller)
        return transcribed(words, self.model.reader)

    def _looked_up(self, words: Lexicon) -> Reading:
        """Words that have been `pronounced`, as tokens."""
        reading = self.model.encoding.attempt(words.words)
        return replace(reading, problems={**reading.problems, **words.problems})

    def penalties(self, words: Batch) -> Array:
        """The penalty of words given as segments."""
        return self.model.penalties(self.model.encoding.annotate(words))

    def symbols(self, words: Batch) -> Batch:
        """The likeliest reading of words given as segments, which is what patterns apply to."""
        return self.model.likeliest(self.model.encoding.annotate(words))

    def spell(self, words: Batch) -> list[str]:
        """Words as text, with spaces between their segments only if the lexicon has them."""
        spaced = words.spell(self.model.inventory.segments)
        return spaced if self.model.reader.spaced else [word.replace(" ", "") for word in spaced]

    def are_real(self, words: Batch) -> Array:
        """Whether each is a listed or excluded word, or a near homophone or inflection of one."""
        found = self.vocabulary.has(words)
        if toneless := self._toneless:
            found |= np.array([text in toneless for text in self._bases(words)], bool)
        return found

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
    def vocabulary(self) -> Vocabulary:
        """The real and the excluded words, and what the lexicon shows of their other forms."""
        others = Batch(self._first_readings[self.excluded.labels])
        return Vocabulary.of(self.model.inventory, self.lexicon, self.spellings, others)

    @cached_property
    def _toneless(self) -> set[str]:
        """The excluded words that leave a tone open, and so stand for every tone."""
        parsed, choices = self.model.inventory.parsed, self.model.reader.tokens.choices
        is_open = np.array([len({parsed[i - 1].tone for i in labels}) > 1 for labels in choices])
        rows = np.flatnonzero(self.excluded.any(is_open[self.excluded.labels]))
        return set(self._bases(self.excluded.take(rows)))

    @cached_property
    def _first_readings(self) -> Array:
        """For each token, one label that it may be read as."""
        return np.array([(*labels, 0)[0] for labels in self.model.reader.tokens.choices])

    def _bases(self, tokens: Batch) -> list[str]:
        bases = np.array(self.model.inventory.base_labels)
        return Batch(bases[self._first_readings[tokens.labels]]).strings()


def _readable(tokens: Batch, problems: dict[int, str], model: Model) -> Batch:
    """The words that have no problem, without their syllable marks."""
    kept = np.delete(np.arange(len(tokens)), list(problems))
    return tokens.take(kept).without(model.reader.tokens.mark)


def _is_of_onsets(model: Model) -> bool:
    """Whether the model has no vowel among its segments, or hardly ever draws one."""
    inventory = model.inventory
    if syllabic := inventory.find_feature(*SYLLABIC_FEATURES):
        is_vowel = inventory.feature(syllabic) > 0
        # Drawing needs the whole machine, which for wordlikeness takes seconds to build.
        if is_vowel.any() and _prefers_syllables(model, is_vowel):
            return False
        vowels = set(inventory.members(is_vowel))
        return sum(not vowels.isdisjoint(word.split()) for word in model.sample(100, 0)) < 10
    names = set(inventory.segments)
    if alphabet := alphabet_of(names):
        table = alphabet.table(names, False)
        return names.isdisjoint(table.members(table.vowels))
    return all(
        is_ipa(segment.base) and not is_nucleus(segment.base) for segment in inventory.parsed
    )


def _prefers_syllables(model: Model, is_vowel: Array) -> bool:
    """Whether some consonant with a vowel after it is a better word than any consonant alone."""
    consonants, vowels = np.flatnonzero(~is_vowel)[1:].tolist(), np.flatnonzero(is_vowel).tolist()
    alone, syllables = (
        model.penalties(model.encoding.annotate(Batch.of(words))).min(initial=np.inf)
        for words in (product(consonants), product(consonants, vowels))
    )
    return bool(syllables < alone)


def _transcriptions(lexicon: Lexicon) -> dict[str, str]:
    """Each spelling's first transcription, unless the spelling is one of the transcriptions."""
    found: dict[str, str] = {}
    for spelling, word in zip(lexicon.spellings or (), lexicon.words, strict=False):
        found.setdefault(spelling.lower(), word)
    for word in lexicon.words:
        found.pop(word.replace(" ", ""), None)
    return found
