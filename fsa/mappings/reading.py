"""Reads inputs and outputs for a mapping grammar, which grows to take their unseen segments."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify, quote
from fsa.mappings import junctures, onsets, universal, vowel_features
from fsa.mappings.compiled import CompiledGrammar
from fsa.mappings.edits import Edits
from fsa.mappings.environments import named_marks
from fsa.mappings.forms import EMPTY
from fsa.mappings.machine import InputContexts, made_edits
from fsa.segments.ipa import SYLLABLE_MARK
from fsa.segments.segment import Segment
from fsa.segments.standins import StandIns
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon, as_lexicon
from fsa.words.rows import retold

Grammar = TypeVar("Grammar", bound=CompiledGrammar)
NO_OUTPUTS = (
    "GEN can make no well-formed output of this that `never` allows; add faithfulness against an "
    "edit that would repair it, such as Max or Dep"
)


def as_words(given: Iterable[str], grammar: CompiledGrammar) -> Lexicon:
    """The words in the grammar's own signs, with their boundaries where they were."""
    words = Lexicon.of(as_lexicon(given))
    texts, blanks = words.words, {}
    if words.text is None or not all(texts):
        empty = "the word is empty; write ∅ if it is meant to be"
        blanks = {i: empty for i, word in enumerate(words) if not isinstance(word, str) or not word}
        texts = ["" if row in blanks else word for row, word in enumerate(words)]
    if words.written or words.profile or words.readings:
        marks = re.escape("".join(grammar.forms.marks) + EMPTY)
        parts = re.split(f"( ?[\n{marks}] ?)", "\n".join(texts))
        stretches = Lexicon(
            parts[::2], written=words.written, profile=words.profile, readings=words.readings
        )
        parts[::2] = retold(stretches, grammar.forms.reader).words
        texts = "".join(parts).split("\n")
    return replace(words, words=texts, typed=words.words, problems={**blanks, **words.problems})


def usable_words(given: Iterable[str], grammar: CompiledGrammar) -> Lexicon:
    """`as_words`, refusing any with a problem, for a result that depends on them all."""
    words = as_words(given, grammar)
    if words.problems:
        row = min(words.problems)
        raise words.error(row, words.problems[row])
    return words


def _unreadable(grammar: CompiledGrammar, words: Lexicon) -> dict[int, str]:
    """Under the index of each word that has a fault which no stand-in would mend, that fault."""
    stretches = grammar.forms.cut(words.words)
    if not stretches.texts:
        return {}
    reading = grammar.forms.reader.attempt(stretches.texts)
    faults = dict(reading.hopeless)
    if grammar.gen.inserted:
        toned = (text for text, some in reading.unseen.items() if any(s.tone for s in some))
        faults |= dict.fromkeys(toned, "tones need a feature table; give `features`, or omit them")
    places = np.flatnonzero(np.isin(stretches.numbers, list(faults)))
    return {int(stretches.owners[i]): faults[int(stretches.numbers[i])] for i in places}


def read_inputs(grammar: CompiledGrammar, words: Lexicon) -> Batch:
    """The labels of some inputs."""
    with words.locating():
        labels = grammar.forms.read(words.words)
    _check_boundaries(grammar, labels)
    if grammar.gen.inserted:
        vowel_features.note_central_vowels(grammar.constraints, grammar.forms.edits, labels)
        universal.note_affricates(words.words)
        if grammar.gen.structure != "feet" and re.search("[ˈˌ]", "".join(words.words)):
            notify(
                "the inputs' stress is left out; to keep it, give `features` with stressed vowels"
            )
    return labels


def _check_boundaries(grammar: CompiledGrammar, words: Batch) -> None:
    """Say if the words' boundaries are not what the grammar takes them for."""
    edits, known = grammar.forms.edits, known_symbols(grammar)
    symbols, had = edits.symbols, np.bincount(words.labels, minlength=len(known)) > 0
    boundaries = edits.junctures
    others = boundaries & ~known & had
    if others.any() and (boundaries & known).any():
        own, other = (" ".join(symbols.members(marks)) for marks in (boundaries & known, others))
        notify(f"the grammar's morpheme boundary is {own}, and its constraints pass over {other}")
    if (known & edits.roots).any() and (had & boundaries).any():
        roots = words.count(edits.roots[words.labels])
        if (words.any(boundaries[words.labels]) & (roots != 1)).any():
            notify("a word has one root: the morpheme after its last √, or with none its first")
    if ignored := symbols.members(edits.built & had):
        notify(
            f"GEN builds its own {edits.structure}, so the inputs' {' '.join(ignored)} bind nothing"
        )
    dots = edits.marks & np.isin(["", *symbols.segments], [SYLLABLE_MARK]) & ~edits.built
    if (dots & known & ~had).any() and not grammar.gen.all_edits:
        notify(
            "the grammar names the syllable mark, which no input has; add the line "
            "`with syllables` for GEN to build them"
        )


def known_symbols(grammar: CompiledGrammar) -> Array:
    """(labels,) The segments, and the boundaries that a constraint names or outputs leave out."""
    edits = grammar.forms.edits
    known: Array = ~edits.marks | edits.built | (grammar.unshown & ~edits.roots)
    for constraint in (*grammar.constraints, *grammar.never):
        known |= named_marks(constraint.text, edits)
    return known


def read_outputs(grammar: CompiledGrammar, words: Lexicon) -> Batch:
    """The labels of some outputs, without the boundaries that the grammar's own lack."""
    with words.locating():
        return grammar.forms.read(words.words).select(~grammar.unshown)


def readings(
    grammar: CompiledGrammar, words: Lexicon
) -> tuple[dict[int, str], list[tuple[CompiledGrammar, Array, Batch]]]:
    """The faults of the words that cannot be read, and the others in groups by unseen segments.

    A group has a grammar that knows its segments, its words' indices, and their labels. A new
    segment is a new output too, so a word is not to share a grammar with any others.
    """
    if len(words) and not words.problems:
        with suppress(InputError):
            return {}, [(grammar, np.arange(len(words)), read_inputs(grammar, words))]
    problems = {**_unreadable(grammar, words), **words.problems}
    if len(problems) == len(words):
        raise words.error(0, problems[0])
    readable = np.delete(np.arange(len(words)), list(problems))
    unseen, groups = _unseen(grammar, words.take(readable.tolist())), defaultdict(list)
    for place, row in enumerate(readable.tolist()):
        groups[frozenset(unseen.get(place, ()))].append(row)
    grammars = [_with_segments(grammar, set(segments)) for segments in groups]
    return problems, [
        (own, np.array(rows), read_inputs(own, words.take(rows)))
        for own, rows in zip(grammars, groups.values(), strict=True)
    ]


def _unseen(grammar: CompiledGrammar, words: Lexicon) -> dict[int, set[Segment]]:
    """Under the numbers of words, their segments that features can stand in for."""
    with words.locating():
        stretches = grammar.forms.cut(words.words)
    found: dict[int, set[Segment]] = defaultdict(set)
    if stretches.texts:
        for text, segments in grammar.forms.reader.attempt(stretches.texts).unseen.items():
            for word in stretches.owners[stretches.numbers == text].tolist():
                found[word] |= segments
    return dict(found)


def _with_segments(grammar: Grammar, segments: set[Segment]) -> Grammar:
    """The grammar with some more segments, which its constraints take by their features."""
    if not segments:
        return grammar
    constraints = *grammar.constraints, *grammar.never
    if grammar.gen.inserted:  # it has no table, so no segment is a surprise
        encoding = universal.with_relatives(grammar.encoding, segments, constraints)
        return replace(grammar, encoding=encoding)
    stand_ins = StandIns.of(grammar.inventory, segments)
    names = listing(segment.name for segment in stand_ins.asked)
    notify(f"the grammar has not seen {names}, and goes by the features of the IPA")
    encoding = grammar.encoding.with_stand_ins(stand_ins)
    if vowel_features.was_adjusted(grammar.encoding, constraints):
        encoding = vowel_features.as_in_textbooks(encoding, constraints)
    return replace(grammar, encoding=encoding)


def knowing(grammar: Grammar, *lists: Lexicon) -> Grammar:
    """The grammar with the unseen segments of all the words, for a result that needs them all."""
    found = (some for words in lists for some in _unseen(grammar, words).values())
    return _with_segments(grammar, set().union(*found))


def check_outputs(grammar: CompiledGrammar, contexts: InputContexts, words: Lexicon) -> None:
    """Refuse an input that has no candidates."""
    if not (found := grammar.machine.has_outputs(contexts)).all():
        row = int(found.argmin())
        raise words.error(row, f"{quote(words.words[row])}: {NO_OUTPUTS}")


def read_both(
    grammar: Grammar, inputs: Lexicon | None, outputs: Lexicon
) -> tuple[Grammar, Batch, Batch]:
    """The labels of some pairs, and the grammar with their segments and their silent boundaries.

    With no `inputs`, each output is its own.
    """
    sides = [usable_words(side, grammar) for side in (inputs, outputs) if side is not None]
    own = knowing(grammar, *sides)
    with sides[-1].locating():
        written, edits = own.forms.read(sides[-1].words), own.forms.edits
    read = written if inputs is None else read_inputs(own, sides[0])
    silent = edits.symbols.members(silent_marks(read, written, edits, sides[0]) | own.unshown)
    own = replace(own, silent=tuple(silent))
    written = written.select(~own.unshown)
    gen = junctures.with_sides_of(own, read, written)
    gen = replace(gen, unbuilt=onsets.unbuilt_beside(own, read, written))
    if gen.inserted:
        gained = _gained(read, written, edits, made_edits(edits, gen, own.never))
        gen = universal.inserting(gen, [*own.constraints, *own.never], edits, gained)
    return replace(own, gen=gen), read, written


def _gained(inputs: Batch, outputs: Batch, edits: Edits, made: Array) -> Array:
    """(labels,) The segments that some output seems to have by insertion.

    It has more of them than its input, and is longer too, or no change in `made` gives them.
    """
    inputs, outputs = inputs.select(~edits.marks), outputs.select(~edits.marks)
    gained, is_longer = np.zeros(len(edits.marks), bool), outputs.lengths > inputs.lengths
    for label in np.setdiff1d(outputs.labels, [0]).tolist():
        before, after = (words.count(words.labels == label) for words in (inputs, outputs))
        changes = made[inputs.labels, edits.keeping(np.array(label))] & (inputs.labels != label)
        gained[label] = ((after > before) & (is_longer | ~inputs.any(changes))).any()
    return gained


def silent_marks(inputs: Batch, outputs: Batch, edits: Edits, rows: Lexicon) -> Array:
    """(labels,) The boundaries that GEN cannot simply copy: some output lacks one, or edits one."""
    marks, symbols = edits.marks & ~edits.built, edits.symbols
    inputs, outputs = inputs.select(~edits.built), outputs.select(~edits.built)
    silent = edits.roots & np.isin(np.arange(len(marks)), inputs.labels)
    for label in np.flatnonzero(marks & ~silent).tolist():
        before, after = (words.count(words.labels == label) for words in (inputs, outputs))
        if not before.any() and not after.any():
            continue
        others = np.arange(len(marks)) != label
        moved = same(inputs.select(others), outputs.select(others)) & ~same(inputs, outputs)
        differing = np.flatnonzero((before != after) | moved)
        silent[label] = len(differing) > 0
        if silent[label] and after.any():
            notify(
                f"the boundary {symbols.segments[label - 1]} is left out of the outputs, as "
                f"they do not copy it ({rows.places(differing, 5)}); only contexts can name it"
            )
    return silent


def same(words: Batch, others: Batch) -> Array:
    """(words,) Whether each word is the same as the other in its place."""
    equal = words.lengths == others.lengths
    mine, theirs = (batch.take(np.flatnonzero(equal)) for batch in (words, others))
    equal[equal] = mine.count(mine.labels != theirs.labels) == 0
    return equal
