"""Gaussian discriminant analysis, fitted by maximum likelihood."""

from typing import NamedTuple

import numpy as np

from derivations.chapters.generative.numeric import class_mean, class_share


class Bells(NamedTuple):
    """In the order that `gaussian_posterior` and `joint_log_likelihood` take them."""

    phi: float
    mu_0: np.ndarray
    mu_1: np.ndarray
    Sigma: np.ndarray


def fit(xs: np.ndarray, ys: np.ndarray) -> Bells:
    """xs has a row for each example, and ys holds both of the labels 0 and 1."""
    means = np.array([class_mean(xs, 1 - ys), class_mean(xs, ys)])
    displacements = xs - means[ys]
    return Bells(class_share(ys), means[0], means[1], displacements.T @ displacements / len(xs))
