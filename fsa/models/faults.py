"""Each word's worst fault, in plain words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.models.grammar import Grammar
from fsa.models.model import Model
from fsa.models.violations import grammar_violations
from fsa.models.wordlikeness import BANS, GAPS, STRESS_GAPS, Part, Wordlikeness
from fsa.tables import Columns
from fsa.words.batch import Batch

_ORDINARY = 25  # a word from this percentile up has no fault worth naming
_LACKING = {"[+mainstress]": "main stress", "[+stress]": "stress", "[+syllabic]": "vowel"}
_TIER_SOUNDS = {"vowels": "vowel", "consonants": "consonant", "[+syllabic]": "vowel"}
_STRESS_FAULTS = {  # by the value that `stress_gaps` bans
    "#": "has no main stress",
    "ˈσ": "has more than one main stress",
    "σ": "has too many unstressed syllables in a row",
}
_IMPOSSIBLE = 1e6  # puts a gap before whatever is merely rare

Span = tuple[int, ...]
"""Some positions in `# word #`, counted from 0."""


def worst_faults(model: Model, codes: Batch, penalties: Array) -> Columns:
    """The column `fault`, for encoded words with these penalties."""
    if not isinstance(model, Grammar | Wordlikeness):
        raise InputError("this model cannot name `faults`; give a grammar or a wordlikeness model")
    is_faulty = np.isfinite(penalties)
    if model.norms is not None:
        lengths = codes.lengths.clip(*model.norms.lengths[[0, -1]])  # those that have norms
        is_faulty &= ~(model.norms.percentiles(penalties, lengths) >= _ORDINARY)
    faults, rows = np.full(len(codes), "", object), np.flatnonzero(is_faulty)
    if len(rows):
        batch = model.likeliest(codes.take(rows))
        words = [["#", *word.split(), "#"] for word in model.encoding.spell(batch)]
        if isinstance(model, Grammar):
            faults[rows] = list(_of_grammar(model, batch, words))
        else:
            faults[rows] = list(_of_parts(model, batch, words))
    return {"fault": faults}


def _of_grammar(grammar: Grammar, batch: Batch, words: list[list[str]]) -> Iterator[str]:
    """The segments whose violations cost most together, as a cluster may break several bans."""
    tiers = {k: c.tier.criteria for k, c in zip(grammar.labels, grammar.constraints, strict=True)}
    for word, violations in zip(words, grammar_violations(grammar, batch), strict=True):
        costs: dict[str, float] = defaultdict(float)
        for label, span, cost in violations:
            if not any(word[position] != "#" for position in span):
                lacking = _LACKING.get(tiers[label], f"sound that is {tiers[label]}")
                costs[f"has no {lacking}" if len(span) == 2 else f"violates {label}"] += cost
            elif tiers[label] == "[+mainstress]" and sum(word[at] != "#" for at in span) > 1:
                costs[_STRESS_FAULTS["ˈσ"]] += cost
            else:
                costs[_described(word, span, tiers[label])] += cost
        yield max((fault for fault in costs if costs[fault] > 0), key=costs.__getitem__, default="")


def _of_parts(model: Wordlikeness, batch: Batch, words: list[list[str]]) -> Iterator[str]:
    """Each word's gap, or else the symbol that costs most above the best in its place.

    Its context comes with it: the cluster before a gap, two symbols for `segments`, and otherwise
    the symbol before it on that part's tier.
    """
    excesses, befores, arcs = zip(*(_costs(part, batch) for part in model.parts), strict=True)
    parts, worst = np.argmax(excesses, axis=0), np.max(excesses, axis=0)  # (positions,)
    vowels = batch.count(model.encoding.symbols.vowels[batch.labels])
    for word, start, end, has_vowel in zip(words, batch.starts, batch.ends, vowels, strict=True):
        at = start + int(worst[start : end + 1].argmax())
        part, context = model.parts[parts[at]], [befores[parts[at]][at]]
        state, column = divmod(arcs[parts[at]][at], part.machine.table.width)
        if part.name == GAPS:
            context = list(range(at - len(part.contexts[state].split()), at))
        elif part.name == "segments" and at > start:
            context.insert(0, at - 2)
        if part.name == STRESS_GAPS:
            yield _STRESS_FAULTS[part.values[column]] if has_vowel else "has no vowel"
        elif context == [start - 1] and at == end:  # nothing is on the tier
            yield "has no consonant" if part.name == "consonants" else "has no vowel"
        elif part.name == "prosody":
            yield "has an unusual pattern of stress or tone"
        else:
            yield _described(word, tuple(place - start + 1 for place in (*context, at)), part.name)


def _costs(part: Part, batch: Batch) -> tuple[Array, Array, Array]:
    """Each (positions,): the cost above the part's best, the last position on its tier, the arc."""
    weights, table = part.machine.weights, part.machine.table
    on_tier = (np.count_nonzero(weights, axis=0) > 0) | (part.name in BANS)  # (columns,)
    excess = weights - np.min(weights, axis=1, where=on_tier, initial=np.inf, keepdims=True)
    if part.name in (GAPS, STRESS_GAPS):
        excess = np.where(weights > 0, weights + _IMPOSSIBLE, 0)
    arcs, seen = table.paths(batch), on_tier[table.columns[batch.labels]]
    return np.where(seen, excess.take(arcs), 0), np.append(-1, batch.nearest(seen)[0][:-1]), arcs


def _described(word: Sequence[str], span: Span, tier: str) -> str:
    """Some positions of `# word #` on a tier, with dots for whatever lies between them."""
    pieces = [word[span[0]]]
    for before, position in pairwise(span):
        pieces += [word[position]] if position == before + 1 else ["…", word[position]]
    verbs = {(True, True): "is just", (True, False): "starts with", (False, True): "ends in"}
    starts, ends = span[0] == 0, span[-1] == len(word) - 1
    if not (starts or ends) and "…" not in pieces:
        # A sound or a cluster is often bad only because of where it is.
        first, last = span[0] == 1, span[-1] == len(word) - 2
        starts, ends = first and not last, last and not first
    text = " ".join(piece for piece in pieces if piece != "#")
    if text != text.strip("… "):  # something lies between it and the edge
        sounds = _TIER_SOUNDS.get(tier, "such sound") + "s" * (" " in text.strip("… "))
        return f"has {text.strip('… ')} as its {'last' if text.endswith('…') else 'first'} {sounds}"
    return f"{verbs.get((starts, ends), 'has')} {text}"
