"""Losses and gradients keep their digits at scores where the textbook formulas break down."""

import mpmath
import numpy as np
import pytest

from derivations.chapters.logistic_regression import numeric as logistic
from derivations.chapters.newton import numeric as newton
from derivations.chapters.softmax import numeric as softmax

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("score", [-1000.0, -700.0, -40.0, 0.0, 0.3, 40.0, 700.0, 1000.0]),
    pytest.mark.parametrize("label", [0, 1]),
]
X = np.ones((1, 1))


def textbook(score, label):
    """The loss, its slope and its curvature, with digits to spare."""
    with mpmath.workdps(600):
        h = 1 / (1 + mpmath.exp(-score))
        return float(-mpmath.log(h if label else 1 - h)), float(h - label), float(h * (1 - h))


def close(value):
    return pytest.approx(value, rel=1e-13, abs=0)


def test_log_likelihood(score, label):
    loss, slope, _ = textbook(score, label)
    theta, ys = np.array([score]), np.array([label])
    assert logistic.bernoulli_log_likelihood(theta, X, ys) == close(-loss)
    assert logistic.bernoulli_gradient(theta, X, ys).item() == close(-slope)


def test_logistic_loss(score, label):
    loss, slope, curvature = textbook(score, label)
    theta, y = np.array([score]), np.array([label])
    assert newton.logistic_loss(X, y, theta) == close(loss)
    assert newton.logistic_gradient(X, y, theta).item() == close(slope)
    assert newton.logistic_hessian(X, theta).item() == close(curvature)


def test_softmax_with_two_classes(score, label):
    loss, slope, _ = textbook(score, label)
    Theta, Y = np.array([[0, score]]), np.array([[1 - label, label]])
    assert softmax.softmax_loss(X, Y, Theta) == close(loss)
    assert softmax.softmax_gradient(X, Y, Theta)[0].tolist() == close([-slope, slope])
