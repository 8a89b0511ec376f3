"""The solver of the dual, held to scikit-learn's and to the conditions that the chapter derives."""

from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

from derivations.chapters.fitting.design import standardise
from derivations.chapters.students import EXTRA_HOURS, PASSED
from derivations.chapters.svm.numeric import gaussian_kernel
from derivations.chapters.svm.training import fit, linear_kernel

SIGMA = 4
KERNELS = {"linear": linear_kernel, "rbf": partial(gaussian_kernel, sigma=SIGMA)}
HOURS, LABELS = np.array(EXTRA_HOURS)[:, None], 2 * np.array(PASSED) - 1


@pytest.mark.parametrize(("kernel", "C"), [("linear", 0.1), ("rbf", 0.1), ("rbf", 10)])
def test_as_scikit_learn_has_it(kernel, C):
    features, classes = load_breast_cancer(return_X_y=True)
    xs, ys = standardise(features), 2 * classes - 1
    ours = fit(xs[:300], ys[:300], C, KERNELS[kernel])
    theirs = SVC(C=C, kernel=kernel, gamma=1 / (2 * SIGMA**2), tol=1e-9).fit(xs[:300], ys[:300])
    assert ours.support.tolist() == sorted(theirs.support_)
    assert ours.scores(xs) == pytest.approx(theirs.decision_function(xs), abs=1e-4)

    margins = ys[:300] * ours.scores(xs[:300])
    assert ours.alpha @ ys[:300] == pytest.approx(0, abs=1e-9)
    assert margins[ours.alpha < C].min() >= 1 - 1e-7
    assert margins[ours.alpha > 0].max() <= 1 + 1e-7


@pytest.mark.parametrize(("C", "slope"), [(0.1, 0.2), (0.25, 0.5), (1, 1), (50, 1)])
def test_equal_inputs_with_opposite_labels(C, slope):
    machine = fit(HOURS, LABELS, C)
    assert machine.scores(np.array([[0], [1]])) == pytest.approx([0, slope])


def test_it_refuses_what_it_cannot_fit():
    with pytest.raises(ValueError, match="labels"):
        fit(HOURS, np.array(PASSED), 1)
    with pytest.raises(ValueError, match="positive"):
        fit(HOURS, LABELS, 0)
    with pytest.raises(RuntimeError, match="no solution"):
        fit(HOURS, LABELS, 1, steps=1)
