"""How well models' scores track human ratings."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fsa.arrays import Array
from fsa.errors import InputError, listing, notify, plural
from fsa.files import PathLike
from fsa.formats.tables import from_records
from fsa.models.base import BaseModel
from fsa.models.model import Model
from fsa.pictures.plots import plot_observed
from fsa.spelling.speller import PREDICTED
from fsa.tables import Columns, frame
from fsa.words.lexicon import Lexicon
from fsa.words.rows import results
from maxent.correlation import (
    bootstrap_samples,
    interval,
    kendall,
    ordinal_codes,
    p_value,
    partial_pearson,
    partial_spearman,
    pearson,
    spearman,
)
from maxent.english.models import load_model
from maxent.evaluation.agreement import ceiling
from maxent.evaluation.controls import (
    covariate_table,
    tell_of_pooling,
    tell_of_scales,
    within_groups,
)
from maxent.evaluation.files import Ratings, as_rated, read_ratings, screened

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Models = Model | PathLike | list[Model] | Mapping[str, Model]
_DIFFERENCE = *(f"spearman_difference{end}" for end in ("", "_low", "_high")), "p_value"


def evaluate(
    ratings: Ratings | PathLike | DataFrame,
    models: Models = "english",
    resamples: int = 1000,
    seed: int = 0,
    skip_bad: bool = False,
    *,
    covariates: Sequence[str] = (),
) -> DataFrame:
    """Correlate models' scores with people's ratings.

    Args:
        ratings: A file, a DataFrame or a public set's name; or what `read_ratings` gives, which
            can be told the columns.
        models: A model, its file or name, a list of models, or a mapping from names to models.
        resamples: How many bootstrap samples of the words give the intervals.
        seed: Fixes those samples.
        skip_bad: Leave out the rows that cannot be used, and say how many there were.
        covariates: What to control for: columns of numbers or of yes and no; or `length` or
            `syllables`, which are counted in the first model's segments and vowels unless a
            column has that name.

    Returns:
        A row for each model and group, the first group being `all`. `pearson`, `spearman` and
        `kendall` correlate the ratings with -penalty, and each has a 95% interval.
        `pearson_at_fitted_temperature` is with exp(-penalty / T) for the T that suits these
        ratings best, so it is not a prediction. T is infinite if a straight line does best.

        Where most words have several responses, `ceiling` is the correlation that a perfect model
        could expect, given how the raters disagree. Where there are several models,
        `spearman_difference` is each one's ρ less the first's, with an interval and the two-sided
        `p_value` of a bootstrap in which both models meet the same samples of words.

        With covariates there are `partial_pearson` and `partial_spearman`. With several groups,
        `all` has `spearman_within_groups`, for which each word is ranked in its own group.

    Example:
        >>> import pandas
        >>> words = ["B L IH1 K", "B W IH1 K", "L B IH1 K"]
        >>> table = pandas.DataFrame({"word": words, "rating": [6, 4, 1]})
        >>> maxent.evaluate(table, "english", resamples=0).spearman.round(3).tolist()
        [1.0]
    """
    if resamples < 0:
        raise InputError("the number of resamples cannot be negative")
    covariates = [covariates] if isinstance(covariates, str) else covariates
    ratings, models = _loaded(ratings, models, skip_bad, covariates)
    reader = next(iter(models.values()))
    _tell_of_spellings(as_rated(ratings.words, reader))
    # A word that several groups rated is still one word, and counts once in `all`.
    pooled = ratings.pooled()
    groups = [("all", pooled, np.ones(len(pooled.words), bool))]
    groups += [
        (name, ratings, np.array(ratings.groups) == name)
        for name in dict.fromkeys(ratings.groups or ())
    ]
    controls = {rated: covariate_table(rated, covariates, reader) for rated in {pooled, ratings}}
    if is_pooled := len(groups) > 2:
        tell_of_scales(ratings)
    ceilings = {}
    if pooled.responses is not None and pooled.responses.are_repeated:
        ceilings = {
            place: ceiling(rated.responses.of_words(chosen), seed)
            for place, (_, rated, chosen) in enumerate(groups)
            if rated.responses is not None
        }
    scored = {
        name: dict(zip(ratings.words, -penalties(model, ratings.words), strict=True))
        for name, model in models.items()
    }
    first, rows = next(iter(scored.values())), []
    for name, by_word in scored.items():
        if impossible := int(np.isinf(list(by_word.values())).sum()):
            some = plural(impossible, "word")
            notify(f"{name} gives {some} no probability, so Pearson's r is undefined")
        for place, (group, rated, chosen) in enumerate(groups):
            scores, others = (
                np.array([found[word] for word in rated.words])[chosen]
                for found in (by_word, first)
            )
            means = rated.ratings[chosen]
            figures = _figures(scores, means, resamples, seed)
            if covariates:
                sides = scores, means, controls[rated][chosen]
                figures |= _estimates([partial_pearson, partial_spearman], sides, resamples, seed)
            if is_pooled:
                figures["spearman_within_groups"] = np.nan
            if is_pooled and place == 0:
                within = within_groups(np.array([by_word[word] for word in ratings.words]), ratings)
                figures["spearman_within_groups"] = within
                tell_of_pooling(name, figures["spearman"], within)
            if ceilings:
                figures["ceiling"] = ceilings[place]
            if by_word is not first:
                figures |= _difference(scores, others, means, resamples, seed)
            elif len(scored) > 1:
                figures |= dict.fromkeys(_DIFFERENCE, np.nan)
            rows.append({"model": name, "group": group, "n": len(means), **figures})
    return frame(from_records(rows))


def plot_ratings(
    ratings: Ratings | PathLike | DataFrame, models: Models = "english", skip_bad: bool = False
) -> Figure:
    """A scatter plot of the ratings against each model's penalties.

    Args:
        ratings: As for `evaluate`.
        models: As for `evaluate`.
        skip_bad: Leave out the rows that cannot be used.

    Returns:
        A figure with a panel for each model.

    Example:
        >>> import pandas
        >>> words = ["B L IH1 K", "B W IH1 K", "L B IH1 K"]
        >>> len(maxent.plot_ratings(pandas.DataFrame({"word": words, "rating": [6, 4, 1]})).axes)
        1
    """
    ratings, models = _loaded(ratings, models, skip_bad)
    panels = {name: penalties(model, ratings.words) for name, model in models.items()}
    return plot_observed(panels, ratings.ratings, ratings.groups, ("penalty", "mean rating"))


def rated_words(
    ratings: Ratings | PathLike | DataFrame, models: Models = "english", skip_bad: bool = False
) -> DataFrame:
    """The numbers that `evaluate` correlates, with a row for each word.

    Args:
        ratings: As for `evaluate`.
        models: As for `evaluate`.
        skip_bad: Leave out the rows that cannot be used.

    Returns:
        `word`, any `group`, the mean `rating`, and a `penalty` for each model. For spellings,
        `transcription` and `found` are as in `score`.

    Example:
        >>> import pandas
        >>> table = pandas.DataFrame({"word": ["florp", "bnick", "cat"], "rating": [5, 2, 7]})
        >>> maxent.rated_words(table).found.tolist()
        ['predicted', 'predicted', 'looked up']
    """
    ratings, models = _loaded(ratings, models, skip_bad)
    columns: Columns = {} if ratings.groups is None else {"group": ratings.groups}
    columns["rating"] = ratings.ratings
    for name, model in models.items():
        columns["penalty" if len(models) == 1 else f"penalty ({name})"] = penalties(
            model, ratings.words
        )
    words = as_rated(ratings.words, next(iter(models.values())))
    spelled = np.array(list(words.sources), np.intp), [words.words[row] for row in words.sources]
    return results(words, columns, {}, [spelled])


def _tell_of_spellings(words: Lexicon) -> None:
    if predicted := [row for row, source in words.sources.items() if source == PREDICTED]:
        some = listing(
            (f"{(words.typed or ())[row]} as {words.words[row]}" for row in predicted), 3
        )
        known = plural(len(words.sources) - len(predicted), "spelling is", "spellings are")
        notify(
            f"{known} looked up and {len(predicted):,} predicted ({some}); `predictions` lists them"
        )


def _loaded(
    ratings: Ratings | PathLike | DataFrame,
    models: Models,
    skip_bad: bool,
    covariates: Sequence[str] = (),
) -> tuple[Ratings, Mapping[str, Model]]:
    if isinstance(models, BaseModel):
        models = {type(models).__name__.lower(): models}
    elif isinstance(models, list):
        models = {f"model {number}": model for number, model in enumerate(models, 1)}
    elif not isinstance(models, Mapping):
        models = {str(models): load_model(models)}
    if any(hasattr(model, "derive") for model in models.values()):
        raise InputError("a mapping grammar is tested on pairs; use `evaluate_mappings`")
    if isinstance(ratings, Ratings):
        return screened(ratings, models.values(), skip_bad), models
    read = read_ratings(ratings, skip_bad=skip_bad, models=models.values(), covariates=covariates)
    return read, models


def penalties(model: Model, words: Lexicon) -> Array:
    """The words' penalties, whether or not they and the model agree about marking stress.

    Stress that the model lacks is dropped, and stress that the words lack is summed over.
    """
    if not isinstance(model, Model):
        raise InputError("a division model does not score words; give another")
    model = replace(model, encoding=model.encoding.with_optional_stress())
    # Rounding keeps equal scores tied, in whatever order their terms were added.
    return np.asarray(model.score(as_rated(words, model))["penalty"]).round(10)


def fitted_temperature(scores: Array, ratings: Array) -> tuple[float, float]:
    """The T at which exp(score / T) correlates best with the ratings, and that correlation."""
    finite = scores[np.isfinite(scores)]
    if len(finite) < 3 or not np.ptp(finite) or not np.ptp(ratings):
        return np.nan, np.nan
    # A grid search over ln T, narrowed around the best point each time.
    grid = np.log(finite.std()) + np.linspace(-5, 7, 49)
    highest = grid[-1]
    for _ in range(4):
        fits = pearson(np.exp((scores - finite.max()) / np.exp(grid)[:, None]), ratings)
        best = int(np.nanargmax(fits))
        if grid[best] == highest:  # the fit goes on rising, as the curve nears a straight line
            straight = len(finite) == len(scores)
            return np.inf, float(pearson(scores, ratings) if straight else fits[best])
        result = float(np.exp(grid[best])), float(fits[best])
        grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 21)
    return result


def _estimates(
    measures: Sequence[Callable[..., Any]], sides: Sequence[Array], resamples: int, seed: int
) -> dict[str, float]:
    """Each measure of the `sides`, which have a row for each word, with its interval."""
    figures: dict[str, float] = {}
    for measure in measures:
        draws = bootstrap_samples(len(sides[0]), resamples, seed)
        own = list(map(ordinal_codes, sides)) if measure in (spearman, kendall) else sides
        low, high = interval(np.concatenate([measure(*(s[d] for s in own)) for d in draws]))
        name, value = measure.__name__, float(measure(*sides))
        if np.isnan(value):
            low = high = np.nan
        figures |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return figures


def _figures(scores: Array, ratings: Array, resamples: int, seed: int) -> dict[str, float]:
    figures = _estimates([pearson, spearman, kendall], [scores, ratings], resamples, seed)
    temperature, fit = fitted_temperature(scores, ratings)
    return figures | {"fitted_temperature": temperature, "pearson_at_fitted_temperature": fit}


def _difference(
    scores: Array, others: Array, ratings: Array, resamples: int, seed: int
) -> dict[str, float]:
    """How much better some scores' ρ is than the others', by a paired bootstrap of the words."""

    def gain(words: Array) -> Array:
        return spearman(scores[words], ratings[words]) - spearman(others[words], ratings[words])

    gains = np.concatenate(list(map(gain, bootstrap_samples(len(scores), resamples, seed))))
    figures = float(gain(np.arange(len(scores)))), *interval(gains), p_value(gains)
    return dict(zip(_DIFFERENCE, figures, strict=True))
