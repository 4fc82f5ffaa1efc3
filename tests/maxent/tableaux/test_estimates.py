"""The statistics of a fit, against closed forms."""

import numpy as np
import pandas
import pytest
from scipy import stats

import fsa
import maxent
from maxent.fitting.optimizer import Fit
from maxent.tableaux.estimates import Estimates
from maxent.tableaux.identifiability import Contrasts

DESIGN = np.array([[1.0, 0, 2], [1, 1, 0], [0, 3, 1], [2, 1, 1]])


class LeastSquares:
    """A likelihood that knows nothing of tableaux."""

    def __init__(self, design):
        self.products = design.T @ design
        self.contrasts = Contrasts.of(self.products)

    def information(self, fit, prior):
        return self.products

    def unbounded(self, fit, prior, information):
        return np.zeros(len(fit.weights), bool)


def estimates(design, weights, prior):
    return Estimates(Fit(np.array(weights, float), 0, 0, True, 1), LeastSquares(design), prior)


@pytest.mark.parametrize(("freedom", "law"), [(np.inf, stats.norm()), (4, stats.t(4))])
def test_the_errors_and_intervals_are_those_of_ridge_regression(freedom, law):
    found = estimates(DESIGN, [1, -2, 3], maxent.Prior(sigma=2, negative=True))
    errors = np.linalg.inv(DESIGN.T @ DESIGN + np.eye(3) / 4).diagonal() ** 0.5
    assert found.rank == 3 and found.standard_errors == pytest.approx(errors)
    expected = np.array([[1], [-2], [3]]) + np.outer(errors, law.interval(0.9))
    assert found.intervals(0.9, freedom) == pytest.approx(expected)


def test_a_weight_at_its_bound_is_left_out_of_the_covariance():
    errors = estimates(DESIGN, [1, 3, 0], maxent.Prior(sigma=np.inf)).standard_errors
    free = DESIGN[:, :2]
    assert errors[:2] == pytest.approx(np.linalg.inv(free.T @ free).diagonal() ** 0.5)
    assert np.isnan(errors[2])


def test_a_repeated_column_is_undetermined():
    found = estimates(DESIGN[:, [0, 1, 1]], [1, 1, 1], maxent.Prior())
    assert found.rank == 2 and found.undetermined.tolist() == [False, True, True]
    assert np.isnan(found.standard_errors).tolist() == [False, True, True]


@pytest.mark.parametrize("listed", [True, False])
def test_a_refit_is_tested_on_its_own_frequencies(listed):
    table = fsa.Inventory.of({"t": "-voice", "d": "+voice"})
    rows = {"Input": "d", "Output": ["t", "d"], "Frequency": [30, 10]}
    if listed:
        fit = maxent.fit_tableaux(rows | {"*[+voice]": [0, 1], "Ident[voice]": [1, 0]})
    else:
        pairs = pandas.DataFrame(rows)
        fit = maxent.fit_mappings(pairs, ["*[+voice]", "Ident[voice]"], table, never=["Max", "Dep"])
    other = fit.refit(fit.tableaux.observing(np.array([9.0, 1])), fit.prior)
    test = other.likelihood_ratio("*[+voice]")
    assert test["log_likelihood"] == pytest.approx(10 * np.log(0.5))
    assert other.fit.weights == pytest.approx([np.log(9), 0], abs=1e-3)
