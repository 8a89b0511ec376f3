"""EM agrees with scikit-learn, and with the numbers that the chapter gives in words."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from derivations.chapters.drawing import number
from derivations.chapters.mixtures.em import Mixture, e_step, fit, log_likelihood
from derivations.chapters.mixtures.figures import POINTS, ROUNDS, START, _hand_rounds
from derivations.chapters.mixtures.numeric import HAND_INPUTS

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("floor", [0.0, 0.1])
def test_em_takes_the_steps_that_scikit_learn_takes(floor):
    random = np.random.RandomState(0)
    X = random.normal(size=(200, 4)) + 2 * random.randint(3, size=(200, 1))
    start = Mixture(np.array([0.2, 0.3, 0.5]), X[:3], np.tile(2 * np.eye(4), (3, 1, 1)))
    ours = fit(X, start, 5, floor)[-1]
    theirs = GaussianMixture(
        3,
        tol=0,
        max_iter=5,
        reg_covar=floor,
        weights_init=start.shares,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
        random_state=0,
    ).fit(X)
    for mine, other in zip(
        ours, (theirs.weights_, theirs.means_, theirs.covariances_), strict=True
    ):
        assert mine == pytest.approx(other, rel=1e-9)
    assert log_likelihood(X, ours) == pytest.approx(theirs.score_samples(X).sum(), rel=1e-9)


def test_the_figures_likelihood_never_falls_and_its_clusters_are_found():
    path = fit(POINTS, START, ROUNDS)
    assert np.diff([log_likelihood(POINTS, mixture) for mixture in path]).min() > -1e-9
    assert np.sort(path[-1].shares) * len(POINTS) == pytest.approx([40, 60, 60], abs=2)


@pytest.mark.parametrize("page", ["mixtures.md", "mixtures.zh.md"])
def test_the_page_gives_the_numbers_of_the_round_by_hand(page):
    before, after = _hand_rounds(1)
    first, second = (
        " | ".join(f"{45 * part:.6g}/45" for part in [*column, column.sum()])
        for column in e_step(HAND_INPUTS, before).T
    )
    heights = [log_likelihood(HAND_INPUTS, mixture) for mixture in (before, after)]
    rounded = [number(value) for value in [*after.means[:, 0], *heights]]
    text = (DOCS / page).read_text("utf-8")
    shown = [first, second, f"{135 * after.shares[0]:.6g}/135", *rounded]
    assert [each for each in shown if each not in text] == []


def test_a_far_example_goes_whole_to_the_nearer_component():
    assert e_step(np.array([[1e4]]), _hand_rounds(0)[0]).tolist() == [[0, 1]]


def test_a_component_with_no_example_is_reported():
    start = _hand_rounds(0)[0]._replace(means=np.array([[4.0], [1e4]]))
    with pytest.raises(ValueError, match="no example"):
        fit(HAND_INPUTS, start, 1)
