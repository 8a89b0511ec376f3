"""What has two readings, or none, makes no claim, and the message says why."""

import pytest

from tests.support import steps


@pytest.mark.parametrize(
    ("givens", "latex", "cause"),
    [
        ([r"x \in \mathbb{R}"], r"\arg\min_0 x = 1", "constraint"),
        ([r"x \in \mathbb{R}"], r"\max_{2} x = 1", "constraint"),
        ([r"z \in \mathbb{R}", "Q_z > 0"], r"\sum_{z=1}^3 Q_z = 3 Q_z", "declare z as an index"),
        ([r"x^i \in \mathbb{R}"], r"\sum_{i=1}^3 x^i = 3 x^i", "declare i as an index"),
        (["Q_z > 0"], r"\forall z \in \{1, \dots, 3\}: Q_z > 0", "declare z as an index"),
        (["Q_z > 0"], r"\lim_{z \to \infty} Q_z = Q_z", "declare z as an index"),
        (["Q_z > 0"], r"\max_{1 \le z \le 3} Q_z = Q_z", "declare z as an index"),
        ([r"x_p, x_q \in \mathbb{R}"], r"\max_{p=1}^3 x_p = x_p", "declare p as an index"),
        ([r"x^a, a \in \mathbb{R}"], r"\frac{d}{da} x^a = 0", "a letter of its own"),
        ([r"n \in \mathbb{N}", r"x^n \in \mathbb{R}", "x > 0"], "x^n = 1", "a letter of its own"),
        ([r"s^2 := 4", "s > 0"], "s^2 = s s", "a letter of its own"),
        ([r"s \in \mathbb{R}"], r"\frac{\partial s}{\partial s^2} = 1", "to have a name"),
    ],
)
def test_a_step_is_refused(givens, latex, cause):
    step = steps(givens, latex)[-1]
    assert step.claim is None
    assert cause in step.problem.message


def test_only_sigma_is_taken_for_the_positive_root():
    assert steps(["x^2 > 0"], "|x| = x")[-1].problem.name == "x"
