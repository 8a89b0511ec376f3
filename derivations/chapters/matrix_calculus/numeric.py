"""The rules of matrix calculus in NumPy. A rule for one entry returns all the entries at once."""

import numpy as np

from derivations.chapters.smooth import Smooth


def entry_derivative(n: int) -> np.ndarray:
    """The Kronecker deltas are the entries of the identity matrix."""
    return np.eye(n)


def linear_partial(a: np.ndarray) -> np.ndarray:
    return linear_rule(a)


def linear_rule(a: np.ndarray) -> np.ndarray:
    """A linear function has the same gradient everywhere."""
    return a


def quadratic_partial(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    return A @ x + x @ A


def quadratic_rule(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    return (A + A.T) @ x


def quadratic_slip(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The true gradient, which `2 * A @ x` misses unless A is symmetric."""
    return quadratic_rule(A, x)


def symmetric_rule(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    return 2 * A @ x


def length_rule(x: np.ndarray) -> np.ndarray:
    return 2 * x


def jacobian_entry(B: np.ndarray) -> np.ndarray:
    """A linear map is its own Jacobian."""
    return B


def chain_partial(g: Smooth, B: np.ndarray, x: np.ndarray) -> np.ndarray:
    return g.gradient(B @ x) @ B


def chain_rule(g: Smooth, B: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Forwards through B, then backwards through its transpose."""
    return B.T @ g.gradient(B @ x)


def hessian_entry(A: np.ndarray) -> np.ndarray:
    return hessian_rule(A)


def hessian_rule(A: np.ndarray) -> np.ndarray:
    return A + A.T


def distance_gradient(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    return 2 * (x - a)


def squared_linear_gradient(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    return 2 * (a @ x) * a


def transpose_slip(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The true value of the first line."""
    return image_length_gradient(A, x)


def image_length_gradient(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """With these brackets, no product of two matrices is ever formed."""
    return 2 * A.T @ (A @ x)
