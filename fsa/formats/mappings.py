"""Text grammars from input to output: markedness and faithfulness, with weights or ranks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fsa.errors import InputError, located, notify, quote
from fsa.files import PathLike
from fsa.formats.alphabets import alphabet_of, from_ipa_for
from fsa.formats.features import read_features
from fsa.formats.grammars import read_projections
from fsa.formats.statements import DOMINATES, NEVER, Statement, Statements, listed
from fsa.mappings import junctures, library, universal
from fsa.mappings.faithfulness import family
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.machine import compiled_alone
from fsa.mappings.onsets import with_usual_onsets
from fsa.mappings.structure import Structure
from fsa.mappings.vowel_features import as_in_textbooks
from fsa.notation.constraints import Constraint, Tier
from fsa.notation.encoding import Encoding
from fsa.segments.inventory import Inventory
from fsa.segments.standins import is_phonetic
from fsa.sheets.numbers import number
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.words.reader import WordReader

Features = Inventory | Encoding | PathLike | None
Projections = Sequence[Tier] | PathLike | None
Constraints = Iterable[Constraint | str] | PathLike | Sheet


def read_mapping_grammar(
    path: PathLike | Sheet,
    features: Features = None,
    projections: Projections = None,
    *,
    ranked: bool = False,
    never: Iterable[str] = (),
    weighted: bool = True,
    words: Iterable[str] = (),
) -> MappingGrammar:
    r"""A grammar from input to output, from a text file.

    Args:
        path: A constraint and its weight on each line, or a ranking such as `NoCoda >> Max`.
        features: The feature table, or its file or name. Outputs are made of its segments.
            Without one, they are made of common segments of the IPA.
        projections: The tiers that the constraints name, or their file.
        ranked: Take the numbers as ranks, with 1 the highest; without any, take the file's order.
            The header `constraint`, `rank` says the same.
        never: More that GEN is not to make.
        weighted: Whether the numbers are needed. If not, every weight is 0.
        words: With no `features`, some inputs, in case they are ARPAbet or all C and V, or L and H.

    Returns:
        The grammar.

    Example:
        >>> with open("grammar.txt", "w") as file:
        ...     _ = file.write("*FinalVoice, Max, Dep >> Ident-voice")
        >>> fsa.read_mapping_grammar("grammar.txt").derive("bad").output.item()
        'bat'
    """
    sheet = open_sheet(path)
    encoding = _encoding(features, words, sheet)
    said = _statements(sheet, encoding, projections, never, ranked, weighted)
    with located(said.source):
        grammar = _grammar(said, encoding, _values(said) if weighted else None)
        _ = grammar.machine  # so that one that is too large is refused now
    return grammar


def unweighted_grammar(
    constraints: Constraints,
    features: Features = None,
    projections: Projections = None,
    never: Iterable[str] = (),
    words: Iterable[str] = (),
    *,
    automatic: bool = False,
) -> MappingGrammar:
    """The constraints of a file or a list, with weights of 0. No product is built yet.

    `automatic` says that the `features` are not the user's, but were made for some pairs.
    """
    constraints = at_hand(constraints)
    encoding = _encoding(features, words, constraints)
    said = _statements(constraints, encoding, projections, never, False, False)
    if automatic and encoding and is_phonetic(encoding.inventory):
        written = [statement.constraint for statement in (*said.constraints, *said.never)]
        encoding = as_in_textbooks(encoding, written)
        if said.segments:
            notify("a fit uses the segments of its pairs, and not those that the grammar lists")
            said.segments.clear()
    return _grammar(said, encoding, None)


def at_hand(given: Constraints) -> Sheet | list[Constraint | str]:
    """Constraints that can be gone through twice, as a pipe or an iterator cannot."""
    return open_sheet(given) if isinstance(given, str | os.PathLike | Sheet) else list(given)


def _encoding(features: Features, words: Iterable[str], given: Constraints) -> Encoding | None:
    """How words are read, unless that is as any IPA."""
    if features is None:
        texts = [word for word in words if isinstance(word, str)]
        features = universal.skeletal_table(texts)
        names = set(" ".join(texts).split())
        if not features and (alphabet := alphabet_of(names)):
            # With feet, the stress digits are read as GEN's marks.
            features = alphabet.table(() if builds_structure(given) == "feet" else names)
    if features is None or isinstance(features, Encoding):
        return features
    table = features if isinstance(features, Inventory) else read_features(features)
    return Encoding(WordReader(table, from_ipa=from_ipa_for(table)))


def _statements(
    given: Constraints,
    encoding: Encoding | None,
    projections: Projections,
    never: Iterable[str],
    ranked: bool,
    valued: bool,
) -> Statements:
    table = encoding.inventory if encoding else None
    if isinstance(projections, str | os.PathLike):
        projections = read_projections(projections, table or universal.common_table())
    if isinstance(given, str | os.PathLike | Sheet):
        said = Statements.read(given, projections or (), table, ranked, valued)
    else:
        said = Statements(None, list(projections or ()), table, ranked)
        said.constraints = [Statement(None, library.resolved(c, said.tiers, table)) for c in given]
    said.never[:0] = [Statement(None, library.resolved(ban, said.tiers, table)) for ban in never]
    return said


def _values(said: Statements) -> list[float]:
    """The constraints' weights or ranks."""
    if said.ranked and not any(value for *_, value in said.constraints):
        return list(range(1, len(said.constraints) + 1))
    values = []
    for line, constraint, value in said.constraints:
        with located(said.source, line):
            if not value:
                cure = "put one after a tab"
                if not said.ranked:
                    cure += (
                        ", take the file's order as a ranking with `ranked`, or use `fit_mappings`"
                    )
                what = "rank" if said.ranked else "weight"
                raise InputError(f"{quote(constraint.label)} has no {what}; {cure}")
            values.append(number(value))
    if not said.ranked and min(values) < 0 and max(values) <= 0:
        notify("a negative weight rewards each violation; for penalties, take the minus signs off")
    return values


def _grammar(
    said: Statements, encoding: Encoding | None, values: list[float] | None
) -> MappingGrammar:
    constraints, never = (
        tuple(s.constraint for s in some) for some in (said.constraints, said.never)
    )
    constraints = library.settled(constraints, said.table, said.structure)
    all_edits = "with all edits" in said.settings
    gen = library.gen_for(constraints, never, said.table, said.structure, all_edits)
    if encoding is None:
        encoding, gen = universal.for_grammar([*constraints, *never], gen, **said.segments)
    elif said.segments:
        kind = next(iter(said.segments))
        raise InputError(f"the table has the segments; take out `with {kind}`", said.source)
    weights = np.zeros(len(constraints)) if values is None else np.array(values, float)
    grammar = MappingGrammar(
        encoding, constraints, weights, said.ranked and values is not None, never, gen=gen
    )
    with located(said.source):
        edits = grammar.forms.edits
    # Each is compiled alone, so that a mistake in it is refused with its line.
    lines = (statement.line for statement in (*said.constraints, *said.never))
    for line, constraint in zip(lines, (*constraints, *never), strict=True):
        with located(said.source if line else None, line):
            try:
                compiled_alone(constraint, edits, grammar.unshown)
            except InputError as error:
                error.message = (
                    f"in {constraint.name}, {error.message}" if constraint.name else error.message
                )
                raise
    grammar = with_usual_onsets(grammar)
    return replace(grammar, gen=junctures.with_one_side(grammar))


def has_faithfulness(path: PathLike | Sheet) -> bool:
    """Whether a text grammar is one from input to output, and not a phonotactic one."""
    if any(NEVER.match(text) or DOMINATES.search(text) for text in _lines(path)):
        return True

    def is_named(constraint: Constraint) -> bool:
        """*CC and *N T are standard names, and patterns too; and ts may be one segment."""
        if re.fullmatch(r"\*\s*\S{1,3}( \S{1,3})+", constraint.name):
            return False
        name, text = (re.sub(r"[\s*]", "", t) for t in (constraint.name, constraint.text))
        return not re.fullmatch("[CV#]*", name) and name != text

    return any(is_named(constraint) or family(constraint.text) for constraint in _skimmed(path))


def builds_structure(constraints: Constraints, never: Iterable[str] = ()) -> Structure:
    """What some constraints seem to call for, before their segments are known."""
    said = Statements(None, [], None, False, settings=set(map(str.lower, _lines(constraints))))
    skimmed = [*_skimmed(constraints), *_skimmed(never)]
    settled = library.settled(skimmed, None, said.structure)
    return library.gen_for(settled, structure=said.structure).structure


def _lines(given: Constraints) -> list[str]:
    if not isinstance(given, str | os.PathLike | Sheet):
        return [
            c if isinstance(c, str) else c.name for c in given if isinstance(c, str | Constraint)
        ]
    rows = open_sheet(given).rewritten(str).rows()
    return [cells[0] for _, cells in rows if not cells[0].startswith("#")]


def _skimmed(given: Constraints) -> Iterator[Constraint]:
    """Those of some constraints that can be told with no table, no tiers and no header."""
    for line in _lines(given):
        for level in DOMINATES.split(re.sub(r"(?i)^never\s|\(tier\s*=[^()]*\)", "", line)):
            for text in listed(re.sub(r"[\s:=,;]+[-+−.\d]\S*$", "", level)):
                with suppress(InputError):
                    yield library.resolved(text.strip("{} ") if level[:1] == "{" else text)
