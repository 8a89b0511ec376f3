"""A network of any depth, with tanh in its hidden layers, built on the checked functions."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from derivations.chapters.backpropagation.numeric import (
    batch_activation_gradient,
    batch_bias_gradient,
    batch_weight_gradient,
    layer_scores,
)
from derivations.chapters.softmax.numeric import softmax_probabilities


class Layer(NamedTuple):
    W: np.ndarray  # a row for each unit
    b: np.ndarray


def random_layers(sizes: Sequence[int], seed: int) -> list[Layer]:
    """`sizes` runs from the features to the outputs. A unit with more inputs gets smaller weights,
    so that its score does not start on the flat part of the tanh.
    """
    random = np.random.RandomState(seed)  # unlike a Generator's, its stream never changes
    return [
        Layer(random.normal(0, inputs**-0.5, (units, inputs)), np.zeros(units))
        for inputs, units in pairwise(sizes)
    ]


def forward(layers: Sequence[Layer], X: np.ndarray) -> list[np.ndarray]:
    """The input, each hidden layer's activations, and last the output scores."""
    kept = [X]
    for layer in layers[:-1]:
        kept.append(np.tanh(layer_scores(kept[-1], *layer)))
    return [*kept, layer_scores(kept[-1], *layers[-1])]


def backward(layers: Sequence[Layer], kept: Sequence[np.ndarray], Delta: np.ndarray) -> list[Layer]:
    """Every layer's gradients, from what `forward` kept and from the output signals."""
    gradients = []
    for depth in reversed(range(len(layers))):
        A = kept[depth]
        gradients.append(Layer(batch_weight_gradient(Delta, A), batch_bias_gradient(Delta)))
        if depth:
            Delta = (1 - A**2) * batch_activation_gradient(Delta, layers[depth].W)
    return gradients[::-1]


def fit(
    layers: Sequence[Layer],
    X: np.ndarray,
    Y: np.ndarray,
    eta: float,
    epochs: int,
    batch: int,
    predict: Callable[[np.ndarray], np.ndarray] = softmax_probabilities,
) -> list[list[Layer]]:
    """Descends the mean loss of each batch in turn. Returns the start, and the layers after each
    epoch. The signals are `predict(scores) - Y`: the softmax gives the cross-entropy, and the
    identity half the squared error.
    """
    path = [list(layers)]
    for _ in range(epochs):
        for first in range(0, len(X), batch):
            kept, targets = forward(layers, X[first : first + batch]), Y[first : first + batch]
            gradients = backward(layers, kept, (predict(kept[-1]) - targets) / len(targets))
            layers = [
                Layer(layer.W - eta * by.W, layer.b - eta * by.b)
                for layer, by in zip(layers, gradients, strict=True)
            ]
        path.append(list(layers))
    return path
