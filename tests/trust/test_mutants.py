"""A seeded sample of the mutation study."""

from random import Random

import pytest

from derivations.runtime.in_workers import InWorkers
from tests.support import claim, read_file
from tests.trust.mutants import chapters, mutants
from tests.trust.oracle import decide
from tests.trust.study import outcomes

SAMPLE = 60


def test_no_false_mutant_is_accepted():
    everything = [mutant for path in chapters() for mutant in mutants(read_file(path))]
    assert len(everything) >= 2000
    with InWorkers(cache=False) as runner:
        found = list(outcomes(runner, Random(0).sample(everything, SAMPLE)))
    assert [each for each in found if each.is_unsound or each.is_missed] == []
    assert sum(each.truth == "false" for each in found) > SAMPLE / 2


@pytest.mark.parametrize(
    ("latex", "truth"),
    [
        (r"\nabla_x x^T x = 2 x", "true"),
        (r"\nabla_x x^T x = x", "false"),
        (r"z^2 > 0", "false"),
        (r"\mathbb{E}[U \mathbb{E}[W \mid U]] = \mathbb{E}[U W]", "true"),
        (r"\mathbb{E}[W \mid U] = W", "false"),
        (r"1 - \frac{1}{1 + e^{-50 z}} > 0", "true"),
        (r"1 - \frac{2}{1 + e^{-50 z}} > 0", "false"),
        (r"\log z^2 = 2 \log z", "undefined"),
        (r"z^2 = 4 \implies |z| = 2", "true"),
        (r"z^2 = 4 \implies z = 2", "false"),
    ],
)
def test_the_evaluator_tells_true_from_false(latex, truth):
    givens = [r"n \in \mathbb{N}", r"x \in \mathbb{R}^n", r"z \in \mathbb{R}"]
    givens.append(r"U, W \text{ random variables}")
    assert decide(claim(givens, latex)) == truth


@pytest.mark.parametrize(
    ("latex", "truth"),
    [
        (r"\frac{d^2}{dz^2} \log(1 - g(9 z)) = -81 g(9 z) (1 - g(9 z))", "true"),
        (r"\frac{d^2}{dz^2} \log(1 - g(9 z)) = -80 g(9 z) (1 - g(9 z))", "false"),
        (r"a_1 (z - 1)^2 = 0 \implies z = 1", "true"),
        (r"a_1 z (z - 1)^2 = 0 \implies z = 1", "false"),
    ],
)
def test_the_evaluator_is_not_misled_by_its_own_rounding(latex, truth):
    givens = [r"z \in [-15, 15]", r"a \in \mathbb{R}^2", "a_1 > 0"]
    assert decide(claim([*givens, r"g(z) := \frac{1}{1 + e^{-z}}"], latex)) == truth
