"""Gradient descent in NumPy. For an inequality, a function returns its left side."""

import numpy as np

from derivations.chapters.smooth import Smooth
from derivations.chapters.students import MARKS
from derivations.gate.labels import checks


@checks("one-mark-slope")
def one_mark_slope(theta: float) -> float:
    """Half a squared error has that error as its slope, so add up the errors."""
    return float(np.sum(theta - np.array(MARKS)))


@checks("one-mark-steps")
def mark_after_three_steps() -> float:
    """Start at 1, and three times move against the slope by a sixth of its size."""
    theta = 1.0
    for _ in range(3):
        theta -= one_mark_slope(theta) / 6
    return theta


@checks("taylor-one-variable")
def taylor_parabola(phi: Smooth, t: float) -> float:
    """The parabola with the same height, slope and curvature as φ at 0."""
    zero = np.array(0.0)
    return float(phi(zero) + t * phi.gradient(zero) + t**2 / 2 * phi.hessian(zero))


@checks("directional-derivative")
def slope_along_line(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The gradient at the point reached, dotted with the direction."""
    return float(f.gradient(x + t * v) @ v)


@checks("curvature-along-line")
def curvature_along_line(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The Hessian at the point reached, with the direction on both sides."""
    return float(v @ f.hessian(x + t * v) @ v)


@checks("first-order-taylor")
def tangent_line(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The height at the start, plus t times the slope there."""
    return f(x) + t * slope_along_line(f, x, v, 0)


@checks("second-order-taylor")
def tangent_parabola(f: Smooth, x: np.ndarray, v: np.ndarray, t: float) -> float:
    """The tangent line, bent by the curvature at the start."""
    return tangent_line(f, x, v, t) + t**2 / 2 * curvature_along_line(f, x, v, 0)


@checks("direction-gap")
def gap_to_steepest(f: Smooth, x: np.ndarray, u: np.ndarray) -> float:
    """The squared distance from u to the negative gradient, scaled to length 1."""
    steepest = -f.gradient(x) / np.linalg.norm(f.gradient(x))
    return float(np.sum((u - steepest) ** 2))


@checks("steepest-direction")
def slope_in_direction(f: Smooth, x: np.ndarray, u: np.ndarray) -> float:
    """The dot product of the gradient with the direction u."""
    return float(f.gradient(x) @ u)


@checks("predicted-change")
def predicted_change(f: Smooth, x: np.ndarray, eta: float) -> float:
    """The linear term of the expansion: the step times the gradient."""
    step = -eta * f.gradient(x)
    return float(step @ f.gradient(x))


@checks("true-change")
def slope_downhill(f: Smooth, x: np.ndarray) -> float:
    """Along the negative gradient, the slope is minus the gradient's squared length."""
    return -float(np.sum(f.gradient(x) ** 2))


@checks("strict-descent-slip")
def predicted_change_on_parabola(s: float, eta: float) -> float:
    """Minus the step size times the squared slope, which is zero at the bottom."""
    return -eta * (2 * s) ** 2


@checks("parabola-step", "any-step-slip")
def height_after_step(s: float, eta: float) -> float:
    """Take one step on s², and square the new position."""
    slope = 2 * s
    return (s - eta * slope) ** 2


@checks("timid-decrease")
def timid_fall(k: int) -> float:
    """A difference of squares, factored so that a tiny gap is not rounded away."""
    gap = 0.5 ** (k + 1)
    return gap * (2 + 3 * gap)


@checks("falling-values-slip")
def timid_limit() -> float:
    """The height after 60 steps, when floating point cannot tell it from its limit."""
    return (1 + 0.5**60) ** 2


@checks("local-is-global")
def height_of_other_point(f: Smooth, z: np.ndarray) -> float:
    """The argument starts from the height at z, which is supposed to be the lower one."""
    return f(z)


@checks("chord-slope")
def short_chord_slope(f: Smooth, x: np.ndarray, z: np.ndarray, tau: float) -> float:
    """The rise over a fraction τ of the way to z, divided by that fraction."""
    return (f(x + tau * (z - x)) - f(x)) / tau


@checks("tangent-below")
def tangent_slope(f: Smooth, x: np.ndarray, z: np.ndarray) -> float:
    """The slope at x, on the way to z."""
    return float(f.gradient(x) @ (z - x))


@checks("flat-is-lowest")
def all_slopes(f: Smooth, x: np.ndarray) -> np.ndarray:
    """The slope along each axis in turn. The argument starts by supposing that all are zero."""
    return np.array([slope_in_direction(f, x, axis) for axis in np.eye(len(x))])


@checks("forecast-slope")
def forecast_slope(f: Smooth, x: np.ndarray, z: np.ndarray, t: float) -> float:
    """The forecast changes at the rate of the curvature, times the way still to go."""
    return (1 - t) * curvature_along_line(f, x, z - x, t)


@checks("curvature-above-tangent")
def height_above_tangent(f: Smooth, x: np.ndarray, z: np.ndarray) -> float:
    """The height at z, minus what the tangent at x forecasts for it."""
    return f(z) - tangent_line(f, x, z - x, 1)


@checks("curvature-gives-convexity")
def chord_height(f: Smooth, x: np.ndarray, z: np.ndarray, tau: float) -> float:
    """Interpolate along a straight line between the heights at the two ends."""
    return float(np.interp(tau, [0, 1], [f(x), f(z)]))


@checks("perfect-step")
def perfect_step_size() -> float:
    """One over the curvature, which is the parabola's second derivative."""
    curvature = np.polynomial.Polynomial([0, 0, 1]).deriv(2)
    return float(1 / curvature(0))


@checks("saddle-first")
def step_along_valley(a: float, eta: float) -> float:
    """On a² − b² the slope by a has the sign of a, so a short step heads for 0."""
    slope = 2 * a
    return a - eta * slope


@checks("saddle-second")
def step_along_ridge(b: float, eta: float) -> float:
    """On a² − b² the slope by b has the opposite sign to b, so a step leads away from 0."""
    slope = -2 * b
    return b - eta * slope


@checks("shifted-parabola-step", "bracket-slip")
def shifted_parabola_step(s: float, eta: float) -> float:
    """One step on the parabola whose bottom is at 3."""
    slope = 2 * (s - 3)
    return s - eta * slope


@checks("oval-step")
def change_on_oval() -> float:
    """One step of size 1/4 on u₁² + 2u₂², from (2, 1): the new height minus the old."""
    coefficients, start = np.array([1, 2]), np.array([2, 1])
    end = start - 2 * coefficients * start / 4
    return float(coefficients @ (end**2 - start**2))


@checks("negative-direction")
def curvature_across_diagonal() -> float:
    """vᵀAv in the direction (1, −1). One negative value shows that A is not semidefinite."""
    A, v = np.array([[1, 2], [2, 1]]), np.array([1, -1])
    return float(v @ A @ v)
