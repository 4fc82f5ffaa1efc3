"""What the learner starts from: general faithfulness, and the tiers and places worth a look."""

from __future__ import annotations

from itertools import compress

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError
from fsa.mappings.alignments import Alignments
from fsa.mappings.edits import KEEP, Edits
from fsa.mappings.machine import EditMachine
from fsa.notation.constraints import Constraint, Tier
from fsa.segments.classes import natural_classes
from fsa.segments.inventory import Inventory
from fsa.segments.ipa import SYLLABLE_MARK
from maxent.mappings.preferences import oddity
from maxent.mappings.training import Observations

_RARE = 0.01  # of the changes: a feature that is changed less often is left to the search
_MOST_TIERS = 5
_ALIGNING_WEIGHTS = 30, 30, 12, 2.0  # of a deletion, an insertion, a change, and each feature in it
_ATTESTED = 0.05  # a smaller expected count comes only from unlikely alignments
_COVERAGE = 0.95  # the share of the alternations that a tier must hold


def attested_edits(data: Observations, silent: Array) -> Array:
    """(labels, edits) How often the pairs make each edit at each symbol, if plainly aligned."""
    edits = data.forms.edits
    texts = "Max", "Dep", "Ident", f"Ident[{','.join(edits.symbols.features)}]"
    machine = EditMachine.compile(edits, list(map(Constraint, texts)), (), silent)
    contexts = machine.contexts(data.inputs).take(data.owners)
    pairs = Alignments(machine, contexts, data.outputs)
    _, tally, _ = pairs.expected(
        np.array(_ALIGNING_WEIGHTS), data.frequencies, contexts.inputs.labels
    )
    return np.pad(tally, ((0, len(silent) - len(tally)), (0, 0)))


def changed_pairs(tally: Array, edits: Edits) -> Array:
    """(labels, labels) How often each segment becomes each other one."""
    changes = np.zeros((len(tally),) * 2)
    changes[:, edits.outputs[edits.kinds == KEEP]] = tally[:, edits.kinds == KEEP]
    np.fill_diagonal(changes, 0)
    return np.where(changes > _ATTESTED, changes, 0)


def changing_features(changes: Array, symbols: Inventory) -> list[str]:
    """The features that are changed more than rarely."""
    counts = np.tensordot(changes, symbols.values[:, None] != symbols.values)  # (features,)
    return list(compress(symbols.features, counts > _RARE * changes.sum()))


def general_faithfulness(changes: Array, symbols: Inventory) -> tuple[list[str], list[str]]:
    """Ident for a few features, by greedy set cover of the changes; and general faithfulness."""
    differs = symbols.values[:, None] != symbols.values  # (labels, labels, features)
    least, uncovered, chosen = _RARE * changes.sum(), changes.copy(), []
    # Of features that go together, the one that most plainly flips between + and - names them.
    tiebreaks = np.tensordot(changes, symbols.values[:, None] * symbols.values < 0) * 1e-6
    # But a familiar feature comes before that.
    tiebreaks -= np.array(list(map(oddity, symbols.features))) * changes.sum() * 1e-4
    while (covered := np.tensordot(uncovered, differs)).max() > least:
        chosen.append(int((covered + tiebreaks).argmax()))
        uncovered[differs[:, :, chosen[-1]]] = 0
    changing = changing_features(changes, symbols)
    only_some_change = chosen and len(changing) < len(symbols.features)
    others = f"Ident[^{','.join(changing)}]" if only_some_change else "Ident"
    idents = [f"Ident[{symbols.features[place]}]" for place in chosen]
    # With k → t͡ʃ, Ident[coronal] would leave t → t͡ʃ free, to be patched by odd constraints.
    # A single feature that is left free is for the search to find.
    unguarded = np.isin(symbols.features, changing) & ~np.isin(np.arange(len(tiebreaks)), chosen)
    free = differs.any(axis=2) & ~differs[:, :, ~unguarded].any(axis=2)  # (labels, labels)
    if only_some_change and unguarded.sum() > 1 and free[1:, 1:].any():
        idents = ["Ident"]
    return idents, [others, "Max", "Dep"]


def tiers(changes: Array, edits: Edits) -> list[Tier]:
    """The vowels, and the smallest simple classes that hold the segments that alternate."""
    symbols = edits.symbols
    vowels, involved = vowel_tier(symbols), changes.sum(axis=0) + changes.sum(axis=1)
    classes = natural_classes(symbols, ~edits.marks, most=2_000)
    names = [vowels.name] if vowels else []
    is_vowel = vowels.members(symbols) if vowels else np.zeros(len(involved), bool)
    for group in involved * ~is_vowel, involved * is_vowel:
        holds = (classes.members @ group >= _COVERAGE * group.sum()) & (group.sum() > 0.5)
        holds[:3] = False  # these have every segment, or none
        for features, most in (1, 2), (2, 1):  # two classes of one feature, and one of two
            fitting = np.flatnonzero(holds & (classes.sizes == features))
            smallest = fitting[np.argsort(classes.members[fitting].sum(axis=1), kind="stable")]
            names += [classes.names[index] for index in smallest[:most]]
    distinct = {Tier(name, name).members(symbols).tobytes(): name for name in reversed(names)}
    kept = [name for name in dict.fromkeys(names) if name in distinct.values()]
    return [Tier(name, name) for name in kept[:_MOST_TIERS]]


def vowel_tier(symbols: Inventory) -> Tier | None:
    """The tier of vowels, if the features say which those are."""
    try:
        name = f"[+{symbols.syllabic}]"
    except InputError:
        consonantal = symbols.find_feature("consonantal", "cons")
        if consonantal is None:
            return None
        name = f"[-{consonantal}]"
    return Tier(name, name)


def places(tiers: list[Tier], marks: list[str]) -> list[Constraint]:
    """The environments of positional faithfulness that no pair of neighbours can state."""
    found = [Constraint(edge, tier) for tier in tiers for edge in ("# _", "_ #")]
    if joints := ",".join(mark for mark in marks if mark != SYLLABLE_MARK):
        inside, joint = f"{{^{joints}}}*", f"{{{joints}}}"
        # The first morpheme, all but the last, all but the first, and the last.
        texts = f"# {inside} _", f"_ []* {joint}", f"{joint} []* _", f"_ {inside} #"
        found += map(Constraint, texts)
    return found
