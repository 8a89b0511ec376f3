"""Fisher's discriminant in NumPy. d is the gap between the means, and S_w the scatter within."""

import numpy as np

from derivations.chapters.fisher.absences import INPUTS
from derivations.chapters.fisher.scatter import gap_and_scatter
from derivations.chapters.students import PASSED
from derivations.gate.labels import checks


def _students() -> tuple[np.ndarray, np.ndarray]:
    """The gap and the within-class scatter of the six students."""
    return gap_and_scatter(np.array(INPUTS), np.array(PASSED))


@checks("fisher-hours-alone")
def quotient_of_hours() -> float:
    """The students' quotient when the absences get no weight."""
    return quotient(np.array([1, 0]), *_students())


@checks("fisher-both-features")
def quotient_of_both() -> float:
    """The students' quotient at Fisher's weights."""
    return best_quotient(*_students())


@checks("class-mean-score")
def mean_score(xs: np.ndarray, w: np.ndarray) -> float:
    """Score every input of the class, and average."""
    return float(np.mean(xs @ w))


@checks("class-score-scatter")
def score_scatter(xs: np.ndarray, w: np.ndarray) -> float:
    """The variance of the scores, times their number."""
    return float(len(xs) * np.var(xs @ w))


@checks("fisher-quotient")
def quotient_of_classes(
    w: np.ndarray, mu_0: np.ndarray, mu_1: np.ndarray, S_0: np.ndarray, S_1: np.ndarray
) -> float:
    """Subtract the means and add the scatters, before meeting the weights."""
    return quotient(w, mu_1 - mu_0, S_0 + S_1)


@checks("fisher-scale-free", "fisher-matrix-division-slip", "fisher-is-best")
def quotient(w: np.ndarray, d: np.ndarray, S_w: np.ndarray) -> float:
    """The squared gap between the mean scores, over the scatter of the scores."""
    return (w @ d) ** 2 / (w @ S_w @ w)


@checks("fisher-gradient", "fisher-zero-gradient")
def quotient_gradient(w: np.ndarray, d: np.ndarray, S_w: np.ndarray) -> np.ndarray:
    """A pull along the gap, less a push away from the directions of large scatter."""
    stretch = (w @ d) / (w @ S_w @ w)
    return 2 * stretch * (d - stretch * S_w @ w)


@checks("fisher-flat-point")
def flat_point(w: np.ndarray, d: np.ndarray, S_w: np.ndarray, lam: float) -> np.ndarray:
    """Solve the equation of a flat point for the weights on its right side."""
    return np.linalg.solve(lam * S_w, np.outer(d, d) @ w)


@checks("fisher-best-value", "noisy-feature-best")
def best_quotient(d: np.ndarray, S_w: np.ndarray) -> float:
    """The quotient at Fisher's weights."""
    return quotient(fisher_weights(d, S_w), d, S_w)


@checks("fisher-shortfall")
def shortfall(w: np.ndarray, d: np.ndarray, S_w: np.ndarray) -> float:
    """How far the quotient of these weights falls below the best."""
    return best_quotient(d, S_w) - quotient(w, d, S_w)


@checks("fisher-students-weights")
def students_weights() -> np.ndarray:
    """Fisher's weights for the six students, from their table."""
    return fisher_weights(*_students())


@checks("fisher-is-gda")
def gaussian_score(x: np.ndarray, mu_0: np.ndarray, mu_1: np.ndarray, Sigma: np.ndarray) -> float:
    """Half the squared Mahalanobis distance from class 0, less half that from class 1."""
    zero, one = ((x - mu) @ np.linalg.solve(Sigma, x - mu) for mu in (mu_0, mu_1))
    return (zero - one) / 2


@checks("noisy-feature-weights")
def fisher_weights(d: np.ndarray, S_w: np.ndarray) -> np.ndarray:
    """Solve one linear system. No inverse is formed."""
    return np.linalg.solve(S_w, d)


@checks("noisy-feature-joining")
def quotient_along_gap(d: np.ndarray, S_w: np.ndarray) -> float:
    """The quotient along the line that joins the means."""
    return quotient(d, d, S_w)


@checks("fisher-any-units")
def score_in_new_units(x: np.ndarray, d: np.ndarray, S_w: np.ndarray, A: np.ndarray) -> float:
    """Change the features by A, fit again, and score the changed input."""
    return A @ x @ fisher_weights(A @ d, A @ S_w @ A.T)


@checks("scatter-about-a-point")
def scatter_about(xs: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The scatter matrix of a class, measured from u instead of from its mean."""
    return (xs - u).T @ (xs - u)


@checks("total-scatter-excess")
def scatter_of_means(mu_0: np.ndarray, mu_1: np.ndarray, m_0: int, m_1: int) -> np.ndarray:
    """The scatter about the common mean, if every input sat at the mean of its class."""
    xs = np.repeat([mu_0, mu_1], [m_0, m_1], axis=0)
    return scatter_about(xs, xs.mean(axis=0))


@checks("labels-times-centred-inputs")
def normal_equations_right_side(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The transpose of the centred inputs, times the labels."""
    return (xs - xs.mean(axis=0)).T @ ys


@checks("fisher-total-scatter")
def total_scatter_times_weights(d: np.ndarray, S_w: np.ndarray, a: float) -> np.ndarray:
    """Add a multiple of the between-class scatter, and multiply Fisher's weights by the sum."""
    return (S_w + a * np.outer(d, d)) @ fisher_weights(d, S_w)
