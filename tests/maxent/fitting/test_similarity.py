import numpy as np
import pytest
from scipy.optimize import minimize

import fsa
import maxent
from fsa.notation.encoding import Encoding
from fsa.notation.similarity import symbol_similarity
from helpers import TOY, WORDS, refuses, total_probability
from maxent.fitting.choices import ChoiceLikelihood
from maxent.fitting.lbfgs import LBFGS
from maxent.fitting.optimizer import optimize
from maxent.fitting.similarity import NgramPrior, Sharing, SimilarityPrior


def test_similarity_is_shared_classes_over_all_classes():
    table = fsa.Inventory.of({"p": "-voice -nasal", "b": "+voice -nasal", "m": "+voice +nasal"})
    # The classes are {p}, {b}, {m}, {p b} and {b m}.
    expected = [[1, 0, 0, 0], [0, 1, 1 / 4, 0], [0, 1 / 4, 1, 1 / 4], [0, 0, 1 / 4, 1]]
    assert symbol_similarity(Encoding.of(table)) == pytest.approx(np.array(expected))


def test_the_fit_is_that_with_the_whole_covariance_matrix():
    random = np.random.default_rng(0)
    covariances = Sharing().covariances([np.corrcoef(random.random((n, 9))) for n in (2, 3, 4)])
    cells = np.arange(4, 24)  # one context is left out
    counts, mu = random.poisson(3, 20).astype(float), random.random(20)
    likelihood = ChoiceLikelihood(np.eye(20), np.arange(0, 20, 4), counts)
    whole = np.kron(np.kron(*covariances[:2]), covariances[2])
    precision = np.linalg.inv(whole[np.ix_(cells, cells)])
    expected = minimize(
        lambda w: likelihood.evaluate(w)[0] + (w - mu) @ precision @ (w - mu) / 2, mu
    )
    prior = SimilarityPrior([NgramPrior.of(covariances, counts, cells)], mu)
    fit = optimize(likelihood, prior, method=LBFGS(prior.steps), tolerance=1e-10)
    assert fit.converged and fit.objective == pytest.approx(expected.fun)
    assert fit.weights == pytest.approx(expected.x, abs=1e-3)
    assert fit.log_likelihood == pytest.approx(-likelihood.evaluate(fit.weights)[0])


def test_an_ngram_learns_from_similar_segments():
    words = ["p l a", "b l a", "k l a", "m a", "n a", "ɡ a", "ŋ a", "p a"] * 5
    model = maxent.fit_ngram(words, smoothing="similarity")
    assert model.conditional("l", "ɡ") > 1.5 * model.conditional("l", "ŋ")


@pytest.mark.parametrize("order", [1, 2, 3])
def test_pdfas_with_the_prior_are_proper(order):
    options = {"estimator": "similarity", "segment_factor": True, "order": order}
    model = maxent.fit_pdfa(WORDS, TOY, factors=["high:2:[+syllabic]"], **options)
    assert model.info["converged"]
    assert total_probability(model) == pytest.approx(1)


def test_the_prior_cannot_be_left_out():
    with refuses("σ must be above 0"):
        maxent.fit_pdfa(WORDS, TOY, estimator="similarity", sigma=np.inf)
