"""The rules of matrix calculus in NumPy. Most functions return all the entries at once."""

import numpy as np

from derivations.chapters.smooth import Smooth
from derivations.gate.labels import checks

EXAMPLE = np.array([[1, 3], [0, 0]])


@checks("first-gradient")
def example_gradient(x: np.ndarray) -> np.ndarray:
    """x₁² + 3x₁x₂ is the quadratic form of the matrix above, so rule 2 gives its gradient."""
    return (EXAMPLE + EXAMPLE.T) @ x


@checks("entry-derivative")
def kronecker_deltas(n: int) -> np.ndarray:
    """1 where the two indices agree, and 0 elsewhere: the identity matrix."""
    return np.eye(n)


@checks("linear-partial", "linear-rule")
def linear_gradient(a: np.ndarray) -> np.ndarray:
    """The gradient of aᵀx is its list of coefficients, whatever x is."""
    return a


@checks("quadratic-partial", "quadratic-rule", "quadratic-slip")
def quadratic_gradient(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The x on the right of xᵀAx gives Aᵀx, and the x on the left gives Ax."""
    return A @ x + A.T @ x


@checks("symmetric-rule")
def symmetric_quadratic_gradient(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """If A is its own transpose, the two terms of the gradient are equal."""
    return 2 * A @ x


@checks("length-rule")
def squared_length_gradient(x: np.ndarray) -> np.ndarray:
    """In a sum of squares, each entry has the slope of its own square."""
    return 2 * x


@checks("jacobian-entry")
def jacobian_entry(B: np.ndarray, i: int, j: int) -> float:
    """Moving input j by 1 adds column j of B to the outputs. So B is its own Jacobian."""
    return float(B[i - 1, j - 1])


@checks("chain-partial", "chain-rule")
def composite_gradient(phi: Smooth, B: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Go forwards through B, take the gradient of φ there, and come back through Bᵀ."""
    return B.T @ phi.gradient(B @ x)


@checks("hessian-entry", "hessian-rule")
def quadratic_hessian(A: np.ndarray) -> np.ndarray:
    """The gradient is this matrix times x, so this matrix is the gradient's Jacobian."""
    return A + A.T


@checks("matrix-partial")
def partial_by_weight(phi: Smooth, W: np.ndarray, x: np.ndarray, i: int, j: int) -> float:
    """The slope of φ by output i, times input j. NumPy counts from 0."""
    return float(phi.gradient(W @ x)[i - 1] * x[j - 1])


@checks("gradient-by-matrix")
def gradient_by_matrix(phi: Smooth, W: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Entry (i, j) is the slope of φ by output i, times input j: a column times a row."""
    return np.outer(phi.gradient(W @ x), x)


@checks("distance-gradient")
def squared_distance_gradient(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Twice the arrow from a to x."""
    return 2 * (x - a)


@checks("squared-linear-gradient")
def squared_linear_gradient(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    """The chain rule: twice the inside, aᵀx, times the gradient of the inside, a."""
    return 2 * (a @ x) * a


@checks("image-length-gradient", "transpose-slip")
def image_length_gradient(A: np.ndarray, x: np.ndarray) -> np.ndarray:
    """2AᵀAx. With these brackets, no product of two matrices is ever formed."""
    return 2 * A.T @ (A @ x)


@checks("quadratic-by-hand")
def example_gradient_at_point() -> np.ndarray:
    """Rule 2 for the matrix above, at the point (1, 2)."""
    x = np.array([1, 2])
    return quadratic_gradient(EXAMPLE, x)
