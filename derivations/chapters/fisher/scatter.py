"""From a labelled data set to all that Fisher's discriminant needs of it."""

import numpy as np


def gap_and_scatter(xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of class 1 less that of class 0, and the within-class scatter matrix."""
    means = np.array([xs[ys == label].mean(axis=0) for label in (0, 1)])
    displacements = xs - means[ys]
    return means[1] - means[0], displacements.T @ displacements
