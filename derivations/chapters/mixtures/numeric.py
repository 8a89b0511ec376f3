"""Gaussian mixtures in NumPy, with m examples, n features and K components. xs is (m, n), phi is
(K,), mus is (K, n) and Sigmas is (K, n, n). The tables P, Q and R are (m, K), and r is a column
of R.
"""

import numpy as np

from derivations.chapters.students import MARKS
from derivations.gate.labels import checks

HAND_INPUTS = np.array(MARKS, dtype=float)[:, None]
HAND_MEANS = np.array([[4.0], [6.0]])
HAND_COVARIANCES = np.full((2, 1, 1), 2 / np.log(2))  # the height halves at a distance of 2
HALVES = np.full(2, 0.5)


@checks("component-log-density")
def gaussian_log_density(x: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> np.ndarray:
    """For one input, or for each row of x. A Cholesky factor gives both the determinant and the
    distance, with no inverse.
    """
    factor = np.linalg.cholesky(Sigma)
    distance = np.sum(np.linalg.solve(factor, (x - mu).T) ** 2, axis=0)
    return -(len(mu) * np.log(2 * np.pi) + distance) / 2 - np.log(np.diag(factor)).sum()


def _log_joint(xs: np.ndarray, phi: np.ndarray, mus: np.ndarray, Sigmas: np.ndarray) -> np.ndarray:
    """The logarithm of share times density, for each example and component."""
    bells = [gaussian_log_density(xs, mu, Sigma) for mu, Sigma in zip(mus, Sigmas, strict=True)]
    return np.log(phi) + np.column_stack(bells)


@checks("mixture-log-likelihood")
def mixture_log_likelihood(
    xs: np.ndarray, phi: np.ndarray, mus: np.ndarray, Sigmas: np.ndarray
) -> float:
    """The log-sum-exp of each example's log joint densities, added over the examples."""
    return np.logaddexp.reduce(_log_joint(xs, phi, mus, Sigmas), axis=1).sum()


@checks("mixture-responsibility")
def responsibilities(
    xs: np.ndarray, phi: np.ndarray, mus: np.ndarray, Sigmas: np.ndarray
) -> np.ndarray:
    """The E-step, by Bayes' rule. In logarithms, a far example does not give 0 / 0."""
    joint = _log_joint(xs, phi, mus, Sigmas)
    return np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))


@checks("em-mean")
def weighted_mean(xs: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The M-step's mean: each input counts by its responsibility."""
    return r @ xs / r.sum()


@checks("em-covariance")
def weighted_covariance(xs: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The M-step's covariance, about the new mean."""
    deviations = xs - weighted_mean(xs, r)
    return (r * deviations.T) @ deviations / r.sum()


@checks("em-hand-responsibility")
def first_students_part() -> float:
    """The first bell's responsibility for the mark 2, from the full Gaussian densities."""
    return responsibilities(HAND_INPUTS, HALVES, HAND_MEANS, HAND_COVARIANCES)[0, 0]


@checks("em-hand-mean")
def first_bells_new_mean() -> float:
    """One E-step for the three marks, and then the first bell's weighted mean."""
    R = responsibilities(HAND_INPUTS, HALVES, HAND_MEANS, HAND_COVARIANCES)
    return weighted_mean(HAND_INPUTS, R[:, 0])[0]


@checks("log-through-mixture-slip")
def log_of_mean(q: np.ndarray, u: np.ndarray) -> float:
    """The mean comes first, and the logarithm after it."""
    return np.log(q @ u)


@checks("jensen-for-log")
def jensen_difference(q: np.ndarray, u: np.ndarray) -> float:
    """The mean of the logarithms, less the logarithm of the mean."""
    return q @ np.log(u) - log_of_mean(q, u)


@checks("em-bound")
def table_log_likelihood(P: np.ndarray) -> float:
    """The logarithm of each row's total, added over the rows."""
    return np.log(P.sum(axis=1)).sum()


def _bound(Q: np.ndarray, P: np.ndarray) -> float:
    """The expected log joint density, plus the entropy of the guesses."""
    return np.sum(Q * np.log(P)) - np.sum(Q * np.log(Q))


@checks("em-gap")
def bound_gap(Q: np.ndarray, P: np.ndarray) -> float:
    """How far the log-likelihood lies above the bound."""
    return table_log_likelihood(P) - _bound(Q, P)


@checks("em-bound-touches")
def bound_after_e_step(P: np.ndarray) -> float:
    """The bound, when each row of guesses is that row of P, scaled to add up to 1."""
    return _bound(P / P.sum(axis=1, keepdims=True), P)


@checks("em-ascent")
def new_log_likelihood(P_hat: np.ndarray) -> float:
    """The log-likelihood of the new parameters."""
    return table_log_likelihood(P_hat)


@checks("em-component-term")
def component_term(
    xs: np.ndarray, r: np.ndarray, phi: float, mu: np.ndarray, Sigma: np.ndarray
) -> float:
    """One component's log joint densities, weighted by its responsibilities."""
    return r @ (np.log(phi) + gaussian_log_density(xs, mu, Sigma))


def _distances(xs: np.ndarray, r: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> float:
    """J: the weighted sum of the squared distances from mu, in the units of Sigma."""
    deviations = (xs - mu).T
    return r @ np.sum(deviations * np.linalg.solve(Sigma, deviations), axis=0)


@checks("em-mean-gradient")
def distance_gradient(
    xs: np.ndarray, r: np.ndarray, mu: np.ndarray, Sigma: np.ndarray
) -> np.ndarray:
    """Each example pulls on the mean in proportion to its responsibility."""
    return 2 * np.linalg.solve(Sigma, r @ (mu - xs))


@checks("em-mean-is-best")
def excess_distance(xs: np.ndarray, r: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> float:
    """How much larger J is at mu than at the weighted mean."""
    return _distances(xs, r, mu, Sigma) - least_distance(xs, r, Sigma)


@checks("em-distance-trace")
def least_distance(xs: np.ndarray, r: np.ndarray, Sigma: np.ndarray) -> float:
    """J at the weighted mean, example by example and with no trace."""
    return _distances(xs, r, weighted_mean(xs, r), Sigma)


@checks("em-component-cost")
def component_cost(xs: np.ndarray, r: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> float:
    """Minus twice the weighted log densities, without their constant."""
    return -r @ (2 * gaussian_log_density(xs, mu, Sigma) + len(mu) * np.log(2 * np.pi))


@checks("em-covariance-is-best")
def excess_covariance_cost(Sigma: np.ndarray, Sigma_hat: np.ndarray) -> float:
    """How much more Sigma costs than the weighted covariance does."""
    ratio = np.linalg.solve(Sigma, Sigma_hat)
    return np.trace(ratio) - len(ratio) - np.linalg.slogdet(ratio)[1]


@checks("em-new-bell-is-best")
def new_bells_gain(xs: np.ndarray, r: np.ndarray, mu: np.ndarray, Sigma: np.ndarray) -> float:
    """Twice the rise in the weighted log densities, when the M-step's bell replaces this one."""
    new = gaussian_log_density(xs, weighted_mean(xs, r), weighted_covariance(xs, r))
    return 2 * r @ (new - gaussian_log_density(xs, mu, Sigma))


@checks("em-counts-total")
def total_count(R: np.ndarray) -> float:
    """All the responsibilities, added up."""
    return R.sum()


@checks("em-shares-are-best")
def gain_of_other_shares(R: np.ndarray, phi: np.ndarray) -> float:
    """What the objective gains if phi replaces the mean responsibilities. It is never positive."""
    return np.sum(R * np.log(phi / R.mean(axis=0)))


@checks("em-m-step-gains")
def objective_gain(R: np.ndarray, phi: np.ndarray, G: np.ndarray, G_hat: np.ndarray) -> float:
    """How far the bound rises with the new bells, and the mean responsibilities as the shares."""
    return _bound(R, R.mean(axis=0) * G_hat) - _bound(R, phi * G)


@checks("mixture-collapse")
def collapsing_likelihood(sigma: float) -> float:
    """The likelihood of the three marks, with a bell of width sigma on the mark 2."""
    means, covariances = np.array([[2.0], [6.0]]), np.array([[[sigma**2]], [[1.0]]])
    return np.exp(mixture_log_likelihood(HAND_INPUTS, HALVES, means, covariances))


@checks("k-means-responsibility")
def round_responsibility(x: np.ndarray, mus: np.ndarray, sigma: float, k: int) -> float:
    """The general E-step, with equal shares and the same round covariance for every component."""
    K, n = mus.shape
    covariances = np.broadcast_to(sigma**2 * np.eye(n), (K, n, n))
    return responsibilities(x[None], np.full(K, 1 / K), mus, covariances)[0, k - 1]


def _narrow_responsibility(x: np.ndarray, mus: np.ndarray, k: int) -> float:
    """The E-step, with bells so narrow that the least gap between distances underflows to 0."""
    gaps = np.diff(np.unique(np.sum((x - mus) ** 2, axis=1)))
    return round_responsibility(x, mus, np.sqrt(gaps.min(initial=1) / 2000), k)


@checks("k-means-limit")
def farther_components_part(x: np.ndarray, mus: np.ndarray, k: int) -> float:
    """What very narrow bells leave to a component that is not the nearest."""
    return _narrow_responsibility(x, mus, k)


@checks("k-means-nearest")
def sharers_of_the_example(x: np.ndarray, mus: np.ndarray, j: int) -> float:
    """One over what very narrow bells give to a nearest component."""
    return 1 / _narrow_responsibility(x, mus, j)


@checks("em-unequal-shares")
def common_kinds_part() -> float:
    """The first bell's responsibility for the mark 6, when its share is four fifths."""
    shares = np.array([0.8, 0.2])
    return responsibilities(np.array([[6.0]]), shares, HAND_MEANS, HAND_COVARIANCES)[0, 0]


@checks("em-identical-start")
def means_from_identical_start(xs: np.ndarray, phi: np.ndarray) -> np.ndarray:
    """Starts every component as the standard Gaussian, and returns the means after one round."""
    K, n = len(phi), xs.shape[1]
    R = responsibilities(xs, phi, np.zeros((K, n)), np.broadcast_to(np.eye(n), (K, n, n)))
    return np.array([weighted_mean(xs, r) for r in R.T])


@checks("mixture-mean-gradient")
def mean_slopes(x: float, phi: np.ndarray, mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """Each bell's own slope by its mean, weighted by its responsibility."""
    r = responsibilities(np.array([[x]]), phi, mu[:, None], sigma[:, None, None] ** 2)[0]
    return r * (x - mu) / sigma**2
