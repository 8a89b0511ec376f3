"""Least squares in NumPy. `xs` has a row for each example; with one feature, just a number."""

import numpy as np

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks


@checks("hand-least-cost")
def students_cost(w: float, b: float) -> float:
    """Predict each student's mark as w times the hours plus b.

    Halve the sum of the squared errors.
    """
    errors = w * np.array(HOURS) + b - MARKS
    return float(errors @ errors / 2)


@checks("guessed-line-cost")
def cost_of_the_guess() -> float:
    """The guess is three marks for each hour: slope 3, intercept 0."""
    return students_cost(3, 0)


@checks("hand-intercept")
def students_intercept(w: float) -> float:
    """The mean mark, less what the slope predicts for the mean hours."""
    return float(np.mean(MARKS) - w * np.mean(HOURS))


@checks("hand-slope")
def students_slope() -> float:
    """NumPy's own least-squares fit of a line, which knows nothing of our derivation."""
    slope, _ = np.polyfit(HOURS, MARKS, deg=1)
    return float(slope)


@checks("one-example-gradient", "wrong-index-slip")
def one_example_gradient(theta: np.ndarray, x: np.ndarray, y: float) -> np.ndarray:
    """Error times input. Entry j holds feature j, and no other."""
    return (theta @ x - y) * x


@checks("cost-gradient", "cost-gradient-vector")
def cost_gradient(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Error times input, for all the weights at once. The transpose sums over the examples."""
    return xs.T @ (xs @ theta - ys)


@checks("batch-update")
def batch_update(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """One step against the gradient. Every new weight comes from the old weights."""
    return theta - eta * cost_gradient(theta, xs, ys)


@checks("sum-or-mean")
def step_on_the_mean(theta: np.ndarray, xs: np.ndarray, ys: np.ndarray, eta: float) -> np.ndarray:
    """Step against the mean of error times input over the examples, instead of its sum."""
    errors = xs @ theta - ys
    return theta - eta * np.mean(errors[:, None] * xs, axis=0)


@checks("intercept-derivative")
def intercept_derivative(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """The intercept's input is 1, so error times input is just the sum of the errors."""
    return float(np.sum(w * xs + b - ys))


@checks("best-intercept")
def best_intercept(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """The mean of what the slope leaves unexplained."""
    return float(np.mean(ys - w * xs))


@checks("centred-cost")
def centred_cost(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """Half the sum of the squared errors, when the slope w is given its best intercept."""
    errors = w * xs + best_intercept(w, xs, ys) - ys
    return float(errors @ errors / 2)


@checks("best-slope", "book-slope")
def best_slope(xs: np.ndarray, ys: np.ndarray) -> float:
    """How inputs and targets vary together, over how the inputs vary."""
    return joint_spread(xs, ys) / joint_spread(xs, xs)


@checks("best-line")
def sum_of_squares(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """The squared residuals of a line, added up, with no half in front."""
    return float(np.sum((ys - w * xs - b) ** 2))


@checks("book-line-objective")
def line_cost(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """Our cost is half the book's sum of squares."""
    return sum_of_squares(w, b, xs, ys) / 2


@checks("book-slope-derivative")
def squares_by_slope(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """Equation 3.5: twice error times input, summed over the examples."""
    return float(2 * (w * xs + b - ys) @ xs)


@checks("book-intercept-derivative")
def squares_by_intercept(w: float, b: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """Equation 3.6: twice the sum of the errors."""
    return float(2 * np.sum(w * xs + b - ys))


@checks("best-constant")
def squares_of_a_constant(b: float, ys: np.ndarray) -> float:
    """The sum of the squared errors of always predicting b."""
    return float(np.sum((b - ys) ** 2))


@checks("residual-after-update")
def residual_after_update(theta: np.ndarray, x: np.ndarray, y: float, eta: float) -> float:
    """Step the weights on one example, and predict that example again."""
    updated = theta - eta * one_example_gradient(theta, x, y)
    return float(y - updated @ x)


@checks("split-sum-slip")
def derivative_through_origin(w: float, xs: np.ndarray, ys: np.ndarray) -> float:
    """Error times input for a line with no intercept. Each target meets its own input."""
    return float((w * xs - ys) @ xs)


@checks("covariance-shortcut")
def joint_spread(xs: np.ndarray, ys: np.ndarray) -> float:
    """Centre both, and take their dot product.

    The shortcut on the page subtracts two large numbers, and so loses digits.
    """
    return float((xs - xs.mean()) @ (ys - ys.mean()))


@checks("first-batch-step")
def students_first_step() -> np.ndarray:
    """One batch update from zero, with the step size 0.1. The intercept comes first."""
    return batch_update(np.zeros(2), with_ones(np.array(HOURS)), np.array(MARKS), eta=0.1)


@checks("cost-after-batch-step")
def cost_after_first_step() -> float:
    """The cost of the line that the first step lands on."""
    intercept, slope = students_first_step()
    return students_cost(slope, intercept)
