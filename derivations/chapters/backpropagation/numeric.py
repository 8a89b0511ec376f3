"""Both passes of a network in NumPy. A weight matrix has a row for each unit and a column for
each input. A batch has a row for each example.
"""

from typing import NamedTuple

import numpy as np

from derivations.chapters.sigmoid.numeric import sigmoid, sigmoid_derivative
from derivations.chapters.smooth import Smooth
from derivations.chapters.students import HOURS, MARKS
from derivations.gate.labels import checks

TINY_WEIGHTS = np.array([1.0, 2.0])
TINY_BIASES = np.array([1.0, -5.0])
TINY_OUTPUT_WEIGHTS = np.array([2.0, 3.0])
NUDGE = 0.1


class Passes(NamedTuple):
    z: np.ndarray
    a: np.ndarray
    s: float
    loss: float
    by_s: float
    by_v: np.ndarray
    by_a: np.ndarray
    by_z: np.ndarray
    by_w: np.ndarray


def _tiny_passes(student: int = 2, nudge: float = 0) -> Passes:
    """The tiny network, forwards and then backwards. The nudge is added to its first weight."""
    x, y = HOURS[student - 1], MARKS[student - 1]
    z = (TINY_WEIGHTS + [nudge, 0]) * x + TINY_BIASES
    a = np.maximum(0, z)
    s = TINY_OUTPUT_WEIGHTS @ a
    by_s = s - y
    by_a = by_s * TINY_OUTPUT_WEIGHTS
    by_z = by_a * (z > 0)
    return Passes(z, a, s, by_s**2 / 2, by_s, by_s * a, by_a, by_z, by_z * x)


def _activate(phi: Smooth, z: np.ndarray) -> np.ndarray:
    """The activation function at each score."""
    return np.array([phi(score) for score in z])


def _slopes(phi: Smooth, z: np.ndarray) -> np.ndarray:
    """The slope of the activation function at each score."""
    return np.array([phi.gradient(score) for score in z])


def _derivatives_at_zero(f: Smooth) -> np.ndarray:
    """The value and three derivatives. The third comes from central differences of the second, at
    three nudges, mixed so that their leading errors cancel.
    """
    zero = np.zeros(())
    estimates = [(f.hessian(h) - f.hessian(-h)) / (2 * h) for h in np.array([1, 2, 3]) / 1000]
    third = np.dot([1.5, -0.6, 0.1], estimates)
    return np.array([f(zero), f.gradient(zero), f.hessian(zero), third])


@checks("tiny-network-prediction")
def tiny_prediction() -> float:
    """The forward pass for the second student."""
    return _tiny_passes().s


@checks("tiny-network-error")
def tiny_error() -> float:
    """Prediction minus mark, where the backward pass starts."""
    return _tiny_passes().by_s


@checks("tiny-network-output-weight")
def tiny_output_weight_partial() -> float:
    """The error times the first activation."""
    return _tiny_passes().by_v[0]


@checks("tiny-network-signal")
def tiny_first_signal() -> float:
    """The error, passed back through the first output weight and its ReLU."""
    return _tiny_passes().by_z[0]


@checks("tiny-network-hidden-weight")
def tiny_hidden_weight_partial() -> float:
    """The first unit's signal times the input."""
    return _tiny_passes().by_w[0]


@checks("tiny-network-silent-unit")
def tiny_second_signal() -> float:
    """The error, stopped by a ReLU that is off."""
    return _tiny_passes().by_z[1]


@checks("linear-layers-collapse")
def two_linear_layers(
    x: np.ndarray, W: np.ndarray, b: np.ndarray, V: np.ndarray, c: np.ndarray
) -> np.ndarray:
    """One layer after the other, with nothing between them."""
    return layer_scores(layer_scores(x, W, b), V, c)


@checks("output-weight-partial", "output-weight-gradient")
def output_weight_gradient(epsilon: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Each output's signal times each hidden activation."""
    return np.outer(epsilon, a)


@checks("activation-partial")
def gradient_by_activations(V: np.ndarray, epsilon: np.ndarray) -> np.ndarray:
    """Each hidden unit collects the output signals, weighted by its column of V."""
    return epsilon @ V


@checks("hidden-signal-entry", "hidden-signals", "slope-at-activation-slip")
def hidden_signals(phi: Smooth, z: np.ndarray, V: np.ndarray, epsilon: np.ndarray) -> np.ndarray:
    """Back through the weights, and then through the slope at each unit's own score."""
    return _slopes(phi, z) * gradient_by_activations(V, epsilon)


@checks("hidden-weight-partial", "hidden-weight-gradient")
def hidden_weight_gradient(delta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Each hidden signal times each feature."""
    return np.outer(delta, x)


@checks("relu-hidden-signals")
def relu_signals(z: np.ndarray, V: np.ndarray, epsilon: np.ndarray) -> np.ndarray:
    """Back through the weights. A unit that is on keeps what arrives, and the others get zero."""
    return np.where(z > 0, gradient_by_activations(V, epsilon), 0)


@checks("layer-bias-gradient")
def next_signals(
    F: Smooth, phi: Smooth, z_l: np.ndarray, W_l1: np.ndarray, b_l1: np.ndarray
) -> np.ndarray:
    """Go forwards one layer, and ask the rest of the network for its gradient there. A name that
    ends in l1 belongs to layer l + 1.
    """
    return F.gradient(layer_scores(_activate(phi, z_l), W_l1, b_l1))


@checks("signal-recursion")
def previous_signals(
    F: Smooth, phi: Smooth, z_l: np.ndarray, W_l1: np.ndarray, b_l1: np.ndarray
) -> np.ndarray:
    """The rule of the hidden layer, with the next layer in the place of the output."""
    return hidden_signals(phi, z_l, W_l1, next_signals(F, phi, z_l, W_l1, b_l1))


@checks("layer-weight-gradient")
def layer_weight_gradient(delta_l1: np.ndarray, a_l: np.ndarray) -> np.ndarray:
    """The signal at each weight's end, times the activation at its start."""
    return np.outer(delta_l1, a_l)


@checks("backward-pass-is-exact")
def backward_pass(phi: Smooth, zs: np.ndarray, Ws: np.ndarray, epsilon: np.ndarray) -> np.ndarray:
    """Every layer's signals, from the output's. zs has the hidden layers' scores."""
    signals = [epsilon]
    for z, next_weights in zip(zs[::-1], Ws[1 : len(zs) + 1][::-1], strict=True):
        signals.insert(0, hidden_signals(phi, z, next_weights, signals[0]))
    return np.array(signals)


@checks("batch-scores")
def layer_scores(A: np.ndarray, W: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A row of scores for each row of A. NumPy copies the biases into every row by itself."""
    return A @ W.T + b


@checks("batch-weight-partial")
def batch_weight_gradient(Delta: np.ndarray, A: np.ndarray) -> np.ndarray:
    """Signal times activation, added over the examples by one product."""
    return Delta.T @ A


@checks("batch-bias-gradient")
def batch_bias_gradient(Delta: np.ndarray) -> np.ndarray:
    """The signals, added over the examples."""
    return Delta.sum(axis=0)


@checks("batch-activation-gradient")
def batch_activation_gradient(Delta: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Each example's signals, passed back through the weights."""
    return Delta @ W


@checks("batch-signal-recursion")
def batch_previous_signals(
    phi: Smooth, P: np.ndarray, W: np.ndarray, Delta: np.ndarray
) -> np.ndarray:
    """The rule of the hidden layer, for one example at a time."""
    return np.array([hidden_signals(phi, z, W, row) for z, row in zip(P, Delta, strict=True)])


@checks("tiny-forward-difference")
def tiny_forward_difference() -> float:
    """The loss after a nudge of the first weight, less the loss before, over the nudge."""
    return (_tiny_passes(nudge=NUDGE).loss - _tiny_passes().loss) / NUDGE


@checks("tiny-central-difference")
def tiny_central_difference() -> float:
    """The difference of the losses on the two sides, over the distance between them."""
    return (_tiny_passes(nudge=NUDGE).loss - _tiny_passes(nudge=-NUDGE).loss) / (2 * NUDGE)


@checks("taylor-third-order")
def taylor_cubic(f: Smooth, t: float) -> float:
    """The cubic with the same value and first three derivatives at zero as f."""
    value, slope, curvature, third = _derivatives_at_zero(f)
    return value + t * slope + t**2 / 2 * curvature + t**3 / 6 * third


@checks("forward-difference-error")
def forward_difference_forecast(f: Smooth, t: float) -> float:
    """The true slope, and the leading error: half the nudge times the curvature."""
    _, slope, curvature, _ = _derivatives_at_zero(f)
    return slope + t / 2 * curvature


@checks("central-difference-error")
def central_difference_forecast(f: Smooth, t: float) -> float:
    """The true slope, and the leading error, which holds the square of the nudge."""
    _, slope, _, third = _derivatives_at_zero(f)
    return slope + t**2 / 6 * third


@checks("book-output-term")
def book_output_terms(beta: np.ndarray, theta: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Equation 5.10: each output's residual, times the slope of its sigmoid."""
    return (y - sigmoid(beta - theta)) * sigmoid_derivative(beta - theta)


@checks("book-hidden-term")
def book_hidden_terms(
    alpha: np.ndarray, gamma: np.ndarray, w: np.ndarray, g: np.ndarray
) -> np.ndarray:
    """Equation 5.15. The book's w has a row for each hidden unit, so it needs no transpose."""
    return sigmoid_derivative(alpha - gamma) * (w @ g)


@checks("book-output-update")
def book_output_update(eta: float, b: np.ndarray, g: np.ndarray) -> np.ndarray:
    """Equation 5.11, with a row for each hidden unit."""
    return eta * np.outer(b, g)


@checks("book-hidden-update")
def book_hidden_update(eta: float, x: np.ndarray, e: np.ndarray) -> np.ndarray:
    """Equation 5.13, with a row for each feature."""
    return eta * np.outer(x, e)


@checks("third-student-hidden-weight")
def third_student_partial() -> float:
    """The second unit's signal times the input, for the third student."""
    return _tiny_passes(student=3).by_w[1]


@checks("twin-units-signals")
def gap_between_signals(
    phi: Smooth, z: np.ndarray, V: np.ndarray, epsilon: np.ndarray, p: int, q: int
) -> float:
    """One hidden unit's signal less another's. Both are counted from 1."""
    delta = hidden_signals(phi, z, V, epsilon)
    return delta[p - 1] - delta[q - 1]


@checks("sigmoid-layer-shrinks")
def squared_length_behind_sigmoids(z: np.ndarray, u: np.ndarray) -> float:
    """The squared length of u, once each entry has been multiplied by its sigmoid's slope."""
    return np.sum((sigmoid_derivative(z) * u) ** 2)
