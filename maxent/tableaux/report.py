"""A whole analysis of tableaux: the fit, its tests and its predictions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import fsa
from fsa.errors import InputError
from fsa.files import PathLike
from fsa.formats.mappings import has_faithfulness
from fsa.formats.tables import from_records, records
from fsa.sheets.sheet import Sheet, open_sheet
from fsa.tables import frame
from maxent.fitting.prior import Prior
from maxent.tableaux import resampling
from maxent.tableaux.bias import Spread, read_bias
from maxent.tableaux.comparison import compare_fits
from maxent.tableaux.counted import Candidates, counted_tableaux, tableaux_for
from maxent.tableaux.files import TableauData, read_alike
from maxent.tableaux.fit import TableauFit
from maxent.tableaux.fitting import NOISE, fit_tableaux
from maxent.tableaux.mixed.fit import MixedFit
from maxent.tableaux.scales import as_list, column_of
from maxent.tableaux.tableaux import Tableaux

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class TableauReport:
    """A fit, and the tables of the tests that were asked for. `fits` has each framework's."""

    fit: TableauFit
    tests: dict[str, DataFrame]
    new: Tableaux | None
    temperature: float
    fits: Sequence[TableauFit] = ()

    @cached_property
    def predictions(self) -> DataFrame:
        """Observed beside predicted: for the `new` tableaux, or else for those that were fitted."""
        return self.fit.predict(self.new, self.temperature)

    def plot(self, column: str | None = None) -> Any:
        """Observed against predicted: a panel for each framework, and a colour for each group."""
        table = self.predictions
        panels = {
            f.framework: f.predict(self.new, self.temperature)["predicted"] for f in self.fits
        }
        labels = (self.new or self.fit.tableaux).labels
        groups = labels.get(self.fit.tableaux.label_name(column_of(column))) if column else None
        predicted = panels if len(panels) > 1 else table["predicted"]
        return fsa.plot_observed(predicted, table["observed"], groups)

    def tables(self, predictions: bool = True) -> dict[str, DataFrame]:
        """The tests, and the predictions if they are wanted."""
        return self.tests | ({"predictions": self.predictions} if predictions else {})

    def summary(self, predictions: bool = True) -> dict[str, Any]:
        """Everything, as plain lists and dictionaries."""
        tables = self.tables(predictions).items()
        others = {fit.framework: fit.summary() for fit in self.fits[1:]}
        summary = self.fit.summary() | ({"other_frameworks": others} if others else {})
        return summary | {name: records(dict(table)) for name, table in tables}

    def sheets(self, predictions: bool = True) -> dict[str, DataFrame]:
        """Everything, as the tables of a workbook."""
        summary = self.fit.summary()
        figures = {name: [v] for name, v in summary.items() if not isinstance(v, dict | list)}
        sheets = {"weights": self.fit.show(), "fit": frame(figures), **self.tables(predictions)}
        if summary["cautions"]:
            sheets["cautions"] = frame({"caution": summary["cautions"]})
        return sheets


def analyze_tableaux(
    data: TableauData,
    prior: Prior | None = None,
    *,
    keep_columns: Sequence[str] = (),
    ignore_columns: Sequence[str] = (),
    frequencies: TableauData | None = None,
    by: Iterable[str] = (),
    scale: Iterable[str] = (),
    random: Iterable[str] = (),
    framework: str | Iterable[str] = "maxent",
    noise: float = NOISE,
    constraints: PathLike | None = None,
    features: PathLike | None = None,
    projections: PathLike | None = None,
    never: Iterable[str] = (),
    candidates: Candidates = "auto",
    reading: Mapping[str, Any] | None = None,
    bias: PathLike | None = None,
    spread: Spread | None = None,
    drop: Iterable[str] = (),
    test_each: bool = False,
    bootstrap: int | None = None,
    cross_validate: Sequence[float] | None = None,
    folds: int = 5,
    unit: str = "auto",
    seed: int = 0,
    predict: TableauData | None = None,
    temperature: float = 1.0,
) -> TableauReport:
    """Read tableaux, fit them and test the fit, as `phonofsa fit tableaux` does.

    Args:
        data: Whatever `read_tableaux` takes.
        prior: As for `fit_tableaux`.
        keep_columns: As for `read_tableaux`.
        ignore_columns: Likewise.
        frequencies: Likewise.
        by: Likewise.
        scale: As for `fit_tableaux`.
        random: Likewise.
        framework: One or several. The first is reported, and all are compared with MaxEnt.
        noise: As for `fit_tableaux`.
        constraints: A file of constraints, whose violations are counted. With faithfulness or
            standard names among them, that is as in `counted_tableaux`, and pairs will do.
        features: Their feature table.
        projections: The definitions of their tiers.
        never: As for `counted_tableaux`.
        candidates: Likewise.
        reading: Likewise.
        bias: A file of priors for single constraints.
        spread: What its third column is, as for `read_bias`.
        drop: Test the grammar without all of these constraints.
        test_each: Test it without each constraint, scale and random column in turn.
        bootstrap: The number of resamples for intervals.
        cross_validate: Values of σ to compare.
        folds: The folds of that comparison.
        unit: What is resampled, as for the function `bootstrap`.
        seed: The random seed.
        predict: New tableaux to predict.
        temperature: Divides the penalties in predictions.

    Returns:
        The `fit`, its `tests` by name, and its `predictions`.

    Example:
        >>> rows = {"Input": "pat", "Output": ["pa", "pat"], "Frequency": [9, 1], "NoCoda": [0, 1]}
        >>> report = maxent.analyze_tableaux(rows, test_each=True)
        >>> report.tests["likelihood_ratio_tests"].p.round(3).tolist()
        [0.007]
    """
    if not 0 < temperature < float("inf"):
        raise InputError("the temperature must be above 0")
    scale, random = as_list(scale), as_list(random)
    covariates, groups = list(map(column_of, scale)), [*as_list(by), *map(column_of, random)]
    if unit not in resampling.UNITS:
        groups.append(unit)
    columns = {"keep_columns": keep_columns, "ignore_columns": ignore_columns, "by": groups}
    labels = {"covariates": covariates, "frequencies": frequencies}
    counting: dict[str, Any] = {"never": list(never), "candidates": candidates, "reading": reading}
    # Patterns alone are counted as a phonotactic grammar's, which takes any symbols.
    is_told = counting["never"] or candidates != "auto" or any((reading or {}).values())
    sheet = None if constraints is None else open_sheet(constraints)  # once, as it may be a pipe
    patterns = None if sheet is None or is_told or has_faithfulness(sheet) else sheet
    if patterns is None:
        counting |= {"features": features, "projections": projections}
    grammar = sheet if patterns is None else None
    tableaux = tableaux_for("fit", data, grammar, {**columns, **labels}, **counting)
    new = None if predict is None else read_alike(predict, tableaux, ignore_columns, covariates)
    if patterns is not None:
        tableaux = _with_counted(tableaux, patterns, features, projections)
        new = new and _with_counted(new, patterns, features, projections)
    elif new is not None and grammar is not None:
        new = counted_tableaux(new, grammar, purpose="fit", **counting)
    prior = prior if bias is None else read_bias(bias, tableaux, spread, prior)
    fit, *others = fits = [
        fit_tableaux(tableaux, prior, scale=scale, random=random, framework=name, noise=noise)
        for name in dict.fromkeys([*as_list(framework), "maxent"])
    ]

    tests = {"comparison": compare_fits(fits)} if others else {}
    tests |= tests_of(fit, drop, test_each, bootstrap, cross_validate, folds, unit, seed)
    return TableauReport(fit, tests, new, temperature, fits)


def tests_of(
    fit: TableauFit,
    drop: Iterable[str],
    test_each: bool,
    bootstrap: int | None,
    cross_validate: Sequence[float] | None,
    folds: int,
    unit: str,
    seed: int,
) -> dict[str, DataFrame]:
    """The tables of the tests that these arguments of `analyze_tableaux` ask for."""
    tests = {}
    ratios = [fit.likelihood_ratio(names)] if (names := as_list(drop)) else []
    if test_each:
        each = dict.fromkeys([*fit.weights, *(term.scale for term in fit.terms)])
        ratios += map(fit.likelihood_ratio, each)
    if isinstance(fit, MixedFit):
        tests["group_weights"] = fit.group_weights()
        if test_each:
            ratios += [fit.variation_test(effect.column) for effect in fit.effects]
    if ratios:
        tests["likelihood_ratio_tests"] = frame(from_records(ratios))
    if bootstrap is not None:
        tests["bootstrap"] = resampling.bootstrap(fit, bootstrap, seed, unit)
    if cross_validate is not None:
        tests["cross_validation"] = resampling.cross_validate(
            fit, cross_validate, folds, seed, unit
        )
    return tests


def _with_counted(
    tableaux: Tableaux, path: Sheet, features: PathLike | None, projections: PathLike | None
) -> Tableaux:
    """The tableaux with a column for each constraint in a file."""
    from fsa.formats.inventories import with_encoding

    given = None if features is None else fsa.read_features(features)
    inventory = with_encoding(tableaux.forms, given)[1].inventory
    tiers = [] if projections is None else fsa.read_projections(projections, inventory)
    return tableaux.with_computed(fsa.read_constraints(path, inventory, tiers), inventory)
