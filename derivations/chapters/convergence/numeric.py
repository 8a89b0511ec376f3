"""Step sizes and rates in NumPy. For an inequality, a function returns its left side."""

import numpy as np

from derivations.chapters.smooth import Smooth


def slope_drift(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    return float((f.gradient(x + t * v) - f.gradient(x)) @ v)


def descent_lemma(f: Smooth, x: np.ndarray, v: np.ndarray) -> float:
    """How far the function rises above its tangent."""
    tangent = f(x) + f.gradient(x) @ v
    return float(f(x + v) - tangent)


def guaranteed_decrease(f: Smooth, x: np.ndarray, eta: float) -> float:
    """The change in height over one step."""
    return f(x - eta * f.gradient(x)) - f(x)


def safe_step(L: float, eta: float) -> float:
    """The share of the predicted decrease that is guaranteed."""
    return 1 - L * eta / 2


def best_guarantee(L: float, eta: float) -> float:
    return eta * safe_step(L, eta)


def contraction(s: float, eta: float, lam: float) -> float:
    """One step on the parabola of curvature lam."""
    slope = lam * s
    return s - eta * slope


def exact_rate(s: float, eta: float, lam: float, k: int) -> float:
    """Takes the k steps one by one, where the page has a formula."""
    for _ in range(k):
        s = contraction(s, eta, lam)
    return lam * s**2 / 2


def stable_range(eta: float, lam: float) -> float:
    """What one step makes of a distance of 1."""
    return abs(contraction(1, eta, lam))


def eigen_contraction(A: np.ndarray, u: np.ndarray, x: np.ndarray, eta: float) -> float:
    return float(u @ (x - eta * A @ x))


def rate_lower_bound(eta: float, mu: float, L: float) -> float:
    """The slower of the flattest and the steepest direction."""
    return max(stable_range(eta, mu), stable_range(eta, L))


def condition_rate(lam: float, mu: float, L: float) -> float:
    return stable_range(2 / (L + mu), lam)


def stochastic_unbiased(ell: Smooth, x: np.ndarray, zs: np.ndarray) -> np.ndarray:
    return np.mean([ell.gradient(x, z) for z in zs], axis=0)


def tight_decrease(s: float, eta: float, lam: float) -> float:
    return lam * (contraction(s, eta, lam) ** 2 - s**2) / 2


def step_count(rho: float, k: int) -> float:
    """The share of the distance that is left after k steps."""
    return rho**k


def overshoot_slip(s: float, eta: float, lam: float) -> float:
    """The true distance after one step."""
    return abs(contraction(s, eta, lam))


def overshoot(s: float, lam: float) -> float:
    return abs(contraction(s, 3 / lam, lam))
