"""Support vector machines in NumPy. xs is (m, n), and the labels ys are -1 or 1."""

import numpy as np

from derivations.gate.labels import checks


@checks("gaussian-kernel-factors")
def gaussian_kernel(x: np.ndarray, z: np.ndarray, sigma: float) -> np.ndarray:
    """A bell of width sigma in the distance between two inputs, or between stacks of them."""
    return np.exp(-np.sum((x - z) ** 2, axis=-1) / (2 * sigma**2))
