"""The generative classifiers and Fisher's discriminant, against scikit-learn and each other."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import BernoulliNB

from derivations.chapters.fisher.numeric import fisher_weights
from derivations.chapters.fisher.scatter import gap_and_scatter
from derivations.chapters.generative.numeric import (
    gaussian_posterior,
    naive_bayes_log_ratio,
    posterior_mean_chance,
)
from derivations.chapters.generative.training import fit


@pytest.fixture
def examples():
    """Correlated features, and classes of unequal size."""
    rng = np.random.default_rng(0)
    ys = np.repeat([0, 1], [35, 15])
    return rng.normal(size=(50, 3)) @ rng.normal(size=(3, 3)) + np.outer(ys, [1, 0, -1]), ys


def test_the_gaussian_posterior_is_that_of_scikit_learn(examples):
    xs, ys = examples
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(xs, ys).predict_proba(xs)[:, 1]
    assert gaussian_posterior(xs, *fit(xs, ys)) == pytest.approx(theirs)


def test_the_posterior_survives_where_both_densities_underflow(examples):
    bells = fit(*examples)
    far = 1e3 * (bells.mu_1 - bells.mu_0)
    assert gaussian_posterior(np.array([-far, far]), *bells) == pytest.approx([0, 1])


def test_smoothed_naive_bayes_is_that_of_scikit_learn(examples):
    xs, ys = examples
    words = np.column_stack([xs > 0, np.zeros(len(xs))]).astype(int)  # the last is never seen
    t, s = (
        np.array([posterior_mean_chance(k, len(emails) - k) for k in emails.sum(axis=0)])
        for emails in (words[ys == 0], words[ys == 1])
    )
    new = np.array([1, 0, 1, 1])
    ((zero, one),) = BernoulliNB(fit_prior=False).fit(words, ys).predict_log_proba([new])
    assert naive_bayes_log_ratio(new, s, t) == pytest.approx(one - zero)


def test_fishers_weights_are_the_gaussian_ones_over_the_number_of_examples(examples):
    xs, ys = examples
    (theirs,) = LinearDiscriminantAnalysis(solver="lsqr").fit(xs, ys).coef_
    assert len(xs) * fisher_weights(*gap_and_scatter(xs, ys)) == pytest.approx(theirs)


def test_least_squares_on_the_labels_finds_fishers_direction(examples):
    xs, ys = examples
    ratios = np.linalg.lstsq(xs - xs.mean(axis=0), ys)[0] / fisher_weights(*gap_and_scatter(xs, ys))
    assert ratios[0] > 0
    assert ratios == pytest.approx(ratios[0])
