"""The cues of a language, from its word list, and the marks that are to weigh them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.counts import LexiconCounts
from fsa.division.cues import GRADED, Cues
from fsa.division.phonology import JOIN_CUES
from fsa.division.phrases import across_gaps
from fsa.division.sounds import Sounds
from fsa.division.told import Told
from fsa.errors import InputError, listing, located, notices, notify
from fsa.formats.inventories import Features, trainable, with_encoding
from fsa.formats.wordlists import read_lexicon
from fsa.machines.trie import first_of_each, word_numbers
from fsa.notation.encoding import Encoding
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from fsa.words.profile import SPACE, Profile
from maxent.division.judgments import Judgments
from maxent.division.marks import Marks
from maxent.division.vowel_rows import vowel_rows, without
from maxent.english.dictionary import is_arpabet

Divided = Judgments | Lexicon | Iterable[str]
FEWEST_WORDS, ENOUGH_WORDS = 20, 500
_SLIPS = 0.2  # of the marked pairs of vowels


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that a fit has to go on.

    Attributes:
        encoding: Reads the language's words.
        cues: The graded cues, with the lexicon's counts.
        words: The distinct words that were given.
        divisions: Their candidates, at the junctions where the marks choose among several.
        counts: How often each candidate is chosen.
        judged: Whether those are counts of speakers' responses.
        counted: The words of both lists as segments, with phrases cut wherever two vowels meet.
        told: What the user's rows say of adjacent vowels.
    """

    encoding: Encoding
    cues: Cues
    words: Lexicon
    divisions: Divisions
    counts: Array
    judged: bool
    counted: Batch
    told: Told

    @classmethod
    def of(
        cls,
        words: Divided,
        lexicon: Lexicon | Iterable[str] | None,
        features: Features,
        strict: bool = True,
    ) -> Evidence:
        """Read the words, and count them together with those of the `lexicon`.

        Unless `strict`, a list will do however short it is, and whatever syllables it marks. That
        suits a divider that is only to fill the gaps in the list's own marks.
        """
        judged = isinstance(words, Judgments)
        given = words.marked if isinstance(words, Judgments) else trainable(Lexicon.of(words))
        rows = vowel_rows(given, features)
        marks, encoding, everything = _read(without(given, rows), lexicon, features, judged, rows)
        marks = replace(marks, strict=strict)
        inventory, sounds = encoding.inventory, Sounds(encoding.inventory)
        if strict:
            with located(marks.lexicon.source):
                _check_size(everything, inventory.vowels, marks.judged)
        cues = Cues(
            inventory,
            LexiconCounts.of(sounds, everything),
            tuple(GRADED),
            syllabic=marks.syllabic(sounds, everything),
        )
        if cues.syllabic:
            names = listing(inventory.segments[label - 1] for label in cues.syllabic)
            notify(f"these consonants are taken as nuclei where no vowel is beside them: {names}")
        firsts, divisions, counts = marks.counted(cues.candidates)
        informative = divisions.sizes > 1
        if counts[divisions.joined].any():  # so some diphthongs are written as two vowels
            cues = cues.with_counts(shares=cues.counts.shares | {"marks diphthongs": 0.0})
        elif is_arpabet(inventory):  # it has a symbol for each, so adjacent vowels are two nuclei
            cues = replace(cues, graded=tuple(name for name in GRADED if name not in JOIN_CUES))
            informative &= ~divisions.joinable
        informative &= np.bincount(divisions.junctions, counts, len(informative)) > 0
        kept = np.flatnonzero(informative)
        distinct = marks.lexicon.take(firsts.tolist())
        counts = counts[divisions.rows(kept)]
        told = Told.of(given, rows, encoding.reader)
        return cls(encoding, cues, distinct, divisions.take(kept), counts, judged, everything, told)

    @property
    def shows_diphthongs(self) -> bool:
        """Whether the marks put two vowels in one syllable too often for that to be a slip."""
        divisions = self.divisions
        pairs = self.counts[divisions.joinable[divisions.junctions]].sum()
        return bool(self.counts[divisions.joined].sum() > _SLIPS * pairs)

    def sorted(self) -> Evidence:
        """The same, with the junctions in the order of their words' segments and spellings."""
        divisions, words = self.divisions, self.words
        sounds = word_numbers(divisions.batch)  # (words,)
        names = np.array(words.spellings or words.words)  # a survey's homophones are apart
        owners = divisions.batch.owners[divisions.lefts]
        order = np.lexsort([names[owners], sounds[owners]])
        counts = self.counts[divisions.rows(order)]
        return replace(self, divisions=divisions.take(order), counts=counts)


def _read(
    given: Lexicon,
    more: Lexicon | Iterable[str] | None,
    features: Features,
    judged: bool,
    rows: dict[str, str],
) -> tuple[Marks, Encoding, Batch]:
    """The marked words, the encoding of both lists, and the words of both as segments.

    The `rows` of a profile have been taken from `given`, and `more` is read without them too.
    """
    own, encoding = with_encoding(replace(given, other_columns={"typed": given.words}), features)
    if more is None and judged and is_arpabet(encoding.inventory):
        more = read_lexicon("cmudict")
    batches = []
    if more is not None:
        more = replace(without(Lexicon.of(more), rows), ignored=given.ignored)
        if is_arpabet(encoding.inventory) and not encoding.inventory.has_stress:
            more = more.without_stress()
        # Each list is read by itself first, so that a mistake is traced to its own file.
        with notices(lambda notice: None):
            more = trainable(more)
            more, other = with_encoding(
                replace(more, other_columns={"typed": more.words}), features
            )
            if is_arpabet(other.inventory) != is_arpabet(encoding.inventory):
                cause = "only one of the two lists is in ARPAbet; give `lexicon` in the words' own"
                raise InputError(f"{cause} transcription", more.source)
            profile = other.reader.profile | encoding.reader.profile
            joined = Lexicon([*own, *more], ignored=given.ignored, written=own.written)
            signs = Profile({g: s for g, s in profile.rows.items() if SPACE not in (g, s)})
            both = with_encoding(joined.read_as(profile=signs, read=f"{SPACE}={SPACE}"), features)[
                1
            ]
        profile |= Profile({}, both.reader.profile.notations)
        reader = replace(both.reader, spaced=encoding.reader.spaced, profile=profile)
        encoding = replace(both, reader=reader)
        batches.append(_cut_at_gaps(Marks.of(more, _spaced(encoding)), encoding, other))
    marks = Marks.of(own, _spaced(encoding), judged)
    if not judged:
        marks = marks.as_typed(own.other_columns["typed"], encoding)
    batches.insert(0, _cut_at_gaps(marks, encoding, encoding))
    return marks, encoding, Batch(np.concatenate(batches))


def _cut_at_gaps(marks: Marks, encoding: Encoding, own: Encoding) -> Array:
    """The words' labels, with a word's end wherever a phrase's space or hyphen parts two vowels.

    The labels are those of `encoding`, and `own` reads the words as they were typed.
    """
    vowels = Sounds(encoding.inventory).vocoids
    pairs = Divisions.of(marks.words, vowels, joining=vowels)
    gaps = across_gaps(pairs, marks.lexicon.other_columns["typed"], own.reader)
    return np.insert(marks.words.labels, pairs.rights[gaps], 0)


def _spaced(encoding: Encoding) -> Encoding:
    """The encoding for words that `with_encoding` has respelled."""
    return replace(encoding, reader=replace(encoding.reader, spaced=True))


def _check_size(words: Batch, vowels: Array, judged: bool) -> None:
    count = int((words.count(vowels[words.labels])[first_of_each(words)] > 0).sum())
    size = f"the list has only {count:,} distinct words with a vowel"
    cure = "add more, which need no marks, or give them with `lexicon`"
    if count < (1 if judged else FEWEST_WORDS):
        raise InputError(f"{size}, and is too small to learn how words begin and end; {cure}")
    if count < ENOUGH_WORDS:
        notify(f"{size}, and is too small to show every way that words begin and end; {cure}")
