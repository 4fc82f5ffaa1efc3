import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array
from threadpoolctl import threadpool_info, threadpool_limits

import fsa
from fsa.machines import sums
from fsa.machines.counted import arc_counts
from fsa.models.pdfa import factor_product
from fsa.threads import one_thread
from helpers import TOY, WORDS, finite_differences, refuses
from maxent.fitting import choices
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.factors import FactorLikelihood, as_choices
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import optimize
from maxent.fitting.prior import Prior
from maxent.fitting.strings import StringLikelihood
from maxent.phonotactics.training import Training


def problem(seed, tableaux=6, size=5, hidden=False, matrix=np.asarray):
    random = np.random.default_rng(seed)
    violations = random.poisson(0.7, (4 * tableaux, size)).astype(float)
    frequencies = random.poisson(2, 4 * tableaux).astype(float)
    overt = np.arange(0, 4 * tableaux, 2) if hidden else None
    return ChoiceLikelihood(matrix(violations), np.arange(0, 4 * tableaux, 4), frequencies, overt)


def check_derivatives(likelihood, weights, hessian_tolerance=1e-6):
    slopes = finite_differences(lambda w: likelihood.evaluate(w)[0], weights)
    curves = finite_differences(lambda w: likelihood.evaluate(w)[1], weights)
    assert likelihood.evaluate(weights)[1] == pytest.approx(slopes, abs=1e-6)
    if hessian_tolerance:
        scales = np.sqrt(np.outer(curves.diagonal(), curves.diagonal()).clip(0))
        assert (abs(likelihood.curvature() - curves) <= hessian_tolerance * scales + 1e-6).all()


@pytest.mark.parametrize("matrix", [np.asarray, csr_array])
@pytest.mark.parametrize("hidden", [False, True])
def test_choice_derivatives(matrix, hidden):
    check_derivatives(problem(0, hidden=hidden, matrix=matrix), np.linspace(-1, 2, 5))


@pytest.mark.parametrize(
    ("longest", "dense_states", "tolerance"), [(None, 700, 1e-6), (None, 0, 0.01), (5, 700, None)]
)
def test_string_derivatives(monkeypatch, longest, dense_states, tolerance):
    monkeypatch.setattr(sums, "_DENSE_STATES", dense_states)
    product = fsa.Grammar.compile(
        TOY, ["*[]", "*# m", "*[-syllabic] []? p", "*i a (tier=[+syllabic])"]
    ).product()
    likelihood = StringLikelihood(product, np.array([50.0, 1, 2, 1]), 10, longest)
    check_derivatives(likelihood, np.array([1.9, 1, 0.5, 0.3]), tolerance)


def test_a_rough_curvature_leads_to_the_same_weights():
    product = fsa.Grammar.compile(TOY, ["*[]", "*# m", "*[+nasal][-voice]", "*m p a"]).product()
    observed, start = np.array([500.0, 1, 0, 0]), np.array([2.0, 0, 0, 0])
    exact, rough = (
        optimize(StringLikelihood(product, observed, 100, None, cut), Prior(0, 3), start)
        for cut in (0, 0.3)
    )
    assert rough.converged
    assert rough.weights == pytest.approx(exact.weights, abs=1e-4)


@pytest.mark.parametrize("syllables", [False, True])
@pytest.mark.parametrize(
    "factors", [["voice:3", "nasal", "high:2:[+syllabic]"], ["segment", "voice,nasal:1"]]
)
def test_both_forms_of_the_pdfa_likelihood_agree(factors, syllables):
    training = Training.of(WORDS, TOY, "type", syllables)
    product, firsts = factor_product(training.encoding, list(map(fsa.Factor.of, factors)))
    observed = arc_counts(product.table, training.batch, training.weights)
    factored, listed = (
        form(product, observed, firsts[-1]) for form in (FactorLikelihood, as_choices)
    )
    weights = np.random.default_rng(0).normal(size=firsts[-1])
    check_derivatives(factored, weights)
    assert factored.evaluate(weights)[0] == pytest.approx(listed.evaluate(weights)[0])
    assert factored.evaluate(weights)[1] == pytest.approx(listed.evaluate(weights)[1])


def test_a_fit_uses_one_thread_and_gives_the_others_back():
    def threads():
        return min(pool["num_threads"] for pool in threadpool_info())

    class Watched(ChoiceLikelihood):
        def evaluate(self, weights):
            seen.add(threads())
            return super().evaluate(weights)

    seen = set()
    with threadpool_limits(2):
        optimize(Watched(np.eye(2), np.zeros(1, int), np.ones(2)), Prior())
        assert (seen, threads()) == ({1}, 2)
        first, second = one_thread(), one_thread()  # two fits that overlap
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == 2


@given(st.integers(0, 10_000), st.booleans(), st.sampled_from([0.3, 3, 223.6]))
def test_the_optimum_is_at_least_as_good_as_scipys(seed, negative, sigma):
    likelihood = problem(seed, tableaux=3, size=8)

    def objective(weights):
        value, gradient = likelihood.evaluate(weights)
        return value + ((weights - 0.5) ** 2).sum() / (2 * sigma**2), gradient + (
            weights - 0.5
        ) / sigma**2

    theirs = minimize(
        objective, np.zeros(8), jac=True, bounds=[(None if negative else 0, None)] * 8, tol=1e-14
    )
    fit = optimize(likelihood, Prior(0.5, sigma, negative))
    assert fit.converged
    assert negative or fit.weights.min() >= 0
    assert fit.objective == pytest.approx(objective(fit.weights)[0])
    assert fit.objective <= theirs.fun + 1e-9


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("tableaux", [3, 30])
def test_sparse_steps_reach_the_same_weights(monkeypatch, tableaux, negative):
    prior = Prior(0, 2, negative)
    expected = optimize(problem(1, tableaux, 40), prior).weights
    monkeypatch.setattr(choices, "DENSE_WEIGHTS", 0)
    assert optimize(problem(1, tableaux, 40, matrix=csr_array), prior).weights == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("first", [0, 3, 8])
@pytest.mark.parametrize("start", [None, np.arange(8.0) - 3])
def test_no_preconditioner_or_start_moves_the_optimum(first, start):
    random, likelihood = np.random.default_rng(first), problem(2, tableaux=3, size=8)
    mu, sigma = random.normal(size=8), random.uniform(0.5, 3, 8)
    theirs = minimize(
        lambda w: likelihood.evaluate(w)[0] + (((w - mu) / sigma) ** 2).sum() / 2, mu, tol=1e-9
    )
    method = LBFGS(random.uniform(0.2, 2, 8 - first), np.triu(random.uniform(0.5, 1, (first,) * 2)))
    fit = optimize(likelihood, Prior(mu, sigma, negative=True), start, method)
    assert fit.converged and fit.objective == pytest.approx(theirs.fun)
    assert fit.weights == pytest.approx(theirs.x, abs=1e-3)
    assert fit.log_likelihood == pytest.approx(-likelihood.evaluate(fit.weights)[0])


def test_lbfgs_refuses_a_bound_that_it_would_not_keep():
    with pytest.raises(ValueError, match="negative weights"):
        optimize(problem(0, size=8), Prior(negative=np.arange(8) > 0), method=LBFGS(np.ones(8)))


@pytest.mark.parametrize("method", [None, LBFGS(np.ones(8))])
def test_non_convergence_is_told_once(method):
    likelihood, prior = problem(0, size=8), Prior(negative=True)
    with pytest.warns(fsa.ConvergenceWarning, match="did not converge in 1 steps") as told:
        assert not optimize(likelihood, prior, method=method, iterations=1).converged
        assert not optimize(likelihood, prior, method=method, iterations=1, warn=False).converged
    assert len(told) == 1


def test_bad_priors():
    for mu, sigma in (0, 0), (0, -1), (np.nan, 1), (0, np.nan):
        with refuses("σ must be above 0"):
            Prior(mu, sigma)
    with refuses("one for each weight"):
        optimize(problem(0), Prior(0, np.ones(3)))
