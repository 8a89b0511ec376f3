"""From a table of measurements, with a row for each example, to a design matrix."""

import numpy as np


def with_ones(features: np.ndarray) -> np.ndarray:
    """The first weight is then the intercept."""
    return np.column_stack([np.ones(len(features)), features])


def standardise(features: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    """To mean 0 and deviation 1. Give the training rows as `like` if some rows are held out."""
    known = features if like is None else like
    return (features - known.mean(axis=0)) / known.std(axis=0)
