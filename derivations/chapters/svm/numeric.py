"""Support vector machines in NumPy. xs is (m, n), and the labels ys are -1 or 1."""

import numpy as np

from derivations.chapters.students import EXTRA_HOURS, HOURS, MARKS, PASSED
from derivations.gate.labels import checks


def _margins(xs: np.ndarray, ys: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Each label times its score."""
    return ys * (xs @ w + b)


def _three_students() -> tuple[np.ndarray, np.ndarray]:
    """The centred hours as a column, and the labels for a pass mark of 5."""
    return np.array(HOURS)[:, None] - np.mean(HOURS), np.where(np.array(MARKS) >= 5, 1, -1)


@checks("gentlest-slope")
def first_two_margins(w: float, b: float) -> float:
    """Add the margins of the two students who stand on either side of the gap."""
    return _margins(*_three_students(), np.array([w]), b)[:2].sum()


@checks("foot-on-hyperplane")
def score_at_foot(x: np.ndarray, w: np.ndarray, b: float) -> float:
    """Move along the weights by the signed distance, and take the score there."""
    length = np.linalg.norm(w)
    return (x - (x @ w + b) / length * (w / length)) @ w + b


@checks("distance-to-hyperplane")
def distance_to_boundary(x: np.ndarray, w: np.ndarray, b: float) -> float:
    """Ask least squares for the shortest move that cancels the score, and measure it."""
    move, *_ = np.linalg.lstsq(w[None], [-(x @ w + b)])
    return float(np.linalg.norm(move))


@checks("svm-lagrangian-sorted", "svm-lagrangian-square")
def lagrangian(
    xs: np.ndarray, ys: np.ndarray, w: np.ndarray, b: float, alphas: np.ndarray
) -> float:
    """The cost, plus each example's price times the shortfall of its margin."""
    return w @ w / 2 + alphas @ (1 - _margins(xs, ys, w, b))


@checks("svm-stationary-weights")
def weights_from_multipliers(xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """Add the inputs of one class and subtract those of the other, each times its multiplier."""
    return xs.T @ (alphas * ys)


@checks("svm-stationary-bias")
def slope_in_bias(ys: np.ndarray, alphas: np.ndarray) -> float:
    """The multipliers of the noes, less those of the yeses."""
    return alphas[ys < 0].sum() - alphas[ys > 0].sum()


@checks("svm-dual-function")
def dual(xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray) -> float:
    """The sum of the multipliers, less half a quadratic form in the table of dot products."""
    return alphas.sum() - squared_length_of_weights(xs, ys, alphas) / 2


@checks("dual-with-one-index")
def squared_length_of_weights(xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray) -> float:
    """Every pair of examples adds its dot product, times both labels and both multipliers."""
    return (alphas * ys) @ (xs @ xs.T) @ (alphas * ys)


@checks("svm-duality-gap")
def duality_gap(xs: np.ndarray, ys: np.ndarray, w: np.ndarray, alphas: np.ndarray) -> float:
    """The cost of the weights, less the dual function of the multipliers."""
    return w @ w / 2 - dual(xs, ys, alphas)


@checks("students-dual")
def students_dual(p: float, q: float) -> float:
    """The general dual function, for the three students with balanced multipliers."""
    return dual(*_three_students(), np.array([p + q, p, q]))


@checks("svm-gap-one-term")
def total_refund(
    xs: np.ndarray, ys: np.ndarray, w: np.ndarray, b: float, alphas: np.ndarray
) -> float:
    """The cost less the Lagrangian: what the examples are refunded for margin to spare."""
    return w @ w / 2 - lagrangian(xs, ys, w, b, alphas)


@checks("bias-from-support-vector")
def bias_from_example(xs: np.ndarray, ys: np.ndarray, w: np.ndarray) -> np.ndarray:
    """For each example, the bias that would make its score equal its label."""
    return ys - xs @ w


@checks("least-slack-is-hinge")
def hinge_losses(xs: np.ndarray, ys: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """How far each margin falls short of 1, if it does."""
    return np.maximum(0, 1 - _margins(xs, ys, w, b))


@checks("six-students-hinge", "six-students-dear-slack")
def six_students_cost(w: float, C: float) -> float:
    """Half the squared slope, plus C times the six hinge losses at the bias 0."""
    xs, ys = np.array(EXTRA_HOURS)[:, None], 2 * np.array(PASSED) - 1
    return w**2 / 2 + C * hinge_losses(xs, ys, np.array([w]), 0).sum()


@checks("six-students-cheap-slack")
def cost_at_cheap_slope(C: float) -> float:
    """The six students' cost at the slope 2 C."""
    return six_students_cost(2 * C, C)


@checks("soft-lagrangian")
def soft_lagrangian(
    xs: np.ndarray,
    ys: np.ndarray,
    w: np.ndarray,
    b: float,
    xis: np.ndarray,
    alphas: np.ndarray,
    mus: np.ndarray,
    C: float,
) -> float:
    """The soft cost, less a refund for what each of the two constraints has to spare."""
    return w @ w / 2 + C * xis.sum() - alphas @ (_margins(xs, ys, w, b) + xis - 1) - mus @ xis


@checks("soft-multiplier-cap")
def slope_in_slack(alphas: np.ndarray, mus: np.ndarray, C: float, s: int) -> float:
    """The price of a unit of slack, less what the two constraints of example s refund for it."""
    return C - (alphas + mus)[s - 1]


@checks("soft-gap-term")
def share_of_gap(
    xs: np.ndarray, ys: np.ndarray, w: np.ndarray, b: float, alphas: np.ndarray, C: float, i: int
) -> float:
    """What example i adds to the soft cost, less what it adds to the Lagrangian."""
    return (C * hinge_losses(xs, ys, w, b) - alphas * (1 - _margins(xs, ys, w, b)))[i - 1]


@checks("score-by-dot-products")
def score_from_multipliers(
    xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray, x: np.ndarray, b: float
) -> float:
    """Each example votes for its label, by its multiplier times its dot product with x."""
    return (alphas * ys) @ (xs @ x) + b


@checks("quadratic-kernel")
def dot_product_of_pairs(x: np.ndarray, z: np.ndarray) -> float:
    """Write out all products of two entries for each input, and take the long dot product."""
    return float(np.kron(x, x) @ np.kron(z, z))


@checks("gaussian-kernel-factors")
def gaussian_kernel(x: np.ndarray, z: np.ndarray, sigma: float) -> np.ndarray:
    """A bell of width sigma in the distance between two inputs, or between stacks of them."""
    return np.exp(-np.sum(np.atleast_1d(x - z) ** 2, axis=-1) / (2 * sigma**2))


@checks("smo-rise")
def rise_of_dual(
    xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray, r: int, s: int, t: float
) -> float:
    """Move the two multipliers, and compare the dual function before and after."""
    moved = alphas.astype(float)
    moved[r - 1] += t * ys[r - 1]
    moved[s - 1] -= t * ys[s - 1]
    return dual(xs, ys, moved) - dual(xs, ys, alphas)


@checks("smo-best-move")
def best_move(xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray, r: int, s: int) -> float:
    """The rise is a parabola through zero. Find its top from one move in each direction."""
    forward, back = (rise_of_dual(xs, ys, alphas, r, s, t) for t in (1, -1))
    return (back - forward) / (2 * (forward + back))


@checks("two-example-multiplier")
def two_example_multiplier() -> float:
    """The dual is a parabola in the common multiplier. Fit it at three points, and take its top."""
    xs, ys = np.array([[3, 2], [1, 1]]), np.array([1, -1])
    heights = [dual(xs, ys, np.full(2, a)) for a in range(3)]
    square, linear, _ = np.polyfit(range(3), heights, 2)
    return -linear / (2 * square)


@checks("length-from-multipliers")
def cost_from_multipliers(xs: np.ndarray, ys: np.ndarray, alphas: np.ndarray) -> float:
    """The cost of the weights that the multipliers give."""
    return np.sum(weights_from_multipliers(xs, ys, alphas) ** 2) / 2


@checks("polynomial-kernel-features")
def polynomial_kernel(x: float, z: float) -> float:
    """Put a constant feature before each input, and take all products of two entries."""
    return dot_product_of_pairs(np.array([1, x]), np.array([1, z]))
