"""Step sizes and rates in NumPy. For an inequality, a function returns its left side."""

import numpy as np

from derivations.chapters.smooth import Smooth
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

STUDENTS = np.array([[1, hours] for hours in HOURS])


def _account(f: Smooth, x: np.ndarray, z: np.ndarray, eta: float, k: int) -> float:
    """k times the excess height, plus the squared distance to z over 2η."""
    return float(k * (f(x) - f(z)) + np.sum((x - z) ** 2) / (2 * eta))


@checks("students-start-gradient")
def gradient_at_start() -> np.ndarray:
    """With both weights zero, each error is minus the mark. Xᵀ sums error times input."""
    return STUDENTS.T @ -np.array(MARKS)


@checks("students-cost-after-step")
def cost_after_first_step(eta: float) -> float:
    """From zero, one step gives the weights −η times the gradient. Put them in the cost."""
    errors = STUDENTS @ (-eta * gradient_at_start()) - MARKS
    return float(errors @ errors / 2)


@checks("slope-drift")
def slope_drift(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The slope along v after a fraction t of the move, minus the slope at the start."""
    return float((f.gradient(x + t * v) - f.gradient(x)) @ v)


@checks("descent-lemma")
def height_above_tangent(f: Smooth, x: np.ndarray, v: np.ndarray) -> float:
    """The height after the move v, minus what the tangent predicts."""
    tangent = f(x) + f.gradient(x) @ v
    return float(f(x + v) - tangent)


@checks("guaranteed-decrease", "half-the-promise")
def change_in_height(f: Smooth, x: np.ndarray, eta: float) -> float:
    """The height after one step of gradient descent, minus the height before."""
    return f(x - eta * f.gradient(x)) - f(x)


@checks("safe-step")
def guaranteed_share(M: float, eta: float) -> float:
    """The share of the predicted fall that is left, if the curvature is as bad as M."""
    return 1 - M * eta / 2


@checks("best-guarantee")
def guaranteed_fall(M: float, eta: float) -> float:
    """Where the slope is 1, the predicted fall is η. This is the guaranteed part of it."""
    return eta * guaranteed_share(M, eta)


@checks("closer-each-step")
def change_in_distance(f: Smooth, x: np.ndarray, z: np.ndarray, eta: float) -> float:
    """The squared distance to z after a step, minus that before, over 2η."""
    moved = x - eta * f.gradient(x)
    return float(np.sum((moved - z) ** 2 - (x - z) ** 2) / (2 * eta))


@checks("account-falls")
def change_in_account(f: Smooth, x: np.ndarray, z: np.ndarray, eta: float, k: int) -> float:
    """The account after step k, which starts at x, minus the account before it."""
    moved = x - eta * f.gradient(x)
    return _account(f, moved, z, eta, k) - _account(f, x, z, eta, k - 1)


@checks("account-total")
def change_over_walk(f: Smooth, xs: np.ndarray, z: np.ndarray, eta: float, K: int) -> float:
    """Work out the account at every point of the walk, and add up its changes."""
    accounts = [_account(f, xs[k], z, eta, k) for k in range(K + 1)]
    return float(np.diff(accounts).sum())


@checks("every-step-falls")
def change_at_step(f: Smooth, xs: np.ndarray, z: np.ndarray, eta: float, j: int) -> float:
    """The account at point j of the walk, minus the account at the point before."""
    return _account(f, xs[j], z, eta, j) - _account(f, xs[j - 1], z, eta, j - 1)


@checks("convex-rate")
def excess_height(f: Smooth, xs: np.ndarray, z: np.ndarray, K: int) -> float:
    """How much higher than z we stand after K steps."""
    return f(xs[K]) - f(z)


@checks("contraction")
def parabola_step(s: float, eta: float, c: float) -> float:
    """One step on the parabola of curvature c, whose slope is c times the position."""
    slope = c * s
    return s - eta * slope


@checks("next-position")
def next_position(s: float, eta: float, c: float, k: int) -> float:
    """Takes k steps and one more, one by one, where the page has a formula."""
    for _ in range(k + 1):
        s = parabola_step(s, eta, c)
    return s


@checks("exact-rate")
def height_after_steps(s: float, eta: float, c: float, k: int) -> float:
    """Takes the k steps one by one, and measures the height."""
    for _ in range(k):
        s = parabola_step(s, eta, c)
    return c * s**2 / 2


@checks("stable-range")
def shrinkage(eta: float, c: float) -> float:
    """What one step makes of a distance of 1."""
    return abs(parabola_step(1, eta, c))


@checks("eigen-contraction")
def position_along_eigenvector(A: np.ndarray, u: np.ndarray, x: np.ndarray, eta: float) -> float:
    """Step against the gradient Ax, and measure the new point along u."""
    return float(u @ (x - eta * A @ x))


@checks("rate-lower-bound")
def worst_shrinkage(eta: float, c_min: float, M: float) -> float:
    """The slower of the flattest and the steepest direction."""
    return max(shrinkage(eta, c_min), shrinkage(eta, M))


@checks("condition-rate")
def shrinkage_at_best_step(c: float, c_min: float, M: float) -> float:
    """The best step size is one over the mean of the two extreme curvatures."""
    mean_curvature = (M + c_min) / 2
    return shrinkage(1 / mean_curvature, c)


@checks("students-curvatures")
def characteristic_polynomial(c: float) -> float:
    """det(XᵀX − cI) is the product of the eigenvalues, each less c."""
    return float(np.prod(np.linalg.eigvalsh(STUDENTS.T @ STUDENTS) - c))


@checks("stochastic-unbiased")
def expected_gradient(phi: Smooth, x: np.ndarray, zs: np.ndarray) -> np.ndarray:
    """Every example is equally likely, so the expectation is the mean of their gradients."""
    return np.mean([phi.gradient(x, z) for z in zs], axis=0)


@checks("students-pulls")
def gradient_at_best_line() -> np.ndarray:
    """Each student pulls by error times input. Add the pulls, at intercept 1 and slope 2."""
    errors = STUDENTS @ [1, 2] - MARKS
    return np.sum(errors[:, None] * STUDENTS, axis=0)


@checks("tight-decrease")
def change_on_parabola(s: float, eta: float, c: float) -> float:
    """The parabola's height after one step, minus its height before."""
    return c * (parabola_step(s, eta, c) ** 2 - s**2) / 2


@checks("step-count")
def share_left(rho: float, k: int) -> float:
    """The share of the distance that is left after k steps, each with the factor ρ."""
    return rho**k


@checks("overshoot-slip")
def distance_after_step(s: float, eta: float, c: float) -> float:
    """A step may cross the minimum, so its distance needs the absolute value."""
    return abs(parabola_step(s, eta, c))


@checks("overshoot")
def distance_after_triple_step(s: float, c: float) -> float:
    """The distance after a step three times as long as the ideal one, 1/c."""
    return abs(parabola_step(s, 3 / c, c))


@checks("centred-curvatures")
def centred_hessian() -> np.ndarray:
    """ZᵀZ, where Z is the design matrix with the mean taken off the hours."""
    Z = STUDENTS - [0, np.mean(HOURS)]
    return Z.T @ Z


@checks("centred-factors")
def centred_step_matrix() -> np.ndarray:
    """I − ηH at the best step size, which is one over the mean of the two eigenvalues."""
    H = centred_hessian()
    return np.eye(2) - H / np.linalg.eigvalsh(H).mean()
