"""The recipe for the default English model of acceptability."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from fsa.files import shipped
from fsa.formats.alphabets import from_ipa_for
from fsa.formats.features import read_features
from fsa.formats.grammars import read_constraints, read_projections
from fsa.formats.wordlists import read_lexicon
from fsa.machines.counted import small_products
from fsa.models.grammar import Grammar
from fsa.models.norms import Norms
from fsa.notation.encoding import Encoding
from fsa.threads import one_thread
from fsa.words.lexicon import Lexicon
from fsa.words.reader import WordReader
from maxent.downloads import BLICK, public_file
from maxent.english.gaps import gap_constraints
from maxent.english.units import with_units
from maxent.induction.learner import Progress, learn
from maxent.phonotactics.grammar import measured
from maxent.phonotactics.training import Training, Words

CONSTRAINTS = 130
LEGAL_ONSET_WORDS = 5
SIGMA = 10.0
GAP_WEIGHT = 20.0  # the best real words score about -7, and 99% of them score under 10


@one_thread()
def learn_english(words: Words | None = None, progress: Progress | None = None) -> Grammar:
    """Fit the default English model, a grammar over stress and syllable positions.

    The learner extends the constraints in `data/english/start.tsv`. Each attested initial
    onset, and each main-stressed initial body and final rime, then gets a weight too, which may
    be negative. The systematic gaps are banned. Last, the mean cost of a syllable moves out of
    `penalty` and into `logprob`.

    Args:
        words: ARPAbet with stress digits; by default the BLICK lexicon.
        progress: Called with the grammar's size and its newest constraint as it grows.

    Returns:
        The grammar that `load_model("english")` holds ready-made.

    Example:
        >>> maxent.learn_english().save("english.fsa")  # doctest: +SKIP
    """
    lexicon = read_lexicon(public_file(BLICK)) if words is None else Lexicon.of(words)
    inventory = read_features("arpabet-stress")
    encoding = Encoding.of(inventory).with_maximal_onset(lexicon, LEGAL_ONSET_WORDS)
    batch = encoding.segments(lexicon)
    syllables = batch.count(inventory.vowels[batch.labels])
    # Short and common words count most, as they are what a nonce word is compared with.
    shares = lexicon.weights("type" if lexicon.frequencies is None else "log")
    shares = shares / np.maximum(syllables, 1) ** 2
    lexicon = replace(lexicon, frequencies=shares / shares.mean())

    learned = learn(
        lexicon,
        encoding,
        tiers=read_projections(shipped("english/projections.tsv"), encoding),
        start=read_constraints(shipped("english/start.tsv"), encoding),
        max_constraints=CONSTRAINTS,
        selection="gain",
        sigma=SIGMA,
        weighting="token",
        progress=progress,
    )
    if learned.info["interrupted"]:
        raise KeyboardInterrupt
    training = Training.of(lexicon, encoding, "token")
    named = tuple(replace(c, family=c.family or "learned") for c in learned.constraints)
    grammar = _with_gaps(with_units(replace(learned, constraints=named), training), training)
    penalties = grammar.penalties(training.batch)
    # The least-squares slope of the penalty on the number of syllables.
    cost = float(np.cov(penalties, syllables)[0, 1] / (syllables.var(ddof=1) or 1))
    is_vowel = np.array(grammar.labels) == "*[+syllabic]"
    used = set(" ".join(lexicon.words).split())
    full = [name[:-1] for name in inventory.segments if name[-1] == "0" and name not in used]
    reader = WordReader(inventory, "open", from_ipa=from_ipa_for(inventory), full_vowels=full)
    return replace(
        grammar,
        encoding=replace(encoding, reader=reader),
        weights=grammar.weights - cost * is_vowel,
        syllable_cost=cost,
        norms=Norms.of(penalties - cost * syllables, batch.lengths),
    )


def _with_gaps(grammar: Grammar, training: Training) -> Grammar:
    """The grammar with a ban on each systematic gap, and on words without just one main stress.

    Every weight is held: beside the bans, those that grade impossible clusters would fall to 0.
    """
    gaps = gap_constraints(training.lexicon, read_lexicon("cmudict"), training.encoding)
    constraints = (*grammar.constraints, *gaps)
    is_ban = [constraint.family in ("gap", "stress") for constraint in constraints]
    weights = np.where(is_ban, GAP_WEIGHT, np.pad(grammar.weights, (0, len(gaps))))
    bans = Grammar.compile(training.encoding, gaps).parts if gaps else ()
    joined = [*grammar.parts, *(part.shifted(grammar.parameters) for part in bans)]
    parts = tuple(small_products(joined))  # each part is one more walk for every word
    return measured(
        replace(grammar, constraints=constraints, weights=weights, parts=parts), training
    )
