"""Generative classifiers in NumPy. xs is (m, n), ys holds 0 or 1, and phi is class 1's prior."""

import numpy as np
from numpy.typing import ArrayLike

from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.gate.labels import checks


def _log_bell(u: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """The log of the Gaussian density at a displacement u, or at each row of u."""
    squared = np.sum(u.T * np.linalg.solve(Sigma, u.T), axis=0)
    return -(squared + np.linalg.slogdet(2 * np.pi * Sigma)[1]) / 2


def _displacements(
    xs: np.ndarray, ys: np.ndarray, mu_0: np.ndarray, mu_1: np.ndarray
) -> np.ndarray:
    """Each input, less the mean of its own class."""
    return xs - np.where(ys[:, None] == 1, mu_1, mu_0)


def _spam_odds(imagined: int) -> float:
    """The odds for "prize" without "meeting", after adding to every count of the table."""
    spam, wanted = (np.array([[3, 1], [1, 2]]) + imagined) / (4 + 2 * imagined)
    return np.exp(naive_bayes_log_ratio(np.array([1, 0]), spam, wanted))


@checks("students-bayes")
def pass_rate_after_more_study() -> float:
    """Bayes' rule must agree with a direct count among those who studied more."""
    return np.mean(np.array(PASSED)[np.array(EXTRA_HOURS) == 1])


@checks("bayes-from-table")
def posterior_table(T: np.ndarray) -> np.ndarray:
    """Scale each row of the joint table so that it adds up to 1."""
    return T / T.sum(axis=1, keepdims=True)


@checks("base-rate-slip", "base-rate")
def chance_of_disease() -> float:
    """The posterior of a rare disease, after one positive test."""
    return float(two_class_posterior(phi=0.01, p_0=0.1, p_1=0.9))


@checks("bayes-sigmoid")
def two_class_posterior(phi: float, p_0: ArrayLike, p_1: ArrayLike) -> np.ndarray:
    """Weight each likelihood by its prior, and take the share of class 1."""
    zero, one = np.multiply(1 - phi, p_0), np.multiply(phi, p_1)
    return one / (zero + one)


@checks("students-pooled-variance")
def students_variance() -> float:
    """The mean squared distance of a student from the mean of their own class."""
    xs, ys = np.array(EXTRA_HOURS)[:, None], np.array(PASSED)
    return np.mean(_displacements(xs, ys, class_mean(xs, 1 - ys), class_mean(xs, ys)) ** 2)


@checks("students-gda-score")
def students_score(x: float) -> float:
    """Fit a bell to each class of students, and compare the two at x."""
    xs, ys = np.array(EXTRA_HOURS)[:, None], np.array(PASSED)
    Sigma = np.array([[students_variance()]])
    mu_0, mu_1 = class_mean(xs, 1 - ys), class_mean(xs, ys)
    return float(gaussian_log_ratio(np.array([x]), mu_0, mu_1, Sigma))


@checks("gda-log-ratio")
def gaussian_log_ratio(
    x: np.ndarray, mu_0: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray
) -> np.ndarray:
    """Subtract the two log densities. Far from the means, the densities themselves underflow."""
    return _log_bell(x - mu_1, Sigma) - _log_bell(x - mu_0, Sigma)


@checks("gda-posterior")
def gaussian_posterior(
    x: np.ndarray, phi: float, mu_0: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray
) -> np.ndarray:
    """Bayes' rule for two bells, worked in logarithms. x is one input, or a row for each."""
    zero = np.log1p(-phi) + _log_bell(x - mu_0, Sigma)
    one = np.log(phi) + _log_bell(x - mu_1, Sigma)
    return np.exp(one - np.logaddexp(zero, one))


@checks("gda-log-likelihood")
def joint_log_likelihood(
    xs: np.ndarray,
    ys: np.ndarray,
    phi: float,
    mu_0: np.ndarray,
    mu_1: np.ndarray,
    Sigma: np.ndarray,
) -> float:
    """For each example, the log chance of its label plus the log density of its input."""
    labels = np.log(np.where(ys == 1, phi, 1 - phi))
    return np.sum(labels + _log_bell(_displacements(xs, ys, mu_0, mu_1), Sigma))


@checks("gda-prior-estimate")
def class_share(ys: np.ndarray) -> float:
    """The share of the labels that are 1."""
    return float(np.mean(ys))


@checks("gda-prior-curvature")
def prior_curvature(ys: np.ndarray, phi: float) -> float:
    """Each example bends the log-likelihood down by one over its label's chance, squared."""
    return -np.sum(1 / np.where(ys == 1, phi, 1 - phi) ** 2)


@checks("gda-mean-gradient")
def mean_gradient(
    xs: np.ndarray, ys: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray
) -> np.ndarray:
    """Each input of class 1 pulls the mean towards itself, through the inverse covariance."""
    return np.linalg.solve(Sigma, np.sum(xs[ys == 1] - mu_1, axis=0))


@checks("gda-mean-estimate")
def class_mean(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The average of the inputs whose label is 1."""
    return xs[ys == 1].mean(axis=0)


@checks("gda-mean-curvature")
def mean_hessian(xs: np.ndarray, ys: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """The gradient is linear in the mean, so a unit step along each axis gives a row exactly."""
    moved = [mean_gradient(xs, ys, mu_1 + step, Sigma) for step in np.eye(len(mu_1))]
    return np.array(moved) - mean_gradient(xs, ys, mu_1, Sigma)


@checks("gda-trace")
def total_mahalanobis(
    xs: np.ndarray, ys: np.ndarray, mu_0: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray
) -> float:
    """Add up the squared Mahalanobis distances of the inputs from their class means."""
    rs = _displacements(xs, ys, mu_0, mu_1)
    return np.sum(rs.T * np.linalg.solve(Sigma, rs.T))


@checks("gda-covariance-estimate")
def covariance_excess(Sigma: np.ndarray, S: np.ndarray) -> float:
    """How far the log-likelihood at Sigma falls below that at S, times 2 / m."""
    rival, best = (np.linalg.slogdet(C)[1] + np.trace(np.linalg.solve(C, S)) for C in (Sigma, S))
    return rival - best


@checks("spam-odds")
def spam_odds() -> float:
    """Run naive Bayes on the counts as they stand."""
    return _spam_odds(imagined=0)


@checks("naive-bayes-score")
def naive_bayes_log_ratio(x: np.ndarray, s: np.ndarray, t: np.ndarray) -> float:
    """Each word adds the log of how much better class 1 explains its presence or absence."""
    return np.sum(np.log(np.where(x == 1, s / t, (1 - s) / (1 - t))))


@checks("word-share-is-best")
def gain_over_share(q: float, k: int, k_bar: int) -> float:
    """Write out the emails as ones and zeros, and compare the chance q with their mean."""
    emails = np.repeat([1, 0], [k, k_bar])
    return naive_bayes_log_ratio(emails, np.array(q), emails.mean())


@checks("lunch-chance")
def chance_of_unseen_word() -> float:
    """The chance of a word that none of four emails held."""
    return posterior_mean_chance(k=0, k_bar=4)


@checks("beta-integral-of-counts")
def area_under_likelihood(k: int, k_bar: int) -> float:
    """Integrate the likelihood from 0 to 1, by Gauss's rule, which is exact for polynomials."""
    nodes, weights = np.polynomial.legendre.leggauss(int(k + k_bar) // 2 + 1)
    q = (nodes + 1) / 2
    return float(weights @ (q**k * (1 - q) ** k_bar) / 2)


@checks("beta-integral-by-parts")
def area_after_a_miss(k: int, k_bar: int) -> float:
    """The area under the likelihood, once one more email has lacked the word."""
    return area_under_likelihood(k, k_bar + 1)


@checks("rule-of-succession")
def posterior_mean_chance(k: int, k_bar: int) -> float:
    """Average the chances, weighted by their likelihood. A factor of q is one more hit."""
    return area_under_likelihood(k + 1, k_bar) / area_under_likelihood(k, k_bar)


@checks("smoothed-spam-odds")
def smoothed_spam_odds() -> float:
    """Run naive Bayes with 1 added to every count."""
    return _spam_odds(imagined=1)


@checks("unequal-widths-score")
def unequal_widths_score(x: float) -> float:
    """Compare a bell of variance 4 with one of variance 1, both around zero."""
    u = np.array([x])
    return float(_log_bell(u, 4 * np.eye(1)) - _log_bell(u, np.eye(1)))


@checks("smoothed-total")
def smoothed_total(a: np.ndarray) -> float:
    """Add 1 to every count, and add up."""
    return np.sum(a + 1)


@checks("evidence-counted-twice")
def posterior_with_twin_word() -> float:
    """Multiply in the chance of the same word twice, in each class."""
    return float(two_class_posterior(phi=0.5, p_0=0.25**2, p_1=0.75**2))
