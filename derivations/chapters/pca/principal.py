"""PCA as the chapter derives it: centre, and keep the leading eigenvectors of the covariance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Principal:
    mean: np.ndarray
    directions: np.ndarray  # one in each column
    variances: np.ndarray  # along each direction, from the largest down

    def components(self, inputs: ArrayLike) -> np.ndarray:
        return (np.asarray(inputs) - self.mean) @ self.directions

    def rebuild(self, components: ArrayLike) -> np.ndarray:
        return self.mean + np.asarray(components) @ self.directions.T


def fit(inputs: ArrayLike, k: int) -> Principal:
    """`inputs` has a row for each example. Each direction's largest entry is made positive."""
    rows = np.asarray(inputs, dtype=float)
    if not 1 <= k <= rows.shape[1]:
        raise ValueError(f"k must be from 1 to {rows.shape[1]}, the number of features, not {k}")
    mean = rows.mean(axis=0)
    values, vectors = np.linalg.eigh((rows - mean).T @ (rows - mean) / len(rows))
    directions = vectors[:, ::-1][:, :k]
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(k)])
    # Rounding can push a variance of zero below it.
    return Principal(mean, directions * signs, np.maximum(values[::-1][:k], 0))
