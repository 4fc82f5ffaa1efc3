"""Reads a training list, whose profile and segments are not known beforehand."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsa import limits
from fsa.errors import InputError, quote
from fsa.segments import ipa
from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.segments.phonetics import is_nucleus
from fsa.segments.segment import Segment
from fsa.sheets.cells import letter_count
from fsa.words.batch import Batch
from fsa.words.chunks import END, joined
from fsa.words.equivalents import narrow_notations
from fsa.words.evidence import RARE
from fsa.words.lexicon import Lexicon
from fsa.words.profile import SCRIPTS, Profile
from fsa.words.proposal import ProposedReading, propose
from fsa.words.reader import WordReader
from fsa.words.segmenter import EITHER, Segmenter, Transcript
from fsa.words.signs import signed, with_signs_of


@dataclass(frozen=True, eq=False)
class Survey:
    """A list's words in segments, each of which has one name however it was typed.

    Attributes:
        lexicon: The words that have segments, as they were written.
        text: The same in NFC, each closed by a line end.
        names: The segments in the IPA, in order, without the syllable mark.
        batch: The words' labels, by `names` from 1 and then the syllable mark.
        proposal: How they were read.
        table: The user's feature table, with the IPA for its segments.
        left_out: The words that have no segments.
    """

    lexicon: Lexicon
    text: str
    names: list[str]
    batch: Batch
    proposal: ProposedReading
    table: Inventory | None
    left_out: Lexicon

    @classmethod
    def of(cls, lexicon: Lexicon, table: Inventory | None = None, needed: bool = True) -> Survey:
        """Read a list. The segments of a `table` keep their names, and `needed` is `propose`'s."""
        text = unicodedata.normalize("NFC", joined(lexicon.words))
        proposal = propose(lexicon, text, _listed(table), needed)
        if table is not None:
            profile, table = with_signs_of(proposal.profile, table, lexicon.readings)
            proposal = proposal._replace(profile=profile)
        words, segmenter = text.split(END)[:-1], _segmenter(proposal, text, table)
        transcript = segmenter.cut(words)
        if segmenter.spaced and not segmenter.known:
            transcript = _with_unspaced_words(transcript, segmenter, words, lexicon)
        elif alone := [i for i, word in enumerate(words) if segmenter.is_known(word.strip())]:
            # A word that is one of the table's segments is that, even if it could be two.
            whole = replace(segmenter, whole=True).cut([words[i] for i in alone])
            transcript = transcript.with_words(np.array(alone), whole)
        _check_numbers(transcript, lexicon, segmenter.known)
        if proposal.written not in ("spelling", "symbols") and table is None:
            narrow = narrow_notations(transcript, proposal.profile.rows)
            transcript = narrow.of(transcript, words)
            proposal = proposal._replace(profile=proposal.profile | Profile({}, narrow.usual))
        names, batch = _named_once(transcript, lexicon, table)
        limits.check(len(names), limits.SEGMENTS, "segments", "check that spaces separate them")
        empty = batch.lengths == batch.count(batch.labels > len(names))
        if empty.all():
            raise InputError("no word has any segments; check `column`", lexicon.source)
        left_out = lexicon.take(np.flatnonzero(empty).tolist())
        if empty.any():
            kept = np.flatnonzero(~empty)
            lexicon, batch = lexicon.take(kept.tolist()), batch.take(kept)
        return cls(lexicon, text, names, batch, proposal, table, left_out)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each of `names` occurs."""
        return np.bincount(self.batch.labels, minlength=len(self.names) + 2)[1:-1]

    @cached_property
    def uses(self) -> Counter[str]:
        """How often each of the profile's graphemes occurs."""
        return self.proposal.profile.uses(self.text)

    def words_with(self, chosen: list[bool]) -> np.ndarray:
        """The indices of the words that have any of the segments chosen among `names`."""
        return np.flatnonzero(
            self.batch.count(np.array([False, *chosen, False])[self.batch.labels])
        )

    def in_own_signs(self, inventory: Inventory) -> Inventory:
        """An inventory of these segments, named as the feature table or else the list has them."""
        return signed(inventory, self.proposal.profile, self.text, self.uses, self.table)


def _listed(table: Inventory | None) -> dict[str, bool]:
    if table is None:
        return {}
    vowels = set(table.members(table.vowels) if table.find_feature(*SYLLABIC_FEATURES) else ())
    return {name: name in vowels for name in table.segments}


def _segmenter(proposal: ProposedReading, text: str, table: Inventory | None) -> Segmenter:
    profile, spaced = proposal.profile, proposal.spaced
    if table is not None:
        return replace(WordReader(table, profile=profile, spaced=spaced).segmenter, digits=True)
    known: frozenset[str] = frozenset()
    if proposal.written == "symbols" and spaced:
        tokens = set(profile.laid_out(text).replace(ipa.SYLLABLE_MARK, " ").split())
        known = frozenset(s for t in tokens for s in profile.apply(t).replace(ipa.JOIN, "").split())
    digits = proposal.written not in ("symbols", *SCRIPTS)
    return Segmenter(_is_nucleus, known, spaced, digits=digits, profile=profile)


def _is_nucleus(name: str) -> bool:
    return is_nucleus(Segment.of(name).base)


def _with_unspaced_words(
    transcript: Transcript, segmenter: Segmenter, words: list[str], lexicon: Lexicon
) -> Transcript:
    """In a spaced list, a word with no spaces is cut into the segments that the others have."""
    laid_out = segmenter.profile.laid_out(joined(words)).split(END)[:-1]
    unspaced = np.flatnonzero([" " not in word.strip() for word in laid_out])
    if not len(unspaced):
        return transcript
    others = transcript.batch.take(np.delete(np.arange(len(words)), unspaced))
    known = frozenset(
        transcript.names[label - 1] for label in np.flatnonzero(np.bincount(others.labels))[1:]
    )
    lettered = [
        i for i in unspaced.tolist() if segmenter.profile.apply(words[i]).strip() not in known
    ]
    alone = replace(segmenter, whole=True).cut([words[i] for i in unspaced.tolist()])
    whole = transcript.with_words(unspaced, alone)
    if not lettered:
        return whole
    again = replace(segmenter, known=known - {ipa.SYLLABLE_MARK}).cut([words[i] for i in lettered])
    for label, name in enumerate(again.names, 1):
        index = lettered[again.batch.owners[np.argmax(again.batch.labels == label)]]
        is_new = Segment.of(name).base not in {Segment.of(other).base for other in known}
        if EITHER in name or (is_new and name != "." and letter_count(words[index]) > 3):
            cause = f"{quote(words[index])} has no spaces, though some words do; space all or none"
            raise lexicon.error(index, cause)
    return whole.with_words(np.array(lettered), again)


def _check_numbers(transcript: Transcript, lexicon: Lexicon, known: Collection[str]) -> None:
    """Refuse frequencies that a space parts from their words, which would pass for tones."""
    numbers = re.compile(r"[0-9]{4}|[0-9][06-9]|[06-9][0-9]")  # Chao's digits are 1 to 5
    toned = (
        name if name not in known and Segment.of(name).tone else "" for name in transcript.names
    )
    odd = np.array([False, *(bool(numbers.search(name)) for name in toned)])
    words = np.flatnonzero(transcript.batch.count(odd[transcript.batch.labels]))
    if len(words) > RARE * len(lexicon):
        raise lexicon.error(
            int(words[0]),
            f"{quote(lexicon.words[words[0]])} has a number that is no tone; if it is a "
            "frequency, put a tab or a comma before it",
        )


def _named_once(
    transcript: Transcript, lexicon: Lexicon, table: Inventory | None
) -> tuple[list[str], Batch]:
    """Each segment under the table's name for it, or else in the list's commonest spelling."""
    counts = np.bincount(transcript.batch.labels, minlength=len(transcript.names) + 1)[1:]
    typed = [transcript.names[i] for i in np.argsort(-counts, kind="stable") if counts[i]]
    listed = table.sounds if table is not None else ()
    letters: dict[str, str] = {}
    names: dict[Segment, str] = {}
    renamed = {}
    for name in (*listed, *typed):
        given = Segment.of(name)
        spelled = replace(given, letters=letters.setdefault(given.base, given.letters))
        segment = spelled.plain("stress" in lexicon.ignored, "tone" in lexicon.ignored)
        as_typed = segment == given and segment.letters == given.letters
        renamed[name] = names.setdefault(segment, name if as_typed else segment.name)
        if segment == given and name in listed:
            renamed[name] = name
    marks = {ipa.SYLLABLE_MARK} - set(listed)
    used = sorted({renamed[name] for name in typed} - marks)
    labels = {name: label for label, name in enumerate([*used, *marks], 1)}
    relabelled = np.array([0, *(labels.get(renamed.get(name, ""), 0) for name in transcript.names)])
    return used, transcript.batch.with_labels(relabelled[transcript.batch.labels])
