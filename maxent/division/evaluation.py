"""How well a divider agrees with marked words or with speakers' judgments."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from fsa.arrays import Array
from fsa.division.candidates import Divisions
from fsa.division.divider import Divider
from fsa.errors import InputError, notify, plural, quote
from fsa.models.base import BaseModel
from fsa.tables import Columns, frame
from fsa.words.lexicon import Lexicon
from fsa.words.rows import prepared, report
from maxent.correlation import pearson
from maxent.division.evidence import Divided
from maxent.division.judgments import Judgments
from maxent.division.marks import Marks

if TYPE_CHECKING:
    from pandas import DataFrame


def evaluate_divisions(
    words: Divided, model: BaseModel, errors: int = 10
) -> tuple[dict[str, float], DataFrame]:
    """Compare a model's likeliest divisions with the marked ones.

    Only junctions that are marked count. Where a word is marked in several ways, each is right;
    of speakers' responses, the commonest is.

    Args:
        words: Words with `.` between their syllables, or the result of `read_judgments`.
        model: A divider, or any model of words.
        errors: How many kinds of error to list.

    Returns:
        The numbers of `words` and `breaks` that were compared, `word_accuracy` (every break
        right), `break_accuracy` and the `mean_probability` that the model gives its own divisions,
        with `r_all` and `r_vcv` for judgments; and the commonest errors, with `marked`,
        `predicted`, `count` and an `example`.

    Example:
        >>> marked = ["HH OW1 . L IY0", "AH0 L . AA1 R M"]
        >>> figures, errors = maxent.evaluate_divisions(marked, maxent.load_model("divisions"))
        >>> figures["word_accuracy"], errors.values.tolist()
        (0.5, [['V L . V', 'V . L V', 1, 'AH0 L . AA1 R M']])
    """
    divider, judged = Divider.of(model), isinstance(words, Judgments)
    given = words.marked if isinstance(words, Judgments) else Lexicon.of(words)
    divider = divider.overruled_by(given)
    given = prepared(given.with_variants(divider.inventory.segments), divider.reader)
    read = divider.read(given)
    report(given, read.problems)
    marks = Marks(given, read.segments, read.breaks, judged)
    if not judged:
        marks = marks.as_typed(given.words, divider.encoding)
    firsts, every, counts = marks.counted(divider.candidates)

    kept = np.flatnonzero(np.bincount(every.junctions, counts) > 0)
    if not len(kept):
        cause = "no word has a syllable mark to compare with; write them as in pas.ta"
        raise InputError(cause, given.source)
    if len(unmarked := firsts[np.setdiff1d(every.owners, every.owners[every.rows(kept)])]):
        some, example = plural(len(unmarked), "word"), quote(given.words[unmarked[0]])
        notify(
            f"{some} with no . for a break, such as {example}, "
            f"cannot be compared ({given.places(unmarked.tolist(), 5)})"
        )
    divisions, counts = every.take(kept), counts[every.rows(kept)]
    probabilities = np.nan_to_num(divider.probabilities(divisions))
    predicted, marked = divisions.likeliest(probabilities), divisions.likeliest(counts)
    right = counts[predicted] == counts[marked]  # (junctions,)
    owners = np.unique(divisions.owners[predicted], return_inverse=True)[1]
    chances = np.ones(owners.max() + 1)
    np.multiply.at(chances, owners, probabilities[predicted])
    figures = {
        "words": len(chances),
        "breaks": len(right),
        "word_accuracy": float((np.bincount(owners, ~right) == 0).mean()),
        "break_accuracy": float(right.mean()),
        "mean_probability": float(chances.mean()),
    }
    if judged:
        agreed = agreement(divisions, counts, probabilities)
        figures |= {name: agreed[name] for name in ("r_all", "r_vcv")}
    examples = [given.words[index] for index in firsts[divisions.owners[marked[~right]]]]
    if judged:  # a word's first row need not be its commonest response
        examples = divisions.spell(divider.inventory, marked[~right])
    wanted, got = (_patterns(divisions, rows[~right], divider) for rows in (marked, predicted))
    return figures, frame(_commonest(wanted, got, examples, errors))


def agreement(divisions: Divisions, counts: Array, probabilities: Array) -> dict[str, float]:
    """How predictions match responses.

    Returns:
        `r_all`, Pearson's r with the shares of responses over all candidates; `r_vcv`, the same
        over the first candidates of single consonants; and `accuracy`, how often the likeliest
        candidate is one that most speakers chose.
    """
    starts = divisions.starts
    totals = np.add.reduceat(counts, starts)[divisions.junctions]  # (candidates,)
    shares, judged = counts / np.where(totals > 0, totals, np.nan), totals > 0
    single = starts[(divisions.rights - divisions.lefts == 2) & judged[starts]]
    found = counts[divisions.likeliest(probabilities)] == np.maximum.reduceat(counts, starts)

    def r(rows: Array) -> float:
        return float(pearson(probabilities[rows], shares[rows])) if len(rows) > 1 else np.nan

    return {
        "r_all": r(np.flatnonzero(judged)),
        "r_vcv": r(single),
        "accuracy": float(found[judged[starts]].mean()),
    }


def _patterns(divisions: Divisions, rows: Array, divider: Divider) -> list[str]:
    """Each candidate as in `V s . t V`. Adjacent vowels are named."""
    names, labels, patterns = ("", *divider.inventory.segments), divisions.batch.labels, []
    for row in rows.tolist():
        left, right = (
            ends[divisions.junctions[row]] for ends in (divisions.lefts, divisions.rights)
        )
        segments = [names[label] for label in labels[left : right + 1]]
        if len(segments) > 2:
            segments[0] = segments[-1] = "V"
        if not divisions.joined[row]:
            segments.insert(divisions.places[row] - left, ".")
        patterns.append(" ".join(segments))
    return patterns


def _commonest(marked: list[str], predicted: list[str], examples: list[str], most: int) -> Columns:
    kinds = defaultdict(list)
    for *kind, example in zip(marked, predicted, examples, strict=True):
        kinds[tuple(kind)].append(example)
    listed = sorted(kinds, key=lambda kind: -len(kinds[kind]))[: max(most, 0)]
    return {
        "marked": [kind[0] for kind in listed],
        "predicted": [kind[1] for kind in listed],
        "count": [len(kinds[kind]) for kind in listed],
        "example": [kinds[kind][0] for kind in listed],
    }
