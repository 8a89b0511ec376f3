"""Least squares in NumPy. `xs` has a row for each example; with one feature, just a number."""

import numpy as np


def one_example_gradient(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    """Error times input."""
    return (theta @ x - y) * x


def wrong_index_slip(theta: np.ndarray, x: np.ndarray, y: float, j: int) -> float:
    """The true derivative by weight j, counted from 1."""
    return float(one_example_gradient(theta, x, y)[j - 1])


def cost_gradient(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """All the partial derivatives at once: the transpose sums over the examples."""
    return xs.T @ (xs @ theta - ys)


def cost_gradient_vector(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    return cost_gradient(theta, xs, ys)


def batch_update(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """Every new weight comes from the old weights."""
    return theta - eta * cost_gradient(theta, xs, ys)


def sum_or_mean(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """A step on the mean cost."""
    return batch_update(theta, xs, ys, eta / len(ys))


def intercept_derivative(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    return float(np.sum(w * xs + b - ys))


def best_intercept(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """The mean of what the slope leaves unexplained."""
    return float(np.mean(ys - w * xs))


def centred_cost(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    errors = w * xs + best_intercept(w, xs, ys) - ys
    return float(errors @ errors / 2)


def best_slope(xs: np.ndarray, ys: np.ndarray) -> float:
    return covariance_shortcut(xs, ys) / covariance_shortcut(xs, xs)


def best_constant(b: float, ys: np.ndarray) -> float:
    """The squared error of always predicting b."""
    return float(np.sum((b - ys) ** 2))


def residual_after_update(theta: np.ndarray, x: np.ndarray, y: float, eta: float) -> float:
    updated = theta - eta * one_example_gradient(theta, x, y)
    return float(y - updated @ x)


def split_sum_slip(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """The true derivative."""
    return float((w * xs - ys) @ xs)


def covariance_shortcut(xs: np.ndarray, ys: np.ndarray) -> float:
    """Centres first: the shortcut subtracts two large numbers, and so loses digits."""
    return float((xs - xs.mean()) @ (ys - ys.mean()))
