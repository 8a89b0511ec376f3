"""The gate checks one layer at a time. These tests hold the loop that joins the layers."""

import numpy as np
import pytest

from derivations.chapters.backpropagation.figures import STARTS, X, Y
from derivations.chapters.backpropagation.training import backward, fit, forward, random_layers
from derivations.chapters.softmax.numeric import softmax_example_loss, softmax_probabilities

NUDGE = 1e-5


@pytest.mark.parametrize("sizes", [(3, 2), (3, 5, 2), (4, 4, 4, 4), (2, 6, 1, 5, 3)])
def test_every_derivative_matches_a_central_difference(sizes):
    random = np.random.RandomState(0)
    inputs = random.normal(size=(7, sizes[0]))
    labels = np.eye(sizes[-1])[random.randint(sizes[-1], size=7)]
    layers = random_layers(sizes, seed=1)
    for layer in layers:
        layer.b[:] = random.normal(size=len(layer.b))
    kept = forward(layers, inputs)
    gradients = backward(layers, kept, softmax_probabilities(kept[-1]) - labels)

    def loss_with(array, place, value):
        before, array[place] = array[place], value
        loss = sum(map(softmax_example_loss, forward(layers, inputs)[-1], labels))
        array[place] = before
        return loss

    for layer, by in zip(layers, gradients, strict=True):
        for array, gradient in zip(layer, by, strict=True):
            assert gradient.shape == array.shape
            for place, value in np.ndenumerate(array):
                above, below = (loss_with(array, place, value + t) for t in (NUDGE, -NUDGE))
                assert gradient[place] == pytest.approx((above - below) / (2 * NUDGE), abs=1e-7)


@pytest.mark.parametrize(
    ("start", "fits", "stay_twins"),
    [(0, False, True), (1, True, False), (2, False, False), (3, True, False)],
)
def test_each_start_of_the_figure_ends_as_its_caption_says(start, fits, stay_twins):
    layers = fit(STARTS[start], X, Y, 0.1, 1000, len(X), predict=lambda scores: scores)[-1]
    _, activations, scores = forward(layers, X)
    assert np.allclose(scores, Y, atol=1e-3) == fits
    assert np.allclose(*activations.T, rtol=0, atol=1e-9) == stay_twins
    assert (layers[0].W.ravel() * layers[1].W.ravel() > 0).all() != fits
