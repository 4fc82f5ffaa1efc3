"""Tableaux whose violations a grammar counts: of the user's candidates, or of GEN's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from fsa.arrays import Array, numbered, offsets
from fsa.errors import InputError, LimitError, listing, notify, quote
from fsa.formats.mappings import Constraints, Features, Projections, unweighted_grammar
from fsa.mappings.grammar import MappingGrammar
from fsa.mappings.optima import unbounded
from fsa.mappings.profiles import FEW_TIES, UNMADE, Profiles, contending, profiles, sees_input
from fsa.mappings.reading import knowing, read_both, read_inputs, usable_words
from fsa.margins import MOST
from fsa.words.batch import Batch
from fsa.words.lexicon import Lexicon
from maxent.fitting.choices import dense
from maxent.tableaux.files import read_tableaux
from maxent.tableaux.given import GivenForms, read_given
from maxent.tableaux.tableaux import Tableaux

Candidates = Literal["auto", "listed", "gen"]
Purpose = Literal["rank", "typology", "fit"]

_REPLACED = re.compile(r"(\S+):∅ ∅:(\S+)")


def counted_tableaux(
    data: GivenForms,
    constraints: Constraints | MappingGrammar,
    features: Features = None,
    *,
    candidates: Candidates = "auto",
    purpose: Purpose = "typology",
    projections: Projections = None,
    never: Iterable[str] = (),
    reading: Mapping[str, Any] | None = None,
    **columns: Any,
) -> Tableaux:
    """Tableaux for some inputs, pairs or candidates, with every violation counted.

    Each parse of an output has a row for its correspondence with the fewest marks, and for any
    other that no row bounds. GEN's candidates are the contenders: all that some weights make best.

    Args:
        data: Inputs, or whatever `read_pairs` or `read_tableaux` takes.
        constraints: Standard names or the notation, their file, or a grammar.
        features: The feature table. The IPA needs none.
        candidates: `listed` compares only the outputs in the data, and `gen` adds GEN's. `auto`
            takes the first if most inputs list rivals, and the second if few do.
        purpose: For `rank`, only an output that was never observed shows that rivals are listed,
            and few of the candidates that tie are kept. Only `typology` needs no outputs.
        projections: The tiers that the constraints name, or their file.
        never: More that GEN is not to make.
        reading: How the words are written, as the arguments of `Lexicon.read_as`.
        columns: More arguments for `read_tableaux`.

    Returns:
        Tableaux for `rank`, `typology`, `fit_tableaux` and the like.

    Example:
        >>> maxent.counted_tableaux(["pat"], ["NoCoda", "Max", "Dep-V"]).candidates
        ['pat', 'pa', 'pa.tə']
    """
    if candidates not in ("auto", "listed", "gen"):
        raise InputError(f"`candidates` is listed or gen, and not {quote(candidates)}")
    given = read_given(data, purpose != "typology", columns)
    grammar = constraints
    if not isinstance(grammar, MappingGrammar):
        words = given.words if isinstance(given, Lexicon) else [*given.inputs, *given.candidates]
        grammar = unweighted_grammar(grammar, features, projections, never, words)
    grammar = replace(grammar, ranked=True)  # nothing is summed, so it may be larger
    if isinstance(given, Lexicon):
        if candidates == "listed":
            raise InputError("there are only inputs; list outputs, or leave out `candidates`")
        return _of_inputs(grammar, given.read_as(**reading or {}), purpose)
    is_listed = _is_listed(given, purpose) if candidates == "auto" else candidates == "listed"
    if not is_listed and (typed := [c for c in given.constraints if c not in grammar.labels]):
        raise InputError(
            f"GEN's candidates have no marks for {listing(typed)}; define those in the grammar, "
            "or name them in `ignore_columns`",
            given.source,
        )
    if not is_listed and purpose == "fit":
        notify("the fit compares the contenders alone; `fit_mappings` sums over all outputs")
    return _of_candidates(grammar, given, reading or {}, is_listed, purpose)


def tableaux_for(
    purpose: Purpose,
    data: Any,
    constraints: Constraints | MappingGrammar | None,
    columns: Mapping[str, Any],
    **counting: Any,
) -> Tableaux:
    """`counted_tableaux` if there are `constraints`, and else `read_tableaux` with `columns`."""
    if constraints is not None:
        return counted_tableaux(data, constraints, purpose=purpose, **counting, **columns)
    told = counting | (counting.pop("reading", None) or {})
    for name in ("features", "projections", "never", "candidates", "written", "profile", "read"):
        if told.get(name) not in (None, "auto", (), []):
            raise InputError(f"`{name}` goes with `constraints`; give those, or leave it out")
    return read_tableaux(data, observed=purpose != "typology", **columns)


def _is_listed(given: Tableaux, purpose: Purpose) -> bool:
    """Whether the data are whole tableaux, and not observations whose rivals GEN is to give."""
    if given.constraints:
        return True
    firsts = np.arange(len(given.candidates)) if given.overt is None else given.overt
    rivals = np.bincount(given.owners[firsts]) > 1
    if purpose == "rank":
        rivals &= np.bincount(given.owners[firsts], given.frequencies[firsts] == 0) > 0
    verdict = MOST.says(rivals.sum(), len(given))
    if verdict is None:
        raise InputError(
            f"{rivals.sum():,} of the {len(given):,} inputs list rivals; give "
            '`candidates="listed"` to compare only those, or `candidates="gen"` for all of GEN\'s',
            given.source,
        )
    if verdict:
        notify('only the listed candidates are compared; `candidates="gen"` adds all others')
    return verdict


def _rivals(grammar: MappingGrammar, words: Lexicon, inputs: Batch, purpose: Purpose) -> Profiles:
    """The contenders. Only a fit depends on how many of them tie."""
    if purpose != "rank":
        try:
            return contending(grammar, words, inputs)
        except LimitError:
            if purpose == "fit":
                raise
    found = contending(grammar, words, inputs, FEW_TIES)
    if purpose == "typology":
        notify(
            f"very many candidates tie, so languages are told apart by at most {FEW_TIES} of each "
            "set; a class on Dep, or a feature on Ident, leaves fewer"
        )
    return found


def _of_inputs(grammar: MappingGrammar, inputs: Lexicon, purpose: Purpose) -> Tableaux:
    inputs = inputs.take(numbered(np.array(inputs.words))[1].tolist())
    words = usable_words(inputs, grammar)
    grammar = knowing(grammar, words)
    notify(grammar.describe_gen())
    found = _rivals(grammar, words, read_inputs(grammar, words), purpose)
    if len(found.owners) == len(inputs):
        cause = "each input has the same winner under every ranking; add constraints that conflict"
        raise InputError(cause, inputs.source)
    names = grammar.forms.spell(found.words, [inputs.words[owner] for owner in found.owners])
    lines = None if inputs.lines is None else np.array(inputs.lines)[found.owners]
    tableaux = Tableaux(
        grammar.labels,
        inputs.words,
        np.searchsorted(found.owners, np.arange(len(inputs))),
        names,
        np.zeros(len(names)),
        found.counts,
        source=inputs.source,
        lines=lines,
    )
    return _with_hidden(tableaux, names, found.alignments)


class _Rows(NamedTuple):
    """The rows of the new tableaux, before they are put in order.

    Attributes:
        profiles: Their counted violations.
        sources: (rows,) The given row that each comes from; for a rival, its tableau's first.
        names: Each one's candidate, as it was typed.
        parses: The same, with all its structure.
        is_own: (rows,) Whether the user listed it, and GEN did not add it.
    """

    profiles: Profiles
    sources: Array
    names: list[str]
    parses: list[str]
    is_own: Array


def _of_candidates(
    grammar: MappingGrammar,
    given: Tableaux,
    told: Mapping[str, Any],
    is_listed: bool,
    purpose: Purpose,
) -> Tableaux:
    typed = [place for place, name in enumerate(given.constraints) if name not in grammar.labels]
    distinct = _distinct_rows(given, typed)
    lines = None if given.lines is None else given.lines[distinct].tolist()
    forms = [(given.hidden and given.hidden[row]) or given.candidates[row] for row in distinct]
    inputs, outputs = (
        Lexicon(texts, source=given.source, lines=lines).read_as(**told)
        for texts in ([given.inputs[owner] for owner in given.owners[distinct]], forms)
    )
    # If nothing looks at the inputs, they may be mere labels.
    needs_inputs = not is_listed or any(map(sees_input, (*grammar.constraints, *grammar.never)))
    grammar, read, written = read_both(grammar, inputs if needs_inputs else None, outputs)
    if not is_listed:
        notify(grammar.describe_gen())
    found = profiles(grammar, read if needs_inputs else None, written)
    if len(unmade := np.setdiff1d(np.arange(len(distinct)), found.owners)):
        pair = f"{inputs.words[unmade[0]]} → {forms[unmade[0]]}"
        raise outputs.error(unmade[0], f"{grammar.describe_gen()}, so not {pair}. {UNMADE}")
    _note_replacements(inputs, outputs, found)
    sources = distinct[found.owners]
    _check_typed(given, grammar, sources, found.counts)
    names = [given.candidates[row] for row in sources]
    parses = grammar.forms.spell(found.words, [forms[owner] for owner in found.owners])
    rows = _Rows(found, sources, names, parses, np.ones(len(names), bool))
    if not is_listed:
        firsts = np.searchsorted(distinct, given.starts)
        rivals = _rivals(grammar, inputs.take(firsts.tolist()), read.take(firsts), purpose)
        rows = _with_rivals(rows, rivals, grammar, given)
    return _assembled(rows, given, typed, grammar.labels)


def _with_rivals(rows: _Rows, rivals: Profiles, grammar: MappingGrammar, given: Tableaux) -> _Rows:
    """The user's rows, and then those of GEN's candidates that are not among them."""
    listed = set(zip(given.owners[rows.sources], rows.profiles.words.words(), strict=True))
    pairs = zip(rivals.owners, rivals.words.words(), strict=True)
    rivals = rivals.take(np.flatnonzero([pair not in listed for pair in pairs]))
    spelled = grammar.forms.spell(rivals.words, [given.inputs[i] for i in rivals.owners])
    return _Rows(
        rows.profiles.joined(rivals),
        np.concatenate([rows.sources, given.starts[rivals.owners]]),
        rows.names + spelled,
        rows.parses + spelled,
        np.pad(rows.is_own, (0, len(spelled))),
    )


def _assembled(rows: _Rows, given: Tableaux, typed: list[int], counted: list[str]) -> Tableaux:
    """The tableaux of the rows that matter, with the `typed` columns before the `counted` ones."""
    owners = given.owners[rows.sources]
    marks = np.hstack([dense(given.violations)[rows.sources][:, typed], rows.profiles.counts])
    is_kept = _are_plainest(rows.sources, rows.profiles)
    if not is_kept.all():
        is_kept |= unbounded(owners, marks)
    kept = np.flatnonzero(is_kept)
    order = kept[np.argsort(owners[kept], kind="stable")]
    sources, is_own = rows.sources[order], rows.is_own[order]
    is_first = np.diff(sources, prepend=-1) != 0  # a candidate's frequency stands once
    tableaux = replace(
        given,
        constraints=[*(given.constraints[place] for place in typed), *counted],
        abbreviations=given.abbreviations
        and [*(given.abbreviations[place] for place in typed), *counted],
        starts=offsets(np.bincount(owners[order]))[:-1],
        candidates=[rows.names[row] for row in order],
        frequencies=given.frequencies[sources] * is_own * is_first,
        violations=marks[order],
        lines=None if given.lines is None else given.lines[sources],
        labels={name: [texts[row] for row in sources] for name, texts in given.labels.items()},
        label_origin=None,
    )
    # Rows that the file gave as rivals stay so, even if they have one name.
    groups = sources if given.overt is None else np.searchsorted(given.overt, sources, "right")
    parses, alignments = [rows.parses[row] for row in order], rows.profiles.take(order).alignments
    return _with_hidden(tableaux, parses, alignments, np.where(is_own, groups, -1))


def _are_plainest(sources: Array, found: Profiles) -> Array:
    """(rows,) Whether each has the fewest marks among the correspondences of its parse."""
    parses = numbered(
        sources * len(sources) + numbered(np.array(found.words.strings(), object))[0]
    )[0]
    totals, least = found.counts.sum(axis=1), np.full(len(sources), np.inf)
    np.minimum.at(least, parses, totals)
    return totals == least[parses]


def _distinct_rows(given: Tableaux, typed: list[int]) -> Array:
    """The rows, less those that differ only in marks which are to be counted afresh."""
    if given.overt is None:
        return np.arange(len(given.candidates))
    marks, firsts = dense(given.violations)[:, typed], dict[tuple[int, str], int]()
    for row, owner in enumerate(given.owners.tolist()):
        if (marks[firsts.setdefault((owner, given.row_name(row)), row)] != marks[row]).any():
            raise given.error(
                f"{quote(given.candidates[row])} has several parses that are not written out, so "
                "typed marks cannot be matched with counted ones; write each under `hidden`",
                row,
            )
    return np.array(list(firsts.values()))


def _with_hidden(
    tableaux: Tableaux, parses: list[str], alignments: list[str], groups: Array | None = None
) -> Tableaux:
    """The tableaux in which the rows of one candidate are its hidden structure, if it has more."""
    keys = [tableaux.owners, tableaux.candidates, *([] if groups is None else [groups])]
    rows = list(zip(*keys, strict=True))
    overt = np.flatnonzero([row != last for row, last in zip(rows, [None, *rows], strict=False)])
    if len(overt) == len(rows):
        return replace(tableaux, hidden=None, overt=None)
    uses, hidden = Counter(zip(rows, parses, strict=True)), []
    for row, parse, alignment in zip(rows, parses, alignments, strict=True):
        shown = [parse] * (parse != row[1]) + [f"({alignment})"] * (uses[row, parse] > 1)
        hidden.append(" ".join(shown))
    return replace(tableaux, hidden=hidden, overt=overt)


def _note_replacements(inputs: Lexicon, outputs: Lexicon, found: Profiles) -> None:
    """Say where what looks like a change can only be a deletion beside an insertion."""
    matches = [_REPLACED.search(alignment) for alignment in found.alignments]
    otherwise = {owner for owner, match in zip(found.owners, matches, strict=True) if not match}
    changes = {
        owner: f"{match[1]}→{match[2]} in {inputs.words[owner]} → {outputs.words[owner]}"
        for owner, match in zip(found.owners, matches, strict=True)
        if match and owner not in otherwise
    }
    if changes:
        notify(f"a change that no Ident counts is a Max and a Dep: {listing(changes.values(), 3)}")


def _check_typed(given: Tableaux, grammar: MappingGrammar, sources: Array, counts: Array) -> None:
    """Say whether the file's own marks for the grammar's constraints are the counted ones."""
    both = [name for name in given.constraints if name in grammar.labels]
    if not both:
        return
    typed = dense(given.violations)[:, [given.constraints.index(name) for name in both]]
    counted = counts[:, [grammar.labels.index(name) for name in both]]
    keys = [(owner, given.row_name(row)) for row, owner in enumerate(given.owners.tolist())]
    known = {(keys[row], *marks) for row, marks in zip(sources, counted.tolist(), strict=True)}
    wrong = [row for row, marks in enumerate(typed.tolist()) if (keys[row], *marks) not in known]
    named = (f"{given.inputs[given.owners[row]]} → {given.row_name(row)}" for row in wrong)
    verdict = f"differ from the typed ones for {listing(named, 5)}" if wrong else "are as typed"
    notify(f"the marks of {listing(both)} were counted afresh, and {verdict}")
