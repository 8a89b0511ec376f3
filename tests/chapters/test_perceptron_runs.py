"""The perceptron chapter's table and counts, which no tick covers, and its bounds on real runs."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

from derivations.chapters.fitting.design import with_ones
from derivations.chapters.perceptron.numeric import INPUTS, LABELS
from derivations.chapters.perceptron.training import fit
from derivations.chapters.students import EXTRA_HOURS, HOURS, PASSED

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["perceptron.md", "perceptron.zh.md"])
def test_the_table_holds_the_three_students_run(page):
    text = (DOCS / page).read_text("utf-8").replace(" ", "").replace("−", "-")
    rows = re.findall(r"^\|\d\|(\d)\|(-?\d)\|(-?\d),(-?\d)\|$", text, re.MULTILINE)
    run = fit(INPUTS, LABELS)
    assert run.separated
    assert [list(map(int, row)) for row in rows] == [
        [i + 1, LABELS[i] * INPUTS[i] @ run.weights[k], *run.weights[k + 1]]
        for k, i in enumerate(run.mistakes)
    ]


def test_uncentred_hours_take_thirteen_mistakes():
    assert len(fit(with_ones(np.array(HOURS)), LABELS).mistakes) == 13


def test_the_six_students_are_never_separated():
    run = fit(with_ones(np.array(EXTRA_HOURS)), 2 * np.array(PASSED) - 1, rounds=20)
    assert not run.separated
    assert len(run.mistakes) >= 20


def test_a_run_is_scikit_learns_and_keeps_within_the_bound():
    xs, u = np.random.default_rng(0).normal(size=(200, 4)), np.full(4, 0.5)
    xs = xs[np.abs(xs @ u) > 0.2]
    ys = np.sign(xs @ u)
    run = fit(xs, ys)
    theirs = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=100).fit(xs, ys)
    assert run.separated
    assert run.weights[-1] == pytest.approx(theirs.coef_[0])
    assert len(run.mistakes) <= np.sum(xs**2, axis=1).max() / 0.2**2
