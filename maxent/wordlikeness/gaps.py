"""A lexicon's systematic gaps: what it lacks, where chance is no explanation.

There are two kinds of evidence. A set of clusters is closed if a new word would hardly ever add to
it. Any other sequence is avoided if chance would have made it common.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import product

import numpy as np

from fsa.arrays import Array
from fsa.errors import notify
from fsa.machines.table import Table
from fsa.machines.trie import first_of_each
from fsa.machines.weighted import WeightedAcceptor
from fsa.models.wordlikeness import GAPS, STRESS_GAPS, UNATTESTED, Part
from fsa.notation.encoding import Encoding
from fsa.notation.similarity import simple_classes
from fsa.segments.segment import PRIMARY, SECONDARY
from fsa.words.batch import Batch
from fsa.words.substrings import Substrings
from maxent.phonotactics.counts import OFF_TIER, ngram_counts, projected

NOVEL = 1 / 400
"""A set is closed if this share of new words, or less, would add to it. Four such sets together
then put no more real words past the 99th percentile than are there anyway."""
EXPECTED = 100
"""A missing pair is avoided if chance expects it so often. That is far more than a Poisson count
would need, as a lexicon repeats its morphemes and legal pairs are often ten times too rare."""

_AT_LIMIT = 100  # so many lapses must be of the greatest length, if that is to be a limit
_EDGE, _MAIN, _SECONDARY, _UNSTRESSED, _CONSONANT = range(5)  # the columns of `stress_gaps`

Context = tuple[int, ...]  # labels, of which the first may be 0 for the word's start
Bans = dict[Context, Array]  # for each context, (labels,) whether each is banned after it


def gap_parts(encoding: Encoding, words: Batch) -> list[Part]:
    """The parts in which each gap weighs 1, given words as symbols with syllable positions."""
    words = words.take(first_of_each(words))
    parts = _sequence_part(encoding, words), _stress_part(encoding, words)
    return [part for part in parts if part.machine.weights.any()]


def unattested_part(encoding: Encoding, words: Batch) -> Part:
    """The light ban on every pair of symbols that the words lack, if only by accident.

    It weighs -log of Good and Turing's chance that a new word has one, so little in a short list.
    """
    words = words.take(first_of_each(words))
    size, names = len(encoding.symbols) + 1, ("#", *encoding.symbols.segments)
    counts = ngram_counts(words, np.ones(len(words)), 2, size)
    weight = max(0.0, np.log(len(words) / ((counts == 1).sum() + 1)))
    is_vowel = encoding.symbols.vowels
    alike = np.where(is_vowel, _same_sound(encoding) & is_vowel[:, None], np.eye(size))
    counts = alike @ counts @ alike  # so that `W ER1` attests `W ER2`
    table = Table(np.arange(size), np.tile(np.arange(size, dtype=np.int32), (size, 1)))
    return Part(UNATTESTED, WeightedAcceptor(table, weight * (counts == 0)), names, names)


def _same_sound(encoding: Encoding) -> Array:
    """(labels, labels) Whether two symbols differ at most in stress, tone or position."""
    bases = np.asarray(encoding.inventory.base_labels)[encoding.segment_labels]
    return bases[:, None] == bases


def _is_closed(counts: Iterable[int], words: int) -> bool:
    """By Good and Turing's estimate: new kinds are as likely as those that were met just once."""
    return sum(count == 1 for count in counts) + 1 <= NOVEL * words


def _tell_of_open_set(kind: str) -> None:
    notify(
        f"{kind} that the list lacks are graded but not banned: it is too short, or has too many "
        "that occur just once, to show that they are impossible"
    )


def _stress_part(encoding: Encoding, words: Batch) -> Part:
    """The part that bans no main stress, a second one and too long a lapse, if no word has them."""
    symbols = encoding.symbols
    stresses = {PRIMARY: _MAIN, SECONDARY: _SECONDARY}
    kinds = [stresses.get(segment.stress or 0, _UNSTRESSED) for segment in symbols.parsed]
    columns = np.array([_EDGE, *np.where(symbols.vowels[1:], kinds, _CONSONANT)])
    syllables = projected(words, np.where(columns == _CONSONANT, OFF_TIER, columns))
    # How many words have no main stress, one, and more.
    mains = np.bincount(np.minimum(syllables.count(syllables.labels == _MAIN), 2), minlength=3)
    # For each position, how many unstressed syllables in a row end there.
    last_other = syllables.nearest(syllables.labels != _UNSTRESSED)[0]
    lapses = np.arange(len(syllables.labels)) - last_other
    longest = int(lapses.max()) if (lapses == lapses.max()).sum() >= _AT_LIMIT else 0
    states = list(product((0, 1), range(longest + 1)))  # (main stresses, lapse) so far
    next, banned = np.zeros((len(states), 5), np.int32), np.zeros((len(states), 5))
    for state, (main, lapse) in enumerate(states):
        after = (0, 0), (1, 0), (main, 0), (main, min(lapse + 1, longest)), (main, lapse)
        next[state] = [states.index(target) for target in after]
        if mains[1] and _is_closed(mains, len(words)):
            banned[state, _EDGE] = not main and not mains[0]
            banned[state, _MAIN] = main and not mains[2]
            banned[state, _UNSTRESSED] = 0 < longest == lapse
    contexts = tuple(("ˈσ …" if main else "#") + " σ" * lapse for main, lapse in states)
    machine = WeightedAcceptor(Table(columns, next), banned)
    return Part(STRESS_GAPS, machine, contexts, ("#", "ˈσ", "ˌσ", "σ"))


def _sequence_part(encoding: Encoding, words: Batch) -> Part:
    """The part for neighbours. Its state is the initial cluster or the coda so far, or a symbol."""
    size, pairs = len(encoding.symbols) + 1, _avoided_pairs(encoding, words)
    onsets, codas = _missing_onsets(encoding, words), _missing_codas(encoding, words)
    singles = {(label,) for label in range(size)}
    contexts = sorted({*singles, *onsets, *codas}, key=lambda context: (len(context), context))
    states = {context: state for state, context in enumerate(contexts)}
    # A symbol leads to its own state, unless it goes on with a cluster.
    next = np.tile(np.arange(size, dtype=np.int32), (len(states), 1))
    for context in contexts[size:]:
        next[states[context[:-1]], context[-1]] = states[context]
    banned = pairs[[context[-1] for context in contexts]]  # (states, labels)
    for context, missing in (onsets | codas).items():
        banned[states[context]] |= missing
    names = "#", *encoding.symbols.segments
    machine = WeightedAcceptor(Table(np.arange(size), next), banned.astype(float))
    return Part(GAPS, machine, tuple(" ".join(names[i] for i in c) for c in contexts), names)


def _missing_onsets(encoding: Encoding, words: Batch) -> Bans:
    """What no word goes on with, after each run of consonants that begins a word."""
    vowels = encoding.symbols.vowels
    ends = words.nearest(vowels[words.labels])[1][words.starts]
    runs = _runs(words, words.starts, ends, vowels)
    if not _is_closed(runs.values(), len(words)):
        _tell_of_open_set("initial clusters")
        return {}
    missing = _missing([(0, *run) for run in runs], vowels)
    avoided = _vowels_avoided_after_clusters(encoding, words, ends)
    for context in filter(lambda context: len(context) > 2, missing):
        missing[context] |= avoided[context[-1]]
    # A word with no vowel is bad for that reason, whatever its consonants.
    return {context: bans & ~encoding.symbols.boundary for context, bans in missing.items()}


def _vowels_avoided_after_clusters(encoding: Encoding, words: Batch, nuclei: Array) -> Array:
    """(labels, labels) The vowels that never follow the last consonant of an initial cluster.

    So English has *cute* and no *kyat*. `nuclei` is the position of each word's first vowel.
    """
    size, after_cluster = len(encoding.symbols) + 1, nuclei[nuclei > words.starts + 1]
    observed = np.zeros((size, size))
    np.add.at(observed, (words.labels[after_cluster - 1], words.labels[after_cluster]), 1)
    shares = np.bincount(words.labels[nuclei], minlength=size) / len(words)
    expected = np.outer(observed.sum(axis=1), shares)
    classes = simple_classes(encoding.inventory)[:, encoding.segment_labels]  # (classes, labels)
    seen = observed @ _same_sound(encoding)
    avoids = (seen @ classes.T == 0) & (expected @ classes.T >= EXPECTED)
    return (avoids @ classes) & encoding.symbols.vowels


def _missing_codas(encoding: Encoding, words: Batch) -> Bans:
    """What no coda goes on with. Any may come before a syllable, so those are left to the pairs."""
    is_coda = encoding.symbols.feature("CODA") > 0
    starts = np.flatnonzero(is_coda[words.labels] & ~np.roll(is_coda[words.labels], 1))
    others = ~is_coda & ~encoding.symbols.boundary
    runs = _runs(words, starts, words.nearest(others[words.labels])[1][starts], others)
    if not _is_closed(runs.values(), len(words)):
        _tell_of_open_set("codas")
        return {}
    return {context: bans & ~others for context, bans in _missing(runs, others).items()}


def _runs(words: Batch, starts: Array, ends: Array, enders: Array) -> Counter[Context]:
    """How often each stretch occurs, with its end. The first ender stands for them all."""
    # Labels are raised by one for a while, so that a boundary in a stretch does not end it.
    labels = np.where(enders[words.labels], enders.argmax(), words.labels) + 1
    stretches = Substrings(labels, starts, ends + 1 - starts, 1).batch()
    return Counter({tuple(x - 1 for x in run): n for run, n in Counter(stretches.words()).items()})


def _missing(runs: Iterable[Context], enders: Array) -> Bans:
    """For each proper prefix of the runs, the labels that none of them goes on with."""
    bans: Bans = {}
    for run in runs:
        for place, label in enumerate(run[1:], 1):
            after = bans.setdefault(run[:place], np.ones(len(enders), bool))
            after[enders if enders[label] else label] = False
    return bans


def _avoided_pairs(encoding: Encoding, words: Batch) -> Array:
    """(labels, labels) The pairs that are avoided: alone, as two natural classes, or as geminates.

    Chance keeps each word's edges, consonants and vowels, and fills them in at random.
    """
    inventory, size = encoding.inventory, len(encoding.inventory) + 1
    observed = ngram_counts(encoding.written(words), np.ones(len(words)), 2, size)
    consonants = ~inventory.boundary & ~inventory.vowels
    kinds = np.array([inventory.boundary, inventory.vowels, consonants])  # (kinds, segments)
    shares = kinds * observed.sum(axis=0)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
    expected = shares.T @ (kinds @ observed @ kinds.T) @ shares  # (segments, segments)
    classes = np.vstack([np.eye(size), simple_classes(inventory)])  # (classes, segments)
    is_avoided = np.zeros((size, size), bool)
    for firsts in classes:
        avoids = (classes @ (firsts @ observed) == 0) & (classes @ (firsts @ expected) >= EXPECTED)
        is_avoided[firsts > 0] |= classes[avoids].any(axis=0)
    # A compound may put whatever can end a word before whatever can begin one, as in how+ever,
    # unless the language has no hiatus, or no clusters, at all.
    meet = np.outer(observed[:, 0], observed[0]) * expected > 0
    geminates = np.diag(consonants)
    is_avoided &= geminates | ~meet
    if not observed[geminates].any() and expected[geminates].sum() >= EXPECTED:
        is_avoided |= geminates
    # Onsets and vowels combine freely, and where they seem not to it is mostly narrow notation.
    labels, symbols = encoding.segment_labels, encoding.symbols
    is_free = np.outer(symbols.feature("ONSET") > 0, symbols.vowels)
    return is_avoided[np.ix_(labels, labels)] & ~is_free
