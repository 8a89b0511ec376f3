"""PCA in NumPy. The centred inputs xs are (m, n), and W is (n, k), a direction in each column."""

import numpy as np

from derivations.chapters.pca.marks import BOTH_TESTS, CENTRED_MARKS, FOURTH_STUDENT
from derivations.chapters.pca.principal import fit
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


def _shortest_weights(U: np.ndarray, sigma: np.ndarray, V: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Take the targets' coordinates along U, undo each stretch, and lay them out along V."""
    return V @ (U.T @ y / sigma)


@checks("pca-hand-variance")
def students_variance(a: float, b: float) -> float:
    """Weight each student's two marks by a and b, and take the variance of the three results."""
    return np.var(np.array(BOTH_TESTS) @ [a, b])


@checks("pca-hand-eigenvector")
def students_stretch() -> np.ndarray:
    """The covariance matrix of the two tests, times a vector with equal entries."""
    return np.cov(CENTRED_MARKS, rowvar=False, bias=True) @ np.ones(2)


@checks("pca-variance-along")
def variance_along(xs: np.ndarray, w: np.ndarray) -> float:
    """The mean square of the coordinates, which is their variance if the inputs are centred."""
    return np.mean((xs @ w) ** 2)


@checks("pca-flat-points", "pca-zero-gradient")
def quotient_gradient(xs: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The variance's gradient, less its part along w: growing longer gains the quotient nothing."""
    pull = 2 * xs.T @ (xs @ w) / len(xs)
    return (pull - (pull @ w) / (w @ w) * w) / (w @ w)


@checks("pca-eigenvalue-is-variance")
def rayleigh_quotient(xs: np.ndarray, q: np.ndarray) -> float:
    """Scale q to length 1, and take the variance along it."""
    return variance_along(xs, q / np.linalg.norm(q))


@checks("pca-eigenvector-is-flat")
def gradient_at_eigenvector(xs: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The variance's gradient lies along the eigenvector, so nothing is left of it."""
    return quotient_gradient(xs, q)


@checks("pca-largest-eigenvalue")
def average_eigenvalue(Q: np.ndarray, lam: np.ndarray, w: np.ndarray) -> float:
    """Weight each eigenvalue by the squared coordinate of w along its eigenvector."""
    return lam @ (w @ Q) ** 2


@checks("pca-best-coordinates")
def squared_error(x: np.ndarray, W: np.ndarray, z: np.ndarray) -> float:
    """The squared distance from an input to the point with the coordinates z."""
    return np.sum((x - W @ z) ** 2)


@checks("pca-cancel-slip")
def reconstruction(x: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Take the coordinates of an input, or of each row, and add up the directions by them."""
    return (x @ W) @ W.T


@checks("pca-error-and-variance")
def reconstruction_error(xs: np.ndarray, W: np.ndarray) -> float:
    """The squared distance from each input to its reconstruction, averaged over the examples."""
    return np.sum((xs - reconstruction(xs, W)) ** 2) / len(xs)


@checks("pca-variance-kept")
def variance_of_coordinates(xs: np.ndarray, W: np.ndarray) -> float:
    """The squared length of each input's coordinates, averaged over the examples."""
    return np.sum((xs @ W) ** 2) / len(xs)


@checks("pca-kept-by-shares")
def variance_kept(Q: np.ndarray, lam: np.ndarray, W: np.ndarray) -> float:
    """Add up the variances along the columns of W."""
    return sum(average_eigenvalue(Q, lam, w) for w in W.T)


@checks("pca-share-at-most-one")
def shares(Q: np.ndarray, W: np.ndarray) -> np.ndarray:
    """For each eigenvector, the sum of its squared coordinates along the columns of W."""
    return np.sum((Q.T @ W) ** 2, axis=1)


@checks("pca-shares-total")
def total_share(Q: np.ndarray, W: np.ndarray) -> float:
    """Add up the shares of all the eigenvectors."""
    return shares(Q, W).sum()


@checks("pca-top-eigenvalues")
def variance_from_shares(lam: np.ndarray, c: np.ndarray) -> float:
    """Each eigenvalue, times the share that is spent on it."""
    return lam @ c


@checks("pca-bound-reached")
def kept_by_eigenvectors(Q: np.ndarray, lam: np.ndarray, k: int) -> float:
    """The variance kept when the directions are the first k columns of Q."""
    return variance_kept(Q, lam, Q[:, :k])


@checks("pca-total-variance")
def total_variance(Q: np.ndarray, lam: np.ndarray) -> float:
    """Add up the variances along the features' own axes."""
    return variance_kept(Q, lam, np.eye(len(Q)))


@checks("svd-right-angles")
def images_dot_product(X: np.ndarray, w: np.ndarray, q: np.ndarray) -> float:
    """Let X act on both vectors, and take the dot product of the results."""
    return (X @ w) @ (X @ q)


@checks("svd-stretch")
def image_squared_length(X: np.ndarray, q: np.ndarray) -> float:
    """Let X act on the eigenvector, and add up the squares of the result."""
    return np.sum((X @ q) ** 2)


@checks("svd-layers")
def sum_of_layers(X: np.ndarray, Q: np.ndarray) -> np.ndarray:
    """Each column of Q gives a layer: its image under X, times itself as a row."""
    return np.sum([np.outer(X @ q, q) for q in Q.T], axis=0)


@checks("svd-three-factors")
def from_factors(U: np.ndarray, sigma: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Stretch each column of U by its singular value, and pair it with that column of V."""
    return (U * sigma) @ V.T


@checks("svd-nearest-matrix", "svd-least-gap")
def low_rank_error(X: np.ndarray, W: np.ndarray, Z: np.ndarray) -> float:
    """Rebuild each row of X from its row of Z, and add up the squared errors."""
    return sum(squared_error(x, W, z) for x, z in zip(X, Z, strict=True))


@checks("svd-shares-traded")
def unspent_budget(V: np.ndarray, W: np.ndarray) -> float:
    """The number of directions, less the shares of all the terms."""
    return W.shape[1] - total_share(V, W)


@checks("svd-truncation-gap")
def truncation_gap(X: np.ndarray, U: np.ndarray, sigma: np.ndarray, V: np.ndarray, k: int) -> float:
    """Rebuild X from its first k terms, and add up the squared errors."""
    return np.sum((X - from_factors(U[:, :k], sigma[:k], V[:, :k])) ** 2)


@checks("pseudo-inverse-solves")
def normal_left_side(
    X: np.ndarray, U: np.ndarray, sigma: np.ndarray, V: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """Predict with the pseudo-inverse's weights, and take the dot product with each column."""
    return X.T @ (X @ _shortest_weights(U, sigma, V, y))


@checks("pseudo-inverse-perpendicular")
def overlap_with_difference(
    U: np.ndarray, sigma: np.ndarray, V: np.ndarray, y: np.ndarray, v: np.ndarray
) -> float:
    """The dot product of the pseudo-inverse's weights with a change that alters no prediction."""
    return _shortest_weights(U, sigma, V, y) @ v


@checks("pseudo-inverse-shortest")
def other_solution_length(
    U: np.ndarray, sigma: np.ndarray, V: np.ndarray, y: np.ndarray, v: np.ndarray
) -> float:
    """The squared length of the solution that differs from the pseudo-inverse's by v."""
    return np.sum((_shortest_weights(U, sigma, V, y) + v) ** 2)


@checks("pca-fourth-student")
def fourth_student_rebuilt() -> np.ndarray:
    """Fit one direction to the three students, and rebuild the fourth from one component."""
    model = fit(BOTH_TESTS, k=1)
    return model.rebuild(model.components(FOURTH_STUDENT))


@checks("pca-uncentred")
def raw_mean_square(xs: np.ndarray, mu: np.ndarray, w: np.ndarray) -> float:
    """Put the mean back into every input, and then take the mean square of the coordinates."""
    return variance_along(xs + mu, w)


@checks("pca-uncorrelated")
def covariance_along(xs: np.ndarray, w: np.ndarray, q: np.ndarray) -> float:
    """The mean product of the coordinates along two directions."""
    return np.mean((xs @ w) * (xs @ q))


@checks("pseudo-inverse-twins")
def twin_feature_weights() -> np.ndarray:
    """Enter the centred hours twice, and apply NumPy's pseudo-inverse to the centred marks."""
    X = np.column_stack([HOURS, HOURS]) - np.mean(HOURS)
    return np.linalg.pinv(X) @ (np.array(MARKS) - np.mean(MARKS))
