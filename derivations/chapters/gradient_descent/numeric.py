"""Gradient descent in NumPy. For an inequality, a function returns its left side."""

import numpy as np

from derivations.chapters.smooth import Smooth


def directional_derivative(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    return float(f.gradient(x + t * v) @ v)


def first_order_taylor(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The tangent line."""
    return f(x) + t * directional_derivative(f, x, v, 0)


def second_order_taylor(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The parabola with the same height, slope and curvature."""
    step = t * v
    return float(f(x) + step @ (f.gradient(x) + f.hessian(x) @ step / 2))


def direction_gap(g: np.ndarray, u: np.ndarray) -> float:
    steepest = -g / np.linalg.norm(g)
    return float(np.sum((u - steepest) ** 2))


def steepest_direction(g: np.ndarray, u: np.ndarray) -> float:
    """The slope in the direction u."""
    return float(g @ u)


def predicted_change(f: Smooth, x: np.ndarray, eta: float) -> float:
    slope = f.gradient(x)
    step = -eta * slope
    return float(step @ slope)


def true_change(f: Smooth, x: np.ndarray) -> float:
    return directional_derivative(f, x, -f.gradient(x), 0)


def strict_descent_slip(s: float, eta: float) -> float:
    """The predicted change on the parabola: zero at the bottom."""
    return -eta * (2 * s) ** 2


def any_step_slip(s: float, eta: float) -> float:
    return parabola_step(s, eta)


def parabola_step(s: float, eta: float) -> float:
    """The height after one step."""
    slope = 2 * s
    return (s - eta * slope) ** 2


def timid_decrease(k: int) -> float:
    """A difference of squares, factored so that a tiny gap is not rounded away."""
    gap = 0.5 ** (k + 1)
    return gap * (2 + 3 * gap)


def falling_values_slip() -> float:
    """After 60 steps, floating point cannot tell the sequence from its limit."""
    return (1 + 0.5**60) ** 2


def local_is_global(f: Smooth, z: np.ndarray) -> float:
    """The height of the point that is supposed to be lower."""
    return f(z)


def chord_slope(f: Smooth, x: np.ndarray, z: np.ndarray, lam: float) -> float:
    return (f(x + lam * (z - x)) - f(x)) / lam


def tangent_below(f: Smooth, x: np.ndarray, z: np.ndarray) -> float:
    return directional_derivative(f, x, z - x, 0)


def perfect_step() -> float:
    """One over the curvature, which is the parabola's second derivative."""
    curvature = np.polynomial.Polynomial([0, 0, 1]).deriv(2)
    return float(1 / curvature(0))


def saddle_first(a: float, eta: float) -> float:
    slope = 2 * a
    return a - eta * slope


def saddle_second(b: float, eta: float) -> float:
    slope = -2 * b
    return b - eta * slope


def bracket_slip(s: float, eta: float) -> float:
    """The true value of the first line."""
    return shifted_parabola_step(s, eta)


def shifted_parabola_step(s: float, eta: float) -> float:
    slope = 2 * (s - 3)
    return s - eta * slope
