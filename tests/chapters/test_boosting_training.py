"""AdaBoost over stumps does what its chapter says."""

import numpy as np
import pytest

from derivations.chapters.boosting.figures import LABELS, POINTS, ROUNDS
from derivations.chapters.boosting.numeric import error_bound, final_loss, training_error
from derivations.chapters.boosting.training import Stump, best_stump, fit, scores
from derivations.chapters.students import EXTRA_HOURS, HOURS, PASSED


def column(values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize("seed", range(10))
def test_no_stump_beats_the_best_one_even_with_tied_values(seed):
    random = np.random.RandomState(seed)
    X, y = random.randint(4, size=(12, 3)).astype(float), random.choice([-1, 1], 12)
    weights = random.dirichlet(np.ones(12))
    stumps = [Stump(j, cut, side) for j in range(3) for cut in range(-1, 4) for side in (-1, 1)]
    least = min(weights @ (stump.answers(X) != y) for stump in stumps)
    assert weights @ (best_stump(X, y, weights).answers(X) != y) == pytest.approx(least)


def test_the_three_students_have_the_errors_found_by_hand():
    X, y = column(HOURS), np.array([-1, 1, -1])
    ensemble = fit(X, y, 3)
    assert [each.error for each in ensemble] == pytest.approx([1 / 3, 1 / 4, 1 / 6])
    assert training_error(y, scores(ensemble, X)) == 0


def test_it_stops_at_a_perfect_stump_and_when_none_beats_a_coin():
    X, y = column(HOURS), np.array([1, 1, -1])
    assert scores(fit(X, y, 5), X).tolist() == y.tolist()
    (only,) = fit(column(EXTRA_HOURS), 2 * np.array(PASSED) - 1, 5)
    assert only.vote == pytest.approx(np.log(2) / 2)


def test_the_figure_shows_what_its_caption_says():
    ensemble = fit(POINTS, LABELS, ROUNDS)
    edges, errors = np.array([0.5 - each.error for each in ensemble]), []
    for t in range(1, ROUNDS + 1):
        z = scores(ensemble[:t], POINTS)
        errors.append(training_error(LABELS, z))
        assert np.mean(np.exp(-LABELS * z)) == pytest.approx(final_loss(edges[:t]))
        assert errors[-1] < final_loss(edges[:t]) < error_bound(edges[:t])
    assert max(np.diff(errors)) > 0 and errors[-2:] == [0, 0]
