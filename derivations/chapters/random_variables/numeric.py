"""Random variables in NumPy. Each has a row for each outcome, and `chances` weighs the rows.

A sample Ys is (outcomes, m). For a simulation, give every row the same chance.
"""

from itertools import product

import numpy as np

from derivations.chapters.smooth import Smooth
from derivations.chapters.students import MARKS
from derivations.gate.labels import checks


@checks("drawn-mark-mean")
def mean(Y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Each value times its probability, summed."""
    return chances @ Y


@checks("drawn-covariance", "covariance-of-pair", "independent-uncorrelated")
def covariance(Y: np.ndarray, Z: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The mean product of the deviations. Of two vectors, it is a matrix.

    The shortcut would lose digits where the means are large beside the spread.
    """
    return (Y - mean(Y, chances)).T * chances @ (Z - mean(Z, chances))


@checks("drawn-mark-variance", "variance-shortcut")
def variance(Y: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The covariance of a variable with itself. Of a vector, it is the covariance matrix."""
    return covariance(Y, Y, chances)


@checks("expectation-linear")
def mean_of_combination(
    p: np.ndarray, y: np.ndarray, z: np.ndarray, a: float, b: float, c: float
) -> np.ndarray:
    """Combine the two values at each outcome, and then take the mean."""
    return mean(a * y + b * z + c, p)


@checks("variance-scaling")
def variance_after_rescaling(Y: np.ndarray, a: float, c: float, chances: np.ndarray) -> np.ndarray:
    """Stretch and shift every value, and take the variance afresh."""
    return variance(a * Y + c, chances)


@checks("distance-from-constant")
def mean_squared_distance(Y: np.ndarray, c: float, chances: np.ndarray) -> np.ndarray:
    """Square the distance from c at each outcome, and take the mean."""
    return mean((Y - c) ** 2, chances)


@checks("variance-of-sum")
def variance_of_sum(Y: np.ndarray, Z: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Add the two at each outcome, and take the variance of that."""
    return variance(Y + Z, chances)


@checks("independent-product")
def mean_of_product(p: np.ndarray, q: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """An outcome is now a pair of values, and its probability is a product."""
    return mean(np.outer(y, z).ravel(), np.outer(p, q).ravel())


@checks("subtracted-variances-slip", "variance-of-difference")
def variance_of_difference(Y: np.ndarray, Z: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Subtract at each outcome, and take the variance of that."""
    return variance(Y - Z, chances)


@checks("sample-mean-unbiased")
def mean_of_sample_mean(Ys: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Average each possible sample, and weigh those averages by their probabilities."""
    return mean(Ys.mean(axis=1), chances)


@checks("sample-mean-variance")
def variance_of_sample_mean(Ys: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Average each possible sample, and see how those averages scatter."""
    return variance(Ys.mean(axis=1), chances)


@checks("scatter-about-sample-mean")
def scatter(Ys: np.ndarray) -> np.ndarray:
    """For each possible sample, the sum of the squared deviations from its own mean."""
    return np.sum((Ys - Ys.mean(axis=1, keepdims=True)) ** 2, axis=1)


@checks("bessel-correction")
def expected_scatter(Ys: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Weigh the scatter of each possible sample by its probability."""
    return mean(scatter(Ys), chances)


@checks("nine-pairs-scatter")
def scatter_of_two_marks() -> float:
    """List the nine pairs of marks, which are equally likely."""
    return scatter(np.array(list(product(MARKS, repeat=2)))).mean()


@checks("covariance-sandwich")
def covariance_after_map(
    A: np.ndarray, z: np.ndarray, v: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """Map the vector at each outcome, and take the covariance matrix afresh."""
    return variance(z @ A.T + v, chances)


@checks("total-variance-trace")
def total_variance(z: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The mean squared distance of the vector from its mean."""
    return mean(np.sum((z - mean(z, chances)) ** 2, axis=1), chances)


@checks("batch-gradient-unbiased")
def expected_batch_gradient(
    phi: Smooth, theta: np.ndarray, zs: np.ndarray, Cs: np.ndarray, B: int, chances: np.ndarray
) -> np.ndarray:
    """Find the gradient of each possible batch, and weigh those by their probabilities."""
    gradients = np.array([phi.gradient(theta, z) for z in zs])
    return mean(Cs @ gradients / B, chances)


@checks("unexplained-variance")
def variance_left_over(Y: np.ndarray, Z: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Take 2 marks for each hour from each student, and find the variance of the rest."""
    return variance(Y - 2 * Z, chances)


@checks("correlated-average")
def variance_of_ensemble(m: int, rho: float, sigma: float) -> float:
    """Build the covariance matrix of the predictions. An average takes the mean of its entries."""
    correlations = np.where(np.eye(m, dtype=bool), 1, rho)
    return float(np.mean(sigma**2 * correlations))


@checks("root-is-biased")
def squared_mean(R: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Take the mean first, and square afterwards."""
    return mean(R, chances) ** 2
