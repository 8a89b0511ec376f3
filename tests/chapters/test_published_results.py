"""The chapters' NumPy code, held to results that were obtained outside this project."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import root
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from statsmodels.datasets import longley, spector
from statsmodels.regression.linear_model import OLS

from derivations.chapters.fitting.design import standardise, with_ones
from derivations.chapters.fitting.loops import descend, iterate
from derivations.chapters.gaussian_likelihood import numeric as gaussian
from derivations.chapters.least_squares import numeric as least_squares
from derivations.chapters.logistic_regression import numeric as logistic
from derivations.chapters.newton import numeric as newton
from derivations.chapters.normal_equations import numeric as normal
from derivations.chapters.ridge import numeric as ridge
from derivations.chapters.softmax import numeric as softmax

# Certified by NIST, in its Statistical Reference Datasets.
LONGLEY_WEIGHTS = [
    -3482258.63459582,
    15.0618722713733,
    -0.0358191792925910,
    -2.02022980381683,
    -1.03322686717359,
    -0.0511041056535807,
    1829.15146461355,
]
LONGLEY_SQUARES = 836424.055505915
# The logit of Spector and Mazzeo's data, to the four decimals that textbooks print.
SPECTOR_WEIGHTS = [-13.0213, 2.8261, 0.0952, 2.3787]
SPECTOR_LOG_LIKELIHOOD = -12.8896


def design(dataset):
    data = dataset.load()
    return with_ones(data.exog.to_numpy()), data.endog.to_numpy()


def digits(found, certified):
    return -np.log10(np.max(np.abs(np.divide(found, certified) - 1)) + 1e-16)


def test_longley_to_ten_digits():
    X, y = design(longley)
    theta = normal.normal_solution(X, y)
    assert digits(theta, LONGLEY_WEIGHTS) >= 10
    assert digits(2 * normal.matrix_cost(X, y, theta), LONGLEY_SQUARES) >= 10


def test_longley_is_hard_enough_to_fail_the_explicit_inverse():
    X, y = design(longley)
    assert digits(np.linalg.inv(X.T @ X) @ X.T @ y, LONGLEY_WEIGHTS) < 9


@pytest.mark.parametrize("step", [newton.newton_step, newton.reweighted_least_squares])
def test_spector_mazzeo_by_newtons_method(step):
    X, y = design(spector)
    theta = iterate(partial(step, X, y), np.zeros(4), 10)[-1]
    assert theta.round(4).tolist() == SPECTOR_WEIGHTS
    assert round(-newton.logistic_loss(X, y, theta), 4) == SPECTOR_LOG_LIKELIHOOD
    assert round(logistic.bernoulli_log_likelihood(theta, X, y), 4) == SPECTOR_LOG_LIKELIHOOD


def test_spector_mazzeo_by_gradient_ascent():
    X, y = design(spector)
    scaled = with_ones(standardise(X[:, 1:]))
    theta = iterate(lambda t: logistic.logistic_ascent(t, scaled, y, 0.1), np.zeros(4), 500)[-1]
    in_original_units = normal.normal_solution(X, scaled @ theta)
    assert in_original_units.round(4).tolist() == SPECTOR_WEIGHTS


def test_least_squares_by_descent_and_in_one_variable():
    features, y = load_diabetes(return_X_y=True)
    X = with_ones(standardise(features))
    step = partial(least_squares.batch_update, xs=X, ys=y, eta=1e-3)
    theta = iterate(step, np.zeros(11), 6000)[-1]
    assert theta == pytest.approx(LinearRegression(fit_intercept=False).fit(X, y).coef_, abs=1e-6)

    line = LinearRegression().fit(features[:, 2:3], y)
    slope = least_squares.best_slope(features[:, 2], y)
    assert slope == pytest.approx(line.coef_.item(), abs=1e-6)
    intercept = least_squares.best_intercept(slope, features[:, 2], y)
    assert intercept == pytest.approx(line.intercept_, abs=1e-6)


def test_gaussian_likelihood_as_statsmodels_has_it():
    X, y = design(longley)
    sigma = np.sqrt(LONGLEY_SQUARES / len(y))
    slope = partial(gaussian.derivative_by_variance, np.array(LONGLEY_WEIGHTS), X, y)
    assert slope(0.999 * sigma) > 0 > slope(1.001 * sigma)
    found = gaussian.gaussian_log_likelihood(np.array(LONGLEY_WEIGHTS), X, y, sigma)
    assert found == pytest.approx(OLS(y, X).fit().llf, abs=1e-6)


@pytest.mark.parametrize("lam", [0.01, 1, 100])
@pytest.mark.parametrize("examples", [8, 178], ids=["wide", "tall"])
def test_ridge_as_scikit_learn_has_it(lam, examples):
    table = standardise(load_wine().data)[:examples]
    X, y = table[:, 1:], table[:, 0]
    theirs = Ridge(alpha=lam, fit_intercept=False).fit(X, y).coef_
    assert ridge.ridge_solution(X, y, lam) == pytest.approx(theirs, abs=1e-6)
    assert ridge.ridge_gradient(X, y, theirs, lam) == pytest.approx(0, abs=1e-6)
    assert ridge.ridge_solution(X, y, 2 * lam) != pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("lam", [0.1, 1, 10])
def test_softmax_as_scikit_learn_has_it(lam):
    features, classes = load_wine(return_X_y=True)
    X, Y = with_ones(standardise(features)), np.eye(3)[classes]
    model = LogisticRegression(C=1 / lam, fit_intercept=False, solver="newton-cg", tol=1e-12)
    model.fit(X, classes)

    def gradient(flat):
        Theta = flat.reshape(-1, 3)
        return (softmax.softmax_gradient(X, Y, Theta) + lam * Theta).ravel()

    near = descend(gradient, np.zeros(X.shape[1] * 3), 2e-3, 300)[-1]
    Theta = root(gradient, near, tol=1e-12).x.reshape(-1, 3)
    np.testing.assert_allclose(Theta, model.coef_.T, rtol=0, atol=1e-6)
    probabilities = model.predict_proba(X)
    assert softmax.softmax_probabilities(X @ Theta) == pytest.approx(probabilities, abs=1e-6)
    loss = -np.log(probabilities[Y == 1]).sum()
    assert softmax.softmax_loss(X, Y, Theta) == pytest.approx(loss, abs=1e-6)
