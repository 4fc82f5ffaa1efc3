"""The recipe: which parts the model has, how each is fitted, and how much each counts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, notify
from fsa.formats.inventories import with_encoding
from fsa.margins import Margin
from fsa.models.norms import Norms
from fsa.models.wordlikeness import FOUND_TIER, Part, Wordlikeness
from fsa.notation.similarity import symbol_similarity
from fsa.segments.inventory import SYLLABIC_FEATURES, Inventory
from fsa.threads import one_thread
from fsa.words.batch import Batch
from fsa.words.lexicon import Weighting
from maxent.fitting.similarity import Sharing
from maxent.phonotactics.training import Features, Training, Words
from maxent.wordlikeness import budget
from maxent.wordlikeness.bans import with_bans
from maxent.wordlikeness.ending import ending_part
from maxent.wordlikeness.found_tiers import found_part, found_views
from maxent.wordlikeness.length import normalized, syllable_cost, syllable_counter
from maxent.wordlikeness.parts import NgramTable
from maxent.wordlikeness.sonority import sonority_violations
from maxent.wordlikeness.views import views

ORDERS = {"segments": 3, "pairs": 2, "vowels": 2, "prosody": 3, "consonants": 2}
WEIGHTS = {
    "segments": 0.8,
    "pairs": 0.2,
    "vowels": 0.5,
    "prosody": 1.0,
    "consonants": 0.25,
    "ending": 1.0,
}
WITH_VOWELS = Margin(0.1, 0.2)
"""The share of a list that has a vowel. Onsets have none, and even an abjad's words have some."""


@dataclass(frozen=True)
class Recipe:
    """The settings, which are the same for every language. `benchmarks.wordlikeness` chose them.

    Attributes:
        sharing: How far similar segments share their evidence.
        sonority: The prior's weight for each step by which a cluster's sonority falls short.
        brevity: A word counts as 1 / vowels to this power, as nonce words are mostly short.
        vowel_brevity: The same for `vowels`, whose evidence of harmony is in longer words.
        weights: How much each part counts.
        found: How much each tier counts that is found in the lexicon. With 0 none is sought.
        forgiven: The share of a syllable's mean cost that is taken off the penalty.
        bans: Whether to ban what the lexicon lacks; see `with_bans`.
        graded: The share of the differences among banned sequences that is kept.
        mean_length: The segments in a sampled word, on average. By default as in the lexicon.
    """

    sharing: Sharing = field(default_factory=Sharing)
    sonority: float = 2.0
    brevity: float = 3.0
    vowel_brevity: float = 2.0
    weights: Mapping[str, float] = field(default_factory=WEIGHTS.copy)
    found: float = 2.0
    forgiven: float = 0.75
    bans: bool = False
    graded: float = 0.25
    mean_length: float | None = None

    def weight(self, part: str) -> float:
        """How much the part of this name counts."""
        return self.found if part.startswith(FOUND_TIER) else self.weights[part]


@one_thread()
def fit_wordlikeness(
    words: Words, features: Features = None, *, weighting: Weighting = "auto", bans: bool = False
) -> Wordlikeness:
    """The recommended model of how people rate nonce words, for any language.

    Args:
        words: A lexicon of whole words, or a list of onsets with their counts.
        features: The feature table, or its file. By default one is chosen to suit the words.
        weighting: How much a word counts, given its frequency. With `auto` a whole word counts
            once, and an onset as ln(1 + its count).
        bans: Also ban the list's systematic gaps, so that even a short word with one scores
            worse than 99% of the real words. Ratings are then predicted a little less well.

    Returns:
        The model. `score(words, violations=True)` and `explain(words)` show its parts at work.

    Example:
        >>> model = maxent.fit_wordlikeness(["p l a", "k l i", "t a", "p a t a", "k i n"])
        >>> scores = model.score(["k l a", "k n a", "l k a"])
        >>> scores.sort_values("penalty").word.tolist()
        ['k l a', 'k n a', 'l k a']
    """
    return fit_recipe(wordlikeness_training(words, features, weighting), Recipe(bans=bans))


def fit_recipe(training: Training, recipe: Recipe, attested: Batch | None = None) -> Wordlikeness:
    """The whole model, with its parts weighed, its norms and its normaliser.

    Args:
        training: See `wordlikeness_training`.
        recipe: The settings.
        attested: The words, as symbols, that show what is no gap. By default the training words.
    """
    encoding, batch = training.encoding, training.batch
    if recipe.bans and not encoding.positions:
        problem = "`bans` needs whole words, and these have no vowels"
        raise InputError(problem, training.lexicon.source)
    fitted, converged = fit_parts(training, recipe)
    parts = [part.scaled(recipe.weight(part.name)) for part in fitted]
    if encoding.positions:
        counter = syllable_counter(encoding.symbols.vowels)
        penalties = np.sum([part.machine.score(batch) for part in parts], axis=0)
        cost = syllable_cost(penalties, counter.machine.score(batch))
        parts.append(counter.scaled(-recipe.forgiven * cost))
    counts = np.bincount(encoding.written(batch).labels, minlength=len(encoding.inventory) + 1)
    info = training.summary() | {"converged": converged}
    model = Wordlikeness(encoding, tuple(parts), counts, info=info)
    if recipe.bans:
        model, machine = with_bans(model, training, recipe.graded, attested)
    else:
        machine = model.machine
    norms = Norms.of(model.penalties(batch), batch.lengths)
    mean = recipe.mean_length or float(batch.lengths.mean())
    return normalized(replace(model, norms=norms), machine, mean)


def wordlikeness_training(words: Words, features: Features, weighting: Weighting) -> Training:
    """The words, parsed by maximal onset if they have vowels. Without, they are onsets."""
    lexicon, encoding = with_encoding(words, features, needed=False)
    inventory = encoding.inventory
    if not inventory.features:
        notify("the segments have no features, so none learns from another; give `features`")
    elif not inventory.find_feature(*SYLLABIC_FEATURES):
        notify("the table has no feature `syllabic`, so the words are taken to have no vowels")
    batch = encoding.segments(lexicon)
    with_vowels = (batch.count(_nuclei(inventory)[batch.labels] > 0) > 0).sum()
    if (are_words := WITH_VOWELS.says(with_vowels, len(lexicon))) is None:
        raise InputError(
            f"only {with_vowels:,} of the {len(lexicon):,} words have a vowel; remove those if the "
            'rest are onsets, or else name the other vowels, as in `read="r=r̩"`',
            lexicon.source,
        )
    if are_words:
        encoding = encoding.with_maximal_onset(lexicon, words_to_an_onset(len(lexicon)))
    if weighting == "auto":
        is_list_of_onsets = inventory.features and not encoding.positions
        weighting = "log" if is_list_of_onsets and lexicon.frequencies is not None else "type"
    return Training.of(lexicon, encoding, weighting).sorted()


def words_to_an_onset(size: int) -> int:
    """How many of a lexicon's words must begin with a legal onset: more than one in 5,000."""
    return 1 + size // 5_000


def fit_parts(training: Training, recipe: Recipe) -> tuple[list[Part], bool]:
    """Each part with a weight of 1, and whether all their fits converged."""
    encoding, batch = training.encoding, training.batch
    alike = symbol_similarity(encoding)
    found = found_views(training, alike) if recipe.found else {}
    arcs = budget.ARCS_BESIDE_BANS if recipe.bans else budget.ARCS
    seen = budget.with_memories(views(encoding, alike) | found, encoding, batch, arcs)
    bias = recipe.sonority * sonority_violations(encoding)
    parts, converged = [], True
    for name, view in seen.items():
        if name in found:
            part, is_fitted = found_part(name, view, training, recipe.sharing)
            parts.append(part)
            converged &= is_fitted
            continue
        brevity = recipe.vowel_brevity if name == "vowels" else recipe.brevity
        counts = view.counts(batch, _favouring_short(training, brevity), ORDERS[name])
        # Sonority bears only on neighbours.
        own_bias = bias if name in ("segments", "pairs") else np.zeros_like(bias)
        table = NgramTable.fit(view, counts, recipe.sharing, own_bias)
        pairs = None
        if name == "segments":
            pairs = budget.segment_pairs(counts, seen, encoding, arcs)
        elif name == "prosody":
            pairs = budget.prosody_pairs(counts)
        parts.append(table.part(name, pairs))
        converged &= table.converged
    if "consonants" in seen:
        parts.append(ending_part(seen["consonants"], training))
    return parts, converged


def _favouring_short(training: Training, brevity: float) -> Array:
    """(words,) How much each counts, with its weight divided by its syllables to this power."""
    if not training.encoding.positions:
        return training.weights
    batch = training.batch
    syllables = batch.count(training.encoding.symbols.vowels[batch.labels])
    shares = np.maximum(syllables, 1.0) ** -brevity
    # Unequal weights are less evidence than equal ones. This is Kish's (1965) effective size.
    return training.weights * shares * shares.sum() / (shares @ shares)


def _nuclei(inventory: Inventory) -> Array:
    """The class of vowels, which is empty if the table has none or does not say."""
    name = inventory.find_feature(*SYLLABIC_FEATURES)
    return inventory.feature(name) > 0 if name else np.zeros(len(inventory) + 1, bool)
