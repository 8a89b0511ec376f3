"""Worked instances, as a student reads them."""

import pytest

from derivations.checker.sampler.trial import sample
from tests.support import claim

GIVENS = [
    r"m, n \in \mathbb{N}",
    r"a, b, t \in \mathbb{R}",
    r"x, v \in \mathbb{R}^n",
    r"X \in \mathbb{R}^{m \times n}",
    r"f : \mathbb{R}^n \to \mathbb{R}",
    r"g : \mathbb{R} \to \mathbb{R}",
]


def example(latex):
    return sample(claim(GIVENS, latex)).example


@pytest.mark.parametrize(
    "latex",
    [
        r"\log e^{a / 7} = \frac{a}{7}",
        r"\frac{1}{(a^2 + 20)^3} + b = \frac{1 + b (a^2 + 20)^3}{(a^2 + 20)^3}",
        r"\int_0^a t^2 \, dt = \frac{a^3}{3}",
        r"\arg\min_t (3 t - a)^2 = \frac{a}{3}",
        r"\nabla_x \|X x\|^2 = 2 X^T X x",
    ],
)
def test_equal_sides_look_alike_and_are_short(latex):
    found = example(latex)
    assert found.left == found.right and 0 < len(found.left) < 14 and found.left != "0"


def test_matrices_are_small_and_typeset_in_their_shape():
    found = example(r"(X x)^T = x^T X^T")
    assert (found.values["m"], found.values["n"]) == ("2", "2")
    assert list(found.typeset.values) == list(found.values)
    marks = [found.typeset.values["X"], found.typeset.values["x"], found.typeset.left]
    assert [(text.count("&"), text.count(r"\\")) for text in marks] == [(2, 1), (0, 1), (1, 0)]


def test_the_variable_of_a_limit_is_shown():
    found = example(r"f(x + t v) = f(x) + t \nabla f(x)^T v + o(t)")
    assert found.typeset.values["t"] == r"\to 0"


def test_a_side_without_a_value_is_not_shown():
    found = example(r"\arg\max_t e^{t} = \arg\max_t t")
    assert (found.left, found.right, found.typeset.left) == ("", "", "")


@pytest.mark.parametrize("latex", ["g(a) g(b) = g(a) + 3", "g'(a) + g(a) = g(b)", "g(a) > -1"])
def test_the_latex_of_a_counterexample_means_what_was_evaluated(latex):
    found = sample(claim(GIVENS, latex)).counterexample.typeset
    name, _, body = found.values["g"].partition(r" \mapsto ")
    fixed = [f"{each} := {found.values[each]}" for each in "ab" if each in found.values]
    left = latex.split(" = ")[0].split(" > ")[0]
    restated = claim([f"g({name}) := {body}", *fixed], f"{left} = {found.left}")
    assert sample(restated).outcome == "holds"
